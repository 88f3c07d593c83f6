/* Finds each clip's rig: through an Animator's controller, else by the one best fit of its paths. */
#pragma once

#include "formats/unity/animation.h"
#include "formats/unity/prefab.h"

/* An object at which a clip's paths may start. */
typedef struct {
    struct prefab *prefab; /* NULL for none */
    size_t object;
} clip_root;

struct clip_job {
    size_t file;
    unity_result *result;
    struct animation animation;
    clip_root root;
};

/* Sets the `root` of each clip that has a rig among the loaded prefabs, or of all within `forced` if that is not NULL.
 * Warnings go to the clips' results and to the prefabs. */
bool join_clips(struct prefab_set *prefabs, struct prefab *forced, struct clip_job *clips, size_t count, error *err);
