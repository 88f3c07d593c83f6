/* What an import needs of the library before its change, so that the change itself is short. */
#pragma once

#include "ops/change.h"

/* The id of the document, deleted or not, with this project, guid (else source) and tag; NULL when there is none. */
bool library_find_origin(struct library *library, struct arena *arena, document_kind kind, const origin *wanted,
                         const char **id, error *err);
/* True for the id of a deleted document too, which undo may bring back. */
bool library_id_is_taken(struct library *library, document_kind kind, const char *id, bool *taken, error *err);

typedef struct {
    bytes content;
    char sha256[SHA256_TEXT];
} blob;

/* As change_put_blob, for content that is hashed already. One that no document comes to use is dropped in a day. */
bool change_put_hashed(struct change *change, const blob *hashed, error *err);
