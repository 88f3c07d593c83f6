/* What the ops behind apply_gesture share. */
#pragma once

#include "solve/posing/gesture.h"
#include "solve/posing/reach.h"

/* A drag this short is none: it is what rounding a place to nine decimals leaves. */
#define NO_DRAG 1e-9
#define REACHED 1e-6

typedef struct {
    struct arena *arena;
    const struct rig *rig;
    const struct gesture *gesture;
    size_t part; /* the one that the op runs on: the gesture's, or the ancestor to which it hands the drag */
    part_state *local;
    property_set *changed;
    struct outcome *outcome;
    long effort;
} posing;

/* Each op changes `local`, `changed` and `outcome`. */
bool drag_chain(posing *job, bool spread, error *err);
bool drag_trunk(posing *job, error *err);
bool turn_part(posing *job, error *err);
bool move_part(posing *job, error *err);
bool switch_sprite(posing *job, size_t *switched, error *err);

/* The world matrix of the part's parent, and its inverse. */
bool parent_space(const posing *job, affine *to_world, affine *from_world, error *err);
/* `to - grab` in the world, or zero with no `to`. `pivot` is the part's own, in the world. */
vec2 drag_offset(const posing *job, vec2 pivot);
/* The gesture's `rotate` as a turn of the part from `rotation`, in radians. */
double asked_spin(const posing *job, affine parent, double rotation);
/* Turns a part as turn_within_limits does, records the change, and names the part if it was held back. */
bool turn_and_record(posing *job, size_t part, double aim, double spin, error *err);
void shift_and_record(posing *job, vec2 shift);
/* Sets the `bend` of a two-bone chain's tip, so that the limb keeps its side even when it ends straight. */
void record_side(posing *job, struct chain *chain);
