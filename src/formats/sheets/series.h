/* Frames that belong together by name: run_1.png, run_2.png, run_10.png. */
#pragma once

#include "formats/sheets/flipbook.h"

typedef struct {
    bytes series; /* "run"; without the extension, the number and what sets the number off */
    bytes digits; /* empty when the name ends in no number */
} numbered_name;

numbered_name split_number(const char *name);
/* SIZE_MAX for none, or for too many digits. */
size_t number_of(numbered_name name);

typedef struct {
    const char *name; /* may be "" */
    frame_order order;
} series;

typedef LIST(series) series_list;

/* Groups the frames, less those that `left_out` (which may be NULL) marks. Both levels are in natural order. */
bool group_into_series(struct arena *arena, const frame_list *frames, const bool *left_out, series_list *groups);
