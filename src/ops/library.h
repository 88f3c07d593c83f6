/* The stored documents: immutable snapshots in a bounded cache, over the database. Safe from any thread. */
#pragma once

#include "model/clip.h"
#include "model/image.h"

#define SHA256_TEXT 65 /* lower-case hex and a NUL */

struct library;
struct feed;

typedef enum { DOCUMENT_RIG, DOCUMENT_CLIP } document_kind;

struct document {
    document_kind kind;
    const char *id;
    int64_t revision;
    const struct rig *rig; /* the one that `kind` names */
    const struct clip *clip;
};

typedef struct {
    const char *path; /* the database file */
    size_t cache_bytes;
    struct feed *feed; /* told of each committed change; may be NULL */
} library_options;

/* `created` says that the database was new. An error is one line that says what to do. */
struct library *library_open(const library_options *options, bool *created, error *err);
void library_close(struct library *library);

/* The snapshot is held until `arena` ends. Unless `may_block`, a cache miss is ERROR_WOULD_BLOCK. */
const struct document *library_get(struct library *library, struct arena *arena, document_kind kind, const char *id,
                                   bool may_block, error *err);
/* The same, for one of several documents that must belong together although a change may land between two look-ups.
 * `*view` starts as 0 and becomes the revision at which all are read. */
const struct document *library_view(struct library *library, struct arena *arena, document_kind kind, const char *id,
                                    bool may_block, int64_t *view, error *err);
/* An image or a kept source file. */
bool library_blob(struct library *library, struct arena *arena, const char *sha256, bytes *out, error *err);

typedef struct {
    size_t cached_documents, cached_bytes;
    int64_t revision; /* the latest */
} library_figures;

library_figures library_measure(struct library *library);
