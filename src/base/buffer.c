#include "base/buffer.h"

#include "base/bounds.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

#define FIRST_CAPACITY 1000

char *buffer_grow(buffer *out, size_t more)
{
    if (!out->failed && more < MOST_REQUEST_MEMORY - out->size) {
        size_t capacity = out->capacity ? out->capacity * 2 : FIRST_CAPACITY;
        if (capacity <= out->size + more)
            capacity = out->size + more + 1;
        if (capacity > MOST_REQUEST_MEMORY)
            capacity = MOST_REQUEST_MEMORY;
        char *data = realloc(out->data, capacity);
        if (data) {
            out->data = data;
            out->capacity = capacity;
            return data + out->size;
        }
    }
    out->failed = true;
    return NULL;
}

void buffer_format(buffer *out, const char *format, ...)
{
    for (size_t room = 128;;) {
        char *end = buffer_reserve(out, room);
        if (!end)
            return;
        va_list arguments;
        va_start(arguments, format);
        int size = vsnprintf(end, room + 1, format, arguments);
        va_end(arguments);
        if (size < 0) {
            out->failed = true;
            return;
        }
        if ((size_t)size <= room) {
            out->size += (size_t)size;
            return;
        }
        room = (size_t)size;
    }
}

void buffer_markup(buffer *out, const char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t code = 0;
        size_t size = utf8_decode(text, (size_t)(end - text), &code);
        if (size == 1 && strchr("&<>\"'\t\n\r", *text))
            buffer_text(out, *text == '&'    ? "&amp;"
                             : *text == '<'  ? "&lt;"
                             : *text == '>'  ? "&gt;"
                             : *text == '"'  ? "&quot;"
                             : *text == '\'' ? "&#39;"
                             : *text == '\t' ? "&#9;"
                             : *text == '\n' ? "&#10;"
                                             : "&#13;");
        else if (size == 0 || code < ' ' || code == 0xFFFE || code == 0xFFFF)
            buffer_text(out, REPLACEMENT_CHARACTER);
        else
            buffer_add(out, text, size);
        text += size ? size : 1;
    }
}

void buffer_percent(buffer *out, const char *text)
{
    for (; *text; text++) {
        int lower = *text | 0x20;
        if (is_digit(*text) || (lower >= 'a' && lower <= 'z') || strchr("-._~", *text))
            buffer_char(out, *text);
        else
            buffer_format(out, "%%%02X", (unsigned char)*text);
    }
}

void buffer_free(buffer *out)
{
    free(out->data);
    *out = (buffer){0};
}

bool buffer_keep(buffer *out, struct arena *arena, bytes *kept, error *err)
{
    *kept = (bytes){out->failed ? NULL : arena_slice(arena, out->data, out->size), out->size};
    buffer_free(out);
    return kept->data || fail_memory(err);
}
