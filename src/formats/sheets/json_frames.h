/* The "frames" member, which Aseprite's JSON and TexturePacker's have in common. */
#pragma once

#include "codec/fields.h"
#include "formats/sheets/flipbook.h"
#include "formats/source.h"

/* Appends the frames of a hash or an array, in file order. `image_name` is the picture as the file calls it, or NULL.
 */
bool read_json_frames(struct flipbook *book, const struct source *source, const json_t *frames, const char *image_name,
                      error *err);

/* An object with x, y, w and h. */
bool read_json_box(struct arena *arena, const json_t *object, vec2 *corner, vec2 *size, error *err);
/* An object with x and y. */
bool read_json_point(struct arena *arena, const json_t *object, vec2 *point, error *err);
