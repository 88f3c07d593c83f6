#include "formats/archive/entry_name.h"

#include "base/text.h"

#include <iconv.h>

#define MOST_UTF8_FOR_A_BYTE 3

static bool convert(const char *encoding, bytes name, char *out)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    char *in = (char *)name.data;
    size_t room = name.size * MOST_UTF8_FOR_A_BYTE;
    bool converted = iconv(converter, &in, &name.size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    *out = '\0';
    return converted;
}

/* Needs no conversion module and takes every byte, so distinct names stay distinct. */
static void convert_latin1(bytes name, char *out)
{
    for (size_t i = 0; i < name.size; i++) {
        unsigned char byte = (unsigned char)name.data[i];
        if (byte >= 0x80)
            *out++ = (char)(0xC0 | byte >> 6);
        *out++ = (char)(byte >= 0x80 ? byte & 0xBF : byte);
    }
    *out = '\0';
}

static char *as_utf8(struct arena *arena, bytes name, bool from_zip)
{
    if (utf8_is_valid(name))
        return arena_slice(arena, name.data, name.size);
    char *text = arena_raw(arena, name.size + 1, MOST_UTF8_FOR_A_BYTE);
    if (text && !convert(from_zip ? "CP437" : "CP1252", name, text))
        convert_latin1(name, text);
    return text;
}

char *entry_name_clean(struct arena *arena, bytes name, bool from_zip)
{
    char *text = as_utf8(arena, name, from_zip);
    if (!text)
        return NULL;
    char *end = text;
    for (const char *at = text; *at;) {
        size_t size = strcspn(at, "/\\");
        const char *next = at + size + (at[size] != '\0');
        if (size > 1 || (size == 1 && *at != '.')) {
            if (end != text)
                *end++ = '/';
            memmove(end, at, size);
            end += size;
        }
        at = next;
    }
    *end = '\0';
    return text;
}

bool entry_name_climbs(const char *name)
{
    return text_equal(last_name(name), "..") || text_starts_with(name, "../") || strstr(name, "/../");
}
