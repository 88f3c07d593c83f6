/* A prefab's objects as a rig. */
#pragma once

#include "formats/unity/prefab.h"
#include "formats/unity/sprites.h"

bool rig_want_sprites(struct sprite_library *library, const struct prefab *prefab, struct arena *scratch, error *err);
/* Sets `prefab->rig` and adds to its warnings. */
bool rig_from_prefab(const struct sprite_library *library, struct prefab *prefab, const struct lane *lane, error *err);
/* Adds the sprites that a clip shows on a part to that part's switch list, after its rest sprite. `listed` remembers
 * what the rig's lists hold; it starts empty. */
bool rig_add_switches(struct arena *arena, struct rig *rig, const struct clip *clip, text_map *listed);
