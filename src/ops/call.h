/* One use of the service, apart from how it arrived. */
#pragma once

#include "base/buffer.h"
#include "codec/fields.h"
#include "ops/library.h"

typedef enum { REPLY_OK, REPLY_CREATED, REPLY_NO_CONTENT, REPLY_NOT_MODIFIED } reply_kind;

struct call {
    struct library *library;
    struct arena *arena; /* ends once the reply is sent */
    bool may_block;      /* false on an HTTP thread */
    int64_t view;        /* the revision at which the call reads documents; 0 until it reads one */

    const char *id;     /* the route's first {placeholder}, decoded, or NULL */
    const char *detail; /* its second */
    const parameter *query;
    size_t query_count;
    bytes body;
    const char *if_match, *if_none_match; /* as sent, or NULL */
    const char *author;                   /* or NULL */

    reply_kind kind;
    buffer reply;           /* checked for failure by the caller */
    const char *media_type; /* NULL is application/json */
    const char *file_name;  /* offers the reply as a download */
    const char *warnings;   /* printable ASCII for the Splitpin-Warnings header, or NULL */
    int64_t revision;       /* above 0: the reply's ETag */
    bool immutable;         /* the URL will never give other bytes */
    /* JSON members to add to the problem if the call fails, such as "\"index\":-1", or NULL. */
    const char *problem_members;
};

/* Fills the reply. One that fails with ERROR_WOULD_BLOCK must have changed nothing: it is run again on a worker. */
typedef bool operation(struct call *call, error *err);

/* Every operation calls this, with no fields if it takes none, so that an unknown parameter is refused. */
bool call_query(struct call *call, const field *fields, size_t count, error *err);
/* The body as JSON; an empty one is {}. A large body is ERROR_WOULD_BLOCK on an HTTP thread. */
const json_t *call_json(struct call *call, error *err);
/* Reads a write that has no query and whose body is `fields` and, if the client likes, an "author". */
bool call_write_fields(struct call *call, const field *fields, size_t count, error *err);
/* NULL changes nothing, and "" is nobody. */
bool call_set_author(struct call *call, const char *author, error *err);
/* ERROR_WOULD_BLOCK unless the call is on a worker. */
bool call_needs_worker(const struct call *call, error *err);
/* A stored document, held until the call ends. A cache miss is ERROR_WOULD_BLOCK on an HTTP thread. */
const struct document *call_document(struct call *call, document_kind kind, const char *id, error *err);
/* The stored rig `rig_id`, else the clip's own default. With neither, `*rig` is NULL and the result true. */
bool call_rig_of(struct call *call, const struct clip *clip, const char *rig_id, const struct rig **rig, error *err);
/* Stored images, each decoded once into the call's arena. They need a worker. */
bool call_images(struct call *call, image_source *images, error *err);
