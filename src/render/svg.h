/* The SVG elements that plots are made of. Styles are attributes, so a plot looks the same in any page. */
#pragma once

#include "base/buffer.h"
#include "base/geometry.h"

typedef enum { ALIGN_START, ALIGN_MIDDLE, ALIGN_END } text_alignment;

typedef struct {
    const char *fill;
    text_alignment alignment;
    size_t most_characters; /* longer text ends with an ellipsis; 0 is no limit */
    bool bold;
} text_style;

void svg_text(buffer *out, vec2 at, text_style style, const char *text);
void svg_line(buffer *out, vec2 from, vec2 to, const char *stroke, bool dashed);
/* `bottom` is the lower y. `attributes` is markup. */
void svg_box(buffer *out, box area, const char *fill, const char *attributes);
void svg_png(buffer *out, box area, bytes png);

/* Maps values to a run of pixels. */
typedef struct {
    double low, high; /* low < high */
    double from, to;
} axis;

/* Values outside the axis go to its ends. */
double axis_place(axis along, double value);
/* Fills `ticks` with round values within the axis, and gives their count. */
size_t axis_ticks(axis along, double *ticks, size_t most);
