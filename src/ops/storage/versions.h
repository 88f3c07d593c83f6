/* Versions of documents to and from the database. */
#pragma once

#include "ops/storage/delta.h"
#include "store/records.h"

#define MOST_KEPT_REVISIONS 1000 /* of one document, at the least; see docs/storage.md */

/* The document as it was at `revision`, held until `arena` ends. `*snapshot` is NULL if it was deleted then, or no
 * version so old is kept. */
bool version_load(struct database *database, struct arena *arena, const document_record *document, int64_t revision,
                  struct snapshot **snapshot, error *err);
/* What a version changed, when both it and the one before are live. */
bool version_delta(struct database *database, struct arena *arena, const document_record *document,
                   const version_record *version, delta *difference, error *err);
/* Appends a version, and prunes the oldest. Either snapshot may be NULL. */
bool version_store(struct database *database, struct arena *arena, const document_record *document,
                   const struct snapshot *before, const struct snapshot *after, error *err);

document_kind kind_named(const char *name);
