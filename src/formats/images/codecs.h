/* The two codecs behind images.h. Each is given only files that start with its signature. */
#pragma once

#include "formats/images/images.h"

bool png_file_size(bytes file, size_t *width, size_t *height, error *err);
bool png_file_decode(bytes file, struct image *into, error *err);

bool jpeg_file_size(bytes file, size_t *width, size_t *height, error *err);
bool jpeg_file_decode(bytes file, struct image *into, error *err);
