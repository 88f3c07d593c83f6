#include "ops/service.h"

#include "ops/feed.h"

static const workers_options lanes[LANE_COUNT] = {
    [LANE_READ] = {"read", .threads = 2, .most_waiting = 256},
    [LANE_WRITE] = {"write", .threads = 1, .most_waiting = 256},
    [LANE_JOB] = {"job", .threads = 2, .most_waiting = 16, .background = true},
};

const char *lane_name(lane which)
{
    return lanes[which].name;
}

static bool start_parts(struct service *service, const char *database, size_t cache_bytes, bool *created, error *err)
{
    service->feed = feed_create();
    if (!service->feed)
        return fail_memory(err);
    library_options options = {.path = database, .cache_bytes = cache_bytes, .feed = service->feed};
    service->library = library_open(&options, created, err);
    if (!service->library)
        return false;
    feed_start(service->feed, library_measure(service->library).revision);
    for (lane which = 0; which < LANE_COUNT; which++) {
        service->lanes[which] = workers_start(&lanes[which]);
        if (!service->lanes[which])
            return fail(err, ERROR_SYSTEM, "cannot start the worker threads; raise this user's limit on processes");
    }
    return true;
}

bool service_open(struct service *service, const char *database, size_t cache_bytes, bool *created, error *err)
{
    *service = (struct service){0};
    if (start_parts(service, database, cache_bytes, created, err))
        return true;
    service_close(service);
    return false;
}

void service_close(struct service *service)
{
    for (lane which = 0; which < LANE_COUNT; which++)
        workers_stop(service->lanes[which]);
    if (service->library)
        library_close(service->library);
    feed_destroy(service->feed);
}
