/* What became of a clip's tracks and paths since it was imported. */
#pragma once

#include "formats/unity/export/anim_export.h"

struct changes {
    struct arena *arena;
    const anim_export *input;
    text_map present, imported;             /* each path's first track in either clip */
    text_map present_parts, imported_parts; /* by Unity's reference, in either rig */
    text_map arrivals;                      /* the first track of each path that is new, by a digest of its keys */
};

bool changes_open(struct arena *arena, const anim_export *input, struct changes *changes);

/* Fills in the tracks that `path` has. `first_tracks` is that clip's map in struct changes. */
void tracks_at(const struct clip *clip, const text_map *first_tracks, const char *path,
               const struct track *tracks[PROPERTY_COUNT]);
property_set edited_properties(const struct track *const before[PROPERTY_COUNT],
                               const struct track *const after[PROPERTY_COUNT]);

/* What a path of the imported clip is called now, and what `part`, now at `path`, was called. Each gives the same path
 * back unless it was renamed, and NULL when out of memory. */
const char *present_path(struct changes *changes, const char *old_path);
const char *imported_path(const struct changes *changes, const struct part *part, const char *path);
