/* The objects that a clip animates, each with its tracks, what was edited, and its items in the source file. */
#pragma once

#include "formats/unity/export/anim_export.h"
#include "formats/unity/export/patch.h"

/* In the order in which Unity binds them. */
typedef enum {
    CURVE_POSITION,
    CURVE_QUATERNION,
    CURVE_EULER,
    CURVE_SCALE,
    CURVE_COLOR,
    CURVE_FLIP_X,
    CURVE_FLIP_Y,
    CURVE_ENABLED,
    CURVE_ACTIVE,
    CURVE_SPRITE,
    CURVE_OTHER, /* not modelled */
} curve_kind;

typedef struct {
    const char *attribute; /* less the component's letter */
    const char *letters;   /* one for each component; "" for a single value */
    section list;          /* where the curves that are played go */
    int class_id;
    uint32_t binding; /* the attribute's number in a binding, unless that is its name's hash */
    int custom_type;
} curve_type;

extern const curve_type curve_types[CURVE_OTHER];

#define WHOLE_VECTOR SIZE_MAX

typedef struct {
    const struct node *node;
    section list;
    curve_kind kind;
    size_t component; /* 0 for a single value, or WHOLE_VECTOR */
} source_item;

struct target {
    const char *path;        /* in the clip */
    const char *unity_path;  /* in the file that is written */
    const char *source_path; /* in the source file; NULL for an object that is new to the clip */
    const struct part *part; /* or NULL */
    const struct track *tracks[PROPERTY_COUNT];
    property_set edited;
    LIST(source_item) items;
};

struct export_job {
    struct arena *arena;
    anim_export input; /* `imported` is never NULL */
    notice_list *notices;
    struct patch patch;
    LIST(struct target) targets;
};

/* Also follows renamed parts, and reports the paths that Unity will not find. */
bool find_targets(struct export_job *job, error *err);

/* How a binding knows a path or an attribute. */
uint32_t unity_hash(const char *text);
uint32_t binding_attribute(curve_kind kind, size_t component);
