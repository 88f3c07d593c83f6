/* Arenas for parallel tasks: a task takes one that no other is using, and what it puts there stays. */
#pragma once

#include "base/arena.h"

struct arena_pool;

/* The pool and its arenas, each of `budget` bytes, last as long as `owner`. */
struct arena_pool *arena_pool_create(struct arena *owner, size_t budget);
/* NULL when the system has no memory. */
struct arena *arena_pool_take(struct arena_pool *pool);
/* NULL is allowed. */
void arena_pool_return(struct arena_pool *pool, struct arena *arena);
