/* The open connections. libmicrohttpd's own time-out sees only silence; these deadlines also catch a trickle. */
#pragma once

#include "base/bounds.h"

#include <microhttpd.h>
#include <stdatomic.h>
#include <stdbool.h>

#define MOST_CONNECTIONS 1000
#define MOST_ACCEPTED (MOST_CONNECTIONS + 200) /* those beyond MOST_CONNECTIONS are only told 503 */
#define MOST_HEADER_BYTES (16 * KIB)
#define LEAST_BYTES_A_SECOND (16 * KIB)
#define NEVER 1e18

struct connection {
    struct MHD_Connection *handle;
    int socket;
    bool is_surplus;
    _Atomic double deadline;  /* by clock_seconds */
    uint64_t announced_bytes; /* in all its requests so far */
    struct request *request;  /* used again for each, which spares a drag every allocation */
    struct connection *previous, *next;
};

struct connections *connections_create(void);
void connections_destroy(struct connections *all);
size_t connections_count(struct connections *all);
/* Shuts down each socket whose deadline is before `now`. */
void connections_cut_late(struct connections *all, double now);

void connection_changed(void *server, struct MHD_Connection *handle, void **context,
                        enum MHD_ConnectionNotificationCode change);

static inline void connection_allow_until(struct connection *connection, double deadline)
{
    atomic_store_explicit(&connection->deadline, deadline, memory_order_relaxed);
}

/* Call when a request's headers are in. `body_size` is SIZE_MAX when it is not known. */
void connection_expect_body(struct connection *connection, size_t body_size);
