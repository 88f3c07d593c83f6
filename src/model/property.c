#include "model/property.h"

#include "base/text.h"

const char *const property_names[PROPERTY_COUNT + 1] = {
    "x", "y", "rotation", "scaleX", "scaleY", "sprite", "flipX", "flipY", "tint", "drawn", "visible", "bend", NULL,
};

#define PLACE(type, member)                                                                                            \
    {                                                                                                                  \
        type, offsetof(part_state, member), sizeof(((part_state *)0)->member)                                          \
    }

static const struct {
    value_type type;
    size_t offset, size;
} places[PROPERTY_COUNT] = {
    PLACE(VALUE_NUMBER, x),       PLACE(VALUE_NUMBER, y),       PLACE(VALUE_NUMBER, rotation),
    PLACE(VALUE_NUMBER, scale_x), PLACE(VALUE_NUMBER, scale_y), PLACE(VALUE_SPRITE, sprite),
    PLACE(VALUE_FLAG, flip_x),    PLACE(VALUE_FLAG, flip_y),    PLACE(VALUE_TINT, tint),
    PLACE(VALUE_FLAG, drawn),     PLACE(VALUE_FLAG, visible),   PLACE(VALUE_SIDE, bend),
};

value_type property_type(property which)
{
    return places[which].type;
}

bool property_steps(property which)
{
    return places[which].type != VALUE_NUMBER && places[which].type != VALUE_TINT;
}

bool value_equal(property which, value a, value b)
{
    switch (property_type(which)) {
    case VALUE_NUMBER:
        return a.number == b.number;
    case VALUE_SPRITE:
        return text_equal(a.sprite, b.sprite);
    case VALUE_FLAG:
        return a.flag == b.flag;
    case VALUE_TINT:
        return a.tint[0] == b.tint[0] && a.tint[1] == b.tint[1] && a.tint[2] == b.tint[2] && a.tint[3] == b.tint[3];
    case VALUE_SIDE:
        return a.side == b.side;
    }
    return false;
}

part_state part_state_defaults(void)
{
    return (part_state){.scale_x = 1, .scale_y = 1, .tint = {1, 1, 1, 1}, .drawn = true, .visible = true};
}

value state_get(const part_state *state, property which)
{
    value got = {.tint = {0}};
    memcpy(&got, (const char *)state + places[which].offset, places[which].size);
    return got;
}

void state_set(part_state *state, property which, value to)
{
    memcpy((char *)state + places[which].offset, &to, places[which].size);
}

double *state_number(part_state *state, property which)
{
    return (double *)((char *)state + places[which].offset);
}
