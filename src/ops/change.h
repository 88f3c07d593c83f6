/* Writing: one transaction over any number of documents, which becomes one revision. */
#pragma once

#include "ops/call.h"

struct change;

/* Runs while no other change does. Returning false leaves the database as it was. */
typedef bool change_fn(struct change *change, void *context, error *err);

typedef struct {
    const char *action; /* one word for the history: "put", "keys", "import", "bake" */
    const char *author; /* or NULL */
} change_label;

/* Commits, swaps the snapshots and publishes the event. `*revision` is 0 when nothing differed from what was stored. */
bool library_change(struct library *library, struct arena *arena, change_label label, change_fn *apply, void *context,
                    int64_t *revision, error *err);

/* The document as this change sees it; ERROR_NOT_FOUND when there is none. */
const struct document *change_get(struct change *change, document_kind kind, const char *id, error *err);
/* Each takes a finished document, and copies it. */
bool change_put_rig(struct change *change, const char *id, const struct rig *rig, error *err);
bool change_put_clip(struct change *change, const char *id, const struct clip *clip, error *err);
bool change_delete(struct change *change, document_kind kind, const char *id, error *err);
/* Keeps an image or a source file under its SHA-256. */
bool change_put_blob(struct change *change, bytes content, char sha256[SHA256_TEXT], error *err);
void sha256_text(bytes content, char sha256[SHA256_TEXT]);

/* Holds the call's If-Match and If-None-Match against `current`, which is NULL for a missing document. */
bool check_preconditions(const struct call *call, const struct document *current, error *err);
