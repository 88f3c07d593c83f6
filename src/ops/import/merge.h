/* Three-way merges: `base` is a document as it was last imported, `stored` as users have left it, and `fresh` as its
 * file now gives it. What users changed stays, and the rest follows the file. */
#pragma once

#include "base/notice.h"
#include "model/rig.h"

/* No stored sprite is dropped, since clips that were made here may show it. */
bool merge_sprites(struct arena *arena, const sprite_table *base, const sprite_table *stored, const sprite_table *fresh,
                   sprite_table *merged);

typedef struct {
    const struct rig *base, *stored, *fresh;
    bool settings_only; /* of the users' changes, keep only roles, limits, pins and the other settings */
} rig_versions;

/* A finished rig. ERROR_CONFLICT says what users and the file both changed. A setting is never a conflict. */
struct rig *merge_rig(struct arena *arena, const rig_versions *versions, notice_list *warnings, error *err);

/* An upload may hold fewer of a rig's clips than the last one did, so switch lists only grow. Adds what `base` had to
 * a draft. */
bool keep_switches(struct arena *arena, const struct rig *base, struct rig *draft);
