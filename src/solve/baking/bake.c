#include "solve/baking/bake.h"

#include "base/bounds.h"
#include "solve/baking/lanes.h"
#include "solve/posing/roles.h"
#include "solve/sample.h"

#define MOST_WARNINGS 20
#define MEASURING_EFFORT                                                                                               \
    20 /* for each key and ancestor; tracks share most key times, and not all spans are planted                        \
        */

typedef struct {
    struct fitter fitter;
    const struct clip *clip;
    clip_motion motion; /* with the new tracks, as they are made */
    size_t *pins_below;
    planted_spans *planted; /* for each of the bake's anchors, in the clip as it was */
    struct bake *bake;
} baking;

static bool fail_too_long(error *err)
{
    return fail(err, ERROR_TOO_LARGE,
                "this clip would take too long to bake; raise the tolerance, pin fewer anchors or split the clip");
}

static size_t keys_above(const clip_motion *motion, size_t anchor)
{
    size_t keys = 0;
    for (size_t at = anchor; at != NO_PART; at = motion->rig->parts.items[at].parent)
        for (property which = 0; which < TRANSFORM_COUNT; which++)
            keys += motion->tracks[at][which] ? motion->tracks[at][which]->keys.count : 0;
    return keys;
}

/* Also charges for measuring them, so that a clip that is too large is refused before any work is done. */
static bool list_anchors(baking *job, error *err)
{
    const struct rig *rig = job->motion.rig;
    for (size_t i = 0; i < rig->parts.count; i++) {
        if (!rig->parts.items[i].pinned)
            continue;
        baked_anchor *anchor = list_add(job->fitter.arena, &job->bake->anchors);
        if (!anchor)
            return fail_memory(err);
        anchor->part = i;
        for (size_t at = i; at != NO_PART; at = rig->parts.items[at].parent)
            job->pins_below[at]++;
        job->fitter.effort -= (long)(keys_above(&job->motion, i) * (ancestor_count(rig, i) + 1)) * MEASURING_EFFORT;
        if (job->fitter.effort <= 0)
            return fail_too_long(err);
    }
    return true;
}

/* New keys cut a span into pieces, each with a peak of its own. They are on every joint, so the nearest one shows them.
 */
static double drift_over(const clip_motion *motion, size_t anchor, const planted_span *span)
{
    const struct part *parts = motion->rig->parts.items;
    size_t joint = parts[anchor].parent;
    while (joint != NO_PART && parts[joint].fixed)
        joint = parts[joint].parent;
    const struct track *track = joint == NO_PART ? NULL : motion->tracks[joint][PROPERTY_ROTATION];
    double worst = 0, start = span->start;
    for (size_t i = track ? track_key_at(track, start) : 0;
         track && i < track->keys.count && track->keys.items[i].time < span->end; i++)
        if (track->keys.items[i].time > start) {
            worst = fmax(worst, drift_between(motion, anchor, span, start, track->keys.items[i].time).distance);
            start = track->keys.items[i].time;
        }
    return fmax(worst, drift_between(motion, anchor, span, start, span->end).distance);
}

static bool measure_before(baking *job, size_t index)
{
    baked_anchor *anchor = &job->bake->anchors.items[index];
    planted_spans *spans = &job->planted[index];
    if (!find_planted_spans(job->fitter.arena, &job->motion, anchor->part, job->fitter.tolerance, spans))
        return false;
    anchor->spans = spans->count;
    for (size_t i = 0; i < spans->count; i++)
        anchor->before = fmax(anchor->before, span_drift(&job->motion, anchor->part, &spans->items[i]).distance);
    job->bake->before = fmax(job->bake->before, anchor->before);
    return true;
}

static bool measure_after(baking *job, size_t index)
{
    struct bake *bake = job->bake;
    baked_anchor *anchor = &bake->anchors.items[index];
    for (size_t i = 0; i < job->planted[index].count; i++) {
        const planted_span *span = &job->planted[index].items[i];
        double left = drift_over(&job->motion, anchor->part, span);
        anchor->after = fmax(anchor->after, left);
        if (left > job->fitter.tolerance && bake->warnings.count < MOST_WARNINGS &&
            !notice_add(
                job->fitter.arena, &bake->warnings, "still-drifts",
                "'%s' still drifts by %.4g between %.6g s and %.6g s, where its chain cannot reach, is held by a "
                "limit, changes its side or is shared; key a pose in between",
                job->motion.rig->parts.items[anchor->part].path, left, span->start, span->end))
            return false;
    }
    bake->after = fmax(bake->after, anchor->after);
    return true;
}

/* Found afresh, because baking another anchor may have keyed joints that the two share. */
static bool find_drifting(baking *job, size_t anchor, planted_spans *spans)
{
    if (!find_planted_spans(job->fitter.arena, &job->motion, anchor, job->fitter.tolerance, spans))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < spans->count; i++)
        if (span_drift(&job->motion, anchor, &spans->items[i]).distance > job->fitter.tolerance)
            spans->items[kept++] = spans->items[i];
    spans->count = kept;
    return true;
}

