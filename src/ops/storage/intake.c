#include "ops/storage/intake.h"

#include "formats/images/images.h"
#include "ops/storage/internals.h"
#include "os/clock.h"
#include "store/blobs.h"

#define HOLD_MS ((int64_t)24 * 60 * 60 * 1000)

typedef struct {
    struct arena *arena;
    document_kind kind;
    origin_record wanted;
    document_records found;
} origin_search;

static bool search_origin(struct database *database, void *context, error *err)
{
    origin_search *search = context;
    return records_find_origin(database, search->arena, kind_name(search->kind), search->wanted, &search->found, err);
}

bool library_find_origin(struct library *library, struct arena *arena, document_kind kind, const origin *wanted,
                         const char **id, error *err)
{
    origin_search search = {arena, kind, origin_record_of(wanted)};
    if (!library_read(library, search_origin, &search, err))
        return false;
    *id = search.found.count ? search.found.items[0].id : NULL;
    return true;
}

static bool search_id(struct database *database, void *record, error *err)
{
    return records_find_document(database, record, err);
}

bool library_id_is_taken(struct library *library, document_kind kind, const char *id, bool *taken, error *err)
{
    document_record record = {.kind = kind_name(kind), .id = id};
    bool done = library_read(library, search_id, &record, err);
    *taken = record.number != 0;
    return done;
}

bool change_put_hashed(struct change *change, const blob *hashed, error *err)
{
    return blobs_put(change->database, hashed->sha256, image_media_type(hashed->content), hashed->content,
                     clock_unix_ms() + HOLD_MS, err);
}
