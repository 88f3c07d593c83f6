#include "http/connections.h"

#include "http/request.h"
#include "os/clock.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <pthread.h>
#include <stdlib.h>

struct connections {
    pthread_mutex_t lock;
    struct connection *first;
    atomic_size_t count;
};

struct connections *connections_create(void)
{
    struct connections *all = calloc(1, sizeof *all);
    if (all)
        pthread_mutex_init(&all->lock, NULL);
    return all;
}

void connections_destroy(struct connections *all)
{
    if (all)
        pthread_mutex_destroy(&all->lock);
    free(all);
}

size_t connections_count(struct connections *all)
{
    return all->count;
}

/* A socket is closed only after its connection has left the list, so under the lock its number is still its own. */
void connections_cut_late(struct connections *all, double now)
{
    pthread_mutex_lock(&all->lock);
    for (struct connection *connection = all->first; connection; connection = connection->next)
        if (connection->deadline < now)
            shutdown(connection->socket, SHUT_RDWR);
    pthread_mutex_unlock(&all->lock);
}

static struct connection *open_connection(struct server *server, struct MHD_Connection *handle)
{
    struct connections *all = server->connections;
    struct connection *connection = calloc(1, sizeof *connection);
    if (!connection)
        return NULL;
    connection->handle = handle;
    connection->socket = MHD_get_connection_info(handle, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    connection_allow_until(connection, clock_seconds() + server->idle_seconds);
    pthread_mutex_lock(&all->lock);
    connection->is_surplus = ++all->count > MOST_CONNECTIONS;
    connection->next = all->first;
    if (all->first)
        all->first->previous = connection;
    all->first = connection;
    pthread_mutex_unlock(&all->lock);
    return connection;
}

static void close_connection(struct connections *all, struct connection *connection)
{
    pthread_mutex_lock(&all->lock);
    *(connection->previous ? &connection->previous->next : &all->first) = connection->next;
    if (connection->next)
        connection->next->previous = connection->previous;
    all->count--;
    pthread_mutex_unlock(&all->lock);
    request_free(connection->request);
    free(connection);
}

void connection_changed(void *server, struct MHD_Connection *handle, void **context,
                        enum MHD_ConnectionNotificationCode change)
{
    if (change == MHD_CONNECTION_NOTIFY_STARTED)
        *context = open_connection(server, handle);
    else if (*context)
        close_connection(((struct server *)server)->connections, *context);
}

/* A client that leaves Nagle on holds its body back until its headers are acknowledged, which the kernel delays by 40
 * ms. Acknowledging at once costs a packet, so it is done only when the body has not come yet. */
void connection_expect_body(struct connection *connection, size_t body_size)
{
    const uint64_t lost_count = UINT64_MAX / 2;
    connection->announced_bytes +=
        MHD_get_connection_info(connection->handle, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)->header_size;
    connection->announced_bytes = body_size == SIZE_MAX ? lost_count : connection->announced_bytes + body_size;
    if (body_size == 0)
        return;
    struct tcp_info state = {0};
    socklen_t size = offsetof(struct tcp_info, tcpi_bytes_received) + sizeof state.tcpi_bytes_received;
    getsockopt(connection->socket, IPPROTO_TCP, TCP_INFO, &state, &size);
    if (state.tcpi_bytes_received < connection->announced_bytes)
        setsockopt(connection->socket, IPPROTO_TCP, TCP_QUICKACK, &(int){1}, sizeof(int));
}