/* Keeps in `spans` those that got keys. */
static bool fit_spans(struct fitter *fitter, planted_spans *spans)
{
    size_t kept = 0;
    for (size_t i = 0; i < spans->count && fitter->effort > 0; i++) {
        size_t before = fitter->lanes->added.count;
        if (!fit_span(fitter, &spans->items[i]))
            return false;
        if (fitter->lanes->added.count > before)
            spans->items[kept++] = spans->items[i];
    }
    spans->count = kept;
    return true;
}

static bool bake_anchor(baking *job, baked_anchor *anchor)
{
    struct fitter *fitter = &job->fitter;
    planted_spans spans = {0};
    if (!find_drifting(job, anchor->part, &spans))
        return false;
    if (spans.count == 0)
        return true;
    fitter->depth = ancestor_count(job->motion.rig, anchor->part) + 1;
    if (!choose_lanes(fitter, job->clip, job->pins_below, anchor->part, &spans) ||
        (fitter->lane_count &&
         !(bound_lanes(fitter, &spans) && fit_spans(fitter, &spans) && bound_lanes(fitter, &spans))))
        return false;
    for (size_t i = 0; spans.count && i < fitter->lane_count; i++) {
        const lane *keyed = &fitter->lanes[i];
        const struct track *track = merge_lane(fitter->arena, keyed);
        if (!track)
            return false;
        anchor->keys += track->keys.count - (keyed->original ? keyed->original->keys.count : 0);
        job->motion.tracks[keyed->part][PROPERTY_ROTATION] = track;
    }
    job->bake->keys += anchor->keys;
    return true;
}

/* Replaces the rotation tracks that the clip has, and then adds the rest. It uses up the motion. */
static bool write_tracks(baking *job, error *err)
{
    const struct rig *rig = job->motion.rig;
    struct arena *arena = job->fitter.arena;
    struct clip *clip = job->bake->clip = clip_draft(arena, job->clip);
    if (!clip)
        return fail_memory(err);
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *old = &job->clip->tracks.items[i];
        size_t part = old->property == PROPERTY_ROTATION ? track_part(rig, old) : NO_PART;
        if (part == NO_PART)
            continue;
        clip->tracks.items[i].keys = job->motion.tracks[part][PROPERTY_ROTATION]->keys;
        job->motion.tracks[part][PROPERTY_ROTATION] = NULL;
    }
    for (size_t part = 0; part < rig->parts.count; part++) {
        const struct track *made = job->motion.tracks[part][PROPERTY_ROTATION];
        if (!made)
            continue;
        struct track *added = list_add(arena, &clip->tracks);
        if (!added)
            return fail_memory(err);
        *added = *made;
        added->path = path_below(clip->root, rig->parts.items[part].path);
    }
    return clip_finish(arena, clip, err);
}

static bool bake_anchors(baking *job, error *err)
{
    struct bake *bake = job->bake;
    job->planted = arena_array(job->fitter.arena, bake->anchors.count, sizeof *job->planted);
    bool done = job->planted;
    for (size_t i = 0; done && i < bake->anchors.count; i++)
        done = measure_before(job, i);
    for (size_t i = 0; done && i < bake->anchors.count && job->fitter.effort > 0; i++)
        done = bake_anchor(job, &bake->anchors.items[i]);
    if (done && job->fitter.effort <= 0)
        return fail_too_long(err);
    for (size_t i = 0; done && i < bake->anchors.count; i++)
        done = measure_after(job, i);
    if (done && bake->anchors.count == 0)
        done = notice_add(job->fitter.arena, &bake->warnings, "no-pins",
                          "the rig has no pinned anchor, so there is nothing to hold; set 'pinned' on its feet");
    return done || fail_memory(err);
}

bool bake_clip(struct arena *arena, const struct rig *rig, const struct clip *clip, double tolerance, struct bake *bake,
               error *err)
{
    *bake = (struct bake){0};
    baking job = {.clip = clip, .pins_below = arena_array(arena, rig->parts.count, sizeof(size_t)), .bake = bake};
    job.fitter = (struct fitter){
        .arena = arena,
        .scratch = arena_create(MIB),
        .motion = &job.motion,
        .local = arena_raw(arena, rig->parts.count, sizeof(part_state)),
        .tolerance = tolerance,
        .effort = MOST_BAKE_EFFORT,
    };
    bool ready =
        job.pins_below && job.fitter.scratch && job.fitter.local && clip_motion_of(arena, rig, clip, &job.motion);
    bool done =
        (ready || fail_memory(err)) && list_anchors(&job, err) && bake_anchors(&job, err) && write_tracks(&job, err);
    arena_destroy(job.fitter.scratch);
    return done;
}
