/* A folder on disk as a source. */
#pragma once

#include "formats/source.h"

#define MOST_FOLDER_FILES ((size_t)2000000)
#define EVERY_LEVEL SIZE_MAX

/* What to list, by its path from the root: "" is the root itself, and a path may start with "../". */
typedef struct {
    const char *path;
    bool is_file;  /* listed as it is */
    size_t levels; /* of folders to enter below this one */
} folder_start;

typedef struct {
    const char *path; /* from the root, with a final '/' unless it is "" */
    int reason;       /* an errno */
} unreadable_folder;

struct folder {
    struct source source;
    LIST(unreadable_folder) unreadable;
};

/* Lists each start once, without hidden files, ignored folders and what Unity generates. A symbolic link is followed
 * unless it leads to a folder that is listed anyway or that lies above the root. `root` is absolute and ends with '/'.
 */
struct folder *folder_open(struct arena *arena, const char *root, const folder_start *starts, size_t count, error *err);
