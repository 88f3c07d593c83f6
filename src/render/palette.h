/* At most 255 colours for a picture, and an index for what is clear. Flat art that has no more keeps them exactly. */
#pragma once

#include "render/canvas.h"

#define PALETTE_COLOURS 255
#define CLEAR_INDEX 255
#define LEAST_ALPHA 128 /* a pixel below this is clear, and any other is opaque */

struct palette;

struct palette *palette_create(struct arena *arena);
/* Chooses colours for an area of a canvas, and writes its rows of indices. */
void palette_choose(struct palette *palette, const canvas *picture, pixel_box area, uint8_t *indices);
/* Writes the indices with the colours that were chosen for another picture. False when they do not suit this one. */
bool palette_reuse(struct palette *palette, const canvas *picture, pixel_box area, uint8_t *indices);
/* 0xRRGGBB; black for an index that is not in use. */
uint32_t palette_colour(const struct palette *palette, size_t index);
