/* A map from Unity's file ids to indices: fill it, sort it, then look up. All zeroes is an empty one. */
#pragma once

#include "base/text_map.h"

typedef struct {
    int64_t id;
    size_t index;
} id_entry;

typedef LIST(id_entry) id_table;

bool id_table_add(struct arena *arena, id_table *table, int64_t id, size_t index);
bool id_table_sort(struct arena *scratch, id_table *table);
/* The first index that was added for `id`, or NOT_FOUND. */
size_t id_table_find(const id_table *table, int64_t id);
