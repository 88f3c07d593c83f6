/* Pictures packed into one image. The same picture is kept once. */
#pragma once

#include "base/text_map.h"
#include "render/canvas.h"

#define MOST_SHEET_SIDE 8192

typedef struct {
    canvas picture; /* pixels only */
    int x, y;       /* set by atlas_pack */
} atlas_cell;

/* Set `arena` and leave the rest zero. */
typedef struct {
    struct arena *arena;
    LIST(atlas_cell) cells;
    text_map by_hash;
    double area;
} atlas;

/* Copies an area of a canvas, and gives the index of its cell. */
bool atlas_add(atlas *sheet, const canvas *source, pixel_box area, size_t *cell, error *err);
/* Places the cells in rows, with a clear gap between them, and draws them. */
bool atlas_pack(atlas *sheet, struct image *packed, error *err);
