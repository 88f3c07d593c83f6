#include "ops/scan/image_cache.h"

#include "base/text_map.h"
#include "formats/sheets/sheets.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/queue.h>

struct picture {
    pthread_mutex_t decoding; /* guards the next three while it has borrowers */
    struct arena *pixels;
    const struct image *image;
    const error *failure;

    size_t borrowers;
    TAILQ_ENTRY(picture) idle;
};

struct image_cache {
    pthread_mutex_t lock;
    struct arena *arena;
    LIST(struct picture *) pictures;
    text_map by_key;
    TAILQ_HEAD(, picture) idle; /* decoded but not borrowed, the longest unused first */
    size_t idle_bytes, most_idle_bytes;
};

struct loan {
    struct image_cache *cache;
    const struct source *source;
    struct arena *arena; /* its own, as the borrower may use theirs on another thread; made on the first load */
    LIST(struct picture *) pictures;
    text_map by_key;
};

static void destroy_cache(void *thing)
{
    struct image_cache *cache = thing;
    for (size_t i = 0; i < cache->pictures.count; i++)
        arena_destroy(cache->pictures.items[i]->pixels);
    arena_destroy(cache->arena);
}

struct image_cache *image_cache_create(struct arena *arena, size_t most_idle_bytes)
{
    struct image_cache *cache = arena_new(arena, struct image_cache);
    if (!cache)
        return NULL;
    *cache = (struct image_cache){.lock = PTHREAD_MUTEX_INITIALIZER,
                                  .arena = arena_create(MOST_REQUEST_MEMORY),
                                  .most_idle_bytes = most_idle_bytes};
    TAILQ_INIT(&cache->idle);
    return cache->arena && arena_defer(arena, destroy_cache, cache) ? cache : NULL;
}

static void leave_idle(struct image_cache *cache, struct picture *picture)
{
    TAILQ_REMOVE(&cache->idle, picture, idle);
    cache->idle_bytes -= arena_size(picture->pixels);
}

static void give_back(struct image_cache *cache, struct picture *picture)
{
    if (--picture->borrowers > 0 || !picture->pixels)
        return;
    TAILQ_INSERT_TAIL(&cache->idle, picture, idle);
    cache->idle_bytes += arena_size(picture->pixels);
    while (cache->idle_bytes > cache->most_idle_bytes) {
        struct picture *oldest = TAILQ_FIRST(&cache->idle);
        leave_idle(cache, oldest);
        arena_destroy(oldest->pixels);
        oldest->pixels = NULL;
    }
}

static void end_loan(void *thing)
{
    struct loan *loan = thing;
    if (!loan->arena)
        return;
    pthread_mutex_lock(&loan->cache->lock);
    for (size_t i = 0; i < loan->pictures.count; i++)
        if (loan->pictures.items[i])
            give_back(loan->cache, loan->pictures.items[i]);
    pthread_mutex_unlock(&loan->cache->lock);
    arena_destroy(loan->arena);
}

static struct picture *find_or_add(struct image_cache *cache, const char *key)
{
    size_t index = text_map_get(&cache->by_key, key);
    if (index != NOT_FOUND)
        return cache->pictures.items[index];
    const char *kept = arena_text(cache->arena, key);
    struct picture *picture = kept ? arena_new(cache->arena, struct picture) : NULL;
    struct picture **slot = picture ? list_add(cache->arena, &cache->pictures) : NULL;
    if (!slot)
        return NULL;
    *picture = (struct picture){.decoding = PTHREAD_MUTEX_INITIALIZER};
    *slot = picture;
    return text_map_put(cache->arena, &cache->by_key, kept, cache->pictures.count - 1) ? picture : NULL;
}

/* With the cache locked. */
static struct picture *borrow(struct loan *loan, const char *key)
{
    size_t held = text_map_get(&loan->by_key, key);
    if (held != NOT_FOUND)
        return loan->pictures.items[held];
    if (!loan->arena && !(loan->arena = arena_create(MOST_REQUEST_MEMORY)))
        return NULL;
    const char *full_key = arena_format(loan->arena, "%p %s", (const void *)loan->source, key);
    struct picture *picture = full_key ? find_or_add(loan->cache, full_key) : NULL;
    struct picture **slot = picture ? list_add(loan->arena, &loan->pictures) : NULL;
    if (!slot || !text_map_put(loan->arena, &loan->by_key, strchr(full_key, ' ') + 1, loan->pictures.count - 1))
        return NULL;
    if (picture->borrowers++ == 0 && picture->pixels)
        leave_idle(loan->cache, picture);
    return *slot = picture;
}

static const struct image *decode_once(struct picture *picture, const struct source *source, const char *key,
                                       error *err)
{
    if (!picture->pixels && (picture->pixels = arena_create(MOST_REQUEST_MEMORY))) {
        picture->image = sheet_image(picture->pixels, source, key, err);
        picture->failure = picture->image ? NULL : arena_copy(picture->pixels, err, 1, sizeof *err);
    }
    if (picture->pixels && picture->image)
        return picture->image;
    if (picture->pixels && picture->failure)
        *err = *picture->failure;
    else
        (void)fail_memory(err);
    return NULL;
}

static const struct image *load(void *context, const char *key, error *err)
{
    struct loan *loan = context;
    pthread_mutex_lock(&loan->cache->lock);
    struct picture *picture = borrow(loan, key);
    pthread_mutex_unlock(&loan->cache->lock);
    if (!picture) {
        (void)fail_memory(err);
        return NULL;
    }
    pthread_mutex_lock(&picture->decoding);
    const struct image *image = decode_once(picture, loan->source, key, err);
    pthread_mutex_unlock(&picture->decoding);
    return image;
}

bool image_cache_lend(struct image_cache *cache, const struct source *source, struct arena *arena, image_source *images)
{
    struct loan *loan = arena_new(arena, struct loan);
    if (!loan)
        return false;
    *loan = (struct loan){.cache = cache, .source = source};
    *images = (image_source){load, loan};
    return arena_defer(arena, end_loan, loan);
}
