/* A document is known by its project, its guid (else its path) and its tag. Its id is chosen once. */
#include "ops/import/import.h"

#include "base/text.h"

struct naming {
    struct import *import;
    text_map claimed[2]; /* ids, for each kind */
    text_map suffixes;   /* the last number tried after a wanted id */
};

static const origin *stored_origin(struct import *import, document_kind kind, const char *id, error *err)
{
    static const origin none = {0};
    const struct document *stored = library_get(import->library, import->arena, kind, id, true, err);
    if (!stored)
        return err->kind == ERROR_NOT_FOUND ? &none : NULL;
    return kind == DOCUMENT_RIG ? &stored->rig->origin : &stored->clip->origin;
}

/* Of two files with one guid, one is a copy that was made outside Unity. The guid stays with the file that had it
 * here, else with the shorter path, as "Walk copy.anim" is the longer. */
static bool pick_copy(struct import *import, struct arrival *first, struct arrival *second, struct arrival **copy,
                      error *err)
{
    const char *id;
    if (!library_find_origin(import->library, import->arena, first->kind, &first->origin, &id, err))
        return false;
    const origin *was = id ? stored_origin(import, first->kind, id, err) : &(origin){0};
    if (!was)
        return false;
    bool second_had_it = text_equal(was->source, second->origin.source);
    bool first_had_it = text_equal(was->source, first->origin.source);
    *copy = second_had_it || (!first_had_it && strlen(second->source) < strlen(first->source)) ? first : second;
    return true;
}

static bool part_shared_guids(struct import *import, error *err)
{
    text_map owners = {0};
    for (size_t i = 0; i < import->arrivals.count; i++) {
        struct arrival *arrival = &import->arrivals.items[i], *owner = arrival, *copy = NULL;
        const origin *of = &arrival->origin;
        if (!of->guid)
            continue;
        const char *key = arena_format(import->arena, "%s\n%s\n%s", of->project, of->guid, of->tag ? of->tag : "");
        if (!key)
            return fail_memory(err);
        size_t known = text_map_get(&owners, key);
        if (known != NOT_FOUND) {
            if (!pick_copy(import, &import->arrivals.items[known], arrival, &copy, err))
                return false;
            owner = copy == arrival ? &import->arrivals.items[known] : arrival;
            copy->origin.guid = NULL;
        }
        if (!text_map_put(import->arena, &owners, key, (size_t)(owner - import->arrivals.items)) ||
            (copy && !notice_add(import->arena, &copy->asset.warnings, "shared-guid",
                                 "its guid is also that of %s, so it is known by its path; delete its .meta and let "
                                 "Unity make another",
                                 owner->source)))
            return fail_memory(err);
    }
    return true;
}

static void replace_controls(char *text)
{
    for (unsigned char *at = (unsigned char *)text; *at; at++) {
        if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0)
            at[0] = at[1] = '_';
        else if (*at < ' ' || *at == 0x7F)
            *at = '_';
    }
}

static const char *wanted_id(struct arena *arena, const struct arrival *arrival)
{
    const char *path = arrival->origin.source, *tag = arrival->origin.tag;
    if (text_starts_with(path, "Assets/"))
        path += strlen("Assets/");
    else if (text_equal(path, "."))
        path = "frames";
    char *id = arena_format(arena, "%s/%s%s%s", arrival->origin.project, path, tag ? "/" : "", tag ? tag : "");
    if (id)
        replace_controls(id);
    return id;
}

/* Does nothing for NULL, or for an id that another arrival has. */
static bool claim(struct naming *naming, struct arrival *arrival, const char *id, error *err)
{
    if (!id || text_map_get(&naming->claimed[arrival->kind], id) != NOT_FOUND)
        return true;
    arrival->id = id;
    return text_map_put(naming->import->arena, &naming->claimed[arrival->kind], id, 0) || fail_memory(err);
}

static bool claim_by(struct naming *naming, struct arrival *arrival, const origin *key, error *err)
{
    const char *id;
    return library_find_origin(naming->import->library, naming->import->arena, arrival->kind, key, &id, err) &&
           claim(naming, arrival, id, err);
}

static bool claim_by_origin(struct naming *naming, struct arrival *arrival, error *err)
{
    return claim_by(naming, arrival, &arrival->origin, err);
}

/* A file that came with its .meta one time and without it the other is still the same document. */
static bool claim_by_path(struct naming *naming, struct arrival *arrival, error *err)
{
    origin by_path = arrival->origin;
    by_path.guid = NULL;
    if (arrival->origin.guid)
        return claim_by(naming, arrival, &by_path, err);
    const char *id = wanted_id(naming->import->arena, arrival);
    const origin *was = id || fail_memory(err) ? stored_origin(naming->import, arrival->kind, id, err) : NULL;
    if (!was)
        return false;
    bool same = text_equal(was->project, by_path.project) && text_equal(was->source, by_path.source) &&
                text_equal(was->tag, by_path.tag);
    return !same || claim(naming, arrival, id, err);
}

static bool claim_new(struct naming *naming, struct arrival *arrival, error *err)
{
    struct arena *arena = naming->import->arena;
    const char *wanted = wanted_id(arena, arrival);
    for (const char *id = wanted; id;) {
        bool taken;
        if (!check_id(id, err)) {
            arrival->verdict = (struct verdict){FATE_FAILED, arena_format(arena, "%s; shorten its path", err->message)};
            return arrival->verdict.reason || fail_memory(err);
        }
        if (!library_id_is_taken(naming->import->library, arrival->kind, id, &taken, err) ||
            (!taken && !claim(naming, arrival, id, err)))
            return false;
        if (arrival->id)
            return true;
        size_t last = text_map_get(&naming->suffixes, wanted), next = last == NOT_FOUND ? 2 : last + 1;
        id = text_map_put(arena, &naming->suffixes, wanted, next) ? arena_format(arena, "%s~%zu", wanted, next) : NULL;
    }
    return fail_memory(err);
}

bool import_identify(struct import *import, error *err)
{
    typedef bool round_fn(struct naming *, struct arrival *, error *);
    static round_fn *const rounds[] = {claim_by_origin, claim_by_path, claim_new};
    struct naming naming = {.import = import};
    if (!part_shared_guids(import, err))
        return false;
    for (size_t round = 0; round < COUNT(rounds); round++)
        for (size_t i = 0; i < import->arrivals.count; i++)
            if (!import->arrivals.items[i].id && !rounds[round](&naming, &import->arrivals.items[i], err))
                return false;
    return true;
}
