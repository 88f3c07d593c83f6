/* Hands each file of a project to the reader for its kind. */
#pragma once

#include "formats/projects.h"
#include "formats/unity/project.h"

typedef struct {
    sheet_options sheet;
    unity_options unity;
    parallel_runner *runner;
    const char *json_rig; /* the path of the rig of every JSON clip, or NULL */
    const char *top_name; /* what to call numbered PNGs at the top of the source */
} catalog_options;

typedef enum {
    CATALOG_READ,
    CATALOG_BROKEN, /* `err` gives the cause and the cure; the caller adds the file */
    CATALOG_OTHER,  /* no animation; `err` says so, for a user who named it */
} catalog_outcome;

struct catalog;

/* A path that is "" or ends with '/' stands for the numbered PNGs in that folder. Unity's files are read here, all
 * together; the others when they are asked for. */
struct catalog *catalog_open(struct arena *arena, const struct project *project, const text_list *paths,
                             const catalog_options *options, error *err);
/* Appends the clips or the rig of one of those paths. Safe from several threads, each with its own arena. */
catalog_outcome catalog_read(const struct catalog *catalog, size_t index, struct arena *arena, asset_list *assets,
                             error *err);

bool is_folder_path(const char *path);
