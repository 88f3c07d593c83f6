/* An upload may hold only some of a project's files. What it leaves out is taken from `base`, the document as it was
 * last imported, and not for deleted. False is for memory. */
#pragma once

#include "ops/import/import.h"

/* Sprites whose picture or .meta is left out. `same_file` says that the arrival's own file has not changed. */
bool keep_absent_sprites(struct arena *arena, const struct arrival *arrival, bool same_file, const sprite_table *base,
                         sprite_table *fresh);
/* Those too, and the parts' switch lists, which come from clips that may be left out. */
bool keep_absent_from_rig(struct arena *arena, const struct arrival *arrival, bool same_file, const struct rig *base,
                          struct rig *draft);
/* True when the arrival has lost parts, perhaps only because a nested prefab is left out. */
bool lacks_nested_parts(const struct arrival *arrival, const struct rig *base);

/* Notes the sprites that a clip shows although their picture, which is in the upload, no longer has them. */
bool note_deleted_sprites(struct arena *arena, const struct clip *clip, struct upload_project *project);
