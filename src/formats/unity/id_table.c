#include "formats/unity/id_table.h"

bool id_table_add(struct arena *arena, id_table *table, int64_t id, size_t index)
{
    id_entry *entry = list_add(arena, table);
    if (entry)
        *entry = (id_entry){id, index};
    return entry != NULL;
}

static int compare_ids(const void *a, const void *b)
{
    int64_t left = ((const id_entry *)a)->id, right = ((const id_entry *)b)->id;
    return (left > right) - (left < right);
}

bool id_table_sort(struct arena *scratch, id_table *table)
{
    return sort_stable(scratch, table->items, table->count, sizeof(id_entry), compare_ids);
}

size_t id_table_find(const id_table *table, int64_t id)
{
    size_t low = 0, high = table->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (table->items[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < table->count && table->items[low].id == id ? table->items[low].index : NOT_FOUND;
}
