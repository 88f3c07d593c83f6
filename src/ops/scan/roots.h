/* The folders that a survey lists: the Unity project of each typed path, or else the path's own folder.
 * An archive that is typed counts as a folder. */
#pragma once

#include "formats/archive/archive.h"
#include "formats/projects.h"
#include "ops/scan.h"
#include "os/folder.h"

struct root {
    const char *folder; /* absolute, with a final '/' */
    top_folder top;
    LIST(folder_start) starts;
    bool has_assets_start;

    const struct folder *listing;
    refused_entries refused; /* of an archive */
    project_set projects;
};

struct typed_path {
    const char *text;
    const error *failure; /* then the rest is not set */
    size_t root;
    const char *path; /* from the root; a folder's is "" or ends with '/' */
};

struct roots {
    LIST(struct root) list;
    struct typed_path *typed; /* one for each of the options' paths */
};

bool roots_open(struct arena *arena, const scan_options *options, struct roots *roots, error *err);
