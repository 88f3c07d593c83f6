/* What can be animated about a part. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    PROPERTY_X,
    PROPERTY_Y,
    PROPERTY_ROTATION,
    PROPERTY_SCALE_X,
    PROPERTY_SCALE_Y,
    PROPERTY_SPRITE,
    PROPERTY_FLIP_X,
    PROPERTY_FLIP_Y,
    PROPERTY_TINT,
    PROPERTY_DRAWN,
    PROPERTY_VISIBLE,
    PROPERTY_BEND,
    PROPERTY_COUNT,
} property;

typedef uint16_t property_set;
#define PROPERTY_BIT(which) ((property_set)(1U << (which)))
#define ALL_PROPERTIES ((property_set)(PROPERTY_BIT(PROPERTY_COUNT) - 1))
#define TRANSFORM_PROPERTIES ((property_set)(PROPERTY_BIT(PROPERTY_SPRITE) - 1))

typedef enum { VALUE_NUMBER, VALUE_SPRITE, VALUE_FLAG, VALUE_TINT, VALUE_SIDE } value_type;

typedef union {
    double number;
    const char *sprite; /* an id, or NULL for none */
    bool flag;
    double tint[4];
    int side; /* +1, -1, or 0 for none */
} value;

/* One part's properties, in its parent's space. Rotation is in degrees and never wrapped. */
typedef struct {
    double x, y, rotation, scale_x, scale_y;
    double tint[4];
    const char *sprite;
    int bend;
    bool flip_x, flip_y, drawn, visible;
} part_state;

extern const char *const property_names[PROPERTY_COUNT + 1]; /* as in JSON; ends with NULL */

value_type property_type(property which);
/* True for the properties that never blend between keys. */
bool property_steps(property which);
bool value_equal(property which, value a, value b);

part_state part_state_defaults(void);
value state_get(const part_state *state, property which);
void state_set(part_state *state, property which, value to);
/* Where one of the TRANSFORM_PROPERTIES is held. */
double *state_number(part_state *state, property which);
