#include "http/guard.h"

#include "base/text.h"

#include <arpa/inet.h>
#include <strings.h>

#define LONGEST_HOST 256

/* The name in "name[:port]", without an IPv6 literal's brackets; empty when the text is no such thing. */
static void host_name(const char *authority, char name[LONGEST_HOST])
{
    bool bracketed = *authority == '[';
    const char *start = authority + bracketed, *end = strchrnul(start, bracketed ? ']' : ':');
    const char *rest = end + (bracketed && *end);
    if (*rest == ':')
        while (is_digit(*++rest))
            ;
    size_t size = *rest || end - start >= LONGEST_HOST ? 0 : (size_t)(end - start);
    memcpy(name, start, size);
    name[size] = '\0';
}

static bool is_localhost(const char *name)
{
    return strcasecmp(name, "localhost") == 0 || text_ends_with(name, ".localhost");
}

static bool is_ip_literal(const char *name)
{
    struct in6_addr address;
    return inet_pton(AF_INET, name, &address) == 1 || inet_pton(AF_INET6, name, &address) == 1;
}

static bool is_loopback(const char *name)
{
    return is_localhost(name) || strcmp(name, "::1") == 0 || (text_starts_with(name, "127.") && is_ip_literal(name));
}

/* An entry may end in a slash, as one copied from an address bar does. */
static bool is_listed(const text_list *allowed, const char *text)
{
    size_t size = strlen(text);
    for (size_t i = 0; i < allowed->count; i++) {
        const char *entry = allowed->items[i];
        if (strcmp(entry, "*") == 0 ||
            (strncasecmp(entry, text, size) == 0 && (!entry[size] || strcmp(entry + size, "/") == 0)))
            return true;
    }
    return false;
}

bool guard_host(const struct guard *guard, const char *host, error *err)
{
    if (!host || guard->tokens.count > 0)
        return true;
    char name[LONGEST_HOST];
    host_name(host, name);
    return is_ip_literal(name) || is_localhost(name) || is_listed(&guard->hosts, name) ||
           is_listed(&guard->hosts, host) ||
           fail(err, ERROR_FORBIDDEN, "the host '%s' is not allowed; start the daemon with --allow-host or with tokens",
                host);
}

bool guard_origin(const struct guard *guard, const char *origin, const char *host, error *err)
{
    if (!origin || is_listed(&guard->origins, origin))
        return true;
    if (text_starts_with(origin, "http://") || text_starts_with(origin, "https://")) {
        const char *authority = strchr(origin, '/') + 2;
        char name[LONGEST_HOST];
        host_name(authority, name);
        if ((host && strcasecmp(authority, host) == 0) || is_loopback(name))
            return true;
    }
    return fail(err, ERROR_FORBIDDEN, "pages from '%s' may not call this daemon; start it with --allow-origin", origin);
}

bool guard_access(const struct guard *guard, const char *authorization, access_level needed, access_level *granted,
                  error *err)
{
    static const char scheme[] = "Bearer ";
    *granted = guard->tokens.count > 0 ? ACCESS_OPEN : ACCESS_WRITE;
    if (*granted >= needed)
        return true;
    if (!authorization || strncasecmp(authorization, scheme, strlen(scheme)) != 0)
        return fail(err, ERROR_UNAUTHORIZED,
                    "this daemon needs a token: send 'Authorization: Bearer TOKEN', or set "
                    "SPLITPIN_TOKEN for the command line");
    bytes token = bytes_of(authorization + strlen(scheme) + strspn(authorization + strlen(scheme), " "));
    while (token.size > 0 && token.data[token.size - 1] == ' ')
        token.size--;
    *granted = token_access(&guard->tokens, token);
    if (*granted == ACCESS_OPEN)
        return fail(err, ERROR_UNAUTHORIZED, "the token is not one of this daemon's");
    return *granted >= needed || fail(err, ERROR_FORBIDDEN, "the token is read-only, and this request writes");
}
