/* Listing, reading, putting and deleting rigs and clips. */
#include "ops/documents.h"

#include "codec/document.h"
#include "ops/operations.h"
#include "ops/preconditions.h"
#include "ops/storage/internals.h"
#include "solve/editing/clip_edit.h"

typedef struct {
    struct arena *arena;
    document_filter filter;
    document_records found;
} listing;

static bool read_listing(struct database *database, void *context, error *err)
{
    listing *page = context;
    return records_list_documents(database, page->arena, &page->filter, &page->found, err);
}

static bool list_documents(struct call *call, document_kind kind, error *err)
{
    listing page = {call->arena, {.kind = kind_name(kind), .prefix = "", .after = ""}};
    int64_t limit = USUAL_PAGE_ITEMS;
    const field fields[] = {
        {"prefix", FIELD_TEXT, &page.filter.prefix},
        {"after", FIELD_TEXT, &page.filter.after},
        {"limit", FIELD_INTEGER, &limit, .min = 1, .max = MOST_PAGE_ITEMS},
        {"rig", FIELD_TEXT, &page.filter.rig},
    };
    if (!call_query(call, fields, COUNT(fields) - (kind == DOCUMENT_RIG), err) || !call_needs_worker(call, err))
        return false;
    page.filter.limit = limit + 1;
    if (!library_read(call->library, read_listing, &page, err))
        return false;
    bool more = page.found.count > (size_t)limit;
    writer json = {.out = &call->reply};
    open_object(&json, NULL);
    open_array(&json, "items");
    for (size_t i = 0; i < page.found.count - more; i++) {
        open_object(&json, NULL);
        write_text(&json, "id", page.found.items[i].id);
        write_integer(&json, "revision", page.found.items[i].revision);
        if (kind == DOCUMENT_CLIP)
            write_text(&json, "rig", page.found.items[i].rig);
        close_object(&json);
    }
    close_array(&json);
    write_text(&json, "next", more ? page.found.items[limit - 1].id : NULL);
    close_object(&json);
    return true;
}

bool reply_document(struct call *call, const struct document *document, error *err)
{
    if (!check_read_preconditions(call, document->revision, err))
        return false;
    if (call->kind == REPLY_NOT_MODIFIED)
        return true;
    bytes shell = snapshot_of(document)->shell->text;
    if (document->kind == DOCUMENT_RIG)
        buffer_add(&call->reply, shell.data, shell.size);
    else
        write_clip(&(writer){.out = &call->reply}, NULL, document->clip);
    return true;
}

static bool get_document(struct call *call, document_kind kind, error *err)
{
    const struct document *document = call_query(call, NULL, 0, err) ? call_document(call, kind, call->id, err) : NULL;
    return document && reply_document(call, document, err);
}

typedef struct {
    struct call *call;
    const rewrite *work;
    int64_t found_revision;
} rewriting;

static bool run_rewrite(struct change *change, void *context, error *err)
{
    rewriting *run = context;
    const rewrite *work = run->work;
    const staged_document *staged = change_stage(change, work->kind, run->call->id, err);
    if (!staged)
        return false;
    const struct document *current = staged->after ? &staged->after->document : NULL;
    if (!current && work->needs_document)
        return fail_no_document(work->kind, run->call->id, err);
    run->found_revision = current ? current->revision : 0;
    return check_preconditions(run->call, current, err) && work->apply(change, current, work->context, err);
}

bool call_rewrite(struct call *call, const rewrite *work, writer *reply, error *err)
{
    rewriting run = {call, work};
    int64_t revision;
    if (!call_needs_worker(call, err) ||
        !library_change(call->library, call->arena, (change_label){work->action, call->author}, run_rewrite, &run,
                        &revision, err))
        return false;
    call->revision = revision ? revision : run.found_revision;
    *reply = (writer){.out = &call->reply};
    open_object(reply, NULL);
    write_text(reply, "id", call->id);
    write_integer(reply, "revision", call->revision);
    write_flag(reply, "changed", revision != 0);
    return true;
}

typedef struct {
    struct document model;
    bool created;
    notice_list warnings;
} putting;

static bool warn_of_unbound_tracks(struct change *change, const struct clip *clip, notice_list *warnings, error *err)
{
    const staged_document *rig = change_stage(change, DOCUMENT_RIG, clip->rig, err);
    if (!rig)
        return false;
    for (size_t i = 0; rig->after && i < clip->tracks.count; i++)
        if (!warn_if_unbound(change->arena, rig->after->document.rig, clip->tracks.items[i].rig_path.data, warnings))
            return fail_memory(err);
    return true;
}

static bool put(struct change *change, const struct document *current, void *context, error *err)
{
    putting *request = context;
    request->created = !current;
    const struct clip *clip = request->model.clip;
    return change_put(change, &request->model, err) &&
           (!clip || !clip->rig || warn_of_unbound_tracks(change, clip, &request->warnings, err));
}

static bool put_document(struct call *call, document_kind kind, error *err)
{
    putting request = {{kind, call->id}};
    if (!call_query(call, NULL, 0, err) || !check_id(call->id, err) || !call_needs_worker(call, err))
        return false;
    /* {} is a clip, so a body that was forgotten would otherwise empty the stored one. */
    if (call->body.size == 0)
        return fail(err, ERROR_UNREADABLE, "the request has no body: send the %s as JSON", kind_name(kind));
    if (kind == DOCUMENT_RIG)
        request.model.rig = parse_rig(call->arena, call->body, err);
    else
        request.model.clip = parse_clip(call->arena, call->body, err);
    writer reply;
    if (!(request.model.rig || request.model.clip) ||
        !call_rewrite(call, &(rewrite){kind, "put", false, put, &request}, &reply, err))
        return false;
    if (kind == DOCUMENT_CLIP)
        write_notices(&reply, "warnings", &request.warnings);
    close_object(&reply);
    call->kind = request.created ? REPLY_CREATED : REPLY_OK;
    return true;
}

static bool erase(struct change *change, const struct document *current, void *context, error *err)
{
    (void)context;
    return change_delete(change, current->kind, current->id, err);
}

static bool delete_document(struct call *call, document_kind kind, error *err)
{
    writer reply;
    if (!call_query(call, NULL, 0, err) || !call_rewrite(call, &(rewrite){kind, "delete", true, erase}, &reply, err))
        return false;
    call->reply.size = 0;
    call->revision = 0;
    call->kind = REPLY_NO_CONTENT;
    return true;
}

bool op_list_rigs(struct call *call, error *err)
{
    return list_documents(call, DOCUMENT_RIG, err);
}

bool op_list_clips(struct call *call, error *err)
{
    return list_documents(call, DOCUMENT_CLIP, err);
}

bool op_get_rig(struct call *call, error *err)
{
    return get_document(call, DOCUMENT_RIG, err);
}

bool op_get_clip(struct call *call, error *err)
{
    return get_document(call, DOCUMENT_CLIP, err);
}

bool op_put_rig(struct call *call, error *err)
{
    return put_document(call, DOCUMENT_RIG, err);
}

bool op_put_clip(struct call *call, error *err)
{
    return put_document(call, DOCUMENT_CLIP, err);
}

bool op_delete_rig(struct call *call, error *err)
{
    return delete_document(call, DOCUMENT_RIG, err);
}

bool op_delete_clip(struct call *call, error *err)
{
    return delete_document(call, DOCUMENT_CLIP, err);
}
