/* The sprites that a picture's .meta describes, in any generation of the format. */
#pragma once

#include "formats/unity/id_table.h"
#include "model/sprite.h"

#define SINGLE_SPRITE_ID 21300000

typedef enum {
    TEXTURE_SINGLE,
    TEXTURE_SLICED,
    TEXTURE_NO_SPRITES, /* imported as a plain texture */
    TEXTURE_FOREIGN,    /* another importer makes its sprites */
} texture_mode;

typedef struct {
    const char *name;
    double rect[4]; /* x, y, width, height, from the picture's bottom left */
    vec2 pivot;
} texture_slice;

struct texture {
    texture_mode mode;
    double pixels_per_unit;
    vec2 pivot; /* of the single sprite */
    LIST(texture_slice) slices;
    id_table ids; /* to slices */
};

/* The result lies in `arena`; nothing in `scratch` is needed afterwards. The caller adds the file to an error. */
bool texture_read(struct arena *arena, struct arena *scratch, bytes meta, struct texture *texture, error *err);
