/* Memory with one owner, one lifetime and a budget. An arena belongs to one thread at a time. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"

#include <stdarg.h>

struct arena;

/* `budget` is the most bytes it will ever hold. NULL when the system has no memory. */
struct arena *arena_create(size_t budget);
/* For sweeps: an arena that refuses every allocation after the first `allowed`. */
struct arena *arena_failing_after(size_t allowed);
/* Runs the deferred calls, newest first, and frees everything. NULL is allowed. */
void arena_destroy(struct arena *arena);
/* The same, but the arena stays, with its first block. */
void arena_reset(struct arena *arena);

size_t arena_size(const struct arena *arena);
size_t arena_allocations(const struct arena *arena);

/* All of these are NULL past the budget or on overflow, and never otherwise, even for a count of 0. */
void *arena_array(struct arena *arena, size_t count, size_t size); /* zeroed */
void *arena_raw(struct arena *arena, size_t count, size_t size);   /* not zeroed */
void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size);
char *arena_text(struct arena *arena, const char *text);
char *arena_slice(struct arena *arena, const char *text, size_t size); /* adds the NUL */
char *arena_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_vformat(struct arena *arena, const char *format, va_list arguments);

#define arena_new(arena, type) ((type *)arena_array(arena, 1, sizeof(type)))

/* Calls `release(thing)` when the arena ends. If it cannot remember that, it calls it now and is false. */
bool arena_defer(struct arena *arena, void (*release)(void *), void *thing);

/* A growing array in an arena; all zeroes is an empty one. Growing moves the items. */
#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

/* Appends one zeroed item and gives its address, or NULL. */
#define list_add(arena, list)                                                                                          \
    ((__typeof__((list)->items))list_extend(arena, &(list)->items, &(list)->count, &(list)->capacity,                  \
                                            sizeof(__typeof__(*(list)->items))))
void *list_extend(struct arena *arena, void *items_address, size_t *count, size_t *capacity, size_t size);

typedef LIST(const char *) text_list;

/* Keeps the pointer, not a copy. False for a NULL text too, so the result of arena_format can be passed in. */
bool text_list_add(struct arena *arena, text_list *list, const char *text);

/* A merge sort: items that compare equal keep their order. It does not write to items that are in order already. */
bool sort_stable(struct arena *arena, void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *));
