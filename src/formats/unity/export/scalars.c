#include "formats/unity/export/scalars.h"

#include "base/geometry.h"
#include "base/number.h"
#include "base/text.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define LINE_WIDTH 80
#define NEGLIGIBLE 1e-20

void yaml_float(buffer *out, double number)
{
    char text[64];
    if (isinf(number)) {
        buffer_text(out, "Infinity");
        return;
    }
    float single = fabs(number) >= NEGLIGIBLE ? (float)clamp(number, -FLT_MAX, FLT_MAX) : 0;
    if (single == truncf(single) && fabsf(single) < 1e18F) {
        buffer_add(out, text, format_integer(text, (int64_t)single));
        return;
    }
    int whole_digits = (int)floor(log10(fabs((double)single))) + 1, size = 0;
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        size = snprintf(text, sizeof text, "%.*f", digits > whole_digits ? digits - whole_digits : 1, (double)single);
        if (strtof(text, NULL) == single)
            break;
    }
    while (text[size - 1] == '0' && text[size - 2] != '.')
        size--;
    buffer_add(out, text, (size_t)size);
}

static bool is_printable(uint32_t code)
{
    return code >= ' ' && code <= '~';
}

static bool needs_escapes(const char *text)
{
    while (is_printable((unsigned char)*text))
        text++;
    return *text != '\0';
}

static bool needs_quotes(const char *text)
{
    return *text && (strchr("-?:,[]{}#&*!|>'\"%@` ", *text) || strchr(": ", text[strlen(text) - 1]) ||
                     strstr(text, ": ") || strstr(text, " #"));
}

static void write_escaped(buffer *out, bytes text)
{
    buffer_char(out, '"');
    for (size_t at = 0; at < text.size;) {
        uint32_t code = 0;
        size_t size = utf8_decode(text.data + at, text.size - at, &code);
        code = size ? code : 0xFFFD;
        at += size ? size : 1;
        if (code == '"' || code == '\\')
            buffer_char(out, '\\');
        if (is_printable(code))
            buffer_char(out, (char)code);
        else
            buffer_format(out, code <= 0xFF ? "\\x%02X" : code <= 0xFFFF ? "\\u%04X" : "\\U%08X", code);
    }
    buffer_char(out, '"');
}

void yaml_text(buffer *out, const char *text)
{
    if (needs_escapes(text)) {
        write_escaped(out, bytes_of(text));
    } else if (needs_quotes(text)) {
        buffer_char(out, '\'');
        for (; *text; text++)
            buffer_add(out, *text == '\'' ? "''" : text, *text == '\'' ? 2 : 1);
        buffer_char(out, '\'');
    } else {
        buffer_text(out, text);
    }
}

void yaml_reference(buffer *out, const unity_ref *ref, int64_t type, size_t column, int indent)
{
    size_t start = out->size;
    buffer_format(out, "{fileID: %" PRId64, ref->file_id);
    if (ref->file_id && ref->guid[strspn(ref->guid, "0")]) {
        buffer_format(out, ", guid: %s,", ref->guid);
        bool wraps = column + out->size - start > LINE_WIDTH;
        buffer_format(out, "%s%*stype: %" PRId64, wraps ? "\n" : "", wraps ? indent : 1, "", type);
    }
    buffer_text(out, "}\n");
}
