/* The pixels of an Aseprite file, laid out as an untrimmed sheet: a grid of frames, on several pages if need be. */
#pragma once

#include "formats/aseprite/document.h"
#include "model/image.h"

typedef struct {
    size_t page;
    size_t x, y; /* of the frame's top left corner */
} ase_place;

ase_place ase_place_of(const ase_document *document, size_t frame);

/* Only the picture is allocated in `arena`. */
struct image *ase_draw_page(struct arena *arena, struct arena *scratch, bytes file, size_t page, error *err);
