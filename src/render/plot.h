/* A landing as a picture: the edge over time, the threshold, the landing and the events, above a strip of frames. */
#pragma once

#include "base/buffer.h"
#include "solve/landing/landing.h"

typedef enum { THEME_LIGHT, THEME_DARK } plot_theme;
extern const char *const plot_theme_names[]; /* ends with NULL */

typedef struct {
    const char *title;
    const struct subject *subject; /* without `images`, or where one cannot be read, the strip shows outlines */
    const struct landing_query *query;
    const struct landing *found;
    plot_theme theme;
} motion_plot;

/* Appends one self-contained <svg> element, fit for a file of its own or for a page. */
bool write_plot(struct arena *arena, const motion_plot *plot, buffer *out, error *err);
/* The answer in a few words; NULL when memory runs out. */
const char *answer_in_words(struct arena *arena, const struct landing *found);
