#include "base/text_map.h"

struct text_slot {
    const char *key; /* NULL in a free slot */
    uint32_t size, hash;
    size_t value;
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

uint64_t text_hash(const char *text, size_t size)
{
    uint64_t hash = size, word = 0;
    if (size < sizeof word) {
        for (size_t i = 0; i < size; i++)
            word = word << 8 | (unsigned char)text[i];
    } else {
        const char *last = text + size - sizeof word;
        for (; text < last; text += sizeof word) {
            memcpy(&word, text, sizeof word);
            hash = mix(hash, word);
        }
        memcpy(&word, last, sizeof word);
    }
    return mix(mix(hash, word), 0);
}

/* The slot that holds `key`, or the free one where it would go. */
static struct text_slot *slot_for(const text_map *map, bytes key, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct text_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->key || (slot->hash == hash && slot->size == key.size && memcmp(slot->key, key.data, key.size) == 0))
            return slot;
    }
}

static bool grow(struct arena *arena, text_map *map)
{
    text_map larger = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 8};
    larger.slots = arena_array(arena, larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++) {
        const struct text_slot *slot = &map->slots[i];
        if (slot->key)
            *slot_for(&larger, (bytes){slot->key, slot->size}, slot->hash) = *slot;
    }
    *map = larger;
    return true;
}

bool text_map_put(struct arena *arena, text_map *map, const char *key, size_t value)
{
    if (map->count * 2 >= map->capacity && !grow(arena, map))
        return false;
    bytes text = bytes_of(key);
    uint32_t hash = (uint32_t)text_hash(text.data, text.size);
    struct text_slot *slot = slot_for(map, text, hash);
    map->count += !slot->key;
    *slot = (struct text_slot){key, (uint32_t)text.size, hash, value};
    return true;
}

size_t text_map_find(const text_map *map, bytes key, uint64_t hash)
{
    const struct text_slot *slot = map->capacity ? slot_for(map, key, (uint32_t)hash) : NULL;
    return slot && slot->key ? slot->value : NOT_FOUND;
}

size_t text_map_get(const text_map *map, const char *key)
{
    bytes text = bytes_of(key);
    return text_map_find(map, text, text_hash(text.data, text.size));
}
