/* UTF-8 text, with no regard to the locale. */
#pragma once

#include "base/bytes.h"

#include <stdbool.h>
#include <stdint.h>

static inline bool text_equal(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* 0 to 15, or -1. */
int hex_value(char character);

bool text_starts_with(const char *text, const char *prefix);
/* Ignores ASCII case, as file names' endings should. */
bool text_ends_with(const char *text, const char *suffix);
/* What follows the last '/', or all of it. */
const char *last_name(const char *path);
bytes without_bom(bytes text);

static inline bool utf8_continues(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

/* The size of the valid sequence that starts `text`, or 0. */
size_t utf8_decode(const char *text, size_t size, uint32_t *code_point);
/* Gives the size written, at most 4. */
size_t utf8_encode(uint32_t code_point, char *out);
bool utf8_is_valid(bytes text);

/* Orders by UTF-16 units, as .NET's ordinal comparison does. */
int compare_ordinal(const char *a, const char *b);
/* Orders runs of digits by value: run_2 before run_10. */
int compare_natural(const char *a, const char *b);

/* Finds the word nearest to a mistyped one: offer each candidate, then read `best`. */
typedef struct {
    const char *typed;
    const char *best; /* NULL until something is offered */
    size_t distance;  /* edits from `typed` to `best`, ignoring ASCII case */
} nearest_word;

void nearest_offer(nearest_word *search, const char *candidate);
