/* Reading the edits of a request and making them, in order. docs/editing.md lists them. */
#pragma once

#include "codec/fields.h"
#include "solve/editing/clip_edit.h"
#include "solve/editing/rig_edit.h"

#define MOST_EDITS 10000

/* Gives the rig that a clip has been told to use. */
typedef struct {
    const struct rig *(*find)(void *context, const char *id, error *err);
    void *context;
} rig_finder;

/* `edits` is the list that a request holds as "edits". Each also finishes the edit. */
bool apply_clip_edits(clip_edit *edit, const json_t *edits, rig_finder rigs, error *err);
bool apply_rig_edits(rig_edit *edit, const json_t *edits, error *err);

/* For the two files that implement them. */
typedef struct {
    const char *name;
    bool (*apply)(void *context, const json_t *json, error *err);
} edit_op;

bool apply_edits(struct arena *arena, const json_t *edits, const edit_op *ops, size_t op_count, void *context,
                 error *err);
/* Points a fault that only shows in the finished document at the edits. Always false. */
bool fail_in_result(error *err);

/* The member that every edit has, for its table of fields. */
#define OP_FIELD                                                                                                       \
    {                                                                                                                  \
        "op", FIELD_TEXT, &(const char *)                                                                              \
        {                                                                                                              \
            NULL                                                                                                       \
        }                                                                                                              \
    }
