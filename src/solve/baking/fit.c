/* Each key is put as late as the tolerance allows, and carries the slope of the exact solution, so that a cubic does
 * the work of many straight pieces. */
#include "solve/baking/fit.h"

#include "base/bounds.h"
#include "base/number.h"
#include "solve/editing/keying.h"
#include "solve/posing/heading.h"
#include "solve/posing/reach.h"
#include "solve/sample.h"
#include "solve/world.h"

#define PIECE_SAMPLES 23
#define MARGIN 0.97     /* of the tolerance, for a peak that lies between two samples */
#define HALVINGS 7      /* once some piece fits: its length is then within 1% of the longest */
#define SLOPE_STEP 1e-5 /* of the span */

typedef struct {
    struct fitter *fitter;
    const planted_span *span;
    int side; /* of a two-bone limb, for the whole span */
    bool no_memory;
} fitting;

/* Leaves in `local` the clip's pose at `time`, with the anchor brought to its place, and gives the world distance that
 * is left. That is infinite where the chain cannot be solved at all. */
static double solve_at(fitting *fit, double time)
{
    struct fitter *fitter = fit->fitter;
    const struct rig *rig = fitter->motion->rig;
    part_state *local = fitter->local, *anchor = &local[fitter->anchor];
    size_t above = NO_PART, level = 0;
    for (size_t at = fitter->anchor; at != NO_PART; at = rig->parts.items[at].parent, level++) {
        local[at] = motion_state(fitter->motion, at, time);
        above = level == fitter->links + 1 ? at : above;
    }
    if (fitter->bend)
        anchor->bend = track_sample(fitter->bend, time).side;
    fitter->effort -= 4 * (long)fitter->depth;

    chain_source source = {fitter->anchor, fitter->links, part_to_world(rig, local, above),
                           ends_spine(rig, fitter->anchor), fit->side};
    struct chain chain;
    error err;
    arena_reset(fitter->scratch);
    if (!chain_build(fitter->scratch, rig, local, &source, &fitter->effort, &chain, &err)) {
        fit->no_memory |= err.kind == ERROR_OVER_BUDGET;
        return INFINITY;
    }
    vec2 place = planted_place(fit->span, time);
    vec2 heading = heading_of(affine_mul(chain.to_world, chain_end(&chain, NULL)), anchor->rotation);
    reach_for(&chain, affine_point(chain.from_world, place));
    if (is_two_bone(&chain))
        fit->side = chain.side;
    for (size_t i = 0; i < chain.count; i++)
        local[chain.joints[i].part].rotation += to_degrees(nearest_turn(chain.joints[i].range, chain.turns[i]));
    affine end = affine_mul(chain.to_world, chain_end(&chain, chain.turns));
    turn_within_limits(&rig->parts.items[fitter->anchor], anchor, turn_to_heading(end, anchor->rotation, heading), 0);
    return vec_distance(affine_origin(end), place);
}

/* Ends each lane's piece with the exact solution at `time`. */
static bool end_pieces_at(fitting *fit, double time)
{
    struct fitter *fitter = fit->fitter;
    const planted_span *span = fit->span;
    double step = fmin(SLOPE_STEP * (span->end - span->start), fmin(time - span->start, span->end - time) / 2);
    for (int offset = -1; offset <= 1; offset++) {
        if (!isfinite(solve_at(fit, time + offset * step)))
            return false;
        for (lane *each = fitter->lanes; each < fitter->lanes + fitter->lane_count; each++) {
            struct key *key = &each->ends[1];
            double rotation = fitter->local[each->part].rotation;
            if (offset < 0)
                *key = (struct key){.time = time, .in_slope = rotation, .given = HAS_IN_SLOPE | HAS_OUT_SLOPE};
            else if (offset == 0)
                key->value.number = tidy(rotation);
            else
                key->in_slope = key->out_slope =
                    tidy(clamp((rotation - key->in_slope) / (2 * step), -MOST_SLOPE, MOST_SLOPE));
        }
    }
    return true;
}

static void show_pieces(struct fitter *fitter, bool shown)
{
    for (lane *each = fitter->lanes; each < fitter->lanes + fitter->lane_count; each++)
        fitter->motion->tracks[each->part][PROPERTY_ROTATION] = shown ? &each->piece : each->original;
}

