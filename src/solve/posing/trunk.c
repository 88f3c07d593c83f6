/* Dragging the trunk over its pins. */
#include "solve/posing/heading.h"
#include "solve/posing/stance.h"
#include "solve/world.h"

#define SPIN_SCAN 12 /* how many lesser turns are tried, evenly spaced, before halving */
#define HALVINGS 30

typedef struct {
    posing *job;
    pin_set pins;
    struct stance_search *search;
    affine to_world, from_world; /* the trunk's parent */
    vec2 pivot;                  /* the trunk's, in the world */
    vec2 wanted;                 /* the shift */
    double spin;                 /* the answer so far, in radians; each leg's `stance` goes with it */
    vec2 shift;
    const leg *edges[2];
} trunk_drag;

/* What turning the trunk does to the world below it. */
static affine spin_motion(const trunk_drag *drag, double spin)
{
    if (spin == 0)
        return AFFINE_IDENTITY;
    affine motion = affine_mul(affine_turned(drag->to_world, spin), drag->from_world);
    vec2 back = vec_sub(drag->pivot, affine_vector(motion, drag->pivot));
    return (affine){motion.a, motion.b, motion.c, motion.d, back.x, back.y};
}

static void carry_legs(trunk_drag *drag, double spin)
{
    affine motion = spin_motion(drag, spin);
    for (size_t i = 0; i < drag->pins.legs.count; i++)
        carry_leg(&drag->pins.legs.items[i], motion);
}

/* Takes the spin, with its nearest stance, if it has one. With no spin there is always the base pose. */
static bool try_spin(trunk_drag *drag, double spin, bool *found)
{
    stance best = {.found = spin == 0};
    if (spin != 0)
        carry_legs(drag, spin);
    if (!find_stance(drag->search, drag->wanted, &best))
        return false;
    *found = best.found;
    if (best.found) {
        drag->spin = spin;
        drag->shift = best.shift;
        memcpy(drag->edges, best.edges, sizeof best.edges);
    }
    return true;
}

/* Takes the most of `spin` at which the pins can hold. Some turn within a full circle of it is the base pose again. */
static bool place_trunk(trunk_drag *drag, double spin)
{
    bool found = false;
    double step = copysign(fmin(fabs(spin), 2 * PI), spin) / SPIN_SCAN, least = spin - fmod(spin, 2 * PI), torn = spin;
    for (int i = 0; !found; i++) {
        double lesser = spin - i * step;
        bool last = i == SPIN_SCAN || fabs(lesser) <= fabs(least) || drag->job->effort <= 0;
        if (last && spin != 0)
            carry_legs(drag, 0);
        if (!try_spin(drag, last ? 0 : lesser, &found))
            return false;
        if (last)
            drag->spin = least;
        if (!found)
            torn = lesser;
    }
    for (int i = 0; i < HALVINGS && drag->spin != spin && drag->job->effort > 0; i++) {
        double between = (drag->spin + torn) / 2;
        if (!try_spin(drag, between, &found))
            return false;
        if (!found)
            torn = between;
    }
    return true;
}

/* Lists the leg's pin, and the limits that tell, if it would tear a nudge further on: by moving, or else by turning. */
static bool list_if_strained(trunk_drag *drag, double spin, leg *tried, double nudge)
{
    posing *job = drag->job;
    vec2 way = vec_sub(drag->wanted, drag->shift);
    double left = vec_length(way), most = 1e5 * nudge * tried->slip, most_spin = 1e-4 * nudge;
    vec2 further = left > NO_DRAG ? vec_add(drag->shift, vec_scale(way, fmin(1, most / left))) : drag->shift;
    bool tears = left > NO_DRAG && stretch_leg(tried, further) > tried->slip;
    if (!tears && drag->spin != spin) {
        carry_leg(tried, spin_motion(drag, drag->spin + clamp(spin - drag->spin, -most_spin, most_spin)));
        further = drag->shift;
        tears = stretch_leg(tried, further) > tried->slip;
    }
    part_list *list = &job->outcome->limited_by;
    bool listed =
        !(tears || tried == drag->edges[0] || tried == drag->edges[1]) || part_list_add(job->arena, list, tried->pin);
    listed = listed && (!tears || list_limiting_joints(job->arena, &tried->chain, leg_target(tried, further), list));
    if (drag->spin != spin)
        carry_leg(tried, spin_motion(drag, drag->spin));
    return listed;
}

/* Where no leg feels a small nudge, it is those that cannot go the whole way that hold the trunk back. */
static bool list_strained(trunk_drag *drag, double spin)
{
    for (int pass = 0; pass < 2 && !drag->job->outcome->limited_by.count; pass++)
        for (size_t i = 0; i < drag->pins.legs.count; i++)
            if (!list_if_strained(drag, spin, &drag->pins.legs.items[i], pass ? INFINITY : 1))
                return false;
    return true;
}

static void take_stance(leg *standing)
{
    memcpy(standing->chain.turns, standing->stance, standing->chain.count * sizeof *standing->stance);
}

/* Writes a solved leg into the pose and turns its tip back to its heading. */
static bool plant(posing *job, leg *solved, error *err)
{
    struct chain *chain = &solved->chain;
    chain_apply(chain, job->local, job->changed);
    record_side(job, chain);
    if (job->rig->parts.items[chain->tip].fixed)
        return true;
    affine parent = affine_mul(chain->to_world, chain_end(chain, chain->turns));
    return turn_and_record(job, chain->tip, turn_to_heading(parent, job->local[chain->tip].rotation, solved->heading),
                           0, err);
}

