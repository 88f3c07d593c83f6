/* The latest committed changes, for listeners. Publishing never waits for one. Safe from any thread. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

struct feed;

struct feed *feed_create(void);
void feed_destroy(struct feed *feed);

/* Sets the revision that the feed starts after. Call before anything is published. */
void feed_start(struct feed *feed, int64_t revision);
/* `json` is one line: {"revision", "action", "author", "documents": [{"kind", "id", "deleted"}]}. Revisions rise. */
void feed_publish(struct feed *feed, int64_t revision, bytes json);
/* `wake` is called after each change is published, with no lock held. NULL removes it. */
void feed_watch(struct feed *feed, void (*wake)(void *), void *context);

int64_t feed_latest(struct feed *feed);

typedef enum { FEED_NOTHING, FEED_CHANGE, FEED_LOST } feed_result;

/* Appends the first change after `*revision` to `json` and advances `*revision`. FEED_LOST says that changes after it
 * are no longer held, and advances it to the latest. */
feed_result feed_next(struct feed *feed, int64_t *revision, buffer *json);
