/* Requests to a running daemon. */
#pragma once

#include "codec/fields.h"

#define DEFAULT_SERVER "http://127.0.0.1:7745"

typedef struct {
    const char *server; /* a URL, or HOST:PORT */
    const char *token;  /* or NULL */
    double timeout;     /* seconds for a whole request; 0 is no limit */
} client_options;

/* The default server, and the token in SPLITPIN_TOKEN. */
client_options client_defaults(void);
/* The row for a command's table of options: --server, or SPLITPIN_SERVER. */
field client_server_option(client_options *options);

typedef struct {
    const char *method;     /* NULL is GET */
    const char *path;       /* percent-encoded; see client_path */
    const parameter *query; /* not encoded; one with a NULL value is left out */
    size_t query_count;
    bytes body;
    const char *media_type; /* of the body */
    const char *progress;   /* when standard error is a terminal, what to call the upload there; or NULL */
    text_list *warnings;    /* gets the messages of the reply's Splitpin-Warnings header; or NULL */
} client_request;

/* `before`, the id percent-encoded, then `after`. NULL when memory runs out, which client_send reports. */
const char *client_path(struct arena *arena, const char *before, const char *id, const char *after);

/* `*reply` is the body of a 2xx reply, NUL-terminated. Any other reply is an error with the problem's own detail. */
bool client_send(struct arena *arena, const client_options *options, const client_request *request, bytes *reply,
                 error *err);
