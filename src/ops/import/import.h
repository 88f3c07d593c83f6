/* The steps of an import. Other writes wait only while its documents are stored. */
#pragma once

#include "formats/asset.h"
#include "formats/projects.h"
#include "ops/storage/intake.h"

/* One line of the reply's warnings, errors or conflicts. */
typedef struct {
    const char *source, *code, *message;
    const char *id; /* or NULL */
} remark;

typedef LIST(remark) remark_list;

typedef struct {
    const char *project; /* or NULL */
    const char *rig;     /* a prefab's path in the upload, or NULL */
    bool overwrite;
    sheet_options sheet;
} import_options;

struct upload_project {
    const struct project *project;
    const char *name;
    text_map guids;           /* those that have a .meta in the upload */
    text_map deleted_sprites; /* ids */
};

typedef enum { FATE_CREATED, FATE_UPDATED, FATE_UNCHANGED, FATE_CONFLICT, FATE_FAILED } fate;

/* What is to happen to one document. */
struct verdict {
    fate fate;
    const char *reason;    /* for a conflict or a failure */
    int64_t seen_revision; /* of the stored document that it was reached on; 0 for none */
    struct rig *rig;       /* the one to store, for a created or updated document */
    struct clip *clip;
    blob imported; /* the JSON that origin.imported names */
    notice_list warnings;
};

/* A clip or a rig from the upload. */
struct arrival {
    document_kind kind;
    const struct upload_project *project;
    const char *source; /* the path in the upload */
    struct asset asset; /* once its pictures are gathered, a sprite's `image` is a SHA-256 */
    blob original;
    origin origin;
    size_t joined; /* the arrival of a clip's rig, or NOT_FOUND */

    const char *id;
    struct verdict verdict;
};

struct import {
    struct arena *arena;
    struct arena_pool *arenas; /* for parallel work; they last as long as `arena` */
    struct library *library;
    import_options options;

    LIST(struct arrival) arrivals;
    LIST(blob) pictures;
    text_map picture_by_sha256;
    remark_list warnings, errors;
};

/* On the cores of the job worker that calls it, which leaves one to drags. */
void run_beside_drags(size_t count, void (*task)(void *context, size_t index), void *context);
/* The message is made to start with `source`. */
bool add_remark(struct import *import, remark_list *list, remark made, error *err);

/* Fills `arrivals`. A file that cannot be read goes to `errors`. */
bool import_read(struct import *import, const struct source *upload, error *err);
/* Fills `pictures`, and points the arrivals' sprites at them. */
bool import_pictures(struct import *import, error *err);
/* Gives each arrival its id, or the verdict that it can have none. */
bool import_identify(struct import *import, error *err);
/* Reaches an arrival's verdict. `stored` is NULL when there is no document with its id. */
bool import_judge(const struct import *import, struct arrival *arrival, const struct document *stored,
                  struct arena *arena, error *err);
/* Judges every arrival that has an id, and stores them as one change. `*revision` is 0 when nothing changed. */
bool import_commit(struct import *import, const char *author, int64_t *revision, error *err);
bool import_reply(struct import *import, int64_t revision, buffer *out, error *err);
