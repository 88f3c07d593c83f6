/* One version of a document in memory: immutable and reference counted. A new version shares with the one before it
 * every track that did not change, and its shell if only keys did, so a small edit copies little. */
#pragma once

#include "ops/library.h"

#include <stdatomic.h>

/* All of a document but its tracks. */
struct shell {
    atomic_size_t references;
    struct arena *arena;
    bytes text; /* canonical JSON */
    const struct rig *rig;
    const struct clip *clip;
};

struct snapshot {
    struct document document; /* first, so that either pointer gives the other */
    atomic_size_t references;
    size_t size; /* bytes, with what is shared */
    struct shell *shell;
    struct clip clip;
};

static inline struct snapshot *snapshot_of(const struct document *document)
{
    return (struct snapshot *)document;
}

/* Copies a finished document, and refuses one that could not be read back. `previous` may be NULL. The result is held
 * until `arena` ends. */
struct snapshot *snapshot_make(struct arena *arena, const struct document *model, const struct snapshot *previous,
                               error *err);
struct snapshot *snapshot_retain(struct snapshot *snapshot);
void snapshot_release(struct snapshot *snapshot);
/* Hands one reference to `arena`. NULL if that fails, and then the reference is released. */
struct snapshot *snapshot_entrust(struct arena *arena, struct snapshot *snapshot, error *err);

/* For a snapshot that was made with the other as `previous`. */
bool snapshot_unchanged(const struct snapshot *previous, const struct snapshot *next);

/* For each track of `after`, the one of `before` with its path and property, or NULL. */
const struct track **match_tracks(struct arena *arena, const struct clip *before, const struct clip *after);

/* "rig" or "clip". */
const char *kind_name(document_kind kind);
