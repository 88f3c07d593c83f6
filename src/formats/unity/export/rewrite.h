/* Each of these brings one part of the file up to date with the clip, and leaves it alone if it is. */
#pragma once

#include "formats/unity/export/targets.h"

/* Position, rotation and scale. */
bool rewrite_transform(struct export_job *job, const struct target *target, error *err);
/* Tint, flips, and whether it is shown. */
bool rewrite_look(struct export_job *job, const struct target *target, error *err);
bool rewrite_sprites(struct export_job *job, error *err);
bool rewrite_events(struct export_job *job, error *err);
