#include "ops/storage/assembly.h"

#include "codec/document.h"

static key_list *track_keys(assembly *into, const char *path, property which)
{
    size_t index = text_map_get(&into->by_path, path);
    if (index != NOT_FOUND)
        return &into->paths.items[index].keys[which];
    path_tracks *added = list_add(into->arena, &into->paths);
    if (!added || !text_map_put(into->arena, &into->by_path, path, into->paths.count - 1))
        return NULL;
    added->path = path;
    return &added->keys[which];
}

bool assembly_start(assembly *into, const struct snapshot *snapshot, error *err)
{
    for (size_t i = 0; i < snapshot->clip.tracks.count; i++) {
        const struct track *track = &snapshot->clip.tracks.items[i];
        key_list *keys = track_keys(into, track->path, track->property);
        if (!keys)
            return fail_memory(err);
        *keys = (key_list){track->keys.items, track->keys.count};
    }
    return outline_of(into->arena, snapshot, &into->pieces) || fail_memory(err);
}

static size_t count_before(const key_list *keys, double time)
{
    size_t low = 0;
    for (size_t high = keys->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (keys->items[middle].time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

key_run assembly_keys(const assembly *from, const char *path, property which, double time)
{
    size_t index = text_map_get(&from->by_path, path);
    if (index == NOT_FOUND)
        return (key_run){0};
    const key_list *keys = &from->paths.items[index].keys[which];
    size_t passed = count_before(keys, time);
    return passed < keys->count ? (key_run){keys->items + passed, keys->count - passed} : (key_run){0};
}

static bool make_room(struct arena *arena, key_list *keys, size_t count)
{
    if (count <= keys->capacity)
        return true;
    size_t capacity = count + count / 4;
    struct key *items = arena_raw(arena, capacity, sizeof *items);
    if (!items)
        return false;
    *keys = (key_list){memcpy(items, keys->items, keys->count * sizeof *items), keys->count, capacity};
    return true;
}

/* Removes the keys at every time that either run has. Both lie within the keys' own range or beyond it. */
static void remove_times(key_list *keys, key_run one, key_run other)
{
    size_t kept = 0, read = 0;
    while (one.count > 0 || other.count > 0) {
        double time = fmin(run_time(one), run_time(other));
        run_take(&one, time);
        run_take(&other, time);
        size_t passed = count_before(&(key_list){keys->items + read, keys->count - read}, time);
        if (kept != read)
            memmove(keys->items + kept, keys->items + read, passed * sizeof *keys->items);
        kept += passed;
        for (read += passed; read < keys->count && keys->items[read].time == time;)
            read++;
    }
    if (kept != read)
        memmove(keys->items + kept, keys->items + read, (keys->count - read) * sizeof *keys->items);
    keys->count -= read - kept;
}

/* From the back, so that each key moves once. */
static void insert_keys(key_list *keys, key_run arriving)
{
    size_t unmoved = keys->count;
    keys->count += arriving.count;
    for (size_t left = arriving.count; left > 0; left--) {
        const struct key *key = &arriving.items[left - 1];
        size_t place = count_before(&(key_list){keys->items, unmoved}, key->time);
        memmove(keys->items + place + left, keys->items + place, (unmoved - place) * sizeof *key);
        keys->items[place + left - 1] = *key;
        unmoved = place;
    }
}

/* The commonest edit, new values at times that have keys already, moves nothing. */
static bool overwrite_keys(key_list *keys, key_run leaving, key_run arriving)
{
    if (leaving.count != 1 || arriving.count != 1 || leaving.items->time != arriving.items->time)
        return false;
    size_t place = count_before(keys, arriving.items->time);
    key_run rest = {keys->items + place, keys->count - place};
    if (run_take(&rest, arriving.items->time).count != 1)
        return false;
    keys->items[place] = *arriving.items;
    return true;
}

static bool apply_track(assembly *into, const track_edit *edit, int side)
{
    key_list *keys = track_keys(into, edit->path, edit->property);
    key_run leaving = {edit->keys[!side].items, edit->keys[!side].count};
    key_run arriving = {edit->keys[side].items, edit->keys[side].count};
    if (!keys)
        return false;
    if (keys->count == 0) {
        *keys = (key_list){edit->keys[side].items, arriving.count};
        return true;
    }
    if (!make_room(into->arena, keys, keys->count + arriving.count))
        return false;
    if (!overwrite_keys(keys, leaving, arriving)) {
        remove_times(keys, leaving, arriving);
        insert_keys(keys, arriving);
    }
    return true;
}

bool assembly_apply(assembly *into, const delta *difference, int side, error *err)
{
    for (section which = 0; which < SECTION_COUNT; which++)
        if (!roster_apply(into->arena, &into->pieces.sections[which], &difference->sections[which], side))
            return fail_memory(err);
    for (size_t i = 0; i < difference->tracks.count; i++)
        if (!apply_track(into, &difference->tracks.items[i], side))
            return fail_memory(err);
    return true;
}

static bool add_tracks(struct arena *arena, const path_tracks *from, struct clip *clip)
{
    for (property which = 0; which < PROPERTY_COUNT; which++) {
        if (from->keys[which].count == 0)
            continue;
        struct track *track = list_add(arena, &clip->tracks);
        if (!track)
            return false;
        *track = (struct track){from->path, which, {from->keys[which].items, from->keys[which].count}};
    }
    return true;
}

/* Paths that the order does not name come last: an undo took their place away, but later keys remain. */
static bool gather_tracks(const assembly *from, struct clip *clip)
{
    const roster *order = &from->pieces.sections[SECTION_PATHS];
    for (size_t i = 0; i < order->order.count; i++) {
        size_t index = text_map_get(&from->by_path, roster_at(order, i)->name);
        if (index != NOT_FOUND && !add_tracks(from->arena, &from->paths.items[index], clip))
            return false;
    }
    for (size_t i = 0; i < from->paths.count; i++)
        if (!roster_text(order, from->paths.items[i].path).data &&
            !add_tracks(from->arena, &from->paths.items[i], clip))
            return false;
    return true;
}

bool assembly_finish(const assembly *from, struct document *model, error *err)
{
    bytes text;
    model->kind = from->kind;
    if (!outline_join(from->arena, from->kind, &from->pieces, &text, err))
        return false;
    if (from->kind == DOCUMENT_RIG) {
        model->rig = parse_rig(from->arena, text, err);
        return model->rig != NULL;
    }
    struct clip *clip = parse_clip(from->arena, text, err);
    model->clip = clip;
    return clip && (gather_tracks(from, clip) || fail_memory(err)) && clip_finish_sorted(from->arena, clip, err);
}