/* Pins that hang from other pins are solved once those are in the pose. `torn` gets one that cannot hold, or NULL. */
static bool plant_nested(trunk_drag *drag, const leg **torn, error *err)
{
    posing *job = drag->job;
    for (size_t i = 0; i < drag->pins.nested.count && !*torn; i++) {
        leg *nested = &drag->pins.nested.items[i];
        affine unmounted = AFFINE_IDENTITY;
        affine_invert(nested->mount, &unmounted);
        carry_leg(nested, affine_mul(part_to_world(job->rig, job->local, nested->above), unmounted));
        job->effort -= (long)job->rig->parts.items[nested->above].path_size / 4;
        chain_rest(&nested->chain);
        vec2 none = {0, 0};
        if (leg_gap(nested, none) > 2 * nested->slip && stretch_leg(nested, none) > 2 * nested->slip)
            *torn = nested;
        else if (!plant(job, nested, err))
            return false;
    }
    return true;
}

static bool write_pose(trunk_drag *drag, const leg **torn, error *err)
{
    posing *job = drag->job;
    shift_and_record(job, affine_vector(drag->from_world, drag->shift));
    if (drag->spin != 0 && !turn_and_record(job, job->part, 0, drag->spin, err))
        return false;
    *torn = NULL;
    for (size_t i = 0; i < drag->pins.legs.count; i++) {
        take_stance(&drag->pins.legs.items[i]);
        if (!plant(job, &drag->pins.legs.items[i], err))
            return false;
    }
    return plant_nested(drag, torn, err);
}

/* Poses a share of the way to the stance `full`. The last of all is the base pose, where every pin holds. */
static bool write_share(trunk_drag *drag, const trunk_drag *full, const part_state *base, double share, bool *holds,
                        error *err)
{
    posing *job = drag->job;
    memcpy(job->local, base, job->rig->parts.count * sizeof *base);
    job->effort -= (long)job->rig->parts.count / 8;
    job->outcome->limited_by.count = 0;
    drag->spin = full->spin * share;
    drag->shift = vec_scale(full->shift, share);
    carry_legs(drag, drag->spin);
    *holds = true;
    for (size_t i = 0; share > 0 && *holds && i < drag->pins.legs.count; i++) {
        leg *each = &drag->pins.legs.items[i];
        *holds = stretch_leg(each, drag->shift) <= each->slip;
        memcpy(each->stance, each->chain.turns, each->chain.count * sizeof *each->stance);
    }
    const leg *torn = NULL;
    if (share > 0 && *holds && !write_pose(drag, &torn, err))
        return false;
    *holds &= !torn;
    return true;
}

/* A nested pin has torn, because the pin above it could not keep its heading or its shape: goes as far as all hold. */
static bool back_off(trunk_drag *drag, const part_state *base, size_t pin, error *err)
{
    const trunk_drag full = *drag;
    double good = 0, bad = 1;
    bool holds;
    for (int i = 0; i < HALVINGS && drag->job->effort > 0; i++) {
        if (!write_share(drag, &full, base, (good + bad) / 2, &holds, err))
            return false;
        *(holds ? &good : &bad) = (good + bad) / 2;
    }
    if (!write_share(drag, &full, base, good, &holds, err) ||
        (!holds && !write_share(drag, &full, base, 0, &holds, err)))
        return false;
    return part_list_add(drag->job->arena, &drag->job->outcome->limited_by, pin) || fail_memory(err);
}

static bool solve_over_pins(trunk_drag *drag, double spin, error *err)
{
    posing *job = drag->job;
    drag->search = stance_search_create(job->arena, &drag->pins.legs, &job->effort);
    if (!drag->search || !place_trunk(drag, spin))
        return fail_memory(err);
    bool held_back = drag->spin != spin || vec_distance(drag->shift, drag->wanted) >= REACHED;
    if (spin != 0)
        carry_legs(drag, drag->spin);
    if (held_back && !list_strained(drag, spin))
        return fail_memory(err);

    const part_state *base = job->local;
    if (drag->pins.nested.count && !(base = arena_copy(job->arena, job->local, job->rig->parts.count, sizeof *base)))
        return fail_memory(err);
    const leg *torn;
    return write_pose(drag, &torn, err) && (!torn || back_off(drag, base, torn->pin, err));
}

bool drag_trunk(posing *job, error *err)
{
    trunk_drag drag = {.job = job};
    if (!parent_space(job, &drag.to_world, &drag.from_world, err) || !gather_pins(job, &drag.pins, err))
        return false;
    part_state turned = job->local[job->part];
    double base = turned.rotation, asked = asked_spin(job, drag.to_world, base);
    bool limited = !turn_within_limits(&job->rig->parts.items[job->part], &turned, 0, asked);
    double spin = to_radians(turned.rotation - base);
    drag.pivot = affine_point(drag.to_world, (vec2){turned.x, turned.y});
    drag.wanted = drag_offset(job, drag.pivot);
    bool moves = spin != 0 || drag.wanted.x != 0 || drag.wanted.y != 0 || job->gesture->bend;
    if (moves && !solve_over_pins(&drag, spin, err))
        return false;
    job->outcome->residual = vec_distance(drag.shift, drag.wanted);
    return !limited || part_list_add(job->arena, &job->outcome->limited_by, job->part) || fail_memory(err);
}
