/* A landing as a picture: the edge over time, the threshold, the landing and the events, above a strip of frames. */
#pragma once

#include "base/buffer.h"
#include "solve/landing/landing.h"

typedef struct {
    const char *title;
    const struct subject *subject; /* without `images`, or where one cannot be read, the strip shows outlines */
    const struct landing_query *query;
    const struct landing *found;
} motion_plot;

/* Appends one self-contained <svg> element, fit for a file of its own or for a page. */
bool write_plot(struct arena *arena, const motion_plot *plot, buffer *out, error *err);