/* A cubic can overshoot a limit that both its ends respect. */
static bool breaks_limit(const struct fitter *fitter, double time)
{
    for (const lane *each = fitter->lanes; each < fitter->lanes + fitter->lane_count; each++) {
        const struct part *part = &fitter->motion->rig->parts.items[each->part];
        if (part->has_limits && limit_excess(part, track_sample(&each->piece, time).number) >
                                    limit_excess(part, track_sample(&each->bounded, time).number) + 1e-6)
            return true;
    }
    return false;
}

static bool pieces_hold(fitting *fit)
{
    struct fitter *fitter = fit->fitter;
    double start = fitter->lanes->ends[0].time, end = fitter->lanes->ends[1].time;
    for (int i = 0; i < PIECE_SAMPLES; i++) {
        /* From the middle on, since that is where a piece that is too long shows it. */
        double time = start + (end - start) * ((i + PIECE_SAMPLES / 2) % PIECE_SAMPLES + 0.5) / PIECE_SAMPLES;
        show_pieces(fitter, true);
        double strayed =
            vec_distance(motion_place(fitter->motion, fitter->anchor, time), planted_place(fit->span, time));
        show_pieces(fitter, false);
        fitter->effort -= (long)fitter->depth;
        double excess = strayed - MARGIN * fitter->tolerance;
        if (breaks_limit(fitter, time) || !(excess <= 0 || excess <= solve_at(fit, time)))
            return false;
    }
    return true;
}

/* Where the clip itself jumps at the span's end, the last key has to hold until then. */
static bool jumps_at_end(const fitting *fit)
{
    const planted_span *span = fit->span;
    vec2 just_before = motion_place(fit->fitter->motion, fit->fitter->anchor, nextafter(span->end, span->start));
    return vec_distance(just_before, span->to) > fit->fitter->tolerance;
}

static bool holds_to_end(fitting *fit, size_t keys)
{
    struct fitter *fitter = fit->fitter;
    lane *lanes = fitter->lanes, *past = lanes + fitter->lane_count;
    for (lane *each = lanes; each < past; each++)
        each->ends[1] = each->bounded.keys.items[keys_at(&each->bounded, fit->span->end).first];
    if (pieces_hold(fit))
        return true;
    if (keys == 0 || !jumps_at_end(fit))
        return false;
    for (lane *each = lanes; each < past; each++)
        each->ends[0].ease = EASE_STEP;
    bool holds = pieces_hold(fit);
    for (lane *each = lanes; each < past; each++)
        each->added.items[each->added.count - 1].ease = each->ends[0].ease = holds ? EASE_STEP : EASE_LINEAR;
    return holds;
}

/* Ends the pieces as late as they hold. False when no key can be set apart from the last one. */
static bool lengthen_pieces(fitting *fit)
{
    double start = fit->fitter->lanes->ends[0].time, good = start, bad = fit->span->end;
    for (int halvings = 0; halvings<HALVINGS; halvings += good> start) {
        double time = round((good + bad) / 2 * 1e6) / 1e6;
        if (time <= good || time >= bad || same_moment(start, time) || same_moment(fit->span->end, time))
            break;
        *(end_pieces_at(fit, time) && pieces_hold(fit) ? &good : &bad) = time;
    }
    return good > start && end_pieces_at(fit, good);
}

static bool settle_key(struct fitter *fitter)
{
    for (lane *each = fitter->lanes; each < fitter->lanes + fitter->lane_count; each++) {
        struct key *added = list_add(fitter->arena, &each->added);
        if (!added)
            return false;
        *added = each->ends[0] = each->ends[1];
    }
    return true;
}

bool fit_span(struct fitter *fitter, const planted_span *span)
{
    fitting fit = {fitter, span};
    for (lane *each = fitter->lanes; each < fitter->lanes + fitter->lane_count; each++) {
        key_range first = keys_at(&each->bounded, span->start);
        each->ends[0] = each->bounded.keys.items[first.first + first.count - 1];
        each->piece = (struct track){.property = PROPERTY_ROTATION, .keys = {each->ends, 2, 2}};
    }
    size_t keys = 0;
    bool held = isfinite(solve_at(&fit, (span->start + span->end) / 2)); /* which also chooses the side */
    while (held && !holds_to_end(&fit, keys)) {
        held = keys < MOST_SPAN_KEYS && fitter->effort > 0 && lengthen_pieces(&fit);
        if (held && !settle_key(fitter))
            return false;
        keys += held;
    }
    for (size_t i = 0; !held && i < fitter->lane_count; i++)
        fitter->lanes[i].added.count -= keys;
    return !fit.no_memory;
}
