/* The settings of a check as options, and its findings as JSON. */
#pragma once

#include "codec/landing.h"
#include "solve/check/check.h"

#define MOST_EVENT_RULES 100 /* in one list of options, or one "events" object */

/* The settings that a query or a command line can give, over those that it starts with. */
struct check_options {
    struct check_settings settings;
    text_list events, contact_events, parts, skipped;
};

#define CHECK_LANDING_FIELD_COUNT LANDING_FIELD_DETAIL /* all that come before it */
#define TOLERANCE_FIELD_COUNT 6
#define CHECK_FIELD_COUNT (CHECK_LANDING_FIELD_COUNT + TOLERANCE_FIELD_COUNT + 5)

void check_landing_fields(struct check_settings *settings, field fields[CHECK_LANDING_FIELD_COUNT]);
/* The first is the tolerance of time. */
void tolerance_fields(check_tolerances *tolerances, field fields[TOLERANCE_FIELD_COUNT]);
/* Fills the start of a field table. Once that has been read, apply_check_options completes `options->settings`. */
void check_fields(struct check_options *options, field fields[CHECK_FIELD_COUNT]);
bool apply_check_options(struct arena *arena, struct check_options *options, error *err);

/* Members of the object that is open. */
void write_check_report(writer *json, const struct check_report *report);
