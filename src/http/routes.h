/* The route table. The router derives 404, 405 and Allow from it, and the guard what a token may do. */
#pragma once

#include "ops/call.h"
#include "ops/service.h"

typedef enum {
    METHOD_GET,
    METHOD_POST,
    METHOD_PUT,
    METHOD_DELETE,
    METHOD_OPTIONS,
    METHOD_OTHER,
} http_method;

extern const char *const method_names[METHOD_OTHER];

/* What a caller must be allowed, in rising order. It follows what a route does, not its method. */
typedef enum { ACCESS_OPEN, ACCESS_READ, ACCESS_WRITE } access_level;

enum {
    ROUTE_QUICK = 1,  /* tried on the HTTP thread first; it goes to its lane only if it would block */
    ROUTE_UPLOAD = 2, /* the body is a file, with the larger limit */
};

struct route {
    http_method method;
    const char *path; /* {op} is a posing op, {file} all the rest, and any other {name} one segment */
    operation *run;
    access_level access;
    lane lane;
    unsigned flags;
};

extern const struct route routes[];
extern const size_t route_count;

struct route_match {
    const struct route *route; /* NULL when the path has no route for the method */
    bytes captured[2];         /* the placeholders, still percent-encoded */
    unsigned methods;          /* without a route: a bit for each method that the path has */
};

struct route_match find_route(http_method method, bytes path);
