/* Typed values from the nodes of tree.h. */
#include "formats/unity/tree.h"

#include "base/bounds.h"
#include "base/number.h"
#include "base/text.h"

#include <math.h>

#define LARGEST_NUMBER (MOST_COORDINATE / 10) /* so that a sum of a few is still a coordinate */

static const struct node *find_member(const struct node *map, const char *key, size_t size)
{
    if (!map || map->kind != NODE_MAP)
        return NULL;
    each_child (member, map)
        if (member->key[0] == key[0] && strncmp(member->key, key, size) == 0 && member->key[size] == '\0')
            return member;
    return NULL;
}

const struct node *node_get(const struct node *map, const char *key)
{
    return find_member(map, key, strlen(key));
}

const struct node *node_at(const struct node *map, const char *dotted_keys)
{
    for (;;) {
        size_t size = strcspn(dotted_keys, ".");
        map = find_member(map, dotted_keys, size);
        if (!map || !dotted_keys[size])
            return map;
        dotted_keys += size + 1;
    }
}

const char *node_text(const struct node *map, const char *key)
{
    const struct node *member = node_get(map, key);
    return member ? member->text : NULL;
}

/* Unity 4 wrote ".5" and "-.5". */
static bool parse_bare_fraction(const char *text, double *value)
{
    char padded[64] = "0";
    bool negative = text[0] == '-';
    size_t size = strlen(text + negative);
    if (text[negative] != '.' || size < 2 || size >= sizeof padded)
        return false;
    memcpy(padded + 1, text + negative, size);
    if (!parse_number((bytes){padded, size + 1}, value))
        return false;
    *value = negative ? -*value : *value;
    return true;
}

bool unity_number(const char *text, double *value)
{
    if (!text)
        return false;
    if (parse_number(bytes_of(text), value) || parse_bare_fraction(text, value))
        return true;
    bool negative = text[0] == '-';
    if (text_equal(text + negative, "Infinity"))
        *value = negative ? -INFINITY : INFINITY;
    else if (text_equal(text + negative, "NaN"))
        *value = NAN;
    else
        return false;
    return true;
}

/* Some tools write a file id unsigned, so the upper half of 64 bits wraps round. */
bool unity_integer(const char *text, int64_t *value)
{
    if (!text)
        return false;
    bool negative = text[0] == '-';
    const char *digit = text + negative;
    uint64_t size = 0;
    do {
        if (!is_digit(*digit) || __builtin_mul_overflow(size, 10, &size) ||
            __builtin_add_overflow(size, (uint64_t)(*digit - '0'), &size))
            return false;
    } while (*++digit);
    if (negative && size > (uint64_t)INT64_MAX + 1)
        return false;
    *value = (int64_t)(negative ? 0 - size : size);
    return true;
}

bool node_number(const struct node *map, const char *dotted_keys, double *value, error *err)
{
    const struct node *node = node_at(map, dotted_keys);
    double number = 0;
    if (!node)
        return true;
    if (!unity_number(node->text, &number) || !(fabs(number) <= LARGEST_NUMBER))
        return fail(err, ERROR_INVALID, "line %u: %s is '%s', not a number within %g of 0; correct it in Unity",
                    node->line, dotted_keys, node->text ? node->text : "...", LARGEST_NUMBER);
    *value = number;
    return true;
}

bool guid_read(bytes text, char guid[GUID_SIZE + 1])
{
    if (text.size != GUID_SIZE)
        return false;
    for (size_t i = 0; i < GUID_SIZE; i++) {
        int digit = hex_value(text.data[i]);
        if (digit < 0)
            return false;
        guid[i] = "0123456789abcdef"[digit];
    }
    guid[GUID_SIZE] = '\0';
    return true;
}

bool node_ref(const struct node *node, unity_ref *ref, error *err)
{
    *ref = (unity_ref){0};
    if (!node)
        return true;
    const char *guid = node_text(node, "guid");
    if (!unity_integer(node_text(node, "fileID"), &ref->file_id) || (guid && !guid_read(bytes_of(guid), ref->guid)))
        return fail(err, ERROR_INVALID,
                    "line %u is not a reference such as {fileID: 21300000, guid: 32 hex digits}; restore the file from "
                    "version control",
                    node->line);
    return true;
}
