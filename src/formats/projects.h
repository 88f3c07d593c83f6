/* A source divided among the Unity projects in it, since each has guids of its own. */
#pragma once

#include "base/text_map.h"
#include "formats/source.h"

struct project {
    const char *folder; /* in the whole source, with a final '/'; "" is its top */
    bool is_unity;
    struct source source; /* its files, by their paths below `folder` */
};

typedef struct {
    LIST(struct project) list; /* the first is the top, which has the files that no other project has */
    text_map by_folder;
} project_set;

typedef enum {
    TOP_UNKNOWN,
    TOP_IS_PROJECT,
    TOP_IS_ONLY_PROJECT,
} top_folder;

/* A project is a folder that holds Assets. One inside another's Assets counts only if it holds ProjectSettings too,
 * because art packs often bring a folder called Assets. */
bool projects_split(struct arena *arena, const struct source *source, top_folder top, project_set *projects);
/* The index of the project that a file, or a folder with a final '/', is in. */
size_t projects_find(const project_set *projects, const char *path);
