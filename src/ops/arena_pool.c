#include "ops/arena_pool.h"

#include <pthread.h>

/* More than there are threads to ask. */
#define MOST_POOLED 128

struct arena_pool {
    pthread_mutex_t lock;
    size_t budget;
    struct arena *free[MOST_POOLED];
    size_t free_count, made;
};

static void destroy_pool(void *thing)
{
    struct arena_pool *pool = thing;
    for (size_t i = 0; i < pool->free_count; i++)
        arena_destroy(pool->free[i]);
}

struct arena_pool *arena_pool_create(struct arena *owner, size_t budget)
{
    struct arena_pool *pool = arena_new(owner, struct arena_pool);
    if (!pool)
        return NULL;
    *pool = (struct arena_pool){.lock = PTHREAD_MUTEX_INITIALIZER, .budget = budget};
    return arena_defer(owner, destroy_pool, pool) ? pool : NULL;
}

struct arena *arena_pool_take(struct arena_pool *pool)
{
    struct arena *arena = NULL;
    pthread_mutex_lock(&pool->lock);
    if (pool->free_count > 0)
        arena = pool->free[--pool->free_count];
    else if (pool->made < MOST_POOLED && (arena = arena_create(pool->budget)))
        pool->made++;
    pthread_mutex_unlock(&pool->lock);
    return arena;
}

void arena_pool_return(struct arena_pool *pool, struct arena *arena)
{
    if (!arena)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->free[pool->free_count++] = arena;
    pthread_mutex_unlock(&pool->lock);
}
