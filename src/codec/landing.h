/* The landing query and its answer as JSON. */
#pragma once

#include "codec/fields.h"
#include "codec/writer.h"
#include "solve/landing/landing.h"

/* threshold (which is first, and required), edge, path, measure, alpha, space, rule and detail. */
#define LANDING_FIELD_COUNT 8

/* Fills the start of a field table; the caller's own fields follow. Set `query` to landing_defaults() first. */
void landing_fields(struct landing_query *query, field fields[LANDING_FIELD_COUNT]);

/* Members of the object that is open. */
void write_landing(writer *json, const struct landing_query *query, const struct landing *found);
