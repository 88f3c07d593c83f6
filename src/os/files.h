/* Whole files. An error names the path and the system's reason. */
#pragma once

#include "base/arena.h"

/* The first `most` bytes, or all of a shorter file, NUL-terminated. */
bool file_read(struct arena *arena, const char *path, size_t most, bytes *out, error *err);
/* Replaces a regular file in one step, so a failure leaves the old one. "-" is standard output. */
bool file_write(const char *path, bytes content, error *err);
/* Makes the folder that is to hold `path`, and those above it. */
bool make_parent_folders(const char *path, error *err);
