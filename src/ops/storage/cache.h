/* The snapshots in memory, least recently used first to go. Safe from any thread; its lock is held only to move
 * pointers. */
#pragma once

#include "ops/storage/snapshot.h"

struct cache;

/* The two documents used last stay whatever their size, so that a rig and a clip larger than `budget` still pose. */
struct cache *cache_create(size_t budget);
void cache_destroy(struct cache *cache);

/* A new reference, or NULL. */
struct snapshot *cache_find(struct cache *cache, document_kind kind, const char *id);

/* One thread's right to fill a miss. It lives on that thread's stack. */
typedef struct cache_claim {
    document_kind kind;
    const char *id;
    bool overtaken; /* a write came meanwhile, so what was read may be old */
    struct cache_claim *next;
} cache_claim;

/* Waits for whoever is loading the same document. NULL means that the caller loads it, then calls cache_fill. */
struct snapshot *cache_find_or_claim(struct cache *cache, cache_claim *claim);
/* `loaded` may be NULL. */
void cache_fill(struct cache *cache, cache_claim *claim, struct snapshot *loaded);

typedef struct {
    document_kind kind;
    const char *id;
    struct snapshot *snapshot; /* NULL for a deleted document */
} cache_update;

/* All at once, as any reader sees it. It cannot fail: what there is no memory for is left out. */
void cache_swap(struct cache *cache, const cache_update *updates, size_t count);

void cache_measure(struct cache *cache, size_t *documents, size_t *size);
