/* A hash map from text to an index. All zeroes is an empty map. Keys are borrowed. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

#define NOT_FOUND SIZE_MAX

typedef struct {
    struct text_slot *slots;
    size_t count, capacity;
} text_map;

uint64_t text_hash(const char *text, size_t size);

/* Adds or replaces. */
bool text_map_put(struct arena *arena, text_map *map, const char *key, size_t value);
size_t text_map_get(const text_map *map, const char *key);
/* For a key that is not NUL-terminated, or whose hash is known. */
size_t text_map_find(const text_map *map, bytes key, uint64_t hash);
