/* One pass over an archive's entries, through libarchive. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

struct archive_stream;

typedef enum { ENTRY_FILE, ENTRY_HARD_LINK, ENTRY_SYMBOLIC_LINK, ENTRY_OTHER } entry_type;

/* Lasts until the next one. */
typedef struct {
    entry_type type;
    const char *name;   /* as stored, in any encoding; NULL when libarchive cannot give it */
    const char *target; /* of a hard link */
    uint64_t size;
    bool from_zip;
} entry_header;

typedef bool entry_visit(struct archive_stream *stream, const entry_header *header, size_t index, void *context,
                         error *err);

/* Fails for a damaged or cut archive, and past the limits on entries and content. */
bool archive_each(bytes body, entry_visit *visit, void *context, error *err);
/* The first `most` bytes of the entry being visited, or all of a shorter one, NUL-terminated. */
bool entry_content(struct archive_stream *stream, struct arena *arena, size_t most, bytes *out, error *err);
