#include "codec/edits.h"

#include <assert.h>

#define OP_ROOM 16

static bool apply_one(struct arena *arena, const json_t *json, const edit_op *ops, size_t op_count, void *context,
                      error *err)
{
    const char *names[OP_ROOM] = {0};
    assert(op_count < OP_ROOM);
    for (size_t i = 0; i < op_count; i++)
        names[i] = ops[i].name;
    int chosen = 0;
    const field op = {"op", FIELD_WORD, &chosen, .required = true, .words = names};
    return pick_fields(arena, json, &op, 1, err) && ops[chosen].apply(context, json, err);
}

bool apply_edits(struct arena *arena, const json_t *edits, const edit_op *ops, size_t op_count, void *context,
                 error *err)
{
    if (json_array_size(edits) > MOST_EDITS)
        return fail_at(err, "edits", ERROR_TOO_LARGE, "one request holds at most %d edits, and this one has %zu",
                       MOST_EDITS, json_array_size(edits));
    for (size_t i = 0; i < json_array_size(edits); i++)
        if (!apply_one(arena, json_array_get(edits, i), ops, op_count, context, err))
            return fail_within_index(err, i) || fail_within(err, "edits");
    return true;
}

bool fail_in_result(error *err)
{
    if (err->kind != ERROR_INVALID && err->kind != ERROR_TOO_LARGE)
        return false;
    return fail_at(err, "edits", err->kind, "after these edits, %s", err->message);
}
