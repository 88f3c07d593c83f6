/* The limits that more than one layer knows. docs/limits.md lists every limit. */
#pragma once

#include <stddef.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

#define MOST_PARTS 10000
#define MOST_PATH_DEPTH 256
#define MOST_KEYS 1000000
#define MOST_ID_BYTES 1024
#define MOST_COORDINATE 1e9 /* any number in a document or a request, so that squares stay finite */
#define MOST_SLOPE 1e30
#define MOST_JSON_DEPTH 64
#define MOST_IMAGE_PIXELS ((size_t)8192 * 8192)

#define MOST_JSON_BODY (128 * MIB)
#define MOST_UPLOAD_BODY (512 * MIB)
#define MOST_JSON_MEMORY (1024 * MIB)    /* the parsed form of one JSON text */
#define MOST_REQUEST_MEMORY (1024 * MIB) /* the arena of one request, or of one file on the command line */
