#include "codec/writer.h"
#include "http/events.h"
#include "http/request.h"

#include <inttypes.h>

/* For the editor. It also keeps an SVG or an image that is opened by itself from running anything. */
#define CONTENT_POLICY                                                                                                 \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; connect-src 'self'; "        \
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

static const unsigned error_statuses[] = {
    [ERROR_NONE] = 500,         [ERROR_UNREADABLE] = 400, [ERROR_INVALID] = 422,     [ERROR_TOO_LARGE] = 413,
    [ERROR_OVER_BUDGET] = 413,  [ERROR_NOT_FOUND] = 404,  [ERROR_CONFLICT] = 409,    [ERROR_STALE] = 412,
    [ERROR_UNAUTHORIZED] = 401, [ERROR_FORBIDDEN] = 403,  [ERROR_METHOD] = 405,      [ERROR_BUSY] = 503,
    [ERROR_DISK_FULL] = 507,    [ERROR_SYSTEM] = 500,     [ERROR_WOULD_BLOCK] = 500,
};

static const unsigned reply_statuses[] = {
    [REPLY_OK] = 200, [REPLY_CREATED] = 201, [REPLY_NO_CONTENT] = 204, [REPLY_NOT_MODIFIED] = 304};

static void write_problem(struct request *request)
{
    buffer *out = &request->call.reply;
    buffer_free(out);
    writer json = {.out = out};
    open_object(&json, NULL);
    write_text(&json, "type", "about:blank");
    write_text(&json, "title", MHD_get_reason_phrase_for(request->status));
    write_integer(&json, "status", request->status);
    write_text(&json, "detail", request->failure.message);
    if (*request->failure.pointer)
        write_text(&json, "pointer", request->failure.pointer);
    if (request->call.problem_members)
        write_raw(&json, NULL, bytes_of(request->call.problem_members));
    close_object(&json);
}

/* Adds the header and empties `text`. */
static void add_built_header(struct MHD_Response *response, const char *name, buffer *text)
{
    buffer_char(text, '\0');
    if (!text->failed)
        MHD_add_response_header(response, name, text->data);
    buffer_free(text);
}

static void add_methods(struct MHD_Response *response, const char *name, unsigned methods)
{
    buffer text = {0};
    for (http_method method = 0; method < METHOD_OPTIONS; method++)
        if (methods & 1U << method)
            buffer_format(&text, method == METHOD_GET ? "%s, HEAD, " : "%s, ", method_names[method]);
    buffer_text(&text, method_names[METHOD_OPTIONS]);
    add_built_header(response, name, &text);
}

static void add_problem_headers(const struct request *request, struct MHD_Response *response)
{
    MHD_add_response_header(response, "Content-Type", "application/problem+json");
    if (request->failure.kind == ERROR_METHOD)
        add_methods(response, "Allow", request->match.methods);
    if (request->failure.kind == ERROR_UNAUTHORIZED)
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer");
    if (request->failure.kind == ERROR_BUSY)
        MHD_add_response_header(response, "Retry-After", "1");
}

static void add_preflight_headers(const struct request *request, struct MHD_Response *response)
{
    add_methods(response, "Allow", request->match.methods);
    if (!request->origin_is_allowed)
        return;
    add_methods(response, "Access-Control-Allow-Methods", request->match.methods);
    MHD_add_response_header(response, "Access-Control-Allow-Headers",
                            "Authorization, Content-Type, If-Match, If-None-Match, Last-Event-ID, Splitpin-Author");
    MHD_add_response_header(response, "Access-Control-Max-Age", "7200");
}

/* RFC 6266: a plain name for old clients, and the true one percent-encoded. */
static void add_download_header(struct MHD_Response *response, const char *name)
{
    buffer text = {0};
    buffer_text(&text, "attachment; filename=\"");
    for (const char *at = name; *at; at++)
        buffer_char(&text, (char)(*at < ' ' || *at > '~' || strchr("\"\\/%;", *at) ? '_' : *at));
    buffer_text(&text, "\"; filename*=UTF-8''");
    buffer_percent(&text, name);
    add_built_header(response, "Content-Disposition", &text);
}

static void add_reply_headers(const struct call *call, struct MHD_Response *response)
{
    if (call->kind == REPLY_OK || call->kind == REPLY_CREATED)
        MHD_add_response_header(response, "Content-Type", call->media_type ? call->media_type : "application/json");
    if (call->media_type) {
        MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
        MHD_add_response_header(response, "Content-Security-Policy", CONTENT_POLICY);
    }
    if (call->revision > 0) {
        buffer tag = {0};
        buffer_format(&tag, "\"%" PRId64 "\"", call->revision);
        add_built_header(response, "ETag", &tag);
    }
    if (call->immutable || call->media_type || call->revision > 0) {
        MHD_add_response_header(response, "Cache-Control",
                                call->immutable ? "private, max-age=31536000, immutable" : "no-cache");
        MHD_add_response_header(response, "Vary", "Origin");
    }
    if (call->warnings)
        MHD_add_response_header(response, "Splitpin-Warnings", call->warnings);
    if (call->file_name)
        add_download_header(response, call->file_name);
}

struct MHD_Response *make_response(struct request *request)
{
    struct call *call = &request->call;
    bool is_preflight = !request->has_failed && !request->match.route;
    request->status = request->has_failed ? error_statuses[request->failure.kind]
                                          : reply_statuses[is_preflight ? REPLY_NO_CONTENT : call->kind];
    if (request->has_failed)
        write_problem(request);
    struct MHD_Response *response =
        request->stream ? events_response(request->stream)
                        : MHD_create_response_from_buffer(call->reply.size, call->reply.data, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return NULL;
    if (request->has_failed)
        add_problem_headers(request, response);
    else if (is_preflight)
        add_preflight_headers(request, response);
    else
        add_reply_headers(call, response);
    if (request->origin_is_allowed) {
        MHD_add_response_header(response, "Access-Control-Allow-Origin", request->headers.origin);
        MHD_add_response_header(response, "Access-Control-Expose-Headers",
                                "ETag, Content-Disposition, Retry-After, Splitpin-Warnings");
    }
    if (request->server->stopping || request->connection->is_surplus)
        MHD_add_response_header(response, "Connection", "close");
    return response;
}
