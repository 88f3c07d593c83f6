/* Decoded pixels. */
#pragma once

#include "base/error.h"

#include <stdint.h>

struct image {
    size_t width, height;
    uint8_t *rgba; /* rows from the top, no padding; alpha is not premultiplied */
};

/* Gives the pixels behind a sprite's `image`. It decodes each image once and owns the result. */
typedef struct {
    const struct image *(*load)(void *context, const char *key, error *err);
    void *context;
} image_source;
