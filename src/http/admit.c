#include "base/text.h"
#include "http/request.h"
#include "http/url.h"

#include <strings.h>

#define HEADER(name, member)                                                                                           \
    {                                                                                                                  \
        name, sizeof(name) - 1, offsetof(struct request_headers, member)                                               \
    }

static enum MHD_Result note_header(void *headers, enum MHD_ValueKind kind, const char *name, size_t name_size,
                                   const char *text, size_t text_size)
{
    static const struct {
        const char *name;
        size_t size, offset;
    } wanted[] = {
        HEADER("Host", host),
        HEADER("Content-Length", content_length),
        HEADER("Origin", origin),
        HEADER("Authorization", authorization),
        HEADER("Splitpin-Author", author),
        HEADER("Last-Event-ID", last_event_id),
        HEADER("Transfer-Encoding", transfer_encoding),
        HEADER("Content-Encoding", content_encoding),
        HEADER("Expect", expect),
        HEADER("If-Match", if_match),
        HEADER("If-None-Match", if_none_match),
    };
    (void)kind, (void)text_size;
    for (size_t i = 0; i < COUNT(wanted); i++) {
        if (wanted[i].size == name_size && strcasecmp(wanted[i].name, name) == 0) {
            const char **slot = (const char **)((char *)headers + wanted[i].offset);
            *slot = *slot ? *slot : text; /* the first counts, as it does for libmicrohttpd */
            break;
        }
    }
    return MHD_YES;
}

static http_method method_named(const char *name)
{
    http_method method = 0;
    while (method < METHOD_OTHER && strcmp(name, method_names[method]) != 0)
        method++;
    return method == METHOD_OTHER && strcmp(name, "HEAD") == 0 ? METHOD_GET : method;
}

static bool fail_without_route(const struct request *request, bytes path, error *err)
{
    if (request->match.methods)
        return fail(err, ERROR_METHOD, "'%.*s' does not take %s; the Allow header lists what it takes", (int)path.size,
                    path.data, request->method_name);
    const char *hint =
        text_starts_with(path.data, "/v1/rigs/") || text_starts_with(path.data, "/v1/solve/")
            ? "the posing ops are pose, fk, ik, bend, switch, move and drag, a slash in an id is %2F, and "
        : text_starts_with(path.data, "/v1/clips/") ? "a slash in an id is %2F, and "
                                                    : "";
    return fail(err, ERROR_NOT_FOUND, "there is no route '%.*s'; %s/openapi.json lists the routes", (int)path.size,
                path.data, hint);
}

/* The author is the same for every write, so it is taken out of the query here. */
static bool take_author(struct request *request, parameter_list *query, error *err)
{
    struct call *call = &request->call;
    const char *author = NULL;
    if (request->headers.author && !percent_decode(call->arena, bytes_of(request->headers.author), false, &author, err))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < query->count; i++) {
        if (strcmp(query->items[i].name, "author") == 0)
            author = query->items[i].value;
        else
            query->items[kept++] = query->items[i];
    }
    query->count = kept;
    return call_set_author(call, author, err);
}

static bool read_url(struct request *request, const char *query_text, error *err)
{
    struct call *call = &request->call;
    const bytes *captured = request->match.captured;
    parameter_list query = {0};
    if ((captured[0].size && !percent_decode(call->arena, captured[0], false, &call->id, err)) ||
        (captured[1].size && !percent_decode(call->arena, captured[1], false, &call->detail, err)) ||
        !parse_query(call->arena, query_text, &query, err) ||
        (request->match.route->access == ACCESS_WRITE && !take_author(request, &query, err)))
        return false;
    call->query = query.items;
    call->query_count = query.count;
    call->if_match = request->headers.if_match;
    call->if_none_match = request->headers.if_none_match;
    return true;
}

static bool check_encodings(const struct request_headers *headers, error *err)
{
    if (headers->transfer_encoding &&
        (headers->content_length || strcasecmp(headers->transfer_encoding, "chunked") != 0))
        return fail(err, ERROR_UNREADABLE, "send either Content-Length or 'Transfer-Encoding: chunked'");
    if (headers->content_encoding && strcasecmp(headers->content_encoding, "identity") != 0)
        return fail(err, ERROR_UNREADABLE, "the body must not have a Content-Encoding; send it as it is");
    return true;
}

bool admit_request(struct request *request, error *err)
{
    const struct guard *guard = &request->server->guard;
    struct request_headers *headers = &request->headers;
    MHD_get_connection_values_n(request->connection->handle, MHD_HEADER_KIND, note_header, headers);
    const char *mark = strchrnul(request->target.data, '?');
    bytes path = {request->target.data, (size_t)(mark - request->target.data)};
    request->method = method_named(request->method_name);
    request->match = find_route(request->method, path);
    const struct route *route = request->match.route;

    if (!guard_host(guard, headers->host, err) || !guard_origin(guard, headers->origin, headers->host, err))
        return false;
    request->origin_is_allowed = headers->origin != NULL;
    if (request->server->stopping)
        return fail(err, ERROR_BUSY, "the daemon is shutting down");
    if (request->connection->is_surplus)
        return fail(err, ERROR_BUSY, "the daemon has %d connections open, which is its limit", MOST_CONNECTIONS);
    if (!check_encodings(headers, err))
        return false;
    if (request->method == METHOD_OPTIONS && request->match.methods)
        return true; /* a browser sends no token with a preflight */
    if (!guard_access(guard, headers->authorization, route ? route->access : ACCESS_READ, &request->granted, err))
        return false;
    return route ? read_url(request, *mark ? mark + 1 : mark, err) : fail_without_route(request, path, err);
}
