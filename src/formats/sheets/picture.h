/* Where a sheet's pixels are. */
#pragma once

#include "formats/source.h"

/* The path of the picture that the JSON at `sheet` calls `written`, which may be NULL. If the source has none that
 * fits, it is the path where one was expected. NULL only when out of memory. */
const char *find_picture(struct arena *arena, const struct source *source, const char *sheet, const char *written);

/* The key of one page of an Aseprite file's frames. */
const char *aseprite_page_key(struct arena *arena, const char *path, size_t page);
