/* One request, from its first line to its last byte. Private to http/. */
#pragma once

#include "http/connections.h"
#include "http/server.h"

#define MOST_BYTES_IN_HAND (1024 * MIB) /* of large bodies and replies together */

/* Each is NULL when it was not sent. */
struct request_headers {
    const char *host, *origin, *authorization, *author, *last_event_id;
    const char *content_length, *transfer_encoding, *content_encoding, *expect;
    const char *if_match, *if_none_match;
};

typedef enum { PHASE_HEADERS, PHASE_BODY, PHASE_WORKING, PHASE_ANSWERED } request_phase;

struct request {
    struct call call; /* first, for request_of */
    struct server *server;
    struct connection *connection;
    request_phase phase;
    bool is_in_hand; /* shutdown waits for it */
    double began;

    const char *method_name;
    http_method method;
    buffer target; /* the path and query, as sent; NUL-terminated */
    struct request_headers headers;
    struct route_match match;
    bool origin_is_allowed;
    access_level granted;

    buffer body;
    size_t received, most_body;
    size_t reserved; /* of the server's bytes_in_hand */

    struct job job;
    struct MHD_Response *response; /* made by a worker, and not yet queued */
    struct listener_stream *stream;
    unsigned status; /* 0 until it is answered */
    bool has_failed;
    error failure; /* last, so that it need not be cleared */
};

/* For the operations of http/ itself. */
static inline struct request *request_of(struct call *call)
{
    return (struct request *)call;
}

/* libmicrohttpd's callbacks, in the order of their calls. */
void *request_begin(void *server, const char *target, struct MHD_Connection *handle);
enum MHD_Result request_advance(void *server, struct MHD_Connection *handle, const char *url, const char *method,
                                const char *version, const char *data, size_t *size, void **context);
void request_end(void *server, struct MHD_Connection *handle, void **context, enum MHD_RequestTerminationCode how);
void request_free(struct request *request);

/* Shutdown no longer waits for this request. */
void request_let_go(struct request *request);
/* Reads the headers and the URL, finds the route and asks the guard. */
bool admit_request(struct request *request, error *err);
/* The call's reply, or the problem; it sets `status`. The result borrows `call.reply`, and nothing from the arena. */
struct MHD_Response *make_response(struct request *request);
