/* From sprite ids to sprites. Say which are wanted, load their textures in one go, then resolve from any thread. */
#pragma once

#include "formats/unity/report.h"
#include "formats/unity/workspace.h"

struct sprite_library {
    struct unity_project *project;
    bool bounds_only;
    struct picture **by_meta; /* by the .meta's index in the source */
    LIST(struct picture *) wanted;
};

/* `from` is the path of the file that refers to the sprite. `id` may be NULL. */
bool sprites_want(struct sprite_library *library, const char *id, const char *from, error *err);
bool sprites_load(struct sprite_library *library, error *err);
/* Adds the sprite to `table`, or reports that it dangles. `id` may be NULL. False when there is no memory. */
bool sprites_resolve(const struct sprite_library *library, const reporter *out, const char *id, sprite_table *table);
