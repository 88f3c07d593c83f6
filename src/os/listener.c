#include "os/listener.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool is_loopback(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET)
        return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
}

bool listener_resolve(struct listener *listener, const char *host, int port, error *err)
{
    char service[NI_MAXSERV];
    snprintf(service, sizeof service, "%d", port);
    struct addrinfo *found, wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int fault = getaddrinfo(strcmp(host, "localhost") == 0 ? "127.0.0.1" : host, service, &wanted, &found);
    if (fault)
        return fail(err, ERROR_INVALID, "'%s' is no address to bind (%s); give one such as 127.0.0.1 or 0.0.0.0", host,
                    gai_strerror(fault));
    *listener =
        (struct listener){.address_size = found->ai_addrlen, .is_loopback = is_loopback(found->ai_addr), .socket = -1};
    memcpy(&listener->address, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

bool listener_open(struct listener *listener, error *err)
{
    struct sockaddr *address = (struct sockaddr *)&listener->address;
    int file = socket(address->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    bool listening = file >= 0 && setsockopt(file, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
                     bind(file, address, listener->address_size) == 0 && listen(file, SOMAXCONN) == 0 &&
                     getsockname(file, address, &listener->address_size) == 0;
    int fault = errno;
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getnameinfo(address, listener->address_size, host, sizeof host, port, sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    if (!listening) {
        if (file >= 0)
            close(file);
        if (fault == EADDRINUSE)
            return fail(err, ERROR_CONFLICT,
                        "port %s on %s is in use; stop the program that has it, or choose another "
                        "with --port",
                        port, host);
        return fail(err, ERROR_SYSTEM, "cannot listen on %s port %s: %s; choose another with %s", host, port,
                    strerror(fault), fault == EACCES ? "--port" : "--bind");
    }
    listener->socket = file;
    const char *reachable = strcmp(host, "0.0.0.0") == 0 ? "127.0.0.1" : strcmp(host, "::") == 0 ? "::1" : host;
    snprintf(listener->url, sizeof listener->url, strchr(host, ':') ? "http://[%s]:%s" : "http://%s:%s", reachable,
             port);
    return true;
}
