/* Flattens the frames of an Aseprite file. */
#pragma once

#include "formats/aseprite/document.h"

/* Set the first two members. The rest is memory that one frame leaves for the next. */
typedef struct {
    struct arena *scratch;
    const ase_document *document;

    uint8_t *unpacked;
    size_t unpacked_room;
    const uint8_t **tiles;                      /* by tileset */
    uint8_t *canvases[MOST_ASEPRITE_DEPTH + 1]; /* the frame, then each group that is open */
    size_t open_groups[MOST_ASEPRITE_DEPTH], open_count;
} ase_painter;

/* RGBA of the whole canvas, good until the next call; NULL on failure. */
const uint8_t *ase_paint_frame(ase_painter *painter, size_t number, error *err);
