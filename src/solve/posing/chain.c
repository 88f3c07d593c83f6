#include "solve/posing/chain.h"

#include "solve/world.h"

#define STRAIGHT 1e-6       /* radians; a limb made in float32 is straight to about this */
#define STRAIGHT_SPINE 1e-4 /* a bend that nobody can see should not decide which way a spine curls */
#define LONGEST_CHAIN 1e60  /* so that fourth powers stay finite */

bool fail_flat(const struct rig *rig, const part_state *local, size_t part, error *err)
{
    for (size_t at = part; at != NO_PART; at = rig->parts.items[at].parent)
        if (local[at].scale_x == 0 || local[at].scale_y == 0)
            return fail_at(err, "part", ERROR_INVALID,
                           "'%s' has a %s of zero, which flattens all below it, so the pointer has no place there; "
                           "give it another scale in the pose",
                           rig->parts.items[at].path, local[at].scale_x == 0 ? "scaleX" : "scaleY");
    return fail_at(err, "part", ERROR_INVALID,
                   "the scales of '%s' and its ancestors multiply to something too near zero, too large or too uneven "
                   "to solve with; bring them nearer to 1",
                   part == NO_PART ? "" : rig->parts.items[part].path);
}

/* Fills the joints from the end of their array, and gives the index of the first. `lead` gets the first joint's place
 * in the space of the chain's parent. With no `local`, it takes the rest pose. */
static size_t gather_joints(const struct rig *rig, const part_state *local, const chain_source *source, joint *joints,
                            affine *lead)
{
    const struct part *parts = rig->parts.items;
    size_t first = source->links, part = source->tip;
    const part_state *state = local ? &local[part] : &parts[part].rest;
    affine below = {1, 0, 0, 1, state->x, state->y};
    for (size_t i = 0; i < source->links; i++) {
        part = parts[part].parent;
        state = local ? &local[part] : &parts[part].rest;
        affine own = affine_of(state);
        if (parts[part].fixed) {
            below = affine_mul(own, below);
            continue;
        }
        joint *at = &joints[--first];
        own.tx = own.ty = 0;
        at->part = part;
        at->bone = affine_mul(own, below);
        at->range = turn_range_of(&parts[part], state->rotation);
        below = (affine){1, 0, 0, 1, state->x, state->y};
    }
    *lead = below;
    return first;
}

/* The most that `m` lengthens any vector, and whether it lengthens them all alike. */
static double stretch_of(affine m, bool *even)
{
    double turning = vec_length((vec2){m.a + m.d, m.b - m.c}), mirroring = vec_length((vec2){m.a - m.d, m.b + m.c});
    *even = turning < 1e-14 * mirroring || mirroring < 1e-14 * turning;
    return (turning + mirroring) / 2;
}

/* Sets what follows from the bones. False when one of them flattens the plane. */
static bool survey(struct chain *chain)
{
    vec2 ahead = {0, 0}; /* the direction of the last bone that has one */
    double hand = 1, scale = 1;
    chain->even = true;
    for (size_t i = 0; i < chain->count; i++) {
        joint *at = &chain->joints[i];
        vec2 bone = affine_origin(at->bone);
        at->straight = turn_between(bone, ahead);
        at->hand = hand;
        at->length = scale * vec_length(bone);
        chain->length += at->length;
        chain->limited |= !range_is_free(at->range);

        affine inverse;
        if (!affine_invert(at->bone, &inverse))
            return false;
        bool even;
        ahead = affine_vector(inverse, at->length > 0 ? bone : ahead);
        hand *= handedness(at->bone);
        scale *= stretch_of(at->bone, &even);
        chain->even &= even || i + 1 == chain->count;
    }
    return chain->length < LONGEST_CHAIN && scale < LONGEST_CHAIN && scale > 1 / LONGEST_CHAIN;
}

/* The sum of the bones as they lie in the base pose. */
static double base_length(const struct chain *chain)
{
    if (chain->even)
        return chain->length;
    affine frame = AFFINE_IDENTITY;
    double length = 0;
    for (size_t i = 0; i < chain->count; i++) {
        length += vec_length(affine_vector(frame, affine_origin(chain->joints[i].bone)));
        frame = affine_mul(frame, chain->joints[i].bone);
    }
    return length;
}

