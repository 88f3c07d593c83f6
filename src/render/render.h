/* Poses to files. Each appends to `out`, adds to `notices` what did not show as it should, and gives the same bytes for
 * the same input. What is past a limit is ERROR_TOO_LARGE. */
#pragma once

#include "base/buffer.h"
#include "render/puppet.h"

typedef bool renderer(struct arena *arena, const scene *shown, const picture_options *options, buffer *out,
                      notice_list *notices, error *err);

/* A clip at a time, or a rig at rest. */
renderer render_png;
/* These need a clip. A sheet is a zip of a PNG and its Aseprite-style JSON. */
renderer render_gif, render_sheet;
