#include "render/svg.h"

#include "base/text.h"

#include <nettle/base64.h>

#define LONGEST_LABEL 200 /* characters */

static void write_shortened(buffer *out, const char *text, size_t most)
{
    char kept[4 * LONGEST_LABEL + 1];
    size_t size = 0, length = strlen(text);
    most = most && most < LONGEST_LABEL ? most : LONGEST_LABEL;
    for (size_t count = 0; count < most && size < length; count++) {
        uint32_t code_point;
        size_t step = utf8_decode(text + size, length - size, &code_point);
        size += step ? step : 1;
    }
    memcpy(kept, text, size);
    kept[size] = '\0';
    buffer_markup(out, kept);
    buffer_text(out, size < length ? "…" : "");
}

void svg_text(buffer *out, vec2 at, text_style style, const char *text)
{
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    buffer_format(out, "<text x=\"%.1f\" y=\"%.1f\" fill=\"%s\"%s%s>", at.x, at.y, style.fill, anchors[style.alignment],
                  style.bold ? " font-weight=\"600\"" : "");
    write_shortened(out, text, style.most_characters);
    buffer_text(out, "</text>\n");
}

void svg_line(buffer *out, vec2 from, vec2 to, const char *stroke, bool dashed)
{
    buffer_format(out, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\"%s/>\n", from.x, from.y, to.x, to.y, stroke,
                  dashed ? " stroke-dasharray=\"4 3\"" : "");
}

static void write_area(buffer *out, const char *element, box area)
{
    buffer_format(out, "<%s x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"", element, area.left, area.bottom,
                  area.right - area.left, area.top - area.bottom);
}

void svg_box(buffer *out, box area, const char *fill, const char *attributes)
{
    write_area(out, "rect", area);
    buffer_format(out, " fill=\"%s\" %s/>\n", fill, attributes);
}

void svg_png(buffer *out, box area, bytes png)
{
    write_area(out, "image", area);
    buffer_text(out, " href=\"data:image/png;base64,");
    size_t size = BASE64_ENCODE_RAW_LENGTH(png.size);
    char *end = buffer_reserve(out, size);
    if (end) {
        base64_encode_raw(end, png.size, (const uint8_t *)png.data);
        out->size += size;
    }
    buffer_text(out, "\"/>\n");
}

double axis_place(axis along, double value)
{
    double fraction = (value - along.low) / (along.high - along.low);
    return along.from + fmin(fmax(fraction, 0), 1) * (along.to - along.from);
}

size_t axis_ticks(axis along, double *ticks, size_t most)
{
    double least = (along.high - along.low) / (double)(most - 1), power = pow(10, floor(log10(least)));
    double step = power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
    double first = ceil(along.low / step);
    size_t count = 0;
    for (; count < most && (first + (double)count) * step <= along.high + step * 1e-6; count++)
        ticks[count] = (first + (double)count) * step + 0.0;
    return count;
}
