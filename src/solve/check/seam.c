/* A jump where a looping clip starts again. */
#include "solve/check/inspection.h"
#include "solve/landing/frames.h"
#include "solve/sample.h"

/* A jump up to this many of the track's own steps from frame to frame looks like one more of them. */
#define STEPS_UNNOTICED 1.5

static double difference(const struct track *track, double from, double to)
{
    double change = track_sample(track, to).number - track_sample(track, from).number;
    return fabs(track->property == PROPERTY_ROTATION ? remainder(change, 360) : change);
}

/* The largest move in one frame beside the seam, or at any stepped key. */
static double ordinary_step(const struct clip *clip, const struct track *track)
{
    const struct key *keys = track->keys.items;
    double frame = 1 / clip->frame_rate, end = fmin(keys[track->keys.count - 1].time, clip->length);
    double largest = fmax(difference(track, 0, frame), difference(track, end - frame, end));
    for (size_t k = 0; k + 1 < track->keys.count; k++)
        if (keys[k].ease == EASE_STEP)
            largest = fmax(largest, difference(track, keys[k].time, keys[k + 1].time));
    return largest;
}

static double tolerance_for(const check_tolerances *tolerances, property which)
{
    if (which == PROPERTY_ROTATION)
        return tolerances->seam_angle;
    return which == PROPERTY_X || which == PROPERTY_Y ? tolerances->seam_distance : tolerances->seam_scale;
}

/* Marks the parts that cannot be seen at `time`: a spark that fades out may start again anywhere. */
static void mark_unseen(const struct rig *rig, const struct clip *clip, double time, part_state *local, bool *unseen)
{
    sample_pose(rig, clip, time, local);
    for (size_t i = 0; i < rig->parts.count; i++) {
        part_state *state = &local[i];
        state->visible &=
            state->scale_x != 0 && state->scale_y != 0 && (i == 0 || local[rig->parts.items[i].parent].visible);
        unseen[i] |= !state->visible || state->tint[3] <= 0;
    }
}

static bool check_track(struct inspection *inspection, const struct track *track)
{
    const struct clip *clip = inspection->subject->clip;
    double jump = difference(track, 0, clip->length);
    if (jump <= tolerance_for(&inspection->settings->tolerances, track->property) + EQUAL_WITHIN ||
        jump <= STEPS_UNNOTICED * ordinary_step(clip, track))
        return true;
    return add_finding(inspection, track->rig_path.data, clip->length,
                       "%s jumps from %.6g back to %.6g as the clip loops; end it as it starts, or turn looping off",
                       property_names[track->property], track_sample(track, clip->length).number,
                       track_sample(track, 0).number);
}

bool check_loop_seam(struct inspection *inspection)
{
    const struct clip *clip = inspection->subject->clip;
    const struct rig *rig = inspection->subject->rig;
    if (!clip->loop || !clip_moves_parts(clip))
        return true;
    rig = rig ? rig : rig_for_clip(inspection->arena, clip, inspection->err);
    if (!rig)
        return false;
    part_state *local = arena_raw(inspection->arena, rig->parts.count, sizeof *local);
    bool *unseen = arena_array(inspection->arena, rig->parts.count, sizeof *unseen);
    if (!local || !unseen)
        return fail_memory(inspection->err);
    mark_unseen(rig, clip, 0, local, unseen);
    mark_unseen(rig, clip, clip->length, local, unseen);

    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        size_t part = PROPERTY_BIT(track->property) & TRANSFORM_PROPERTIES ? track_part(rig, track) : NO_PART;
        if (part != NO_PART && !unseen[part] && !check_track(inspection, track))
            return false;
    }
    return true;
}
