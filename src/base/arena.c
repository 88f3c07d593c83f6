#include "base/arena.h"

#include "base/bounds.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ 1 /* NOLINT(bugprone-reserved-identifier): gcc's name for the same thing */
#endif
#endif

/* Under AddressSanitizer each allocation is a block of its own, so that an overrun is seen. */
#ifdef __SANITIZE_ADDRESS__
#define SHARES_BLOCKS false
#else
#define SHARES_BLOCKS true
#endif

#define FIRST_BLOCK (12 * KIB)
#define LARGEST_SHARED_BLOCK MIB
#define ALIGNMENT sizeof(double)

struct block {
    struct block *previous;
    _Alignas(max_align_t) char data[];
};

struct deferred {
    struct deferred *previous;
    void (*release)(void *);
    void *thing;
};

struct arena {
    char *next;
    size_t room;
    size_t allocations, allowed;
    size_t size, budget;
    struct block *blocks;
    struct deferred *deferred;
    _Alignas(max_align_t) char first[FIRST_BLOCK];
};

static void rewind_arena(struct arena *arena)
{
    arena->next = arena->first;
    arena->room = SHARES_BLOCKS ? (arena->budget < FIRST_BLOCK ? arena->budget : FIRST_BLOCK) : 0;
    arena->size = arena->room;
    arena->allocations = 0;
    arena->blocks = NULL;
    arena->deferred = NULL;
}

struct arena *arena_create(size_t budget)
{
    struct arena *arena = malloc(sizeof *arena);
    if (!arena)
        return NULL;
    arena->budget = budget;
    arena->allowed = SIZE_MAX;
    rewind_arena(arena);
    return arena;
}

struct arena *arena_failing_after(size_t allowed)
{
    struct arena *arena = arena_create(MOST_REQUEST_MEMORY);
    if (arena)
        arena->allowed = allowed;
    return arena;
}

void arena_reset(struct arena *arena)
{
    for (struct deferred *call = arena->deferred; call; call = call->previous)
        call->release(call->thing);
    for (struct block *block = arena->blocks, *previous; block; block = previous) {
        previous = block->previous;
        free(block);
    }
    rewind_arena(arena);
}

void arena_destroy(struct arena *arena)
{
    if (arena)
        arena_reset(arena);
    free(arena);
}

size_t arena_size(const struct arena *arena)
{
    return arena->size;
}

size_t arena_allocations(const struct arena *arena)
{
    return arena->allocations;
}

static void *take_new_block(struct arena *arena, size_t size, size_t aligned)
{
    size_t left = arena->budget - arena->size;
    size_t shared = arena->size < LARGEST_SHARED_BLOCK ? arena->size : LARGEST_SHARED_BLOCK;
    bool alone = !SHARES_BLOCKS || aligned > shared / 4 || shared > left;
    size_t capacity = alone ? size : shared;
    struct block *block = capacity <= left ? malloc(sizeof *block + capacity) : NULL;
    if (!block)
        return NULL;
    block->previous = arena->blocks;
    arena->blocks = block;
    arena->size += capacity;
    if (!alone) {
        arena->next = block->data + aligned;
        arena->room = capacity - aligned;
    }
    return block->data;
}

void *arena_raw(struct arena *arena, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > PTRDIFF_MAX / 2 || arena->allocations >= arena->allowed)
        return NULL;
    arena->allocations++;
    size_t aligned = (total + ALIGNMENT - 1) & ~(ALIGNMENT - 1);
    if (aligned > arena->room)
        return take_new_block(arena, total, aligned);
    void *memory = arena->next;
    arena->next += aligned;
    arena->room -= aligned;
    return memory;
}

void *arena_array(struct arena *arena, size_t count, size_t size)
{
    void *memory = arena_raw(arena, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_raw(arena, count, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

char *arena_slice(struct arena *arena, const char *text, size_t size)
{
    char *copy = size < SIZE_MAX ? arena_raw(arena, size + 1, 1) : NULL;
    if (!copy)
        return NULL;
    if (size > 0)
        memcpy(copy, text, size);
    copy[size] = '\0';
    return copy;
}

char *arena_text(struct arena *arena, const char *text)
{
    return arena_slice(arena, text, strlen(text));
}

char *arena_vformat(struct arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = size < 0 ? NULL : arena_raw(arena, (size_t)size + 1, 1);
    if (text)
        vsnprintf(text, (size_t)size + 1, format, arguments);
    return text;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

bool arena_defer(struct arena *arena, void (*release)(void *), void *thing)
{
    struct deferred *call = arena_raw(arena, 1, sizeof *call);
    if (!call) {
        release(thing);
        return false;
    }
    *call = (struct deferred){arena->deferred, release, thing};
    arena->deferred = call;
    return true;
}
