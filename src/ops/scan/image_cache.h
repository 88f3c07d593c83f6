/* Decoded pictures that the threads of a scan share. One in use always stays; the others do within a bound. */
#pragma once

#include "base/bounds.h"
#include "formats/source.h"
#include "model/image.h"

#define MOST_IDLE_IMAGE_BYTES (256 * MIB)

struct image_cache;

/* Lasts as long as `arena`. */
struct image_cache *image_cache_create(struct arena *arena, size_t most_idle_bytes);
/* The pictures of `source`, by the keys of sheet_image. What is loaded stays until `arena` ends, which must be no
 * later than the cache does. */
bool image_cache_lend(struct image_cache *cache, const struct source *source, struct arena *arena,
                      image_source *images);
