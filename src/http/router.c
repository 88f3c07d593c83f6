#include "codec/gesture.h"
#include "http/routes.h"

const char *const method_names[METHOD_OTHER] = {"GET", "POST", "PUT", "DELETE", "OPTIONS"};

static bool matches(const char *pattern, bytes path, bytes *captured)
{
    const char *at = path.data, *end = path.data + path.size;
    while (*pattern) {
        if (*pattern != '{') {
            if (at == end || *at++ != *pattern++)
                return false;
            continue;
        }
        const char *slash = strncmp(pattern, "{file}", 6) == 0 ? NULL : memchr(at, '/', (size_t)(end - at));
        *captured = (bytes){at, (size_t)((slash ? slash : end) - at)};
        if (captured->size == 0 || (strncmp(pattern, "{op}", 4) == 0 && solver_named(*captured) == SOLVER_TRUNK))
            return false;
        at += captured++->size;
        while (*pattern++ != '}')
            ;
    }
    return at == end;
}

struct route_match find_route(http_method method, bytes path)
{
    for (const struct route *route = routes; route < routes + route_count; route++) {
        struct route_match match = {.route = route};
        if (route->method == method && matches(route->path, path, match.captured))
            return match;
    }
    struct route_match miss = {0};
    for (const struct route *route = routes; route < routes + route_count; route++)
        if (matches(route->path, path, miss.captured))
            miss.methods |= 1U << route->method;
    return miss;
}
