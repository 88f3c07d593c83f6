/* A listening TCP socket. */
#pragma once

#include "base/error.h"

#include <netdb.h>

struct listener {
    struct sockaddr_storage address;
    socklen_t address_size;
    bool is_loopback;

    /* Set by listener_open. */
    int socket;
    char url[NI_MAXHOST + NI_MAXSERV + 16]; /* one that a browser on this machine can open */
};

/* `host` is an IP literal or a name. Port 0 takes any free one. */
bool listener_resolve(struct listener *listener, const char *host, int port, error *err);
/* The socket does not block. */
bool listener_open(struct listener *listener, error *err);
