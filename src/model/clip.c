#include "model/clip.h"

#include "base/bounds.h"

const char *const ease_names[] = {"linear", "step", "smooth", NULL};

struct clip clip_defaults(void)
{
    return (struct clip){.root = "", .frame_rate = 60};
}

static int compare_times(double a, double b)
{
    return (a > b) - (a < b);
}

static int compare_keys(const void *a, const void *b)
{
    return compare_times(((const struct key *)a)->time, ((const struct key *)b)->time);
}

static int compare_events(const void *a, const void *b)
{
    return compare_times(((const struct event *)a)->time, ((const struct event *)b)->time);
}

struct track_rank {
    size_t rank;
    struct track track;
};

static int compare_ranks(const void *a, const void *b)
{
    size_t first = ((const struct track_rank *)a)->rank, second = ((const struct track_rank *)b)->rank;
    return (first > second) - (first < second);
}

static bool fail_in_track(error *err, const struct track *track)
{
    error_nest(err, track->path);
    return fail_within(err, "tracks");
}

static bool sort_tracks(struct arena *arena, struct clip *clip, error *err)
{
    struct track_rank *ranks = arena_raw(arena, clip->tracks.count, sizeof *ranks);
    if (!ranks)
        return fail_memory(err);
    text_map paths = {0};
    size_t kept = 0;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        if (track->keys.count == 0)
            continue;
        size_t first = text_map_get(&paths, track->path);
        if (first == NOT_FOUND) {
            first = paths.count;
            if (!text_map_put(arena, &paths, track->path, first))
                return fail_memory(err);
        }
        ranks[kept++] = (struct track_rank){first * PROPERTY_COUNT + track->property, *track};
    }
    if (!sort_stable(arena, ranks, kept, sizeof *ranks, compare_ranks))
        return fail_memory(err);
    for (size_t i = 0; i < kept; i++) {
        const struct track *track = &ranks[i].track;
        if (i > 0 && ranks[i].rank == ranks[i - 1].rank)
            return fail(err, ERROR_INVALID, "'%s' has two %s tracks", track->path, property_names[track->property]) ||
                   fail_in_track(err, track);
        clip->tracks.items[i] = *track;
    }
    clip->tracks.count = kept;
    return true;
}

static bool bind_track(struct arena *arena, const struct clip *clip, struct track *track, error *err)
{
    if (track > clip->tracks.items && strcmp(track->path, track[-1].path) == 0) {
        track->path = track[-1].path;
        track->rig_path = track[-1].rig_path;
        track->rig_path_hash = track[-1].rig_path_hash;
        return true;
    }
    if (!check_path(track->path, err))
        return fail_in_track(err, track);
    const char *joined = path_join(arena, clip->root, track->path);
    if (!joined)
        return fail_memory(err);
    track->rig_path = bytes_of(joined);
    track->rig_path_hash = text_hash(joined, track->rig_path.size);
    return true;
}

bool clip_finish(struct arena *arena, struct clip *clip, error *err)
{
    for (size_t i = 0; i < clip->tracks.count; i++) {
        struct track *track = &clip->tracks.items[i];
        if (!sort_stable(arena, track->keys.items, track->keys.count, sizeof(struct key), compare_keys))
            return fail_memory(err);
    }
    return clip_finish_sorted(arena, clip, err);
}

bool clip_finish_sorted(struct arena *arena, struct clip *clip, error *err)
{
    if (!check_path(clip->root, err))
        return fail_within(err, "root");
    if (clip->rig && !check_id(clip->rig, err))
        return fail_within(err, "rig");
    if (!(clip->frame_rate > 0))
        return fail_at(err, "frameRate", ERROR_INVALID, "the frame rate must be above 0");
    if (!sort_tracks(arena, clip, err))
        return false;
    double end = 0;
    clip->key_count = 0;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        struct track *track = &clip->tracks.items[i];
        clip->key_count += track->keys.count;
        if (clip->key_count > MOST_KEYS)
            return fail_at(err, "tracks", ERROR_TOO_LARGE, "a clip has at most %d keys", MOST_KEYS);
        if (!bind_track(arena, clip, track, err))
            return false;
        double last_frame = track->property == PROPERTY_SPRITE ? 1 / clip->frame_rate : 0;
        end = fmax(end, track->keys.items[track->keys.count - 1].time + last_frame);
    }
    if (!clip->has_length)
        clip->length = end;
    return sort_stable(arena, clip->events.items, clip->events.count, sizeof(struct event), compare_events) ||
           fail_memory(err);
}

struct clip *clip_draft(struct arena *arena, const struct clip *clip)
{
    struct clip *draft = arena_copy(arena, clip, 1, sizeof *clip);
    if (!draft || !sprite_table_copy(arena, &clip->sprites, &draft->sprites))
        return NULL;
    draft->tracks.items = arena_copy(arena, clip->tracks.items, clip->tracks.count, sizeof(struct track));
    draft->events.items = arena_copy(arena, clip->events.items, clip->events.count, sizeof(struct event));
    if (!draft->tracks.items || !draft->events.items)
        return NULL;
    draft->tracks.capacity = draft->tracks.count;
    draft->events.capacity = draft->events.count;
    /* With no spare room, adding a key moves the list rather than writing into the shared one. */
    for (size_t i = 0; i < draft->tracks.count; i++)
        draft->tracks.items[i].keys.capacity = 0;
    return draft;
}

bool track_own_keys(struct arena *arena, struct track *track)
{
    struct key *keys = arena_raw(arena, track->keys.count + 1, sizeof *keys);
    if (!keys)
        return false;
    if (track->keys.count > 0)
        memcpy(keys, track->keys.items, track->keys.count * sizeof *keys);
    track->keys.items = keys;
    track->keys.capacity = track->keys.count + 1;
    return true;
}

struct track *clip_find_track(const struct clip *clip, const char *path, property which)
{
    for (size_t i = 0; i < clip->tracks.count; i++)
        if (clip->tracks.items[i].property == which && strcmp(clip->tracks.items[i].path, path) == 0)
            return &clip->tracks.items[i];
    return NULL;
}

const struct sprite *find_sprite(const struct clip *clip, const struct rig *rig, const char *id)
{
    const struct sprite *sprite = clip ? sprite_table_find(&clip->sprites, id) : NULL;
    return sprite || !rig ? sprite : sprite_table_find(&rig->sprites, id);
}
