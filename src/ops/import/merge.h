/* Three-way merges: `base` is a document as it was last imported, `stored` as users have left it, and `fresh` as its
 * file now gives it. What users changed stays, and the rest follows the file. */
#pragma once

#include "base/notice.h"
#include "model/rig.h"

/* Only the ids in `deleted` are dropped, since clips that were made here may show any stored sprite. */
bool merge_sprites(struct arena *arena, const sprite_table *base, const sprite_table *stored, const sprite_table *fresh,
                   const text_map *deleted, sprite_table *merged);

typedef struct {
    const struct rig *base, *stored, *fresh;
    const text_map *deleted_sprites;
    bool settings_only; /* of the users' changes, keep only roles, limits, pins and the other settings */
} rig_versions;

/* A finished rig. ERROR_CONFLICT says what users and the file both changed. A setting is never a conflict. */
struct rig *merge_rig(struct arena *arena, const rig_versions *versions, notice_list *warnings, error *err);

/* Finds a part in another version of its rig. */
typedef struct {
    const struct rig *rig;
    text_map by_file_id;
} part_finder;

bool part_finder_open(struct arena *arena, const struct rig *rig, part_finder *finder);
/* The part with the same id in Unity, which survives renaming; or NULL. */
const struct part *part_by_file_id(const part_finder *in, const struct part *part);
