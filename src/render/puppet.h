/* A rig that can be posed at any time of a clip, and painted. */
#pragma once

#include "render/textures.h"
#include "solve/world.h"

typedef struct {
    const struct clip *clip;    /* NULL for the rig at rest */
    const struct rig *rig;      /* NULL for a clip that has none */
    const image_source *images; /* or NULL */
    const char *name;           /* what an export calls its files and its animation */
} scene;

struct puppet {
    struct arena *arena;
    const struct clip *clip;
    const struct rig *rig;
    notice_list *notices;
    bool flip_book; /* nothing blends, so the picture changes at keys only */
    bool skeleton;
    picture_filter filter;
    texture_cache textures;
    size_t *bone_parent; /* one a part: the joint that its bone starts at, or NO_PART */
    bool has_roles;
    affine *rest_world;

    /* The present pose. */
    part_state *local;
    affine *world;
    bool *visible;
    drawn_sprite *drawn;
    size_t drawn_count;
};

/* Adds a notice for each thing of the scene that will not show. A scene with no sprite at all shows its skeleton. */
bool puppet_open(struct arena *arena, const scene *shown, const picture_options *options, notice_list *notices,
                 struct puppet *puppet, error *err);
void puppet_pose(struct puppet *puppet, double time);
/* The world box round all that puppet_paint would draw, but for the thickness of the skeleton. */
box puppet_bounds(const struct puppet *puppet);
/* `camera` maps the world to the target's pixels. */
bool puppet_paint(struct puppet *puppet, canvas *target, affine camera, error *err);
