/* The clips and rigs in the files and folders that a user names, read on every core, with no database. */
#pragma once

#include "formats/asset.h"
#include "model/image.h"

typedef struct {
    text_list paths;     /* files and folders */
    text_list excludes;  /* globs */
    const char *project; /* the Unity project's folder; NULL finds each file's own */
    const char *rig;     /* the prefab of every Unity clip, or NULL; implies join_rigs */
    sheet_options sheet;
    bool join_rigs; /* looks for each Unity clip's prefab, which costs reading the project's prefabs */
    bool list_rigs; /* prefabs in folders are items too; one that is named directly always is */

    /* Each saves work on Unity files, for a caller that does not need everything. */
    bool sprite_keys_only; /* no other curves; events, length and loop are still read */
    bool bounds_only;      /* no pixels: the sprites of a sliced sheet have no `image` */
    bool no_originals;     /* no `original` or `guid` */
} scan_options;

static inline scan_options scan_defaults(void)
{
    return (scan_options){.sheet = sheet_defaults()};
}

/* One clip, one rig, or one file that could not be read. */
struct scan_item {
    const char *path; /* the file, as the user would type it; these two last as long as the scan's arena */
    const char *name; /* the tag, else the file's stem */

    const struct asset *asset; /* NULL when the file failed; a rig's has no `clip` */
    const error *failure;      /* why, or NULL */
    const char *rig_path;      /* the file of a clip's rig, as the user would type it, or NULL */
    image_source images;       /* for the asset's sprites; safe from any thread */
    struct arena *scratch;     /* ends with `asset`, `failure` and the images that were loaded */
};

/* The caller's work on one item, on any thread and beside other visits. What is to outlive the item goes in `keep`,
 * which no other visit is using and which lasts as long as the scan's arena. A `*result` left NULL is not listed.
 * False stops the whole scan, so it is for running out of memory and not for a bad clip. */
typedef bool scan_visit(void *context, const struct scan_item *item, struct arena *keep, void **result, error *err);

typedef LIST(void *) scan_results;

/* Results are in the order of the paths given, then of the files' paths, then of the clips in a file. A file that is
 * reached twice is visited once. A path that is missing, or that is named but is no animation, is a failed item. The
 * call itself fails only for a bad `project` or `rig`, for memory, or when a visit does. */
bool scan_each(struct arena *arena, const scan_options *options, scan_visit *visit, void *context,
               scan_results *results, error *err);

typedef LIST(struct scan_item) scan_item_list;

/* For a few files: every item, whole, in that same order, lasting as long as `arena`. */
bool scan_load(struct arena *arena, const scan_options *options, scan_item_list *items, error *err);
