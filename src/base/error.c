#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(error *err, error_kind kind, const char *format, ...)
{
    char message[sizeof err->message];
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (size >= (int)sizeof message) {
        size_t cut = sizeof message - sizeof "...";
        while (cut > 0 && utf8_continues(message[cut]))
            cut--;
        memcpy(message + cut, "...", sizeof "...");
    }
    memcpy(err->message, message, strlen(message) + 1);
    err->kind = kind;
    err->pointer[0] = '\0';
}

void error_nest(error *err, const char *member)
{
    char pointer[sizeof err->pointer];
    size_t size = 0;
    pointer[size++] = '/';
    for (; *member && size + 3 < sizeof pointer; member++) {
        if (*member == '~' || *member == '/') {
            pointer[size++] = '~';
            pointer[size++] = *member == '~' ? '0' : '1';
        } else {
            pointer[size++] = *member;
        }
    }
    /* What does not fit is dropped in whole segments, so the pointer still leads to an ancestor of the field. */
    size_t inner = *member ? 0 : strlen(err->pointer);
    while (inner > 0 && size + inner >= sizeof pointer)
        inner = (size_t)((const char *)memrchr(err->pointer, '/', inner) - err->pointer);
    if (*member)
        size = 0;
    memmove(err->pointer + size, err->pointer, inner);
    memcpy(err->pointer, pointer, size);
    err->pointer[size + inner] = '\0';
}

void error_nest_index(error *err, size_t index)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%zu", index);
    error_nest(err, digits);
}
