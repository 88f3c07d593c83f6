/* What the routes that read and write documents share. */
#pragma once

#include "codec/writer.h"
#include "ops/change.h"

#define MOST_PAGE_ITEMS 10000
#define USUAL_PAGE_ITEMS 1000

/* `current` is NULL for a missing document. */
typedef bool rewrite_fn(struct change *change, const struct document *current, void *context, error *err);

typedef struct {
    document_kind kind;
    const char *action;
    bool needs_document; /* else it may be missing */
    rewrite_fn *apply;
    void *context;
} rewrite;

/* Changes the call's document under its preconditions and author. It sets the ETag and writes `id`, `revision` and
 * `changed` into an object that it leaves open in `reply`. */
bool call_rewrite(struct call *call, const rewrite *work, writer *reply, error *err);
/* The document as the reply, unless the call's preconditions say otherwise. */
bool reply_document(struct call *call, const struct document *document, error *err);
