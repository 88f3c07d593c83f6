#include "model/sprite.h"

struct sprite sprite_defaults(void)
{
    return (struct sprite){.pivot = {0.5, 0.5}, .pixels_per_unit = 100};
}

bool sprite_table_add(struct arena *arena, sprite_table *table, const struct sprite *sprite)
{
    if (sprite_table_find(table, sprite->id))
        return true;
    struct sprite *added = list_add(arena, &table->list);
    if (!added)
        return false;
    *added = *sprite;
    return text_map_put(arena, &table->index, added->id, table->list.count - 1);
}

const struct sprite *sprite_table_find(const sprite_table *table, const char *id)
{
    size_t index = id ? text_map_get(&table->index, id) : NOT_FOUND;
    return index == NOT_FOUND ? NULL : &table->list.items[index];
}

bool sprite_table_copy(struct arena *arena, const sprite_table *table, sprite_table *copy)
{
    *copy = (sprite_table){0};
    for (size_t i = 0; i < table->list.count; i++)
        if (!sprite_table_add(arena, copy, &table->list.items[i]))
            return false;
    return true;
}
