/* Small pictures of a clip at some times, side by side and all of the same part of the world. */
#pragma once

#include "base/buffer.h"
#include "render/puppet.h"

typedef struct {
    const double *times;
    size_t count;
    int cell_width, cell_height; /* pixels */
} strip_layout;

/* Appends a PNG, `count` cells wide. */
bool render_strip(struct arena *arena, const scene *shown, strip_layout layout, buffer *out, error *err);
