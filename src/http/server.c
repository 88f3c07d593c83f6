#include "http/server.h"

#include "http/connections.h"
#include "http/events.h"
#include "http/metrics.h"
#include "http/request.h"
#include "os/clock.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/resource.h>

#define TICK_MS 250
#define HEARTBEATS_PER_TIMEOUT 4
#define GRACE_SECONDS 25 /* for clients that are still sending or reading at shutdown */
#define SPARE_FILES 64

/* URLs are decoded in url.c. */
static size_t leave_encoded(void *unused, struct MHD_Connection *connection, char *text)
{
    (void)unused, (void)connection;
    return strlen(text);
}

static void allow_enough_files(void)
{
    struct rlimit files;
    rlim_t wanted = MOST_ACCEPTED + SPARE_FILES;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < wanted) {
        files.rlim_cur = files.rlim_max < wanted ? files.rlim_max : wanted;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

static void free_parts(struct server *server)
{
    events_destroy(server->events);
    metrics_destroy(server->metrics);
    connections_destroy(server->connections);
}

/* The server accepts for itself. That spreads connections evenly over the threads, lets a client past the limit be told
 * so, and avoids MHD_quiesce_daemon, which can abort in a race with the pool's threads. */
bool server_start(struct server *server, error *err)
{
    allow_enough_files();
    server->connections = connections_create();
    server->events = events_create(server->service->feed);
    server->metrics = metrics_create();
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, MOST_HEADER_BYTES, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, (intptr_t)(2 * MOST_ACCEPTED * server->threads), NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, server->idle_seconds, NULL},
        {server->threads > 1 ? MHD_OPTION_THREAD_POOL_SIZE : MHD_OPTION_END, (intptr_t)server->threads, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    if (server->connections && server->events && server->metrics)
        server->daemon = MHD_start_daemon(
            MHD_USE_EPOLL_INTERNAL_THREAD | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
            request_advance, server, MHD_OPTION_ARRAY, options, MHD_OPTION_NOTIFY_CONNECTION, connection_changed,
            server, MHD_OPTION_URI_LOG_CALLBACK, request_begin, server, MHD_OPTION_NOTIFY_COMPLETED, request_end,
            server, MHD_OPTION_UNESCAPE_CALLBACK, leave_encoded, NULL, MHD_OPTION_END);
    if (server->daemon)
        return true;
    free_parts(server);
    return fail(err, ERROR_SYSTEM, "cannot start the HTTP threads; raise this user's limits on processes and files");
}

/* False when the process has no room for another connection just now. */
static bool accept_one(struct server *server, int listening)
{
    struct sockaddr_storage peer;
    socklen_t size = sizeof peer;
    int socket = accept4(listening, (struct sockaddr *)&peer, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket < 0)
        return errno != EMFILE && errno != ENFILE && errno != ENOMEM && errno != ENOBUFS;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    MHD_add_connection(server->daemon, socket, (struct sockaddr *)&peer, size); /* which closes it on failure */
    return true;
}

void server_run(struct server *server, int listening, int stop_file)
{
    double next_sweep = 0, next_heartbeat = 0;
    for (bool has_room = true;;) {
        has_room = has_room && connections_count(server->connections) < MOST_ACCEPTED;
        struct pollfd waits[] = {{stop_file, POLLIN, 0}, {has_room ? listening : -1, POLLIN, 0}};
        poll(waits, COUNT(waits), TICK_MS);
        if (waits[0].revents)
            return;
        has_room = !waits[1].revents || accept_one(server, listening);
        double now = clock_seconds();
        if (now >= next_sweep) {
            connections_cut_late(server->connections, now);
            next_sweep = now + TICK_MS / 1000.0;
        }
        if (now >= next_heartbeat) {
            events_heartbeat(server->events);
            next_heartbeat = now + (double)server->idle_seconds / HEARTBEATS_PER_TIMEOUT;
        }
    }
}

/* libmicrohttpd aborts if it is stopped with a connection suspended, so every worker's request is waited for. */
void server_stop(struct server *server)
{
    server->stopping = true;
    events_end(server->events);
    for (double start = clock_seconds();; poll(NULL, 0, 2)) {
        double waited = clock_seconds() - start;
        if (server->requests_in_hand == 0 && (events_listeners(server->events) == 0 || waited > 1))
            break;
        if (waited > GRACE_SECONDS)
            connections_cut_late(server->connections, clock_seconds() + NEVER / 2);
    }
    MHD_stop_daemon(server->daemon);
    free_parts(server);
}
