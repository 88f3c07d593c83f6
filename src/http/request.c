#include "http/request.h"

#include "http/events.h"
#include "http/metrics.h"
#include "os/clock.h"

#include <stdio.h>
#include <stdlib.h>

/* Bodies up to this size are bounded by the number of connections, and buffers up to it are used again. */
#define SMALL_BODY (64 * KIB)
/* A client that is still sending loses an early reply, so a refused body is read and dropped, up to this size. */
#define MOST_DRAINED (2 * MOST_UPLOAD_BODY)

void *request_begin(void *server, const char *target, struct MHD_Connection *handle)
{
    struct connection *connection = MHD_get_connection_info(handle, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (connection && !connection->request)
        connection->request = calloc(1, sizeof *connection->request);
    struct request *request = connection ? connection->request : NULL;
    if (!request)
        return NULL;
    struct arena *arena = request->call.arena ? request->call.arena : arena_create(MOST_REQUEST_MEMORY);
    buffer reply = request->call.reply, body = request->body, text = request->target;
    memset(request, 0, offsetof(struct request, failure));
    request->server = server;
    request->connection = connection;
    request->body = body;
    request->call.library = request->server->service->library;
    request->call.arena = arena;
    request->call.reply = reply;
    request->target = (buffer){text.data, 0, text.capacity};
    buffer_add(&request->target, target, strlen(target) + 1);
    return arena && !request->target.failed ? request : NULL;
}

static void release_body(struct request *request)
{
    if (request->reserved)
        request->server->bytes_in_hand -= request->reserved;
    request->reserved = 0;
    request->body.size = 0;
    if (request->body.capacity > SMALL_BODY || request->body.failed)
        buffer_free(&request->body);
}

/* Raises this request's claim on the server's memory to `size`. */
static bool reserve(struct request *request, size_t size, error *err)
{
    if (size <= SMALL_BODY || size <= request->reserved)
        return true;
    size_t more = size - request->reserved;
    request->reserved = size;
    return atomic_fetch_add(&request->server->bytes_in_hand, more) + more <= MOST_BYTES_IN_HAND ||
           fail(err, ERROR_BUSY,
                "the uploads and downloads in hand would pass %zu MiB; try again when one has finished",
                MOST_BYTES_IN_HAND / MIB);
}

static bool reserve_body(struct request *request, size_t size, error *err)
{
    if (size > request->most_body)
        return fail(err, ERROR_TOO_LARGE, "the body of this request may have at most %zu MiB",
                    request->most_body / MIB);
    return reserve(request, size, err);
}

static void refuse(struct request *request)
{
    request->has_failed = true;
    release_body(request);
}

static void allow_time_for(struct request *request, double from, size_t size)
{
    connection_allow_until(request->connection,
                           from + request->server->idle_seconds + (double)size / LEAST_BYTES_A_SECOND);
}

static enum MHD_Result answer(struct request *request)
{
    double since = request->phase == PHASE_WORKING || request->received > SMALL_BODY ? clock_seconds() : request->began;
    request->phase = PHASE_ANSWERED;
    allow_time_for(request, since, request->call.reply.size);
    struct MHD_Response *response = request->response ? request->response : make_response(request);
    request->response = NULL;
    if (!response)
        return MHD_NO;
    enum MHD_Result queued = MHD_queue_response(request->connection->handle, request->status, response);
    MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result take_headers(struct request *request, const char *method)
{
    request->phase = PHASE_BODY;
    request->began = clock_seconds();
    request->method_name = method;
    request->is_in_hand = true;
    request->server->requests_in_hand++; /* before `stopping` is read, so that shutdown cannot miss it */
    allow_time_for(request, request->began, 0);

    bool admitted = admit_request(request, &request->failure);
    const struct request_headers *headers = &request->headers;
    const struct route *route = request->match.route;
    size_t size = headers->content_length ? strtoull(headers->content_length, NULL, 10) : 0;
    request->most_body = route && route->flags & ROUTE_UPLOAD ? MOST_UPLOAD_BODY : MOST_JSON_BODY;
    if (!admitted || !reserve_body(request, size, &request->failure)) {
        refuse(request);
        /* A reply at this point closes the connection. */
        if (headers->expect || size > MOST_DRAINED ||
            (headers->transfer_encoding && request->failure.kind == ERROR_UNREADABLE))
            return answer(request);
    } else if (size > 0) {
        buffer_reserve(&request->body, size);
    }
    connection_expect_body(request->connection, headers->transfer_encoding ? SIZE_MAX : size);
    return MHD_YES;
}

static enum MHD_Result take_body(struct request *request, const char *data, size_t size)
{
    request->received += size;
    allow_time_for(request, request->began, request->received);
    if (request->has_failed)
        return request->received <= MOST_DRAINED ? MHD_YES : MHD_NO;
    if (reserve_body(request, request->received, &request->failure))
        buffer_add(&request->body, data, size);
    else
        refuse(request);
    return MHD_YES;
}

static void run_operation(struct request *request)
{
    struct call *call = &request->call;
    error *err = &request->failure;
    call->body = buffer_bytes(&request->body);
    request->has_failed = !((!request->body.failed || fail_memory(err)) && request->match.route->run(call, err) &&
                            (!call->reply.failed || fail_memory(err)));
    if (request->has_failed && err->kind == ERROR_WOULD_BLOCK)
        return;
    release_body(request);
    /* A write has happened by now, so its reply is never held back. */
    if (!request->has_failed && request->match.route->access != ACCESS_WRITE &&
        !reserve(request, call->reply.size, err))
        refuse(request);
}

/* All but the reply is freed here: on the HTTP thread that would delay drags, and a slow reader would hold on to it. */
static void run_on_worker(void *context)
{
    struct request *request = context;
    request->call.may_block = true;
    request->call.reply.size = 0;
    run_operation(request);
    request->response = make_response(request);
    if (request->response)
        arena_reset(request->call.arena);
    MHD_resume_connection(request->connection->handle);
}

static void hand_to_worker(struct request *request)
{
    lane which = request->match.route->lane;
    request->phase = PHASE_WORKING;
    request->job = (struct job){run_on_worker, request};
    connection_allow_until(request->connection, NEVER);
    MHD_suspend_connection(request->connection->handle);
    if (workers_submit(request->server->service->lanes[which], &request->job))
        return;
    error_set(&request->failure, ERROR_BUSY, "too many requests are waiting for the %s workers; try again shortly",
              lane_name(which));
    refuse(request);
    MHD_resume_connection(request->connection->handle);
}

static enum MHD_Result dispatch(struct request *request)
{
    const struct route *route = request->match.route;
    if (request->has_failed || !route)
        return answer(request);
    if (route->flags & ROUTE_QUICK) {
        run_operation(request);
        if (!request->has_failed || request->failure.kind != ERROR_WOULD_BLOCK)
            return answer(request);
    }
    hand_to_worker(request);
    return MHD_YES;
}

enum MHD_Result request_advance(void *server, struct MHD_Connection *handle, const char *url, const char *method,
                                const char *version, const char *data, size_t *size, void **context)
{
    (void)server, (void)handle, (void)url, (void)version;
    struct request *request = *context;
    if (!request)
        return MHD_NO;
    size_t arrived = *size;
    *size = 0;
    switch (request->phase) {
    case PHASE_HEADERS:
        return take_headers(request, method);
    case PHASE_BODY:
        return arrived > 0 ? take_body(request, data, arrived) : dispatch(request);
    case PHASE_WORKING:
        return answer(request);
    default:
        return MHD_NO;
    }
}

/* The query and the headers stay out of the log, since either may hold a secret. */
static void log_request(const struct request *request, double seconds)
{
    char time[TIMESTAMP_TEXT];
    format_timestamp(clock_unix_ms(), time);
    buffer line = {0};
    buffer_format(&line, "%s %s ", time, request->method < METHOD_OTHER ? method_names[request->method] : "OTHER");
    for (const char *at = request->target.data; *at && *at != '?'; at++)
        buffer_format(&line, *at > ' ' && *at <= '~' ? "%c" : "%%%02X", (unsigned char)*at);
    buffer_format(&line, " %u %zu %.3fms\n", request->status, request->call.reply.size, seconds * 1000);
    fwrite(buffer_bytes(&line).data, 1, line.size, stderr);
    buffer_free(&line);
}

void request_let_go(struct request *request)
{
    if (request->is_in_hand)
        request->server->requests_in_hand--;
    request->is_in_hand = false;
}

static void clear_request(struct request *request)
{
    if (request->stream)
        events_close(request->stream);
    request->stream = NULL;
    if (request->response)
        MHD_destroy_response(request->response);
    request->response = NULL;
    release_body(request);
    request->call.reply.size = 0;
    if (request->call.reply.capacity > SMALL_BODY || request->call.reply.failed)
        buffer_free(&request->call.reply);
    if (request->call.arena)
        arena_reset(request->call.arena);
    request_let_go(request);
}

void request_end(void *server, struct MHD_Connection *handle, void **context, enum MHD_RequestTerminationCode how)
{
    (void)server, (void)handle, (void)how;
    struct request *request = *context;
    if (!request)
        return;
    double now = clock_seconds();
    if (request->status) {
        metrics_count(request->server->metrics, request->match.route, request->status, now - request->began);
        if (request->server->log_requests)
            log_request(request, now - request->began);
    }
    allow_time_for(request, now, 0);
    clear_request(request);
}

void request_free(struct request *request)
{
    if (!request)
        return;
    clear_request(request);
    buffer_free(&request->target);
    buffer_free(&request->body);
    buffer_free(&request->call.reply);
    arena_destroy(request->call.arena);
    free(request);
}
