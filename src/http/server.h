/* The HTTP server. */
#pragma once

#include "http/guard.h"

#include <stdatomic.h>

struct server {
    /* Set by the caller. */
    struct service *service;
    struct guard guard;
    size_t threads;
    int idle_seconds;
    bool log_requests;

    /* Private to http/. */
    struct MHD_Daemon *daemon;
    struct connections *connections;
    struct events *events;
    struct metrics *metrics;
    atomic_size_t requests_in_hand, bytes_in_hand;
    atomic_bool stopping;
};

bool server_start(struct server *server, error *err);
/* Accepts connections from the listening socket until `stop_file` can be read. */
void server_run(struct server *server, int listening, int stop_file);
/* Finishes the requests in hand, then frees the server. */
void server_stop(struct server *server);
