/* Seeded random rigs, and a forward kinematics that shares no code with the solvers. Points are complex numbers. */
#pragma once

#include "solve/posing/gesture.h"

#include <complex.h>

#define PUPPET_PARTS 210

typedef double complex point;

/* Each trait makes a random rig less tidy. */
enum {
    OFF_AXIS = 1,
    MIRRORS = 2,
    UNEVEN_ABOVE = 4, /* on the root */
    UNEVEN = 8,       /* on the chain itself */
    LIMITS = 16,
    FIXED = 32,
    ZERO_BONES = 64,
    UNTIDY = OFF_AXIS | MIRRORS | UNEVEN_ABOVE,
};

struct puppet {
    struct arena *arena;
    struct rig rig;
    struct part *parts;
    part_state base[PUPPET_PARTS], posed[PUPPET_PARTS];
    struct outcome outcome;
};

void seed_random(uint64_t seed);
double uniform(double low, double high);
bool chance(double probability);
point random_direction(void);

/* Starts again with a root, part 0, and frees the last rig. There is one puppet a process. */
struct puppet *new_puppet(unsigned traits);
size_t add_part(struct puppet *puppet, size_t parent, role kind);
/* Adds `links` parts and an anchor, in a pose that is within their limits, and gives the anchor. */
size_t add_chain(struct puppet *puppet, size_t parent, role kind, size_t links, unsigned traits);
/* Links of length 1 in a line along x. */
size_t add_straight_chain(struct puppet *puppet, size_t parent, role kind, size_t links);
void finish_puppet(struct puppet *puppet);

/* A point of `part`'s space in that of its ancestor `space`, or in the world for NO_PART. */
point locate(const struct puppet *puppet, const part_state *pose, size_t part, point local, size_t space);
point world_place(const struct puppet *puppet, const part_state *pose, size_t part);
/* The world direction of a part's x axis, of length 1. */
point world_heading(const struct puppet *puppet, const part_state *pose, size_t part);
/* The sum of the bones from part `first` down to `tip`, in the space of `first`'s parent. */
double bone_total(const struct puppet *puppet, const part_state *pose, size_t first, size_t tip);
bool within_limits(const struct part *part, double rotation);
double legal_rotation(const struct part *part);

struct gesture drag_to(size_t part, point to);
/* Fills `posed` and `outcome` from `base`, and holds them to the promises that every gesture makes. */
void perform(struct puppet *puppet, struct gesture gesture);
/* The most degrees by which any part's rotation differs, modulo 360. */
double largest_turn(const struct puppet *puppet, const part_state *one, const part_state *other);

/* How the joints moved as the pointer went along a line. */
typedef struct {
    size_t steps;
    size_t jumps;    /* steps in which some joint still turns by over a degree when the step is cut a million times */
    double steepest; /* the most degrees in any other step */
} sweep_figures;

/* Adds to `figures`. */
void sweep_pointer(struct puppet *puppet, struct gesture gesture, point from, point to, size_t steps,
                   sweep_figures *figures);
