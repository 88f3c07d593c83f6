#include "model/origin.h"

#include "base/bounds.h"
#include "base/text.h"

bool check_id(const char *id, error *err)
{
    bytes text = bytes_of(id);
    if (text.size == 0 || strcmp(id, ".") == 0 || strcmp(id, "..") == 0)
        return fail(err, ERROR_INVALID, "'%s' cannot be an id: an id is not empty, '.' or '..'", id);
    if (text.size > MOST_ID_BYTES)
        return fail(err, ERROR_INVALID, "an id has at most %d bytes, and this one has %zu", MOST_ID_BYTES, text.size);
    for (size_t at = 0, size; at < text.size; at += size) {
        uint32_t code = 0;
        size = utf8_decode(id + at, text.size - at, &code);
        if (size == 0)
            return fail(err, ERROR_INVALID, "an id must be UTF-8 text, and byte %zu of this one is not", at + 1);
        if (code < ' ' || (code >= 0x7F && code < 0xA0))
            return fail(err, ERROR_INVALID, "an id holds no control characters, and this one has U+%04X", code);
    }
    return true;
}
