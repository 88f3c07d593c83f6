#include "base/number.h"

#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define BILLION 1000000000
/* Below this, a count of billionths is exact in a double. */
#define LARGEST_TIDY 9e6

static size_t format_whole(char *out, uint64_t whole)
{
    size_t size = 1;
    for (uint64_t rest = whole; rest >= 10; rest /= 10)
        size++;
    for (size_t i = size; i-- > 0; whole /= 10)
        out[i] = (char)('0' + whole % 10);
    return size;
}

size_t format_integer(char *out, int64_t value)
{
    *out = '-';
    return value < 0 ? 1 + format_whole(out + 1, -(uint64_t)value) : format_whole(out, (uint64_t)value);
}

/* The eight decimal digits of `number`, one a byte, the first in the lowest. Each step halves every lane at once. */
static uint64_t eight_digits(uint32_t number)
{
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
    return tens | (twos - tens * 10) << 8;
}

/* Writes ".ddd" for a count of billionths above 0. */
static size_t format_fraction(char *out, uint32_t billionths)
{
    uint64_t digits = eight_digits(billionths % (BILLION / 10));
    size_t size = digits ? 10 - (size_t)__builtin_clzll(digits) / 8 : 2;
    digits |= 0x3030303030303030;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    digits = __builtin_bswap64(digits);
#endif
    out[0] = '.';
    out[1] = (char)('0' + billionths / (BILLION / 10));
    memcpy(out + 2, &digits, sizeof digits);
    return size;
}

static size_t format_shortest(char *out, double value)
{
    if (!isfinite(value))
        return (size_t)snprintf(out, NUMBER_ROOM, "null");
    for (int digits = 15;; digits++) {
        int size = snprintf(out, NUMBER_ROOM, "%.*g", digits, value);
        if (digits == 17 || strtod(out, NULL) == value)
            return (size_t)size;
    }
}

static int64_t billionths_of(double magnitude)
{
    return (int64_t)(magnitude * BILLION + 0.5); /* NOLINT(bugprone-incorrect-roundings): it is never negative */
}

size_t format_rounded(char *out, double value)
{
    double magnitude = fabs(value);
    if (!(magnitude < LARGEST_TIDY))
        return format_shortest(out, value);
    uint64_t billionths = (uint64_t)billionths_of(magnitude), whole = billionths / BILLION;
    uint32_t fraction = (uint32_t)(billionths - whole * BILLION);
    *out = '-';
    size_t size = (value < 0) & (billionths > 0);
    if (whole < 10)
        out[size++] = (char)('0' + whole);
    else
        size += format_whole(out + size, whole);
    return fraction ? size + format_fraction(out + size, fraction) : size;
}

double tidy(double value)
{
    if (!(fabs(value) < LARGEST_TIDY))
        return value;
    int64_t billionths = billionths_of(fabs(value));
    return (double)(value < 0 ? -billionths : billionths) / BILLION;
}

size_t format_exact(char *out, double value)
{
    return tidy(value) == value ? format_rounded(out, value) : format_shortest(out, value);
}

/* Up to 15 digits and their power of ten are both exact in a double, so one division rounds correctly. */
static bool parse_short_decimal(bytes text, double *value)
{
    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    bool negative = text.data[0] == '-';
    size_t digits = 0, point = SIZE_MAX;
    int64_t whole = 0;
    for (size_t i = negative; i < text.size; i++) {
        if (is_digit(text.data[i]) && ++digits < COUNT(powers))
            whole = whole * 10 + (text.data[i] - '0');
        else if (text.data[i] == '.' && point == SIZE_MAX)
            point = digits;
        else
            return false;
    }
    double magnitude = (double)whole / powers[point == SIZE_MAX ? 0 : digits - point];
    *value = negative ? -magnitude : magnitude;
    return digits > 0;
}

bool parse_number(bytes text, double *value)
{
    char copy[128], *end;
    double parsed;
    if (text.size == 0 || text.size >= sizeof copy)
        return false;
    if (!parse_short_decimal(text, &parsed)) {
        memcpy(copy, text.data, text.size);
        copy[text.size] = '\0';
        parsed = strtod(copy, &end);
        if (strspn(copy, "0123456789+-.eE") < text.size || *end || !isfinite(parsed))
            return false;
    }
    *value = parsed;
    return true;
}
