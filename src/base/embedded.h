/* Files that the build puts into the program; see cmake/embed.cmake. */
#pragma once

#include "base/bytes.h"

typedef struct {
    const char *name;       /* below the embedded folder; NULL ends a table, which is sorted by name */
    const char *data, *end; /* a NUL follows at `end` */
} embedded_file;

static inline bytes embedded_bytes(const embedded_file *file)
{
    return (bytes){file->data, (size_t)(file->end - file->data)};
}

/* NULL when the table has no such file. */
const embedded_file *embedded_find(const embedded_file *table, const char *name);
