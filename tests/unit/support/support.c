#include "support/support.h"

#include "base/bounds.h"
#include "codec/document.h"
#include "os/files.h"

#include <stdlib.h>

struct arena *test_arena(void)
{
    static struct arena *arena;
    if (!arena)
        arena = arena_create(4 * MOST_REQUEST_MEMORY);
    return arena;
}

bytes fixture(const char *path)
{
    bytes content = {0};
    error err = {0};
    bool found = file_read(test_arena(), arena_format(test_arena(), FIXTURES "/%s", path), SIZE_MAX, &content, &err);
    cr_assert(found, "%s", err.message);
    return content;
}

bytes json_text(const char *quoted)
{
    char *text = arena_text(test_arena(), quoted);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return bytes_of(text);
}

struct rig *rig_of(const char *quoted)
{
    error err = {0};
    struct rig *rig = parse_rig(test_arena(), json_text(quoted), &err);
    cr_assert(rig, "%s: %s", err.pointer, err.message);
    return rig;
}

struct clip *clip_of(const char *quoted)
{
    error err = {0};
    struct clip *clip = parse_clip(test_arena(), json_text(quoted), &err);
    cr_assert(clip, "%s: %s", err.pointer, err.message);
    return clip;
}

size_t rounds(size_t quick, size_t thorough)
{
    const char *wanted = getenv("SPLITPIN_LONG");
    return wanted && *wanted ? thorough : quick;
}

/* A passing assertion is a message to Criterion's runner, so the loops below assert only on failure. */

void sweep_allocations(attempt *run, bytes input)
{
    struct arena *arena = arena_create(MOST_REQUEST_MEMORY);
    error err = {0};
    bool done = run(arena, input, &err);
    size_t needed = arena_allocations(arena);
    arena_destroy(arena);
    cr_assert(done && needed > 0, "%s", err.message);
    for (size_t allowed = 0; allowed < needed; allowed++) {
        arena = arena_failing_after(allowed);
        err = (error){0};
        done = run(arena, input, &err);
        arena_destroy(arena);
        if (done || err.kind != ERROR_OVER_BUDGET)
            cr_assert_fail("with %zu of %zu allocations: %s", allowed, needed, done ? "it succeeded" : err.message);
    }
}

void sweep_truncations(attempt *run, bytes input, size_t stride)
{
    for (size_t size = 0; size < input.size; size += stride) {
        struct arena *arena = arena_create(MOST_REQUEST_MEMORY);
        error err = {0};
        bool done = run(arena, (bytes){arena_copy(arena, input.data, size, 1), size}, &err);
        arena_destroy(arena);
        if (!done && (err.kind == ERROR_NONE || !*err.message))
            cr_assert_fail("cut to %zu bytes, it failed without a message", size);
    }
}
