/* The two ways of `splitpin export`: from files, and from a daemon. */
#pragma once

#include "cli/command.h"
#include "client/client.h"
#include "ops/export.h"
#include "ops/scan.h"

struct export_job {
    export_options options;
    const char *output; /* a file, a folder, "-" or NULL */
    const char *name;   /* only the clip with this tag or stem, or NULL */
    const char *clip_id;
    scan_options files; /* with no paths, its `rig` is a stored rig's id */
    client_options client;
};

/* Each gives the exit code. */
int export_files(struct invocation *invocation, struct export_job *job);
int export_stored(struct invocation *invocation, struct export_job *job);

/* True for no output, which is the working folder, for one that ends with '/' and for a folder that exists. */
bool output_is_folder(const struct export_job *job);
/* The output itself, or else the file for `name` in it. A name that the user did not choose may be that of their
 * own art, so with no output an existing file is an error. */
const char *output_path(struct arena *arena, const struct export_job *job, bool in_folder, const char *name,
                        error *err);
/* Writes the file, and names it on standard output. */
bool save_export(const char *path, bytes content, error *err);
