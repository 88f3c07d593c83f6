#include "ops/storage/cache.h"

#include <pthread.h>
#include <stdlib.h>

#define FIRST_BUCKET_COUNT 1024
#define ALWAYS_KEPT 2

struct entry {
    struct entry *next_in_bucket, *older, *newer;
    uint64_t hash;
    struct snapshot *snapshot;
};

struct cache {
    pthread_mutex_t lock;
    pthread_cond_t filled;
    struct entry **buckets;
    size_t bucket_count, count, size, budget;
    struct entry ring; /* its `newer` is the oldest entry, and its `older` the newest */
    cache_claim *claims;
};

struct cache *cache_create(size_t budget)
{
    struct cache *cache = malloc(sizeof *cache);
    struct entry **buckets = calloc(FIRST_BUCKET_COUNT, sizeof(struct entry *));
    if (!cache || !buckets) {
        free(cache);
        free(buckets);
        return NULL;
    }
    *cache = (struct cache){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, buckets, FIRST_BUCKET_COUNT,
                            .budget = budget};
    cache->ring.older = cache->ring.newer = &cache->ring;
    return cache;
}

/* Freeing a large document takes time, so it waits until the lock is released. */
static void discard(struct entry *entry)
{
    for (struct entry *next; entry; entry = next) {
        next = entry->next_in_bucket;
        snapshot_release(entry->snapshot);
        free(entry);
    }
}

void cache_destroy(struct cache *cache)
{
    if (!cache)
        return;
    for (size_t i = 0; i < cache->bucket_count; i++)
        discard(cache->buckets[i]);
    free(cache->buckets);
    free(cache);
}

static uint64_t hash_of(document_kind kind, const char *id)
{
    return text_hash(id, strlen(id)) + kind;
}

/* The link that points at the entry, or the NULL that ends its bucket. */
static struct entry **link_to(struct cache *cache, document_kind kind, const char *id, uint64_t hash)
{
    struct entry **link = &cache->buckets[hash & (cache->bucket_count - 1)];
    for (; *link; link = &(*link)->next_in_bucket) {
        const struct document *document = &(*link)->snapshot->document;
        if ((*link)->hash == hash && document->kind == kind && strcmp(document->id, id) == 0)
            break;
    }
    return link;
}

static void leave_ring(struct entry *entry)
{
    entry->older->newer = entry->newer;
    entry->newer->older = entry->older;
}

static void join_ring(struct cache *cache, struct entry *entry)
{
    entry->older = cache->ring.older;
    entry->newer = &cache->ring;
    entry->older->newer = cache->ring.older = entry;
}

static struct snapshot *use(struct cache *cache, document_kind kind, const char *id, uint64_t hash)
{
    struct entry *entry = *link_to(cache, kind, id, hash);
    if (!entry)
        return NULL;
    leave_ring(entry);
    join_ring(cache, entry);
    return snapshot_retain(entry->snapshot);
}

struct snapshot *cache_find(struct cache *cache, document_kind kind, const char *id)
{
    uint64_t hash = hash_of(kind, id);
    pthread_mutex_lock(&cache->lock);
    struct snapshot *snapshot = use(cache, kind, id, hash);
    pthread_mutex_unlock(&cache->lock);
    return snapshot;
}

static void evict(struct cache *cache, document_kind kind, const char *id, struct entry **evicted)
{
    struct entry **link = link_to(cache, kind, id, hash_of(kind, id)), *entry = *link;
    if (!entry)
        return;
    *link = entry->next_in_bucket;
    leave_ring(entry);
    cache->count--;
    cache->size -= entry->snapshot->size;
    entry->next_in_bucket = *evicted;
    *evicted = entry;
}

static void join_bucket(struct cache *cache, struct entry *entry)
{
    struct entry **bucket = &cache->buckets[entry->hash & (cache->bucket_count - 1)];
    entry->next_in_bucket = *bucket;
    *bucket = entry;
}

static void grow(struct cache *cache)
{
    struct entry **buckets = calloc(cache->bucket_count * 2, sizeof(struct entry *));
    if (!buckets)
        return;
    free(cache->buckets);
    cache->buckets = buckets;
    cache->bucket_count *= 2;
    for (struct entry *entry = cache->ring.newer; entry != &cache->ring; entry = entry->newer)
        join_bucket(cache, entry);
}

static void admit(struct cache *cache, struct snapshot *snapshot, struct entry **evicted)
{
    struct entry *entry = malloc(sizeof *entry);
    if (!entry)
        return;
    if (cache->count >= cache->bucket_count)
        grow(cache);
    entry->hash = hash_of(snapshot->document.kind, snapshot->document.id);
    entry->snapshot = snapshot_retain(snapshot);
    join_bucket(cache, entry);
    join_ring(cache, entry);
    cache->count++;
    cache->size += snapshot->size;
    while (cache->size > cache->budget && cache->count > ALWAYS_KEPT) {
        const struct document *oldest = &cache->ring.newer->snapshot->document;
        evict(cache, oldest->kind, oldest->id, evicted);
    }
}

/* There is at most one claim for each worker thread. */
static cache_claim **claim_on(struct cache *cache, document_kind kind, const char *id)
{
    cache_claim **link = &cache->claims;
    while (*link && ((*link)->kind != kind || strcmp((*link)->id, id) != 0))
        link = &(*link)->next;
    return link;
}

struct snapshot *cache_find_or_claim(struct cache *cache, cache_claim *claim)
{
    uint64_t hash = hash_of(claim->kind, claim->id);
    struct snapshot *snapshot;
    pthread_mutex_lock(&cache->lock);
    while (!(snapshot = use(cache, claim->kind, claim->id, hash)) && *claim_on(cache, claim->kind, claim->id))
        pthread_cond_wait(&cache->filled, &cache->lock);
    if (!snapshot) {
        claim->next = cache->claims;
        cache->claims = claim;
    }
    pthread_mutex_unlock(&cache->lock);
    return snapshot;
}

void cache_fill(struct cache *cache, cache_claim *claim, struct snapshot *loaded)
{
    struct entry *evicted = NULL;
    pthread_mutex_lock(&cache->lock);
    *claim_on(cache, claim->kind, claim->id) = claim->next;
    if (loaded && !claim->overtaken)
        admit(cache, loaded, &evicted);
    pthread_cond_broadcast(&cache->filled);
    pthread_mutex_unlock(&cache->lock);
    discard(evicted);
}

void cache_swap(struct cache *cache, const cache_update *updates, size_t count)
{
    struct entry *evicted = NULL;
    pthread_mutex_lock(&cache->lock);
    for (const cache_update *update = updates; update < updates + count; update++) {
        cache_claim *claim = *claim_on(cache, update->kind, update->id);
        if (claim)
            claim->overtaken = true;
        evict(cache, update->kind, update->id, &evicted);
        if (update->snapshot)
            admit(cache, update->snapshot, &evicted);
    }
    pthread_mutex_unlock(&cache->lock);
    discard(evicted);
}

void cache_measure(struct cache *cache, size_t *documents, size_t *size)
{
    pthread_mutex_lock(&cache->lock);
    *documents = cache->count;
    *size = cache->size;
    pthread_mutex_unlock(&cache->lock);
}
