/* The edits of clip_edit.h that concern a clip's events and its time as a whole. */
#include "base/bounds.h"
#include "base/number.h"
#include "solve/editing/clip_edit.h"
#include "solve/editing/effort.h"
#include "solve/editing/keying.h"

#include <float.h>

static double derived_length(const struct clip *clip)
{
    double end = 0;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        double last_frame = track->property == PROPERTY_SPRITE ? 1 / clip->frame_rate : 0;
        if (track->keys.count > 0)
            end = fmax(end, track->keys.items[track->keys.count - 1].time + last_frame);
    }
    return end;
}

double edit_length(const clip_edit *edit)
{
    return edit->clip->has_length ? edit->clip->length : derived_length(edit->clip);
}

/* A length that follows the keys goes on doing so if that gives the same. */
static void set_length(struct clip *clip, double length)
{
    clip->has_length = clip->has_length || !same_moment(length, derived_length(clip));
    clip->length = length;
}

static struct event *find_event(const struct clip *clip, double time, const char *name)
{
    for (size_t i = 0; i < clip->events.count; i++)
        if (same_moment(clip->events.items[i].time, time) && strcmp(clip->events.items[i].name, name) == 0)
            return &clip->events.items[i];
    return NULL;
}

bool edit_add_event(clip_edit *edit, const struct event *event, error *err)
{
    if (!spend_effort(&edit->effort, edit->clip->events.count + edit->clip->tracks.count, err))
        return false;
    struct event *twin = find_event(edit->clip, event->time, event->name);
    if (twin) {
        twin->meta = event->meta ? event->meta : twin->meta;
        return true;
    }
    struct event *added = list_add(edit->arena, &edit->clip->events);
    if (!added)
        return fail_memory(err);
    *added = *event;
    double length = edit_length(edit);
    if (event->time > length && !same_moment(event->time, length))
        set_length(edit->clip, event->time);
    return true;
}

bool edit_remove_event(clip_edit *edit, double time, const char *name, error *err)
{
    struct clip *clip = edit->clip;
    struct event *event = find_event(clip, time, name);
    if (!event)
        return fail_at(err, "name", ERROR_INVALID, "there is no event '%s' at %.9g", name, time);
    clip->events.count--;
    memmove(event, event + 1, (size_t)(clip->events.items + clip->events.count - event) * sizeof *event);
    return spend_effort(&edit->effort, clip->events.count, err);
}

static bool retime(double *time, double scale, double offset, error *err)
{
    double moved = *time * scale + offset, neat = tidy(moved);
    /* Three times 0.1 should read 0.3. */
    if (fabs(neat - moved) <= 4 * DBL_EPSILON * (fabs(moved) + fabs(offset)))
        moved = neat;
    if (moved < 0 && *time >= 0)
        return fail_at(err, "offset", ERROR_INVALID, "this would move the time %.9g to %.9g, before the clip starts",
                       *time, moved);
    if (!(fabs(moved) <= MOST_COORDINATE))
        return fail(err, ERROR_INVALID, "this would move the time %.9g beyond %g seconds", *time, MOST_COORDINATE);
    *time = moved;
    return true;
}

static bool retime_track(clip_edit *edit, struct track *track, double scale, double offset, error *err)
{
    if (track->keys.capacity == 0 && !track_own_keys(edit->arena, track))
        return fail_memory(err);
    for (size_t i = 0; i < track->keys.count; i++) {
        struct key *key = &track->keys.items[i];
        key->in_slope /= scale;
        key->out_slope /= scale;
        if (!retime(&key->time, scale, offset, err))
            return false;
    }
    return spend_effort(&edit->effort, track->keys.count + 1, err);
}

bool edit_retime(clip_edit *edit, double scale, double offset, error *err)
{
    struct clip *clip = edit->clip;
    double length = edit_length(edit);
    for (size_t i = 0; i < clip->tracks.count; i++)
        if (!retime_track(edit, &clip->tracks.items[i], scale, offset, err))
            return false;
    for (size_t i = 0; i < clip->events.count; i++)
        if (!retime(&clip->events.items[i].time, scale, offset, err))
            return false;
    if (!retime(&length, scale, offset, err))
        return false;
    set_length(clip, length);
    return spend_effort(&edit->effort, clip->events.count, err);
}
