/* A joint with two pins below it cannot serve both, so a pin turns only the joints that are its own. Where that leaves
 * it too few, as for a heel and a toe on one foot, the part at the fork is held in place and heading for them all. */
#include "solve/posing/pins.h"

#include "solve/posing/heading.h"
#include "solve/posing/roles.h"
#include "solve/world.h"

/* What the pins at and below one part need of it. */
typedef struct {
    uint32_t lines; /* how many separately held parts lie below it */
    uint32_t pin;   /* one of the pins below it */
    uint32_t links; /* of the chain that passes through, how many links are this part and above */
    uint32_t own;   /* and how many lie below */
    bool held, nested, below_trunk;
} claim;

static bool mark_pins(const posing *job, claim *claims, error *err)
{
    const struct gesture *gesture = job->gesture;
    for (size_t i = 0; !gesture->has_pins && i < job->rig->parts.count; i++)
        claims[i].held = job->rig->parts.items[i].pinned;
    for (size_t i = 0; gesture->has_pins && i < gesture->pin_count; i++) {
        if (gesture->pins[i] == job->part) {
            error_set(err, ERROR_INVALID, "'%s' is the trunk that is being dragged, so it cannot be a pin",
                      job->rig->parts.items[job->part].path);
            error_nest_index(err, i);
            return fail_within(err, "pins");
        }
        claims[gesture->pins[i]].held = true;
    }
    return true;
}

static uint32_t links_wanted(const posing *job, size_t pin)
{
    size_t links = job->gesture->has_chain ? job->gesture->chain : chain_length(job->rig, pin);
    return links < job->rig->parts.count ? (uint32_t)links : (uint32_t)job->rig->parts.count;
}

/* Children first. Afterwards a held part's `links` counts the ancestors that its chain may have. */
static void pass_claims_up(const posing *job, claim *claims)
{
    for (size_t i = job->rig->parts.count; --i > job->part;) {
        claim *here = &claims[i], *above = &claims[job->rig->parts.items[i].parent];
        if (!here->held && !here->lines)
            continue;
        uint32_t links = here->lines == 1 && here->links ? here->links - 1 : 0, own = here->own + 1;
        if (here->held) {
            here->pin = (uint32_t)i;
            here->links = links_wanted(job, i);
        } else if (here->lines > 1 && here->own < 2 && here->links > 1) {
            here->held = true;
            here->links--;
        }
        if (here->held) {
            links = here->links;
            own = 0;
        }
        if (!above->lines || (links > 1 && (own < above->own || above->links < 2))) {
            above->links = links;
            above->own = own;
            above->pin = here->pin;
        }
        above->lines += here->held ? 1 : here->lines;
    }
}

static bool add_leg(posing *job, const claim *claims, const affine *world, size_t tip, pin_set *pins, error *err)
{
    const struct part *parts = job->rig->parts.items;
    leg *added = list_add(job->arena, claims[tip].nested ? &pins->nested : &pins->legs);
    if (!added)
        return fail_memory(err);
    size_t links = 0, above = parts[tip].parent;
    for (; links < claims[tip].links && above != job->part && !claims[above].held && claims[above].lines == 1; links++)
        above = parts[above].parent;
    chain_source source = {tip, links, world[above], ends_spine(job->rig, tip), job->gesture->bend};
    if (!chain_build(job->arena, job->rig, job->local, &source, &job->effort, &added->chain, err))
        return false;
    added->above = above;
    added->mount = world[above];
    added->pin = claims[tip].pin;
    if (added->pin == tip && !part_list_add(job->arena, &job->outcome->pins, tip))
        return fail_memory(err);
    added->hip = added->chain.to_world;
    added->place = affine_origin(world[tip]);
    added->heading = heading_of(world[parts[tip].parent], job->local[tip].rotation);
    /* Far from the origin, or on a huge rig, doubles are coarser than the usual bound. */
    added->slip = 2e-10 + 2e-14 * (vec_length(added->place) + vec_length(affine_origin(added->hip)));
    double scale = vec_length((vec2){fabs(added->hip.a) + fabs(added->hip.c), fabs(added->hip.b) + fabs(added->hip.d)});
    added->slip = fmax(added->slip, 2 * added->chain.precision * scale);
    added->stance = arena_array(job->arena, added->chain.count, sizeof *added->stance);
    return added->stance || fail_memory(err);
}

bool gather_pins(posing *job, pin_set *pins, error *err)
{
    size_t count = job->rig->parts.count;
    claim *claims = arena_array(job->arena, count, sizeof *claims);
    affine *world = arena_raw(job->arena, count, sizeof *world);
    *pins = (pin_set){0};
    if (!claims || !world)
        return fail_memory(err);
    if (!mark_pins(job, claims, err))
        return false;
    pass_claims_up(job, claims);
    world[job->part] = part_to_world(job->rig, job->local, job->part);
    for (size_t i = job->part + 1; i < count; i++) {
        size_t parent = job->rig->parts.items[i].parent;
        claims[i].below_trunk = parent == job->part || claims[parent].below_trunk;
        if (!claims[i].below_trunk || (!claims[i].held && !claims[i].lines))
            continue;
        world[i] = affine_mul(world[parent], affine_of(&job->local[i]));
        claims[i].nested = parent != job->part && (claims[parent].held || claims[parent].nested);
        if (claims[i].held && !add_leg(job, claims, world, i, pins, err))
            return false;
    }
    return true;
}

void carry_leg(leg *moved, affine motion)
{
    struct chain *chain = &moved->chain;
    chain->to_world = affine_mul(motion, moved->hip);
    /* Turning joints leaves the determinant as it was. Were rounding to fail this, the gap would still be true. */
    affine inverse;
    if (affine_invert(chain->to_world, &inverse))
        chain->from_world = inverse;
}

vec2 leg_target(const leg *of, vec2 shift)
{
    return affine_vector(of->chain.from_world, vec_sub(vec_sub(of->place, affine_origin(of->chain.to_world)), shift));
}

double leg_gap(const leg *of, vec2 shift)
{
    vec2 tip = affine_point(of->chain.to_world, affine_origin(chain_end(&of->chain, of->chain.turns)));
    return vec_distance(vec_add(tip, shift), of->place);
}

double stretch_leg(leg *stretched, vec2 shift)
{
    reach_for(&stretched->chain, leg_target(stretched, shift));
    return leg_gap(stretched, shift);
}
