/* Where readers get files: a folder, an archive or a table in a test. Safe to use from several threads at once. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

#define WHOLE_FILE SIZE_MAX

struct source {
    const char *const *paths; /* every file: relative, with '/', in strcmp order */
    size_t path_count;
    /* The first `most` bytes of paths[index], or all of a shorter file. They last at least as long as `arena`. */
    bool (*read)(const struct source *source, size_t index, size_t most, struct arena *arena, bytes *out, error *err);
    void *context;
};

/* The index of an exact path, or SIZE_MAX. */
size_t source_find(const struct source *source, const char *path);
/* By path; ERROR_NOT_FOUND when the source has no such file. */
bool source_read(const struct source *source, const char *path, size_t most, struct arena *arena, bytes *out,
                 error *err);

typedef struct {
    const char *path;
    bytes content;
} memory_file;

/* A source over files that are in memory already, in any order. Paths and contents are borrowed. */
struct source *source_of_files(struct arena *arena, const memory_file *files, size_t count);
