/* Tags and slices. An Aseprite file and its JSON export both come through here, so they give the same clips. */
#pragma once

#include "formats/sheets/flipbook.h"

/* Numbered as in the file. */
typedef enum { PLAY_FORWARD, PLAY_REVERSE, PLAY_PINGPONG, PLAY_PINGPONG_REVERSE } ase_direction;

typedef struct {
    const char *name;
    size_t from, to; /* inclusive */
    ase_direction direction;
    size_t repeat; /* passes, each leg of a ping-pong being one; 0 for a loop */
} ase_tag;

typedef struct {
    size_t frame;
    vec2 pivot; /* on the canvas */
} ase_pivot_key;

typedef struct {
    const char *name;
    LIST(ase_pivot_key) keys;
} ase_slice;

typedef struct {
    LIST(ase_tag) tags;
    LIST(ase_slice) slices;
} ase_timeline;

/* `pivot` is from the corner of the slice. A key of no size hides the slice and is left out. */
bool add_pivot_key(struct arena *arena, ase_slice *slice, size_t frame, vec2 corner, vec2 size, vec2 pivot);

/* Gives the frames their pivots, then adds a clip for each tag, or with no tags one clip of every frame. */
bool add_timeline_clips(struct flipbook *book, const ase_timeline *timeline, error *err);
