/* A document in pieces, to which deltas are applied. It borrows from them and from the snapshot that it starts as. */
#pragma once

#include "ops/storage/delta.h"

typedef struct {
    const char *path;
    key_list keys[PROPERTY_COUNT]; /* a capacity of 0 marks borrowed keys */
} path_tracks;

/* With only `arena` and `kind` set, it is nothing. */
typedef struct {
    struct arena *arena;
    document_kind kind;
    outline pieces;
    LIST(path_tracks) paths;
    text_map by_path;
} assembly;

bool assembly_start(assembly *into, const struct snapshot *snapshot, error *err);
/* Makes all that the delta mentions as it is on `side`, whatever it was. */
bool assembly_apply(assembly *into, const delta *difference, int side, error *err);
/* The present keys of a track at and after `time`. */
key_run assembly_keys(const assembly *from, const char *path, property which, double time);
/* Sets the `kind`, and the `rig` or `clip`, which is finished. */
bool assembly_finish(const assembly *from, struct document *model, error *err);
