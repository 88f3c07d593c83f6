#include "ops/storage/snapshot.h"

#include "base/bounds.h"
#include "codec/document.h"
#include "ops/storage/keys.h"

#include <stdlib.h>

const char *kind_name(document_kind kind)
{
    return kind == DOCUMENT_RIG ? "rig" : "clip";
}

static void shell_release(struct shell *shell)
{
    if (shell && atomic_fetch_sub(&shell->references, 1) == 1)
        arena_destroy(shell->arena);
}

/* Reading the text back both copies the document and proves that it can be loaded again. */
static struct shell *shell_read(const struct document *model, bytes text, error *err)
{
    struct arena *arena = arena_create(MOST_REQUEST_MEMORY);
    struct shell *shell = arena ? arena_new(arena, struct shell) : NULL;
    const char *copy = shell ? arena_slice(arena, text.data, text.size) : NULL;
    if (copy || fail_memory(err)) {
        *shell = (struct shell){1, arena, {copy, text.size}};
        if (!model->clip)
            shell->rig = parse_rig(arena, text, err);
        else
            shell->clip = parse_clip(arena, text, err);
        if (shell->rig || shell->clip)
            return shell;
    }
    arena_destroy(arena);
    return NULL;
}

static struct shell *shell_for(const struct document *model, const struct snapshot *previous, error *err)
{
    buffer text = {0};
    if (!model->clip) {
        write_rig(&(writer){.out = &text}, NULL, model->rig);
    } else {
        struct clip bare = *model->clip;
        bare.tracks.count = 0;
        write_clip(&(writer){.out = &text}, NULL, &bare);
    }
    struct shell *shell = previous ? previous->shell : NULL;
    if (!(!text.failed || fail_memory(err)))
        shell = NULL;
    else if (shell && shell->text.size == text.size && memcmp(shell->text.data, text.data, text.size) == 0)
        atomic_fetch_add(&shell->references, 1);
    else
        shell = shell_read(model, buffer_bytes(&text), err);
    buffer_free(&text);
    return shell;
}

static bool same_track(const struct track *a, const struct track *b)
{
    return a->property == b->property && (a->path == b->path || strcmp(a->path, b->path) == 0);
}

const struct track **match_tracks(struct arena *arena, const struct clip *before, const struct clip *after)
{
    const struct track **matches = arena_array(arena, after->tracks.count, sizeof(const struct track *));
    const struct track *old = before->tracks.items, *new = after->tracks.items;
    size_t aligned = 0, old_count = before->tracks.count;
    if (!matches)
        return NULL;
    for (; aligned < old_count && aligned < after->tracks.count && same_track(&old[aligned], &new[aligned]); aligned++)
        matches[aligned] = &old[aligned];
    text_map first_of_path = {0};
    for (size_t i = old_count; i-- > aligned;)
        if (!text_map_put(arena, &first_of_path, old[i].path, i))
            return NULL;
    for (size_t i = aligned; i < after->tracks.count; i++) {
        size_t first = text_map_get(&first_of_path, new[i].path);
        for (size_t at = first; at < old_count && at - first < PROPERTY_COUNT && !matches[i]; at++)
            matches[i] = same_track(&old[at], &new[i]) ? &old[at] : NULL;
    }
    return matches;
}

static bool starts_path(const struct clip *clip, size_t track)
{
    return track == 0 || clip->tracks.items[track].rig_path.data != clip->tracks.items[track - 1].rig_path.data;
}

static char *place_text(char **room, bytes text)
{
    char *copy = memcpy(*room, text.data, text.size);
    copy[text.size] = '\0';
    *room += text.size + 1;
    return copy;
}

static bool copy_tracks(struct arena *arena, struct snapshot *snapshot, const struct clip *model,
                        const struct clip *previous, char *room, error *err)
{
    const struct track **matches = match_tracks(arena, previous, model);
    if (!matches)
        return fail_memory(err);
    for (size_t i = 0; i < model->tracks.count; i++) {
        const struct track *source = &model->tracks.items[i];
        struct track *track = &snapshot->clip.tracks.items[i];
        *track = *source;
        track->rig_path.data = starts_path(model, i) ? place_text(&room, source->rig_path) : track[-1].rig_path.data;
        track->path = track->rig_path.data + track->rig_path.size - strlen(source->path);
        track->keys.capacity = 0;
        track->keys.items = keys_share(source, matches[i], err);
        if (!track->keys.items)
            return false;
        snapshot->clip.tracks.count++;
        snapshot->size += keys_size(track->keys.items);
    }
    return true;
}

static bool fill_clip(struct arena *arena, struct snapshot *snapshot, const struct clip *model,
                      const struct snapshot *previous, char *room, error *err)
{
    static const struct clip empty;
    snapshot->clip = *snapshot->shell->clip;
    snapshot->clip.length = model->length;
    snapshot->clip.key_count = model->key_count;
    snapshot->clip.tracks.items = (struct track *)(snapshot + 1);
    snapshot->document.clip = &snapshot->clip;
    return copy_tracks(arena, snapshot, model, previous ? &previous->clip : &empty, room, err);
}

struct snapshot *snapshot_make(struct arena *arena, const struct document *model, const struct snapshot *previous,
                               error *err)
{
    const struct clip *clip = model->clip;
    size_t track_count = clip ? clip->tracks.count : 0;
    size_t fixed = sizeof(struct snapshot) + track_count * sizeof(struct track), size = fixed + strlen(model->id) + 1;
    for (size_t i = 0; i < track_count; i++)
        size += starts_path(clip, i) ? clip->tracks.items[i].rig_path.size + 1 : 0;
    struct snapshot *snapshot = malloc(size);
    if (!(snapshot || fail_memory(err)))
        return NULL;
    char *room = (char *)snapshot + fixed;
    *snapshot = (struct snapshot){{model->kind, place_text(&room, bytes_of(model->id)), model->revision}, 1, size};
    if (!snapshot_entrust(arena, snapshot, err))
        return NULL;
    snapshot->shell = shell_for(model, previous, err);
    if (!snapshot->shell)
        return NULL;
    snapshot->size += arena_size(snapshot->shell->arena);
    snapshot->document.rig = snapshot->shell->rig;
    return !clip || fill_clip(arena, snapshot, clip, previous, room, err) ? snapshot : NULL;
}

struct snapshot *snapshot_retain(struct snapshot *snapshot)
{
    atomic_fetch_add_explicit(&snapshot->references, 1, memory_order_relaxed);
    return snapshot;
}

void snapshot_release(struct snapshot *snapshot)
{
    if (!snapshot || atomic_fetch_sub(&snapshot->references, 1) != 1)
        return;
    for (size_t i = 0; i < snapshot->clip.tracks.count; i++)
        keys_release(snapshot->clip.tracks.items[i].keys.items);
    shell_release(snapshot->shell);
    free(snapshot);
}

static void release_entrusted(void *snapshot)
{
    snapshot_release(snapshot);
}

struct snapshot *snapshot_entrust(struct arena *arena, struct snapshot *snapshot, error *err)
{
    return arena_defer(arena, release_entrusted, snapshot) || fail_memory(err) ? snapshot : NULL;
}

bool snapshot_unchanged(const struct snapshot *previous, const struct snapshot *next)
{
    if (previous->shell != next->shell || previous->clip.tracks.count != next->clip.tracks.count)
        return false;
    for (size_t i = 0; i < next->clip.tracks.count; i++)
        if (previous->clip.tracks.items[i].keys.items != next->clip.tracks.items[i].keys.items)
            return false;
    return true;
}
