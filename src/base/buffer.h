/* Growing output. All zeroes is an empty buffer. A failure sticks, so writers check once, at the end. */
#pragma once

#include "base/arena.h"

typedef struct {
    char *data; /* from malloc; not NUL-terminated */
    size_t size, capacity;
    bool failed;
} buffer;

char *buffer_grow(buffer *out, size_t more);

/* Room for `more` bytes at the end, or NULL. The caller adds what it wrote to `size`. */
static inline char *buffer_reserve(buffer *out, size_t more)
{
    return more < out->capacity - out->size ? out->data + out->size : buffer_grow(out, more);
}

static inline void buffer_add(buffer *out, const void *data, size_t size)
{
    char *end = buffer_reserve(out, size);
    if (end && size) {
        memcpy(end, data, size);
        out->size += size;
    }
}

static inline void buffer_char(buffer *out, char character)
{
    buffer_add(out, &character, 1);
}

static inline void buffer_text(buffer *out, const char *text)
{
    buffer_add(out, text, strlen(text));
}

static inline bytes buffer_bytes(const buffer *out)
{
    return (bytes){out->data ? out->data : "", out->size};
}

void buffer_format(buffer *out, const char *format, ...) PRINTF_LIKE(2);
/* Text for XML or HTML content and quoted attributes. What XML cannot hold becomes U+FFFD. */
void buffer_markup(buffer *out, const char *text);
/* Percent-encodes all but the unreserved characters of RFC 3986. */
void buffer_percent(buffer *out, const char *text);

void buffer_free(buffer *out);
/* Hands the bytes to `arena`, NUL-terminated, and empties the buffer, also when it has failed. */
bool buffer_keep(buffer *out, struct arena *arena, bytes *kept, error *err);
