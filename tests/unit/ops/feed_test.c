#include "ops/feed.h"
#include "support/support.h"

Test(feed, a_listener_that_falls_behind_is_told_so)
{
    struct feed *feed = feed_create();
    buffer json = {0};
    for (int64_t revision = 2; revision <= 4000; revision += 2)
        feed_publish(feed, revision, bytes_of("{}"));
    int64_t behind = 10, near = 3996;
    cr_expect(feed_next(feed, &behind, &json) == FEED_LOST && behind == 4000 && json.size == 0);
    cr_expect(feed_next(feed, &behind, &json) == FEED_NOTHING);
    cr_expect(feed_next(feed, &near, &json) == FEED_CHANGE && near == 3998 && json.size == 2);
    buffer_free(&json);
    feed_destroy(feed);
}
