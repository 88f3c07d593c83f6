#include "solve/baking/lanes.h"

#include "solve/editing/keying.h"
#include "solve/posing/roles.h"
#include "solve/sample.h"

/* The anchor's chain, less the trunk and what the clip cannot key. Joints that also carry another pinned anchor are
 * left alone where the anchor has two of its own. */
static size_t count_links(const struct rig *rig, const struct clip *clip, const size_t *pins_below, size_t anchor)
{
    size_t most = chain_length(rig, anchor), links = 0;
    for (size_t at = rig->parts.items[anchor].parent; links < most; at = rig->parts.items[at].parent, links++)
        if (at == rig->trunk || !path_below(clip->root, rig->parts.items[at].path) ||
            (links >= 2 && pins_below[at] > pins_below[rig->parts.items[anchor].parent]))
            break;
    return links;
}

/* A foot that was keyed to keep its heading has to follow the new keys above it, unless it has a motion of its own. */
static bool turns_with_chain(const clip_motion *motion, size_t anchor, const planted_spans *spans)
{
    const struct track *track = motion->tracks[anchor][PROPERTY_ROTATION];
    if (!track || !keeps_rotation(motion->rig, anchor) || motion->rig->parts.items[anchor].fixed)
        return false;
    for (size_t i = 0; i < spans->count; i++) {
        key_range start = keys_at(track, spans->items[i].start);
        if (start.first + start.count != keys_at(track, spans->items[i].end).first)
            return false;
    }
    return true;
}

static void add_lane(struct fitter *fitter, size_t part)
{
    fitter->lanes[fitter->lane_count++] = (lane){part, .original = fitter->motion->tracks[part][PROPERTY_ROTATION]};
}

bool choose_lanes(struct fitter *fitter, const struct clip *clip, const size_t *pins_below, size_t anchor,
                  const planted_spans *spans)
{
    const struct rig *rig = fitter->motion->rig;
    const char *path = path_below(clip->root, rig->parts.items[anchor].path);
    fitter->anchor = anchor;
    fitter->links = count_links(rig, clip, pins_below, anchor);
    fitter->bend = path ? clip_find_track(clip, path, PROPERTY_BEND) : NULL;
    fitter->effort -= (long)clip->tracks.count / 8;
    fitter->lanes = arena_raw(fitter->arena, fitter->links + 1, sizeof *fitter->lanes);
    fitter->lane_count = 0;
    if (!fitter->lanes)
        return false;
    for (size_t i = 0, at = rig->parts.items[anchor].parent; i < fitter->links; i++, at = rig->parts.items[at].parent)
        if (!rig->parts.items[at].fixed)
            add_lane(fitter, at);
    if (fitter->lane_count && turns_with_chain(fitter->motion, anchor, spans))
        add_lane(fitter, anchor);
    return true;
}

static bool append_key(struct arena *arena, struct track *track, struct key key)
{
    return track_insert(arena, track, track->keys.count, key) != NOT_FOUND;
}

/* Copies keys up to the first that is after `time`. New keys then go in near the end, where little has to move. */
static bool copy_past(struct arena *arena, lane *copied, size_t *next, double time)
{
    const struct track *original = copied->original;
    for (; original && *next < original->keys.count &&
           (*next == 0 || original->keys.items[*next - 1].time <= time + 1e-4);
         ++*next)
        if (!append_key(arena, &copied->bounded, original->keys.items[*next]))
            return false;
    return true;
}

static bool bound_lane(struct fitter *fitter, lane *bound, const planted_spans *spans)
{
    bound->bounded = (struct track){.property = PROPERTY_ROTATION};
    size_t next = 0;
    for (size_t i = 0; i < 2 * spans->count; i++) {
        double time = i % 2 ? spans->items[i / 2].end : spans->items[i / 2].start;
        value rotation = {.number = motion_state(fitter->motion, bound->part, time).rotation};
        if (!copy_past(fitter->arena, bound, &next, time))
            return false;
        if (!keys_at(&bound->bounded, time).count &&
            track_set_value(fitter->arena, &bound->bounded, time, rotation) == NOT_FOUND)
            return false;
    }
    return copy_past(fitter->arena, bound, &next, INFINITY);
}

bool bound_lanes(struct fitter *fitter, const planted_spans *spans)
{
    for (size_t i = 0; i < fitter->lane_count; i++)
        if (!bound_lane(fitter, &fitter->lanes[i], spans))
            return false;
    return true;
}

struct track *merge_lane(struct arena *arena, const lane *merged)
{
    struct track *track = arena_new(arena, struct track);
    size_t old_count = merged->bounded.keys.count, count = old_count + merged->added.count;
    struct key *keys = arena_raw(arena, count, sizeof *keys);
    if (!track || !keys)
        return NULL;
    const struct key *old = merged->bounded.keys.items, *added = merged->added.items;
    for (size_t i = 0, j = 0; i + j < count;) {
        struct key *next = &keys[i + j];
        *next = j == merged->added.count || (i < old_count && old[i].time < added[j].time) ? old[i++] : added[j++];
    }
    *track = (struct track){.property = PROPERTY_ROTATION, .keys = {keys, count, count}};
    return track;
}
