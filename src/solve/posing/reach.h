/* Bringing a chain's tip to a target in chain space. Each solver leaves its answer in the chain's `turns`. */
#pragma once

#include "solve/posing/chain.h"
#include "solve/posing/ellipse.h"
#include "solve/posing/roles.h"

/* From the base pose to the target, or as near to it as the chain can come, by the solver that suits the chain. */
void reach_for(struct chain *chain, vec2 target);
/* The target that makes the chain ease straight over `softness`, a distance in chain space. It overwrites `turns`. */
vec2 soften_target(struct chain *chain, vec2 target, double softness);
/* Appends the joints whose limits keep the solved tip from the target. False without memory. */
bool list_limiting_joints(struct arena *arena, struct chain *chain, vec2 target, part_list *parts);

static inline bool is_two_bone(const struct chain *chain)
{
    return chain->count == 2 && !chain->spread;
}

/* Changes a two-bone chain's `side` when limits leave no bend on it. */
void keep_to_a_side_with_room(struct chain *chain);
/* The elbow's turns, on the chain's side, at which the limb is locally longest or shortest. */
ellipse_points extreme_elbows(const struct chain *chain);
/* Exact, on the side with room. */
void solve_two_bone(struct chain *chain, vec2 target);
void solve_bend(struct chain *chain, vec2 target);

/* The two halves of the bend solver. Each starts from the present `turns` and gives the tip's place. */

/* Leads the tip round the first joint to the target, by steps that are continuous in the target, until it is there or
 * stuck. */
vec2 walk_chain(struct chain *chain, vec2 target);
/* Goes downhill to the locally nearest pose. */
vec2 settle_chain(struct chain *chain, vec2 target);

/* How readily a joint takes its share of a bend. The first also swings the whole chain, so it takes more. */
static inline double joint_mobility(const struct chain *chain, size_t index)
{
    return index == 0 ? 1 + (double)(chain->count - 1) / 4 : 1;
}

/* How sharply the measured tip's path can curve, for a step of unit size as mobility weighs it. Damping of this times
 * the distance to go keeps a step within the reach of the linear model. */
double chain_curvature(const struct chain *chain);
