/* Where an imported document came from. Each text may be NULL; all are for a document made here. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *project;
    const char *source; /* the path in the upload */
    const char *guid;
    const char *tag;
    const char *format;
    const char *bytes;    /* SHA-256 of the kept source file */
    const char *imported; /* SHA-256 of the kept JSON of the document as it was imported */
} origin;

/* An id is UTF-8 without control characters, neither empty nor "." nor "..". */
bool check_id(const char *id, error *err);
