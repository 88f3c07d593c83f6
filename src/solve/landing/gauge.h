/* Measures sprites, by their rectangles or their pixels. Each sprite's pixels are read once. */
#pragma once

#include "solve/landing/hull.h"
#include "solve/landing/landing.h"

#define MOST_MEASURED_PIXELS ((size_t)2000000000)
#define MOST_DANGLING_WARNINGS 20

typedef struct {
    hull shape;
    box bounds;
} outline;

/* Set the first five members; the rest start as zeroes. */
struct gauge {
    struct arena *arena;
    const struct subject *subject;
    landing_measure measure;
    double alpha;
    notice_list *warnings;

    text_map by_id;
    LIST(outline) outlines;
    size_t pixels_read;
    size_t next;       /* the clip's sprite after the one that was found last */
    size_t resolved;   /* how many references gauge_resolve has found */
    text_map dangling; /* the ids that it has not */
};

/* `*sprite` is NULL for a NULL id, and with a warning for a dangling one. `path` is for that warning. */
bool gauge_look_up(struct gauge *gauge, const char *id, const char *path, const struct sprite **sprite, error *err);

/* The same. A flip-book mostly lists its sprites in the order of its keys, so the next one is tried before a hash. */
static inline bool gauge_resolve(struct gauge *gauge, const char *id, const char *path, const struct sprite **sprite,
                                 error *err)
{
    const sprite_table *table = &gauge->subject->clip->sprites;
    if (!id || gauge->next >= table->list.count || strcmp(table->list.items[gauge->next].id, id) != 0)
        return gauge_look_up(gauge, id, path, sprite, err);
    *sprite = &table->list.items[gauge->next++];
    gauge->resolved++;
    return true;
}

/* The upright box round the sprite's corners or opaque pixels under `matrix`, or with NULL in the part's own units. It
 * is empty for a NULL, clear or non-finite sprite. */
bool gauge_box(struct gauge *gauge, const struct sprite *sprite, const affine *matrix, box *bounds, error *err);

/* True when the sprite's own box is just sprite_bounds. */
static inline bool gauge_is_plain(const struct gauge *gauge, const struct sprite *sprite)
{
    return sprite && !sprite->unreadable && gauge->measure == MEASURE_BOUNDS;
}

static inline box finite_or_empty(box bounds)
{
    return isfinite((bounds.left + bounds.right) + (bounds.bottom + bounds.top)) ? bounds : BOX_EMPTY;
}
