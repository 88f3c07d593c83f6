/* Images and kept source files, by SHA-256. One stays while a kept version uses it, or while it is held. */
#pragma once

#include "base/arena.h"
#include "store/database.h"

#include <stdint.h>

typedef struct {
    int64_t number; /* 0 when there is none */
    bool is_image;
} blob_record;

bool blobs_find(struct database *database, const char *sha256, blob_record *found, error *err);
/* NUL-terminated; `data` is NULL when there is none. */
bool blobs_read(struct database *database, struct arena *arena, const char *sha256, bytes *content, error *err);
/* Holds it until the given time or its next use. `media_type` is NULL for what is not an image. */
bool blobs_put(struct database *database, const char *sha256, const char *media_type, bytes content, int64_t held_until,
               error *err);

/* Marks all that a document uses as dropped by `revision`; blobs_use then takes back those that stay. */
bool blobs_drop_uses(struct database *database, int64_t document, int64_t revision, error *err);
bool blobs_use(struct database *database, int64_t document, int64_t blob, error *err);

/* Forgets the uses that ended before a document's oldest kept revision, and deletes what is then unused. */
bool blobs_release(struct database *database, int64_t document, int64_t oldest, error *err);
/* Deletes what was held until before `now` and is unused. */
bool blobs_expire(struct database *database, int64_t now, error *err);
