/* One pointer event, applied to a base pose. Points are in world space and angles in degrees. */
#pragma once

#include "solve/posing/roles.h"

typedef enum {
    SOLVER_POSE,
    SOLVER_FK,
    SOLVER_IK,
    SOLVER_BEND,
    SOLVER_SWITCH,
    SOLVER_MOVE,
    SOLVER_DRAG,
    SOLVER_TRUNK, /* only in an outcome */
} solver;

struct gesture {
    solver op;
    size_t part; /* NO_PART when none was named */
    bool has_to, has_grab, has_rotate;
    vec2 to, grab;
    double rotate;

    bool has_switch;
    bool switch_by_id;         /* true: to `switch_sprite`; false: by `switch_steps` */
    const char *switch_sprite; /* known to resolve, or NULL for no sprite */
    int64_t switch_steps;

    bool has_chain;
    size_t chain;
    int bend; /* +1, -1, or 0 when not given */
    bool has_pins;
    const size_t *pins;
    size_t pin_count;
    double softness;
};

struct outcome {
    solver solver;
    size_t part;
    bool reached;
    double residual;
    part_list limited_by; /* parts */
    part_list chain;      /* the ancestors that ik or bend pulled on, root first */
    part_list pins;       /* the anchors that a trunk drag held */
};

/* Changes `local` from the base pose to the answer, and adds each property it set to `changed`. Both hold one item a
 * part. An error's pointer names the request's field. */
bool apply_gesture(struct arena *arena, const struct rig *rig, const struct gesture *gesture, part_state *local,
                   property_set *changed, struct outcome *outcome, error *err);

/* True when the gesture could take more than a millisecond or two, whatever its target. It costs far less than the
 * cheapest solve of its kind. `local` is the base pose. */
bool gesture_is_heavy(const struct rig *rig, const struct gesture *gesture, const part_state *local);
