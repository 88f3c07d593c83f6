/* From the paths that a user typed to the files that may hold animations, and the project of each. Reads no file. */
#pragma once

#include "formats/catalog.h"
#include "ops/scan.h"

struct survey_project {
    const struct project *project;
    const char *folder; /* absolute, with a final '/' */
    text_list paths;    /* in its source, as catalog_open takes them */
};

struct survey_file {
    const char *shown;    /* as the user would type it */
    bool named;           /* a file that was typed, not found in a folder */
    const error *failure; /* then it has no project */
    size_t project, index;
};

struct survey {
    LIST(struct survey_project) projects;
    LIST(struct survey_file) files; /* in the order that scan_each promises */
};

bool survey_paths(struct arena *arena, const scan_options *options, struct survey *survey, error *err);

/* Sets the rig that the project's clips are read with, unless `rig` is NULL. It is a file, or for Unity's clips also a
 * path in the project or a name that only one of its prefabs has. */
bool survey_choose_rig(struct arena *arena, const struct survey_project *project, const char *rig,
                       catalog_options *reading, error *err);

/* True when one of the globs matches any run of whole names in the path. */
bool path_is_excluded(const text_list *globs, const char *path);
