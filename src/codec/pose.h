/* Property values and sparse poses to and from JSON. */
#pragma once

#include "codec/json.h"
#include "codec/writer.h"
#include "model/pose.h"

bool read_property_name(const char *name, property *which, error *err);
bool read_value(struct arena *arena, const json_t *json, property which, value *out, error *err);
bool read_pose(struct arena *arena, const json_t *json, sparse_pose *pose, error *err);

typedef enum { DIGITS_ROUNDED, DIGITS_EXACT } digits;

void write_value(writer *json, const char *name, property which, value of, digits kept);
/* The chosen properties, as members of the object that is open. */
void write_properties(writer *json, const part_state *state, property_set chosen, digits kept);
