/* Broken limits and accidental spins. */
#include "solve/check/inspection.h"
#include "solve/posing/limits.h"
#include "solve/sample.h"

#define PROBES_A_SPAN 16
#define MOST_PROBES_A_SPAN 256

#define SPIN_SLACK 90        /* degrees from a whole turn within which a turn was probably meant to be the short one */
#define WHOLE_TURN_SLACK 0.1 /* a turn this near 360 degrees was typed on purpose */
#define SIMILAR_SPEED 0.25

typedef struct {
    double excess, time, rotation;
} breach;

static void probe(const struct part *part, double time, double rotation, breach *worst)
{
    double excess = limit_excess(part, rotation);
    if (excess > worst->excess)
        *worst = (breach){excess, time, rotation};
}

/* Between legal keys, a curve can overshoot, or go the long way round through the forbidden arc. */
static breach worst_breach(const struct part *part, const struct track *track)
{
    breach worst = {0};
    for (size_t k = 0; k < track->keys.count; k++) {
        const struct key *key = &track->keys.items[k];
        probe(part, key->time, key->value.number, &worst);
        if (k + 1 == track->keys.count || key->ease == EASE_STEP)
            continue;
        size_t probes = (size_t)clamp(fabs(key[1].value.number - key->value.number), PROBES_A_SPAN, MOST_PROBES_A_SPAN);
        for (size_t i = 1; i < probes; i++) {
            double time = key->time + (key[1].time - key->time) * (double)i / (double)probes;
            probe(part, time, track_sample(track, time).number, &worst);
        }
    }
    return worst;
}

bool check_limits(struct inspection *inspection)
{
    const struct clip *clip = inspection->subject->clip;
    const struct rig *rig = inspection->subject->rig;
    for (size_t i = 0; rig && i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        size_t index = track->property == PROPERTY_ROTATION ? track_part(rig, track) : NO_PART;
        if (index == NO_PART || !rig->parts.items[index].has_limits)
            continue;
        const struct part *part = &rig->parts.items[index];
        breach worst = worst_breach(part, track);
        if (worst.excess > inspection->settings->tolerances.limit + EQUAL_WITHIN &&
            !add_finding(inspection, part->path, worst.time,
                         "its rotation reaches %.4g degrees, %.4g outside its limits of %g to %g", worst.rotation,
                         worst.excess, part->limits[0], part->limits[1]))
            return false;
    }
    return true;
}

/* Degrees a second over the span after `key`. */
static double speed_after(const struct key *key)
{
    double duration = key[1].time - key->time;
    return duration > 0 && key->ease != EASE_STEP ? (key[1].value.number - key->value.number) / duration : 0;
}

/* A wheel that is keyed from 0 to 359, so that its loop does not show one pose twice. */
static bool is_looped_wheel(const struct clip *clip, const struct track *track)
{
    const struct key *keys = track->keys.items;
    return clip->loop && track->keys.count == 2 &&
           (remainder(keys[0].value.number, 360) == 0 || remainder(keys[1].value.number, 360) == 0);
}

static bool is_accidental_spin(const struct clip *clip, const struct track *track, size_t k)
{
    const struct key *key = &track->keys.items[k];
    double speed = speed_after(key), off_whole = fabs(fabs(key[1].value.number - key->value.number) - 360);
    if (speed == 0 || off_whole >= SPIN_SLACK || is_looped_wheel(clip, track))
        return false;
    bool too_quick_to_see = (key[1].time - key->time) * clip->frame_rate < 1.5;
    if (off_whole <= WHOLE_TURN_SLACK && !too_quick_to_see)
        return false;
    bool was_spinning = k > 0 && speed_after(key - 1) / speed > SIMILAR_SPEED;
    bool spins_on = k + 2 < track->keys.count && speed_after(key + 1) / speed > SIMILAR_SPEED;
    return !was_spinning && !spins_on;
}

bool check_spins(struct inspection *inspection)
{
    const struct clip *clip = inspection->subject->clip;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        for (size_t k = 0; track->property == PROPERTY_ROTATION && k + 1 < track->keys.count; k++) {
            const struct key *key = &track->keys.items[k];
            double from = key->value.number, to = key[1].value.number;
            if (is_accidental_spin(clip, track, k) &&
                !add_finding(inspection, track->rig_path.data, key->time,
                             "it spins %.4g degrees, from %.6g to %.6g at %.6g s; for the short way, key %.6g there",
                             fabs(to - from), from, to, key[1].time, from + remainder(to - from, 360)))
                return false;
        }
    }
    return true;
}
