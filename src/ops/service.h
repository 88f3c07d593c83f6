/* What a running daemon holds: the library, the change feed and the workers. */
#pragma once

#include "ops/library.h"
#include "os/workers.h"

/* Each lane has threads of its own, so a render never delays a write, nor a write a cache miss. */
typedef enum { LANE_READ, LANE_WRITE, LANE_JOB, LANE_COUNT } lane;

struct service {
    struct library *library;
    struct feed *feed;
    struct workers *lanes[LANE_COUNT];
};

const char *lane_name(lane which);

/* `created` says that the database was new. On failure nothing is left to close. */
bool service_open(struct service *service, const char *database, size_t cache_bytes, bool *created, error *err);
void service_close(struct service *service);
