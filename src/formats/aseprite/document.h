/* A .aseprite file, checked and indexed, with its pixels still compressed. It borrows the file's bytes. */
#pragma once

#include "formats/aseprite/timeline.h"

#define NO_LAYER SIZE_MAX
#define MOST_ASEPRITE_DEPTH 64 /* groups within groups */
#define MOST_ASEPRITE_TILESETS 4096
#define MOST_ASEPRITE_PIXELS ((uint64_t)1 << 28) /* the canvas, times the frames */
#define MOST_ASEPRITE_WORK ((uint64_t)1 << 31)   /* pixels to unpack and blend in drawing every frame */

typedef struct {
    uint8_t colours[256][4];
} ase_palette;

typedef struct {
    const char *name;
    bool visible; /* it and all its groups are shown, and it is not a reference layer */
    bool background;
    uint8_t opacity;
    unsigned blend;
    size_t tileset;
    size_t level;  /* how many groups it is in */
    size_t parent; /* or NO_LAYER */
    size_t apart;  /* the nearest group round it that is drawn on its own and then blended, or NO_LAYER */
} ase_layer;

typedef enum { CEL_RAW, CEL_LINKED, CEL_COMPRESSED, CEL_TILEMAP } ase_cel_type;

typedef struct {
    ase_cel_type type;    /* never CEL_LINKED: a link has the content of its target */
    size_t width, height; /* in pixels, or in tiles */
    bytes data;
    size_t tile_bytes;
    uint32_t id_mask, flip_x_mask, flip_y_mask, flip_diagonal_mask;
} ase_content;

typedef struct {
    size_t layer;
    long x, y, z;
    uint8_t opacity;
    ase_content content;
} ase_cel;

typedef struct {
    unsigned milliseconds;
    const ase_palette *palette;
    LIST(ase_cel) cels; /* by layer */
} ase_frame;

typedef struct {
    size_t count, width, height;
    bool zero_is_empty;
    bytes data; /* empty when the tiles are in another file */
} ase_tileset;

typedef struct {
    size_t width, height;
    size_t pixel_bytes; /* 4 for RGBA, 2 for grey, 1 for indexed */
    uint8_t transparent_index;
    LIST(ase_frame) frames;
    LIST(ase_layer) layers;     /* back to front, each group before what it holds */
    LIST(ase_tileset) tilesets; /* by id */
    ase_timeline timeline;
    uint64_t work; /* see MOST_ASEPRITE_WORK */
} ase_document;

bool ase_parse(struct arena *arena, bytes file, ase_document *document, error *err);
