/* Rigs and clips: what is accepted is written, read again and written to the same bytes.
 * Seeds: demo */
#include "codec/document.h"
#include "base/bounds.h"

#include <stdlib.h>

static bool rewrite(struct arena *arena, bytes text, bool is_rig, bytes *again)
{
    error err;
    const struct rig *rig = is_rig ? parse_rig(arena, text, &err) : NULL;
    const struct clip *clip = is_rig ? NULL : parse_clip(arena, text, &err);
    buffer out = {0};
    if (rig)
        write_rig(&(writer){.out = &out}, NULL, rig);
    if (clip)
        write_clip(&(writer){.out = &out}, NULL, clip);
    return (rig || clip) && buffer_keep(&out, arena, again, &err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_create(256 * MIB);
    for (int is_rig = 0; is_rig < 2; is_rig++) {
        bytes first, second;
        if (rewrite(arena, (bytes){(const char *)data, size}, is_rig, &first) &&
            (!rewrite(arena, first, is_rig, &second) || strcmp(first.data, second.data) != 0))
            abort();
    }
    arena_destroy(arena);
    return 0;
}
