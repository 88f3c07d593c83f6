/* Loads prefabs in waves, each bringing in those that the last one holds. */
#include "formats/unity/prefab.h"

struct prefab *prefabs_add(struct prefab_set *set, size_t file)
{
    struct arena *arena = set->project->arena;
    if (!set->by_file)
        set->by_file = arena_array(arena, set->project->source->path_count, sizeof(struct prefab *));
    if (!set->by_file || set->by_file[file])
        return set->by_file ? set->by_file[file] : NULL;
    struct prefab *prefab = arena_new(arena, struct prefab);
    struct prefab **slot = prefab ? list_add(arena, &set->list) : NULL;
    if (!slot)
        return NULL;
    *prefab = (struct prefab){.file = file, .path = set->project->source->paths[file]};
    return *slot = set->by_file[file] = prefab;
}

static size_t nested_file(const struct prefab_set *set, const struct prefab *holder, const struct record *record)
{
    if (record->kind != COMPONENT_INSTANCE || record->stripped)
        return NOT_FOUND;
    const struct project_asset *asset = project_find(set->project, record->source.guid, holder->path);
    return asset && asset->kind == KIND_PREFAB ? asset->file : NOT_FOUND;
}

struct prefab *prefabs_nested(const struct prefab_set *set, const struct prefab *holder, const struct record *instance)
{
    size_t file = nested_file(set, holder, instance);
    return file == NOT_FOUND ? NULL : set->by_file[file];
}

/* Only a lack of memory ends the whole run. */
static bool mark_failed(struct prefab *prefab, const struct lane *lane, error *err)
{
    prefab->failure = keep_failure(lane->keep, prefab->path, err);
    prefab->state = PREFAB_DONE;
    prefab->objects.count = 0;
    *err = *prefab->failure;
    return err->kind != ERROR_OVER_BUDGET;
}

struct wave {
    const struct prefab_set *set;
    size_t first;
};

static bool parse_prefab(void *context, size_t index, const struct lane *lane, error *err)
{
    const struct wave *wave = context;
    struct prefab *prefab = wave->set->list.items[wave->first + index];
    bytes file;
    if (project_read(wave->set->project, prefab->file, lane->scratch, &file, err) &&
        records_read(lane->keep, lane->scratch, file, &prefab->records, err))
        return true;
    prefab->records.count = 0;
    bool goes_on = mark_failed(prefab, lane, err);
    prefab->damage = prefab->failure;
    return goes_on;
}

static bool add_nested(struct prefab_set *set, const struct prefab *holder, error *err)
{
    for (size_t i = 0; i < holder->records.count; i++) {
        const struct record *record = &holder->records.items[i];
        if (record->kind != COMPONENT_INSTANCE || record->stripped)
            continue;
        if (!project_index(set->project, KIND_PREFAB, err))
            return false;
        size_t file = nested_file(set, holder, record);
        if (file == NOT_FOUND ? !project_index(set->project, KIND_FOREIGN, err)
                              : !prefabs_add(set, file) && !fail_memory(err))
            return false;
    }
    return true;
}

static bool fail_too_deep(error *err)
{
    return fail(err, ERROR_TOO_LARGE, "its prefabs are nested more than %d deep; unpack some in Unity",
                MOST_PREFAB_NESTING);
}

typedef enum { FINISHED, TOO_DEEP, OUT_OF_MEMORY } outcome;

static bool check_nested(struct prefab *prefab, const struct prefab *nested, error *err)
{
    if (nested->state == PREFAB_OPEN && nested == prefab)
        return fail(err, ERROR_TOO_LARGE, "it contains itself; remove that nested prefab in Unity");
    if (nested->state == PREFAB_OPEN)
        return fail(err, ERROR_TOO_LARGE, "it contains itself, through %s; remove that nested prefab in Unity",
                    nested->path);
    if (!prefab->damage)
        prefab->damage = nested->damage;
    if (nested->nesting >= prefab->nesting)
        prefab->nesting = nested->nesting + 1;
    if (prefab->nesting > MOST_PREFAB_NESTING)
        return fail_too_deep(err);
    if (!nested->failure || nested->failure->kind != ERROR_TOO_LARGE)
        return true;
    prefab->culprit = nested->culprit ? nested->culprit : nested->failure;
    return fail(err, ERROR_TOO_LARGE, "it holds %s", prefab->culprit->message);
}

/* Too deep a descent condemns only the prefab that it started from: those below may be within the limit. */
static outcome finish_prefab(const struct prefab_set *set, struct prefab *prefab, size_t depth, const struct lane *lane,
                             error *err)
{
    if (prefab->state != PREFAB_PARSED)
        return FINISHED;
    if (depth > MOST_PREFAB_NESTING)
        return TOO_DEEP;
    prefab->state = PREFAB_OPEN;
    bool sound = true;
    for (size_t i = 0; sound && i < prefab->records.count; i++) {
        struct prefab *nested = prefabs_nested(set, prefab, &prefab->records.items[i]);
        outcome below = nested ? finish_prefab(set, nested, depth + 1, lane, err) : FINISHED;
        if (below != FINISHED) {
            prefab->state = PREFAB_PARSED;
            return below;
        }
        sound = !nested || check_nested(prefab, nested, err);
    }
    sound = sound && prefab_assemble(set, prefab, lane, err);
    arena_reset(lane->scratch);
    prefab->state = PREFAB_DONE;
    return sound || mark_failed(prefab, lane, err) ? FINISHED : OUT_OF_MEMORY;
}

static bool finish_all(void *context, size_t index, const struct lane *lane, error *err)
{
    const struct prefab_set *set = context;
    for (; index < set->list.count; index++) {
        struct prefab *prefab = set->list.items[index];
        outcome result = finish_prefab(set, prefab, 0, lane, err);
        if (result == TOO_DEEP)
            prefab->nesting = MOST_PREFAB_NESTING + 1;
        if (result == OUT_OF_MEMORY || (result == TOO_DEEP && !fail_too_deep(err) && !mark_failed(prefab, lane, err)))
            return false;
    }
    return true;
}

bool prefabs_load(struct prefab_set *set, error *err)
{
    for (struct wave wave = {set, 0}; wave.first < set->list.count;) {
        size_t end = set->list.count;
        if (!project_spread(set->project, end - wave.first, parse_prefab, &wave, err))
            return false;
        for (; wave.first < end; wave.first++)
            if (!add_nested(set, set->list.items[wave.first], err))
                return false;
    }
    return project_spread(set->project, set->list.count ? 1 : 0, finish_all, set, err);
}
