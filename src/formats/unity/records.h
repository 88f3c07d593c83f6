/* The documents of one .prefab, before nested prefabs are put in their places. */
#pragma once

#include "formats/unity/tree.h"

/* Scripts are known by the fields that they save, since their own guids differ between packages and versions. */
typedef enum {
    COMPONENT_OBJECT, /* the GameObject itself */
    COMPONENT_TRANSFORM,
    COMPONENT_RENDERER,
    COMPONENT_ANIMATOR,
    COMPONENT_ANIMATION, /* the legacy player, which lists its clips */
    COMPONENT_SORTING_GROUP,
    COMPONENT_SKIN,
    COMPONENT_IK_SOLVER,
    COMPONENT_IK_MANAGER,
    COMPONENT_INSTANCE, /* of a nested prefab */
    COMPONENT_OTHER,
    COMPONENT_COUNT,
} component;

typedef LIST(unity_ref) ref_list;

typedef struct {
    double layer_id, layer, order;
} sorting_place;

/* A GameObject with its components. Flags are numbers, as Unity saves them. */
struct object {
    const char *name, *path;
    int64_t file_id;
    size_t parent;       /* NOT_FOUND for the root */
    double sibling_rank; /* the lower comes first */
    unsigned components; /* a bit for each */
    bool inherited;      /* from a nested prefab, or a variant's base */
    bool own_animator;   /* this file adds the Animator or sets its controller */
    bool removed;

    double active, position[3], rotation[4], scale[3];
    unity_ref sprite, controller;
    double drawn, flip_x, flip_y, color[4], draw_mode, group_enabled;
    sorting_place sorting, group_sorting;
    ref_list legacy_clips;

    bool ik_target;
    bool ik_effector;
    size_t ik_chain; /* the ancestors that an IK solver turns for this effector; 0 when unknown */
};

static inline bool object_has(const struct object *object, component which)
{
    return object->components & (1U << which);
}

/* A saved field of a component, or a nested prefab's override of one. */
typedef struct {
    int64_t target; /* an override's object, as the nested prefab numbers it */
    const char *name;
    const char *text;
    unity_ref ref;
    uint32_t line;
} setting;

struct record {
    component kind;
    int64_t id;
    bool stripped;  /* stands for the object `source` of the instance `owner` */
    int64_t owner;  /* a component's GameObject */
    int64_t father; /* a transform's or an instance's parent transform */
    unity_ref source;
    LIST(setting) settings;
    ref_list children; /* of a transform; an instance's removed objects; a legacy player's clips */
    size_t ik_chain;
};

typedef LIST(struct record) record_list;

/* The parts of a prefab that are read. */
extern const unity_wanted prefab_wanted[];

bool records_read(struct arena *arena, struct arena *scratch, bytes file, record_list *records, error *err);

struct object object_defaults(void);
/* Does nothing when a component of this kind has no such field. */
bool setting_apply(const setting *given, component kind, struct object *object, error *err);

typedef enum { LINK_NONE, LINK_IK_TARGET, LINK_IK_EFFECTOR } ik_link;
/* What the setting's reference, to an object of the same file, is to an IK solver. */
ik_link setting_link(const setting *given, component kind);
