/* One table describes the members of a JSON object, the parameters of a query or the options of a command. */
#pragma once

#include "base/geometry.h"
#include "codec/json.h"

#include <stdint.h>

typedef enum {                /* `into` points at: */
               FIELD_NUMBER,  /* double */
               FIELD_INTEGER, /* int64_t */
               FIELD_FLAG,    /* bool */
               FIELD_TEXT,    /* const char *, borrowed from the input */
               FIELD_WORD,    /* an enum or int: the index in `words`, whatever the letter case */
               FIELD_POINT,   /* vec2; "x,y" as text */
               FIELD_NUMBERS, /* double[count]; with commas as text */
               FIELD_TEXTS,   /* text_list; as text, the parameter is repeated */
               FIELD_OBJECT,  /* const json_t *; these three are for JSON only */
               FIELD_ARRAY,
               FIELD_ANY, /* the only type for which null is a value; for the others it is the same as absence */
} field_type;

/* What is absent leaves `into` as it was, so set defaults first. */
typedef struct {
    const char *name;
    field_type type;
    void *into;
    bool *given; /* optional: set to true when present */
    bool required;
    bool not_negative, positive;
    double min, max;          /* inclusive; both 0 means within MOST_COORDINATE, or 2^53 for an integer */
    size_t count;             /* FIELD_NUMBERS */
    const char *const *words; /* FIELD_WORD; ends with NULL */

    /* For the command line, where "frameRate" is spelt --frame-rate. */
    const char *placeholder; /* "FILE" */
    const char *help;
    const char *variable; /* an environment variable that stands in for the option */
} field;

typedef struct {
    const char *name, *value;
} parameter;

/* An unknown member is an error that names the nearest known one. */
bool read_fields(struct arena *arena, const json_t *object, const field *fields, size_t count, error *err);
/* For other programs' files: unknown members are passed over. */
bool pick_fields(struct arena *arena, const json_t *object, const field *fields, size_t count, error *err);
/* One value, with no pointer added to an error. */
bool read_field(struct arena *arena, const json_t *json, const field *wanted, error *err);

/* A short cut past jansson for a small, flat object of numbers, flags and plain ASCII texts. When it is true, it has
 * done what parse_json and read_fields would. It is false for anything else, every error included, and may then have
 * set some fields: the caller resets them and takes the usual way. */
bool skim_fields(struct arena *arena, bytes text, const field *fields, size_t count);

/* Decoded query parameters. A flag with an empty value is true. */
bool read_parameters(struct arena *arena, const parameter *given, size_t given_count, const field *fields, size_t count,
                     error *err);
/* One value as text. `label` is how the message calls it. */
bool read_field_text(struct arena *arena, const char *text, const field *wanted, const char *label, error *err);
