#include "base/text.h"

#include <strings.h>

static int lower_case(char character)
{
    return character >= 'A' && character <= 'Z' ? character | 0x20 : character;
}

int hex_value(char character)
{
    int lower = lower_case(character);
    return is_digit(character) ? character - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t size = strlen(text), wanted = strlen(suffix);
    return size >= wanted && strcasecmp(text + size - wanted, suffix) == 0;
}

const char *last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bytes without_bom(bytes text)
{
    bool marked = text.size >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0;
    return marked ? (bytes){text.data + 3, text.size - 3} : text;
}

size_t utf8_decode(const char *text, size_t size, uint32_t *code_point)
{
    if (size == 0)
        return 0;
    uint32_t code = (unsigned char)text[0];
    size_t length = code < 0x80 ? 1 : code < 0xC2 ? 0 : code < 0xE0 ? 2 : code < 0xF0 ? 3 : code < 0xF5 ? 4 : 0;
    if (length == 0 || length > size)
        return 0;
    if (length > 1)
        code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if (!utf8_continues(text[i]))
            return 0;
        code = code << 6 | ((unsigned char)text[i] & 0x3F);
    }
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (code < least[length] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
        return 0;
    *code_point = code;
    return length;
}

size_t utf8_encode(uint32_t code_point, char *out)
{
    static const unsigned char lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = code_point < 0x80 ? 1 : code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code_point >>= 6)
        out[i] = (char)(0x80 | (code_point & 0x3F));
    out[0] = (char)(lead[length] | code_point);
    return length;
}

bool utf8_is_valid(bytes text)
{
    uint32_t code;
    for (size_t at = 0, size; at < text.size; at += size) {
        size = (unsigned char)text.data[at] < 0x80 ? 1 : utf8_decode(text.data + at, text.size - at, &code);
        if (size == 0)
            return false;
    }
    return true;
}

/* UTF-8 bytes order like code points. UTF-16 differs in one way: U+E000 to U+FFFF, whose lead bytes are EE and EF, come
 * after the surrogate pairs. */
static int utf16_rank(char byte)
{
    int rank = (unsigned char)byte;
    return rank == 0xEE || rank == 0xEF ? rank + 0x100 : rank;
}

int compare_ordinal(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return utf16_rank(*a) - utf16_rank(*b);
}

int compare_natural(const char *a, const char *b)
{
    const char *x = a, *y = b;
    while (*x && *y) {
        if (is_digit(*x) && is_digit(*y)) {
            x += strspn(x, "0");
            y += strspn(y, "0");
            size_t x_digits = strspn(x, "0123456789"), y_digits = strspn(y, "0123456789");
            int order = x_digits == y_digits ? memcmp(x, y, x_digits) : x_digits < y_digits ? -1 : 1;
            if (order != 0)
                return order;
            x += x_digits;
            y += y_digits;
        } else if (*x == *y) {
            x++, y++;
        } else {
            break;
        }
    }
    return *x == *y ? strcmp(a, b) : (unsigned char)*x - (unsigned char)*y;
}

/* Only the ends are compared, which keeps the cost fixed; paths differ in their last names. */
#define COMPARED 64

static size_t edit_distance(const char *a, const char *b)
{
    size_t a_size = strlen(a), b_size = strlen(b), row[COMPARED + 1];
    if (a_size > COMPARED)
        a += a_size - COMPARED, a_size = COMPARED;
    if (b_size > COMPARED)
        b += b_size - COMPARED, b_size = COMPARED;
    for (size_t j = 0; j <= b_size; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_size; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= b_size; j++) {
            size_t replaced = diagonal + (lower_case(a[i - 1]) != lower_case(b[j - 1]));
            size_t shifted = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = replaced < shifted ? replaced : shifted;
        }
    }
    return row[b_size];
}

void nearest_offer(nearest_word *search, const char *candidate)
{
    size_t distance = edit_distance(search->typed, candidate);
    if (!search->best || distance < search->distance) {
        search->best = candidate;
        search->distance = distance;
    }
}
