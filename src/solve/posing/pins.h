/* The chains that hold pinned parts while the trunk moves. */
#pragma once

#include "solve/posing/posing.h"

typedef struct {
    struct chain chain;
    size_t above; /* the part from which the chain hangs */
    affine mount; /* that part's world matrix in the base pose */
    size_t pin;   /* the pinned part that it answers for: its tip, or one below a fork that is held in its stead */
    affine hip;   /* the chain's `to_world` in the base pose */
    vec2 place;   /* of its tip in the world */
    vec2 heading;
    double slip;    /* the world distance that its tip may be off */
    double *stance; /* its turns at the best place found so far */
} leg;

typedef LIST(leg) leg_list;

typedef struct {
    leg_list legs;   /* those that hang from the trunk; no two share a joint */
    leg_list nested; /* those that hang from another's tip, parents first */
} pin_set;

/* Finds the pins below the trunk, which is the job's part. */
bool gather_pins(posing *job, pin_set *pins, error *err);

/* Moves the leg's hip by `motion`, a map of the world to itself. */
void carry_leg(leg *moved, affine motion);
/* The leg's target in chain space once its hip has been shifted in the world as well. */
vec2 leg_target(const leg *of, vec2 shift);
/* The world distance from the tip, at the chain's present turns, to its place. */
double leg_gap(const leg *of, vec2 shift);
/* Solves the leg for a shift, and gives the gap that is left. */
double stretch_leg(leg *stretched, vec2 shift);
