/* libmicrohttpd answering every request with the bytes of a file: the least that the daemon could cost.
 * Usage: bench-http_floor FILE THREADS. It prints its port, and runs until it is killed. */
#include "base/bounds.h"
#include "http/connections.h"
#include "os/files.h"

#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static enum MHD_Result answer(void *response, struct MHD_Connection *connection, const char *url, const char *method,
                              const char *version, const char *data, size_t *size, void **context)
{
    (void)url, (void)method, (void)version, (void)data;
    bool is_last_call = *context && *size == 0;
    *context = response;
    *size = 0;
    return is_last_call ? MHD_queue_response(connection, MHD_HTTP_OK, response) : MHD_YES;
}

int main(int argc, char **argv)
{
    bytes reply;
    error err;
    if (argc != 3 || !file_read(arena_create(64 * MIB), argv[1], SIZE_MAX, &reply, &err))
        return 2;
    struct MHD_Response *response =
        MHD_create_response_from_buffer(reply.size, (void *)reply.data, MHD_RESPMEM_PERSISTENT);
    MHD_add_response_header(response, "Content-Type", "application/json");
    struct sockaddr_in loopback = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct MHD_Daemon *daemon =
        MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD, 0, NULL, NULL, answer, response, MHD_OPTION_SOCK_ADDR,
                         &loopback, MHD_OPTION_CONNECTION_MEMORY_LIMIT, MOST_HEADER_BYTES, MHD_OPTION_THREAD_POOL_SIZE,
                         (unsigned)strtoul(argv[2], NULL, 10), MHD_OPTION_END);
    if (!daemon)
        return 1;
    printf("%d\n", MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
    fflush(stdout);
    return pause();
}
