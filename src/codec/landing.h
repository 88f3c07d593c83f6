/* The landing query and its answer as JSON. */
#pragma once

#include "codec/fields.h"
#include "codec/writer.h"
#include "solve/landing/contacts.h"

enum {
    LANDING_FIELD_THRESHOLD, /* the only one that is required */
    LANDING_FIELD_EDGE,
    LANDING_FIELD_PATH,
    LANDING_FIELD_MEASURE,
    LANDING_FIELD_ALPHA,
    LANDING_FIELD_SPACE,
    LANDING_FIELD_RULE,
    LANDING_FIELD_DETAIL,
    LANDING_FIELD_COUNT,
};

/* Fills the start of a field table; the caller's own fields follow. Set `query` to landing_defaults() first. */
void landing_fields(struct landing_query *query, field fields[LANDING_FIELD_COUNT]);

/* Members of the object that is open. */
void write_landing(writer *json, const struct landing_query *query, const struct landing *found);
void write_keyframes(writer *json, const struct keyframes *list);
void write_contacts(writer *json, const struct contacts *found);
