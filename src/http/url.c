#include "http/url.h"

#include "base/text.h"

bool percent_decode(struct arena *arena, bytes encoded, bool in_query, const char **text, error *err)
{
    char *out = arena_raw(arena, encoded.size + 1, 1);
    if (!out)
        return fail_memory(err);
    size_t size = 0;
    bool is_ascii = true;
    for (size_t at = 0; at < encoded.size; at++) {
        int byte = (unsigned char)encoded.data[at];
        if (byte == '%') {
            if (at + 2 >= encoded.size || hex_value(encoded.data[at + 1]) < 0 || hex_value(encoded.data[at + 2]) < 0)
                return fail(err, ERROR_UNREADABLE,
                            "in '%.*s', a %% is not followed by two hex digits; write it as %%25", (int)encoded.size,
                            encoded.data);
            byte = hex_value(encoded.data[at + 1]) * 16 + hex_value(encoded.data[at + 2]);
            at += 2;
        } else if (byte == '+' && in_query) {
            byte = ' ';
        }
        is_ascii &= byte > 0 && byte < 0x80;
        out[size++] = (char)byte;
    }
    out[size] = '\0';
    if (!is_ascii && (strlen(out) < size || !utf8_is_valid((bytes){out, size})))
        return fail(err, ERROR_INVALID, "'%.*s' must decode to UTF-8 text without %%00", (int)encoded.size,
                    encoded.data);
    *text = out;
    return true;
}

bool parse_query(struct arena *arena, const char *query, parameter_list *parameters, error *err)
{
    while (*query) {
        const char *end = strchrnul(query, '&'), *equals = memchr(query, '=', (size_t)(end - query));
        if (end > query) {
            const char *name_end = equals ? equals : end, *start = equals ? equals + 1 : end;
            parameter *added = list_add(arena, parameters);
            if (!added)
                return fail_memory(err);
            if (!percent_decode(arena, (bytes){query, (size_t)(name_end - query)}, true, &added->name, err) ||
                !percent_decode(arena, (bytes){start, (size_t)(end - start)}, true, &added->value, err))
                return false;
        }
        query = *end ? end + 1 : end;
    }
    return true;
}
