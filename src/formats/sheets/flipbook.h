/* What every sheet reader fills in, and the clips that are made of it. */
#pragma once

#include "formats/asset.h"

/* Places are in pixels of the untrimmed canvas, from its top left. All zeroes is a frame that shows nothing. */
typedef struct {
    const char *name;
    bool shown;
    bool has_pivot, timed;
    bool packed; /* false: it is the whole image */
    bool rotated;
    vec2 canvas;
    vec2 offset, size; /* the kept box, upright */
    vec2 pivot;
    double milliseconds;
    const char *image;
    vec2 corner; /* in the image */

    const char *unreadable;
    notice warning; /* for each clip that shows the frame; none when its code is NULL */
    const char *id; /* set when a clip first shows the frame */
} sheet_frame;

typedef LIST(sheet_frame) frame_list;
typedef LIST(size_t) frame_order;

struct flipbook {
    struct arena *arena;
    const sheet_options *options;
    struct asset file;      /* what all its clips share: source, format, original, warnings, and the untagged name */
    frame_list frames;      /* with layers, all the frames of one, then as many of the next */
    double pixels_per_unit; /* 0 unless the file says */
    text_list layers;       /* a track's path for each; empty for a single track on the root */

    asset_list clips;
    text_map ids, tags;
    size_t key_count;
};

struct flipbook flipbook_of_file(struct arena *arena, const char *path, const sheet_options *options);
/* Frames in each layer. */
size_t flipbook_length(const struct flipbook *book);
/* Refuses a file whose clips would hold more than MOST_KEYS keys with `steps` more. */
bool flipbook_has_room(const struct flipbook *book, size_t steps, error *err);
/* A clip that shows the frames in `order`, which is not empty. `tag` may be NULL. */
bool flipbook_add_clip(struct flipbook *book, const char *tag, const frame_order *order, bool loop, error *err);
/* Hands over all the clips, or none. */
bool flipbook_deliver(const struct flipbook *book, asset_list *assets, error *err);

/* A copy that is fit for an id: broken UTF-8 and control characters become '_'. */
char *printable_name(struct arena *arena, bytes name);
/* `name`, or "name (2)" and so on if `taken` has it already. NULL when out of memory or when `name` is. */
const char *claim_name(struct arena *arena, text_map *taken, const char *name);
