/* Listing and reading revisions, undo and redo. */
#include "ops/documents.h"
#include "ops/operations.h"
#include "ops/storage/revert.h"
#include "ops/storage/versions.h"
#include "os/clock.h"

#include <inttypes.h>

/* A deleted document has a history too. */
static bool find_document(struct database *database, document_kind kind, const char *id, document_record *document,
                          error *err)
{
    *document = (document_record){.kind = kind_name(kind), .id = id};
    return records_find_document(database, document, err) && (document->number || fail_no_document(kind, id, err));
}

typedef struct {
    struct call *call;
    document_kind kind;
    change_filter filter;
    change_records found;
} revision_page;

static bool read_page(struct database *database, void *context, error *err)
{
    revision_page *page = context;
    document_record document;
    if (!find_document(database, page->kind, page->call->id, &document, err))
        return false;
    page->filter.document = document.number;
    return records_list_changes(database, page->call->arena, &page->filter, &page->found, err);
}

static void write_revision_or_null(writer *json, const char *name, int64_t revision)
{
    if (revision)
        write_integer(json, name, revision);
    else
        write_null(json, name);
}

static void write_change(writer *json, const change_record *change)
{
    char time[TIMESTAMP_TEXT];
    format_timestamp(change->time, time);
    open_object(json, NULL);
    write_integer(json, "revision", change->revision);
    write_text(json, "time", time);
    write_text(json, "action", change->action);
    write_text(json, "author", change->author);
    write_flag(json, "deleted", change->deleted);
    write_integer(json, "documents", change->document_count);
    write_revision_or_null(json, "reverts", change->reverts);
    write_revision_or_null(json, "revertedBy", change->reverted_by);
    close_object(json);
}

static bool list_revisions(struct call *call, document_kind kind, error *err)
{
    int64_t after = INT64_MAX, limit = USUAL_PAGE_ITEMS;
    const field fields[] = {
        {"after", FIELD_INTEGER, &after, .positive = true},
        {"limit", FIELD_INTEGER, &limit, .min = 1, .max = MOST_PAGE_ITEMS},
    };
    if (!call_query(call, fields, COUNT(fields), err) || !call_needs_worker(call, err))
        return false;
    revision_page page = {call, kind, {.latest = after - 1, .limit = limit + 1}};
    if (!library_read(call->library, read_page, &page, err))
        return false;
    bool more = page.found.count > (size_t)limit;
    writer json = {.out = &call->reply};
    open_object(&json, NULL);
    open_array(&json, "items");
    for (size_t i = 0; i < page.found.count - more; i++)
        write_change(&json, &page.found.items[i]);
    close_array(&json);
    write_revision_or_null(&json, "next", more ? page.found.items[limit - 1].revision : 0);
    close_object(&json);
    return true;
}

typedef struct {
    struct call *call;
    document_kind kind;
    int64_t revision;
    struct snapshot *snapshot;
} old_version;

static bool read_old_version(struct database *database, void *context, error *err)
{
    old_version *old = context;
    document_record document;
    version_record version;
    if (!find_document(database, old->kind, old->call->id, &document, err) ||
        !records_find_version(database, document.number, old->revision, &version, err))
        return false;
    if (version.revision != old->revision)
        return fail(err, ERROR_NOT_FOUND,
                    "the %s '%s' has no revision %" PRId64 " in its history, which keeps the latest %d", document.kind,
                    document.id, old->revision, MOST_KEPT_REVISIONS);
    if (version.deleted)
        return fail(err, ERROR_NOT_FOUND, "revision %" PRId64 " deleted the %s '%s': read revision %" PRId64,
                    old->revision, document.kind, document.id, version.previous);
    return version_load(database, old->call->arena, &document, old->revision, &old->snapshot, err);
}

static bool get_revision(struct call *call, document_kind kind, error *err)
{
    old_version old = {call, kind};
    const field revision = {"revision", FIELD_INTEGER, &old.revision, .positive = true};
    return call_query(call, NULL, 0, err) &&
           read_field_text(call->arena, call->detail, &revision, "the revision", err) && call_needs_worker(call, err) &&
           library_read(call->library, read_old_version, &old, err) &&
           reply_document(call, &old.snapshot->document, err);
}

typedef struct {
    const char *id;
    document_kind kind;
    travel way;
    int64_t revision;
    change_record chosen;
    bool deleted;
} reversal;

static bool reverse(struct change *change, const struct document *current, void *context, error *err)
{
    (void)current;
    reversal *request = context;
    document_record document;
    if (!find_document(change->database, request->kind, request->id, &document, err) ||
        !choose_reverted(change, &document, request->way, request->revision, &request->chosen, err) ||
        !stage_reverse(change, &request->chosen, err))
        return false;
    const staged_document *staged = change_stage(change, request->kind, request->id, err);
    request->deleted = staged && !staged->after;
    return staged != NULL;
}

static bool revert(struct call *call, document_kind kind, travel way, error *err)
{
    reversal request = {call->id, kind, way};
    const field revision = {"revision", FIELD_INTEGER, &request.revision, .positive = true};
    writer reply;
    if (!call_write_fields(call, &revision, 1, err))
        return false;
    /* The request is sound, so a result that breaks a rule is later work's doing. */
    if (!call_rewrite(call, &(rewrite){kind, "undo", false, reverse, &request}, &reply, err))
        return err->kind == ERROR_INVALID && fail(err, ERROR_CONFLICT, "revision %" PRId64 " cannot be reverted: %s",
                                                  request.chosen.revision, err->message);
    write_integer(&reply, "reverted", request.chosen.revision);
    write_flag(&reply, "deleted", request.deleted);
    close_object(&reply);
    call->revision = request.deleted ? 0 : call->revision;
    return true;
}

bool op_rig_revisions(struct call *call, error *err)
{
    return list_revisions(call, DOCUMENT_RIG, err);
}

bool op_rig_revision(struct call *call, error *err)
{
    return get_revision(call, DOCUMENT_RIG, err);
}

bool op_undo_rig(struct call *call, error *err)
{
    return revert(call, DOCUMENT_RIG, TRAVEL_UNDO, err);
}

bool op_redo_rig(struct call *call, error *err)
{
    return revert(call, DOCUMENT_RIG, TRAVEL_REDO, err);
}

bool op_clip_revisions(struct call *call, error *err)
{
    return list_revisions(call, DOCUMENT_CLIP, err);
}

bool op_clip_revision(struct call *call, error *err)
{
    return get_revision(call, DOCUMENT_CLIP, err);
}

bool op_undo_clip(struct call *call, error *err)
{
    return revert(call, DOCUMENT_CLIP, TRAVEL_UNDO, err);
}

bool op_redo_clip(struct call *call, error *err)
{
    return revert(call, DOCUMENT_CLIP, TRAVEL_REDO, err);
}
