/* A borrowed run of bytes. */
#pragma once

#include <stddef.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct {
    const char *data; /* not NUL-terminated unless its maker says so */
    size_t size;
} bytes;

static inline bytes bytes_of(const char *text)
{
    return (bytes){text, strlen(text)};
}
