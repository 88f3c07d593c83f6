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
    /* Optional: reads a file that `paths` leaves out, such as the "../art/hero.png" that a sheet names. */
    bool (*read_unlisted)(const struct source *source, const char *path, size_t most, struct arena *arena, bytes *out,
                          error *err);
};

/* The index of an exact path, or SIZE_MAX. */
size_t source_find(const struct source *source, const char *path);
/* The index of the first path that does not sort before `prefix`: where those that start with it begin. */
size_t source_first_from(const struct source *source, const char *prefix);
/* True for a file that source_read would find, listed or not. */
bool source_has(const struct source *source, const char *path, struct arena *arena);
/* By path; ERROR_NOT_FOUND when the source has no such file. */
bool source_read(const struct source *source, const char *path, size_t most, struct arena *arena, bytes *out,
                 error *err);

/* Resolves ".", ".." and doubled slashes in place, and gives `path`. What leaves the source starts with "../". */
char *path_normalise(char *path);

typedef struct {
    const char *path;
    bytes content;
} memory_file;

/* A source over files that are in memory already, in any order. Paths and contents are borrowed. */
struct source *source_of_files(struct arena *arena, const memory_file *files, size_t count);
