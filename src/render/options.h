/* How a picture or an animation is to be drawn. */
#pragma once

#include "codec/fields.h"

#define MOST_PICTURE_SIDE 8192
#define MOST_PICTURE_PIXELS ((size_t)4096 * 4096)
#define MOST_FRAMES 3600
#define MOST_POSED_PARTS 2e6    /* frames times the parts and tracks of each */
#define MOST_PAINTED_PIXELS 2e9 /* the canvas and every sprite's box, over all frames */
#define MOST_ONION_SKINS 8      /* each way */

typedef enum { FILTER_SMOOTH, FILTER_NEAREST } picture_filter;

typedef struct {
    double red, green, blue, alpha; /* 0 to 1, not premultiplied */
} colour;

/* Told after each frame of an animation. */
typedef struct {
    void (*report)(void *context, size_t done, size_t total); /* or NULL */
    void *context;
} render_progress;

/* All zeroes is the default. */
typedef struct {
    double zoom;  /* output pixels for each pixel of the art */
    int64_t size; /* the longer side; with neither, the art's own resolution as far as the format's default allows */
    bool has_view;
    double view[4]; /* left, bottom, right, top in world units */
    picture_filter filter;
    const char *background; /* hex digits; NULL is transparent */
    bool skeleton;

    bool has_time; /* these four are for a still */
    double time;
    int64_t onion;
    bool crop;

    double fps; /* these are for an animation */
    bool has_loop, loop;

    render_progress progress;
} picture_options;

#define PICTURE_FIELD_COUNT 11

/* Fills the start of a field table. */
void picture_fields(picture_options *options, field fields[PICTURE_FIELD_COUNT]);
/* Refuses what contradicts itself. */
bool check_picture_options(const picture_options *options, error *err);
/* RGB, RRGGBB or RRGGBBAA, with or without '#'; "white", "black" or "transparent". NULL is transparent. */
bool parse_colour(const char *text, colour *parsed);

static inline void report_progress(const picture_options *options, size_t done, size_t total)
{
    if (options->progress.report)
        options->progress.report(options->progress.context, done, total);
}
