/* Baking can take seconds, so it is worked out on snapshots and only then committed, if they are still current. */
#include "solve/baking/bake.h"

#include "base/bounds.h"
#include "ops/documents.h"
#include "ops/operations.h"

#define MOST_BAKE_ATTEMPTS 5
#define FINEST_TOLERANCE 1e-6

typedef struct {
    double tolerance;
    const char *rig_id; /* the request's, or NULL */
    const struct document *clip, *rig;
    struct bake bake;
    bool overtaken;
} bake_request;

static bool work_out(struct call *call, bake_request *request, error *err)
{
    request->clip = call_document(call, DOCUMENT_CLIP, call->id, err);
    if (!request->clip || !check_preconditions(call, request->clip, err))
        return false;
    const char *rig_id = request->rig_id ? request->rig_id : request->clip->clip->rig;
    if (!rig_id)
        return fail_at(err, "rig", ERROR_INVALID,
                       "the clip '%s' has no rig, so it has no pinned anchors; name one as 'rig'", call->id);
    request->rig = call_document(call, DOCUMENT_RIG, rig_id, err);
    if (!request->rig) {
        err->kind = err->kind == ERROR_NOT_FOUND ? ERROR_INVALID : err->kind;
        return fail_within(err, "rig");
    }
    return bake_clip(call->arena, request->rig->rig, request->clip->clip, request->tolerance, &request->bake, err);
}

static bool commit(struct change *change, const struct document *current, void *context, error *err)
{
    bake_request *request = context;
    const struct document *rig = change_get(change, DOCUMENT_RIG, request->rig->id, err);
    if (!rig)
        return false;
    request->overtaken = current->revision != request->clip->revision || rig->revision != request->rig->revision;
    if (request->overtaken)
        return fail(err, ERROR_CONFLICT, "the clip '%s' or its rig kept changing while it was baked; try again",
                    current->id);
    return request->bake.keys == 0 || change_put_clip(change, current->id, request->bake.clip, err);
}

static void write_drift(writer *reply, size_t keys, double before, double after)
{
    write_integer(reply, "keysAdded", (int64_t)keys);
    write_number(reply, "driftBefore", before);
    write_number(reply, "driftAfter", after);
}

static void write_bake(writer *reply, const struct rig *rig, const struct bake *bake)
{
    write_drift(reply, bake->keys, bake->before, bake->after);
    open_array(reply, "anchors");
    for (size_t i = 0; i < bake->anchors.count; i++) {
        const baked_anchor *anchor = &bake->anchors.items[i];
        open_object(reply, NULL);
        write_text(reply, "path", rig->parts.items[anchor->part].path);
        write_integer(reply, "plantedSpans", (int64_t)anchor->spans);
        write_drift(reply, anchor->keys, anchor->before, anchor->after);
        close_object(reply);
    }
    close_array(reply);
    write_notices(reply, "warnings", &bake->warnings);
    close_object(reply);
}

bool op_bake(struct call *call, error *err)
{
    bake_request request = {.tolerance = 0.001};
    const field fields[] = {
        {"tolerance", FIELD_NUMBER, &request.tolerance, .min = FINEST_TOLERANCE, .max = MOST_COORDINATE},
        {"rig", FIELD_TEXT, &request.rig_id},
    };
    if (!call_needs_worker(call, err) || !call_write_fields(call, fields, COUNT(fields), err))
        return false;
    for (int attempt = 1;; attempt++) {
        writer reply;
        request.overtaken = false;
        if (work_out(call, &request, err) &&
            call_rewrite(call, &(rewrite){DOCUMENT_CLIP, "bake", true, commit, &request}, &reply, err)) {
            write_bake(&reply, request.rig->rig, &request.bake);
            return true;
        }
        if (!request.overtaken || attempt == MOST_BAKE_ATTEMPTS)
            return false;
    }
}
