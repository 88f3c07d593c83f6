#include "formats/aseprite/timeline.h"

#include <strings.h>

bool add_pivot_key(struct arena *arena, ase_slice *slice, size_t frame, vec2 corner, vec2 size, vec2 pivot)
{
    if (size.x == 0 || size.y == 0)
        return true;
    ase_pivot_key *key = list_add(arena, &slice->keys);
    if (key)
        *key = (ase_pivot_key){frame, vec_add(corner, pivot)};
    return key != NULL;
}

static bool is_called_pivot(const ase_slice *slice)
{
    return strcasecmp(slice->name, "pivot") == 0;
}

/* The slice called "pivot", else the first that has one. `others` says that the choice was a guess. */
static const ase_slice *choose_slice(const ase_timeline *timeline, bool *others)
{
    const ase_slice *first = NULL;
    for (size_t i = 0; i < timeline->slices.count; i++) {
        const ase_slice *slice = &timeline->slices.items[i];
        if (slice->keys.count == 0)
            continue;
        *others = first && !is_called_pivot(slice);
        if (is_called_pivot(slice))
            return slice;
        first = first ? first : slice;
    }
    return first;
}

static int compare_keys(const void *left, const void *right)
{
    const ase_pivot_key *a = left, *b = right;
    return (a->frame > b->frame) - (a->frame < b->frame);
}

/* The first key also serves the frames before it: a pivot that jumped there would read as movement. */
static bool apply_pivots(struct flipbook *book, const ase_timeline *timeline)
{
    bool others = false;
    const ase_slice *slice = choose_slice(timeline, &others);
    if (!slice)
        return true;
    ase_pivot_key *keys = slice->keys.items;
    if (!sort_stable(book->arena, keys, slice->keys.count, sizeof *keys, compare_keys))
        return false;
    size_t length = flipbook_length(book), key = 0;
    for (size_t number = 0; number < length; number++) {
        while (key + 1 < slice->keys.count && keys[key + 1].frame <= number)
            key++;
        for (size_t i = number; i < book->frames.count; i += length) {
            book->frames.items[i].has_pivot = true;
            book->frames.items[i].pivot = keys[key].pivot;
        }
    }
    return !others ||
           notice_add(book->arena, &book->file.warnings, "several-pivots",
                      "several slices have a pivot, and that of '%s' is used; name a slice 'pivot' to choose",
                      slice->name);
}

static bool bounces(const ase_tag *tag)
{
    return tag->direction == PLAY_PINGPONG || tag->direction == PLAY_PINGPONG_REVERSE;
}

/* A ping-pong shows the frame at each turn once, and as a loop stops short of the frame it starts again with. */
static size_t step_count(const ase_tag *tag)
{
    size_t leg = tag->to - tag->from;
    if (!bounces(tag))
        return (leg + 1) * (tag->repeat ? tag->repeat : 1);
    if (leg == 0)
        return 1;
    return tag->repeat ? 1 + leg * tag->repeat : 2 * leg;
}

static size_t frame_at(const ase_tag *tag, size_t step)
{
    size_t leg = tag->to - tag->from;
    size_t along = step % (bounces(tag) && leg ? 2 * leg : leg + 1);
    if (along > leg)
        along = 2 * leg - along;
    return tag->direction == PLAY_REVERSE || tag->direction == PLAY_PINGPONG_REVERSE ? tag->to - along
                                                                                     : tag->from + along;
}

static bool add_tag_clip(struct flipbook *book, const ase_tag *tag, error *err)
{
    if (tag->from > tag->to || tag->to >= flipbook_length(book))
        return fail(
            err, ERROR_INVALID,
            "tag '%s' runs from frame %zu to %zu, but the frames are 0 to %zu; export all frames, empty ones too",
            tag->name, tag->from, tag->to, flipbook_length(book) - 1);
    size_t count = step_count(tag);
    if (!flipbook_has_room(book, count, err))
        return false;
    frame_order order = {arena_array(book->arena, count, sizeof(size_t)), count, count};
    if (!order.items)
        return fail_memory(err);
    for (size_t step = 0; step < count; step++)
        order.items[step] = frame_at(tag, step);
    return flipbook_add_clip(book, tag->name && !*tag->name ? "Tag" : tag->name, &order, tag->repeat == 0, err);
}

bool add_timeline_clips(struct flipbook *book, const ase_timeline *timeline, error *err)
{
    if (book->frames.count == 0)
        return true;
    if (!apply_pivots(book, timeline))
        return fail_memory(err);
    if (timeline->tags.count == 0)
        return add_tag_clip(book, &(ase_tag){.to = flipbook_length(book) - 1, .repeat = 1}, err);
    for (size_t i = 0; i < timeline->tags.count; i++)
        if (!add_tag_clip(book, &timeline->tags.items[i], err))
            return false;
    return true;
}
