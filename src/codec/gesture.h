/* A posing request from JSON, and its reply. */
#pragma once

#include "codec/pose.h"
#include "solve/posing/gesture.h"
#include "solve/world.h"

/* The op that a route names; SOLVER_TRUNK, which none may name, for any other word. */
solver solver_named(bytes name);

typedef enum { WORLD_ALL, WORLD_CHANGED, WORLD_NONE } world_choice;

/* As it was written: nothing is looked up in a rig yet, so the gesture has no `part` or `pins`. */
struct posing_request {
    struct gesture gesture;
    const char *part;
    text_list pins;
    sparse_pose pose;
    const char *clip_id;      /* on a stored rig */
    const json_t *rig, *clip; /* inline */
    double time;
    world_choice world;
    bool draw;
};

bool read_posing_request(struct arena *arena, const json_t *json, bool is_inline, struct posing_request *request,
                         error *err);

/* The usual request to a stored rig, without jansson; see skim_fields. False says only to read it the usual way. */
bool skim_posing_request(struct arena *arena, bytes text, struct posing_request *request);

/* Arrays hold one item a part. */
struct posing_reply {
    const struct rig *rig;
    struct outcome outcome;
    const part_state *local;
    const property_set *posed; /* what the reply's `pose` holds */
    const affine *world;       /* NULL leaves `world` out */
    const bool *moved;         /* the matrices to write; NULL is all */
    const drawn_sprite *drawn; /* NULL leaves `draw` out */
    size_t drawn_count;
    notice_list warnings;
};

void write_posing_reply(writer *json, const struct posing_reply *reply);
