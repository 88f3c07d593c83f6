/* JSON text to jansson values. */
#pragma once

#include "base/arena.h"

#include <jansson.h>

/* Runs by itself, before main. */
void json_setup(void);

/* The value lives as long as `arena`, and so do the texts read from it. A byte-order mark is skipped and UTF-16 is
 * converted. A repeated member is an error. Read numbers with json_number_value, and never change the value. */
const json_t *parse_json(struct arena *arena, bytes text, error *err);
/* The same for a file that another program wrote: of a repeated member, the last counts. */
const json_t *parse_foreign_json(struct arena *arena, bytes text, error *err);

/* Compact text of any value. */
const char *json_to_text(struct arena *arena, const json_t *json);
/* "a number", "text", "an object" and so on, for messages. */
const char *json_type_name(const json_t *json);

/* jansson's own loop refuses a const object. */
#define each_member(object, name, member) json_object_foreach ((json_t *)(object), name, member)
