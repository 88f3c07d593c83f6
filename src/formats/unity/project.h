/* Reads the clips and prefabs of a Unity project. No Unity is needed, only assets saved as text. */
#pragma once

#include "base/parallel.h"
#include "formats/asset.h"
#include "formats/source.h"

struct unity_project;

/* Reads nothing yet: guids are indexed when they are first needed. `runner` may be NULL, for one thread. The source
 * may hold several projects; where they share a guid, the file nearest to the one that refers to it is taken.
 * Everything that the project gives lasts as long as `arena`. It serves one caller at a time. */
struct unity_project *unity_project_open(struct arena *arena, const struct source *source, parallel_runner *runner,
                                         error *err);

/* By the name's ending alone. */
bool unity_is_clip(const char *path);
bool unity_is_prefab(const char *path);

/* All zeroes reads every curve and joins no clip to a rig. */
typedef struct {
    bool sprite_keys_only; /* skips the other curves, unparsed; events, length and loop are still read */
    bool bounds_only;      /* opens no sliced sheet, whose .meta gives the bounds; its sprites then have no `image` */
    bool no_originals;     /* leaves `original` empty, and the clips' `guid` NULL */
    bool join_rigs;        /* reads every prefab and controller to find each clip's rig */
    const char *rig;       /* a prefab's path in the source: every clip is joined to it, and no other is searched */
} unity_options;

typedef struct {
    struct asset asset;   /* `source`, `name` and `format` are set even after a failure */
    const error *failure; /* NULL when the file was read; the message starts with the file's path */
} unity_result;

/* Reads .anim and .prefab files, given by their paths in the source, into one result each. Pass them all in one call:
 * the work is spread over the runner, each .meta is parsed once, and a rig's switch lists come from the clips of the
 * same call. A joined clip has `root`, `rig` and `rig_source`; the caller names `clip->rig`. Clips and rigs come
 * finished. A sprite's `image` is a path in the source. NULL only when the whole call fails: no memory, or an
 * `options->rig` that cannot be read. */
unity_result *unity_read(struct unity_project *project, const unity_options *options, const char *const *paths,
                         size_t count, error *err);

/* Adds to `files` the given clips and prefabs and all that reading them needs, each once: their .meta files, pictures,
 * nested prefabs, controllers and those controllers' clips, and the project's sorting layers. */
bool unity_gather(struct unity_project *project, const char *const *paths, size_t count, text_list *files, error *err);
