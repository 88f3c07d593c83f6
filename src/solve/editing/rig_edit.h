/* Edits to a copy of a rig. Parts are named by their whole paths. Texts are borrowed. After a failure the copy is of no
 * use, and the original is as it was. */
#pragma once

#include "model/clip.h"

typedef struct {
    const char *from, *to;
} part_move;

typedef struct {
    struct arena *arena;
    struct rig *rig; /* until it is finished, a removed part has a NULL path, and a removed sprite a NULL id */
    LIST(part_move) moves;

    text_map by_path;
    size_t effort;
} rig_edit;

bool rig_edit_start(rig_edit *edit, struct arena *arena, const struct rig *rig, error *err);
bool rig_edit_finish(rig_edit *edit, error *err);

/* To change all but its path. The root is listed if it was not. */
struct part *edit_find_part(rig_edit *edit, const char *path, error *err);
bool edit_add_part(rig_edit *edit, const struct part *part, error *err);
/* Both take all that is below the part along. A moved part keeps its local values. */
bool edit_remove_part(rig_edit *edit, const char *path, error *err);
bool edit_move_part(rig_edit *edit, const char *path, const char *to, error *err);

/* NULL when there is none. */
struct sprite *edit_find_sprite(const rig_edit *edit, const char *id);
bool edit_set_sprite(rig_edit *edit, const struct sprite *sprite, error *err);
bool edit_remove_sprite(rig_edit *edit, const char *id, error *err);

/* A finished copy of `clip` whose root and tracks follow the moves. A track that leaves the root widens that to "". */
struct clip *edit_carry_tracks(rig_edit *edit, const struct clip *clip, error *err);