/* The side to which the chain bows: each joint's bend, weighted by how far it is from both ends. 0 for a chain that
 * is straight or folded flat. */
static int side_of_shape(const struct chain *chain)
{
    double bow = 0, weights = 0, before = 0;
    for (size_t i = 0; i < chain->count; i++) {
        const joint *at = &chain->joints[i];
        double weight = before * (chain->length - before);
        if (fabs(at->straight) < PI - STRAIGHT)
            bow -= weight * at->hand * at->straight;
        weights += weight;
        before += at->length;
    }
    double least = weights * (chain->spread ? STRAIGHT_SPINE : STRAIGHT);
    return bow > least ? 1 : bow < -least ? -1 : 0;
}

static bool choose_side(struct arena *arena, const struct rig *rig, const part_state *local, const chain_source *source,
                        struct chain *chain)
{
    int shape = side_of_shape(chain);
    chain->turnover = source->bend * shape < 0;
    chain->side = source->bend ? source->bend : shape ? shape : local[source->tip].bend;
    if (chain->side || chain->spread)
        return true;
    struct chain rest = {.joints = arena_raw(arena, source->links, sizeof(joint)), .count = chain->count};
    if (!rest.joints)
        return false;
    affine lead;
    rest.joints += gather_joints(rig, NULL, source, rest.joints, &lead);
    chain->side = survey(&rest) && side_of_shape(&rest) < 0 ? -1 : 1;
    return true;
}

bool chain_build(struct arena *arena, const struct rig *rig, const part_state *local, const chain_source *source,
                 long *effort, struct chain *chain, error *err)
{
    joint *joints = arena_raw(arena, source->links, sizeof *joints);
    double *turns = arena_array(arena, source->links, sizeof *turns);
    if (!joints || !turns)
        return fail_memory(err);
    affine lead;
    size_t first = gather_joints(rig, local, source, joints, &lead);
    *chain = (struct chain){
        .joints = joints + first,
        .count = source->links - first,
        .turns = turns,
        .tip = source->tip,
        .to_world = affine_mul(source->parent, lead),
        .spread = source->spread,
        .effort = effort,
    };
    if (!affine_invert(chain->to_world, &chain->from_world) || !survey(chain))
        return fail_flat(rig, local, rig->parts.items[source->tip].parent, err);
    chain->precision = 1e-13 * base_length(chain);
    return choose_side(arena, rig, local, source, chain) || fail_memory(err);
}

affine chain_end(const struct chain *chain, const double *turns)
{
    affine frame = AFFINE_IDENTITY;
    for (size_t i = 0; i < chain->count; i++)
        frame = affine_mul(turns && turns[i] != 0 ? affine_turned(frame, turns[i]) : frame, chain->joints[i].bone);
    return frame;
}

vec2 chain_measure(struct chain *chain)
{
    affine frame = AFFINE_IDENTITY;
    for (size_t i = 0; i < chain->count; i++) {
        chain->joints[i].frame = frame;
        frame = affine_mul(affine_turned(frame, chain->turns[i]), chain->joints[i].bone);
    }
    vec2 tip = affine_origin(frame);
    for (size_t i = 0; i < chain->count; i++) {
        joint *at = &chain->joints[i];
        vec2 lever = vec_sub(tip, affine_origin(at->frame));
        at->sweep = chain->even ? vec_scale(vec_quarter_turned(lever), at->hand) : joint_spin(at, lever);
    }
    *chain->effort -= (long)chain->count;
    return tip;
}

void chain_apply(const struct chain *chain, part_state *local, property_set *changed)
{
    for (size_t i = 0; i < chain->count; i++) {
        const joint *at = &chain->joints[i];
        local[at->part].rotation += to_degrees(nearest_turn(at->range, chain->turns[i]));
        changed[at->part] |= PROPERTY_BIT(PROPERTY_ROTATION);
    }
}
