/* The splitpin.json that rules a run of `check`. */
#pragma once

#include "codec/check_config.h"
#include "ops/scan.h"

struct project_settings {
    const char *file;   /* as the user would type it; NULL when there is none */
    const char *folder; /* absolute, with a final '/' */
    struct check_config config;
};

/* Reads `chosen`; when that is NULL, the nearest splitpin.json at or above `path`, or else at or above the working
 * folder. With none, the settings are the defaults. */
bool load_project_settings(struct arena *arena, const char *chosen, const char *path, struct project_settings *project,
                           error *err);

/* Where a scan starts from, before the command line has its say. */
scan_options project_scan_options(const struct project_settings *project);

/* A file or folder that exists, from the settings' folder. */
const char *path_in_project(struct arena *arena, const struct project_settings *project, const char *path, error *err);

/* Puts the paths of a scan in `scanned`, for scan_covers. False without memory. */
bool list_scanned(struct arena *arena, const struct project_settings *project, const text_list *paths,
                  text_map *scanned);
/* True when the scan took in every place where a clip that matches `pattern` could be. */
bool scan_covers(const text_map *scanned, const char *pattern);
