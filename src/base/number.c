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

/* The eight decimal digits of `number`, one a byte, the first in the lowest. Each step splits every lane at once: with
 * q the lane's quotient by d, adding q * (1 - (d << width)) to the shifted lane leaves q below the remainder. */
static inline uint64_t eight_digits(uint64_t number)
{
    uint64_t fours = (number << 32) + (number * 109951163 >> 40) * (1 - ((uint64_t)10000 << 32));
    uint64_t twos = (fours << 16) + ((fours * 10486 >> 20) & 0x0000007F0000007F) * (1 - ((uint64_t)100 << 16));
    return (twos << 8) + ((twos * 103 >> 10) & 0x000F000F000F000F) * (1 - ((uint64_t)10 << 8));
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

/* A magnitude below LARGEST_TIDY, rounded and ready to be written. */
typedef struct {
    uint32_t whole, tenths;
    uint64_t later_digits; /* the other eight decimals, as characters in memory order */
    size_t fraction_size;  /* with the point, and without trailing zeroes */
} decimal;

static inline decimal decimal_of(double value)
{
    uint64_t billionths = (uint64_t)billionths_of(fabs(value)), all_tenths = billionths / (BILLION / 10);
    uint64_t digits = eight_digits(billionths - all_tenths * (BILLION / 10));
    decimal made = {(uint32_t)all_tenths / 10, (uint32_t)all_tenths % 10, digits | 0x3030303030303030};
    made.fraction_size = digits ? 10 - (size_t)__builtin_clzll(digits) / 8 : made.tenths ? 2 : 0;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    made.later_digits = __builtin_bswap64(made.later_digits);
#endif
    return made;
}

/* Gives the end of what it wrote. */
static inline char *put_decimal(char *out, decimal number, bool is_negative)
{
    *out = '-';
    out += is_negative & ((number.whole | number.fraction_size) != 0);
    if (number.whole < 10)
        *out++ = (char)('0' + number.whole);
    else
        out += format_whole(out, number.whole);
    out[0] = '.';
    out[1] = (char)('0' + number.tenths);
    memcpy(out + 2, &number.later_digits, sizeof number.later_digits);
    return out + number.fraction_size;
}

size_t format_rounded(char *out, double value)
{
    if (!(fabs(value) < LARGEST_TIDY))
        return format_shortest(out, value);
    return (size_t)(put_decimal(out, decimal_of(value), value < 0) - out);
}

/* Most matrices only turn, mirror and scale evenly, so c and d have the digits of b and a. */
size_t format_matrix(char *out, const affine *m)
{
    const double numbers[] = {m->a, m->b, m->c, m->d, m->tx, m->ty};
    char *end = out;
    if (fabs(m->c) == fabs(m->b) && fabs(m->d) == fabs(m->a) &&
        fabs(m->a) + fabs(m->b) + fabs(m->tx) + fabs(m->ty) < LARGEST_TIDY) {
        decimal a = decimal_of(m->a), b = decimal_of(m->b);
        const decimal decimals[] = {a, b, b, a, decimal_of(m->tx), decimal_of(m->ty)};
#pragma GCC unroll 6
        for (size_t i = 0; i < COUNT(numbers); i++) {
            end = put_decimal(end, decimals[i], numbers[i] < 0);
            *end++ = ',';
        }
    } else {
        for (size_t i = 0; i < COUNT(numbers); i++) {
            end += format_rounded(end, numbers[i]);
            *end++ = ',';
        }
    }
    return (size_t)(end - out) - 1;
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

#define MOST_SHORT_DIGITS 19 /* what 64 bits hold */

/* `whole / power`, correctly rounded. */
static bool divide_exactly(uint64_t whole, uint64_t power, double *quotient)
{
    if (whole <= (uint64_t)1 << 53) { /* then both are exact as doubles, and so one division is enough */
        *quotient = (double)whole / (double)power;
        return true;
    }
#ifdef __SIZEOF_INT128__
    /* A quotient of 62 or 63 bits, whose lowest says whether anything is left over, rounds as the true one does. */
    int shift = 62 + __builtin_clzll(whole) - __builtin_clzll(power);
    if (shift >= 0) {
        unsigned __int128 scaled = (unsigned __int128)whole << shift;
        uint64_t bits = (uint64_t)(scaled / power);
        *quotient = ldexp((double)(int64_t)(bits | (bits * power != (uint64_t)scaled)), -shift);
        return true;
    }
#endif
    return false;
}

/* The usual case, for which strtod is ten times slower: a few digits and a point. */
static bool parse_short_decimal(bytes text, double *value)
{
    bool negative = text.data[0] == '-', after_point = false;
    size_t digits = 0;
    uint64_t whole = 0, power = 1;
    for (size_t i = negative; i < text.size; i++) {
        if (is_digit(text.data[i]) && ++digits <= MOST_SHORT_DIGITS) {
            whole = whole * 10 + (uint64_t)(text.data[i] - '0');
            power *= after_point ? 10 : 1;
        } else if (text.data[i] == '.' && !after_point) {
            after_point = true;
        } else {
            return false;
        }
    }
    if (digits == 0 || !divide_exactly(whole, power, value))
        return false;
    *value = negative ? -*value : *value;
    return true;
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
