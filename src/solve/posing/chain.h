/* A chain as the solvers see it: the joints that can turn, with fixed parts folded into the bones between them.
 * Chain space is the first joint's parent space with the origin at that joint. A pose is an array of one turn a joint,
 * in radians from the base pose. */
#pragma once

#include "solve/posing/limits.h"

typedef struct {
    size_t part;
    affine bone; /* from the next joint's parent space to this one's, pivot to pivot, in the base pose */
    turn_range range;
    double straight; /* the turn that lines this bone up with the one before */
    double hand;     /* -1 where its parent's space is a mirror of chain space, else +1 */
    double length;   /* the bone's in chain space; under uneven scale, the most that it can be */

    /* Set by chain_measure. */
    affine frame; /* from its parent's space, with the origin at the joint, to chain space */
    vec2 sweep;   /* how the tip moves for a radian at this joint */

    /* The iterative solvers' working values. */
    double trial, best, step, bias, pivot;
    vec2 coupling;
    bool stopped;
} joint;

struct chain {
    joint *joints;
    size_t count;
    double *turns; /* the answer */
    size_t tip;    /* the part at its end */
    affine to_world, from_world;
    double length;    /* the sum of the joints' */
    double precision; /* a tip this near its target is there */
    bool even;        /* no uneven scale lies between its joints */
    bool limited;

    bool spread;   /* always use the bend solver */
    int side;      /* to bend to, +1 or -1; 0 lets a straight spine follow the target */
    bool turnover; /* `side` was asked for, and the base pose curves the other way */
    long *effort;  /* joint visits left to the whole request; searches for a better answer stop when it runs out */
};

typedef struct {
    size_t tip, links; /* the chain is this many ancestors of the tip */
    affine parent;     /* the world matrix of the first link's parent */
    bool spread;
    int bend; /* the request's, or 0 */
} chain_source;

/* What one request may spend, in joint visits: some tenths of a second. */
#define MOST_SOLVER_EFFORT 6000000L

/* Fails for a scale that is zero, or too extreme to invert, on the chain or above it. */
bool chain_build(struct arena *arena, const struct rig *rig, const part_state *local, const chain_source *source,
                 long *effort, struct chain *chain, error *err);
/* The same error for any solve that needs the inverse of `part`'s world matrix. Always false. */
bool fail_flat(const struct rig *rig, const part_state *local, size_t part, error *err);

/* From the tip's parent space, with the origin at the tip, to chain space. NULL is the base pose. */
affine chain_end(const struct chain *chain, const double *turns);
/* The tip's place at the chain's own `turns`. Sets each joint's `frame` and `sweep`. */
vec2 chain_measure(struct chain *chain);
/* Adds the chain's turns to the rotations in `local`. */
void chain_apply(const struct chain *chain, part_state *local, property_set *changed);

/* How a vector of chain space changes for a radian at a measured joint. */
static inline vec2 joint_spin(const joint *at, vec2 v)
{
    affine f = at->frame;
    double shear = f.a * f.b + f.c * f.d;
    vec2 spun = {shear * v.x - (f.a * f.a + f.c * f.c) * v.y, (f.b * f.b + f.d * f.d) * v.x - shear * v.y};
    return vec_scale(spun, 1 / affine_determinant(f));
}

static inline bool joint_is_at_limit(const joint *at, double turn)
{
    return turn <= at->range.low + 1e-12 || turn >= at->range.high - 1e-12;
}

static inline void chain_rest(struct chain *chain)
{
    memset(chain->turns, 0, chain->count * sizeof *chain->turns);
}

/* How much nearer to `target` the point `to` is than `from`. It keeps its precision for a distant target. */
static inline double gain_towards(vec2 target, vec2 from, vec2 to)
{
    vec2 before = vec_sub(target, from), after = vec_sub(target, to);
    double both = vec_length(before) + vec_length(after);
    return both > 0 ? vec_dot(vec_add(before, after), vec_sub(to, from)) / both : 0;
}
