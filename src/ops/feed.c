#include "ops/feed.h"

#include "base/bounds.h"

#include <pthread.h>
#include <stdlib.h>

#define MOST_HELD_CHANGES 1024
#define MOST_HELD_BYTES (16 * MIB)

struct held_change {
    int64_t revision;
    buffer json;
};

struct feed {
    pthread_mutex_t lock;
    struct held_change ring[MOST_HELD_CHANGES];
    size_t oldest, count, held_bytes;
    int64_t forgotten; /* every change after this revision is in the ring */
    int64_t latest;
    void (*wake)(void *);
    void *wake_context;
};

struct feed *feed_create(void)
{
    struct feed *feed = calloc(1, sizeof *feed);
    if (feed)
        pthread_mutex_init(&feed->lock, NULL);
    return feed;
}

static struct held_change *held_at(struct feed *feed, size_t age)
{
    return &feed->ring[(feed->oldest + age) % MOST_HELD_CHANGES];
}

static void forget_oldest(struct feed *feed)
{
    struct held_change *oldest = held_at(feed, 0);
    feed->forgotten = oldest->revision;
    feed->held_bytes -= oldest->json.size;
    buffer_free(&oldest->json);
    feed->oldest++;
    feed->count--;
}

void feed_destroy(struct feed *feed)
{
    if (!feed)
        return;
    while (feed->count > 0)
        forget_oldest(feed);
    pthread_mutex_destroy(&feed->lock);
    free(feed);
}

void feed_start(struct feed *feed, int64_t revision)
{
    feed->forgotten = feed->latest = revision;
}

void feed_publish(struct feed *feed, int64_t revision, bytes json)
{
    struct held_change change = {.revision = revision};
    buffer_add(&change.json, json.data, json.size);
    pthread_mutex_lock(&feed->lock);
    while (feed->count == MOST_HELD_CHANGES || (feed->count > 0 && feed->held_bytes + json.size > MOST_HELD_BYTES))
        forget_oldest(feed);
    *held_at(feed, feed->count++) = change;
    feed->held_bytes += change.json.size;
    feed->latest = revision;
    while (change.json.size == 0 && feed->count > 0) /* listeners must learn that they missed one */
        forget_oldest(feed);
    void (*wake)(void *) = feed->wake;
    void *context = feed->wake_context;
    pthread_mutex_unlock(&feed->lock);
    if (wake)
        wake(context);
}

void feed_watch(struct feed *feed, void (*wake)(void *), void *context)
{
    pthread_mutex_lock(&feed->lock);
    feed->wake = wake;
    feed->wake_context = context;
    pthread_mutex_unlock(&feed->lock);
}

int64_t feed_latest(struct feed *feed)
{
    pthread_mutex_lock(&feed->lock);
    int64_t latest = feed->latest;
    pthread_mutex_unlock(&feed->lock);
    return latest;
}

feed_result feed_next(struct feed *feed, int64_t *revision, buffer *json)
{
    feed_result result = FEED_NOTHING;
    pthread_mutex_lock(&feed->lock);
    /* A revision from the future is one of another database, such as before a restore. */
    if (*revision < feed->forgotten || *revision > feed->latest) {
        *revision = feed->latest;
        result = FEED_LOST;
    } else if (*revision < feed->latest) {
        size_t age = feed->count - 1;
        while (age > 0 && held_at(feed, age - 1)->revision > *revision)
            age--;
        const struct held_change *next = held_at(feed, age);
        buffer_add(json, next->json.data, next->json.size);
        *revision = next->revision;
        result = FEED_CHANGE;
    }
    pthread_mutex_unlock(&feed->lock);
    return result;
}
