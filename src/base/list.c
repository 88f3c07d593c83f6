#include "base/arena.h"

void *list_extend(struct arena *arena, void *items_address, size_t *count, size_t *capacity, size_t size)
{
    char *items;
    memcpy(&items, items_address, sizeof items);
    if (*count >= *capacity) {
        size_t larger = *count < 2 ? 4 : *count * 2;
        char *moved = arena_raw(arena, larger, size);
        if (!moved)
            return NULL;
        if (*count > 0)
            memcpy(moved, items, *count * size);
        items = moved;
        memcpy(items_address, &items, sizeof items);
        *capacity = larger;
    }
    return memset(items + (*count)++ * size, 0, size);
}

bool text_list_add(struct arena *arena, text_list *list, const char *text)
{
    const char **slot = text ? list_add(arena, list) : NULL;
    if (slot)
        *slot = text;
    return slot != NULL;
}

typedef int comparison(const void *, const void *);

static void merge_sort(char *items, size_t count, size_t size, comparison *compare, char *spare)
{
    if (count < 2)
        return;
    size_t half = count / 2;
    char *right = items + half * size, *end = items + count * size;
    merge_sort(items, half, size, compare, spare);
    merge_sort(right, count - half, size, compare, spare);
    if (compare(right - size, right) <= 0)
        return;
    memcpy(spare, items, half * size);
    for (char *left = spare, *left_end = spare + half * size; left < left_end; items += size) {
        char **from = right < end && compare(right, left) < 0 ? &right : &left;
        memcpy(items, *from, size);
        *from += size;
    }
}

bool sort_stable(struct arena *arena, void *items, size_t count, size_t size, comparison *compare)
{
    char *first = items;
    size_t ordered = 1;
    while (ordered < count && compare(first + (ordered - 1) * size, first + ordered * size) <= 0)
        ordered++;
    if (ordered >= count)
        return true;
    char *spare = arena_raw(arena, count / 2, size);
    if (spare)
        merge_sort(first, count, size, compare, spare);
    return spare != NULL;
}
