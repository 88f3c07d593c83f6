/* From staged snapshots to rows, then to the cache and the feed. */
#include "base/bounds.h"
#include "codec/writer.h"
#include "ops/feed.h"
#include "ops/storage/internals.h"
#include "ops/storage/versions.h"
#include "os/clock.h"

static void drop_unchanged(struct change *change)
{
    size_t kept = 0;
    for (size_t i = 0; i < change->staged.count; i++) {
        staged_document staged = change->staged.items[i];
        bool same = staged.before == staged.after ||
                    (staged.before && staged.after && snapshot_unchanged(staged.before, staged.after));
        if (!same || staged.forced)
            change->staged.items[kept++] = staged;
    }
    change->staged.count = kept;
}

static bool keeps_shell(const staged_document *staged)
{
    return staged->before && staged->after && staged->before->shell == staged->after->shell;
}

static bool write_document(struct change *change, struct arena *scratch, staged_document *staged, int64_t revision,
                           document_record *record, error *err)
{
    *record = (document_record){.kind = kind_name(staged->kind), .id = staged->id};
    if (!records_find_document(change->database, record, err))
        return false;
    record->revision = revision;
    record->deleted = !staged->after;
    origin_record from = {0};
    if (staged->after && staged->after == staged->before)
        staged->after = snapshot_make(change->arena, &staged->before->document, staged->before, err);
    if (staged->after) {
        staged->after->document.revision = revision;
        record->rig = staged->after->clip.rig;
        from = origin_record_of(origin_of(&staged->after->document));
    } else if (!record->deleted) {
        return false;
    }
    return (keeps_shell(staged) ? records_advance_document(change->database, record->number, revision, err)
                                : records_put_document(change->database, record, from, err)) &&
           version_store(change->database, scratch, record, staged->before, staged->after, err);
}

static bool write_documents(struct change *change, int64_t revision, error *err)
{
    document_record *records = arena_array(change->arena, change->staged.count, sizeof *records);
    struct arena *scratch = records ? arena_create(2 * MOST_REQUEST_MEMORY) : NULL;
    if (!scratch)
        return fail_memory(err);
    bool written = true;
    for (size_t i = 0; written && i < change->staged.count; i++) {
        written = write_document(change, scratch, &change->staged.items[i], revision, &records[i], err);
        arena_reset(scratch);
    }
    arena_destroy(scratch);
    /* Once all are written, so that the order within a change does not matter. */
    for (size_t i = 0; written && i < change->staged.count; i++)
        written =
            keeps_shell(&change->staged.items[i]) || link_document(change, &change->staged.items[i], &records[i], err);
    return written;
}

static bool describe(const struct change *change, int64_t revision, bytes *event, error *err)
{
    buffer text = {0};
    writer json = {.out = &text};
    open_object(&json, NULL);
    write_integer(&json, "revision", revision);
    write_text(&json, "action", change->label.action);
    write_text(&json, "author", change->label.author);
    open_array(&json, "documents");
    for (size_t i = 0; i < change->staged.count; i++) {
        const staged_document *staged = &change->staged.items[i];
        open_object(&json, NULL);
        write_text(&json, "kind", kind_name(staged->kind));
        write_text(&json, "id", staged->id);
        write_flag(&json, "deleted", !staged->after);
        close_object(&json);
    }
    close_array(&json);
    close_object(&json);
    return buffer_keep(&text, change->arena, event, err);
}

/* Nothing after the commit may fail. */
static bool commit_and_swap(struct change *change, int64_t revision, error *err)
{
    struct library *library = change->library;
    cache_update *updates = arena_raw(change->arena, change->staged.count, sizeof *updates);
    if (!updates)
        return fail_memory(err);
    for (size_t i = 0; i < change->staged.count; i++) {
        const staged_document *staged = &change->staged.items[i];
        updates[i] = (cache_update){staged->kind, staged->id, staged->after};
    }
    pthread_mutex_lock(&library->committing);
    bool committed = database_commit(change->database, err);
    if (committed) {
        cache_swap(library->cache, updates, change->staged.count);
        library->revision = revision;
    }
    pthread_mutex_unlock(&library->committing);
    return committed;
}

bool change_commit(struct change *change, int64_t *revision, error *err)
{
    drop_unchanged(change);
    if (change->staged.count == 0)
        return database_commit(change->database, err);
    change_record record = {.revision = change->library->revision + 1,
                            .time = clock_unix_ms(),
                            .action = change->label.action,
                            .author = change->label.author,
                            .document_count = (int64_t)change->staged.count,
                            .reverts = change->reverts};
    bytes event;
    if (!records_add_change(change->database, &record, err) || !write_documents(change, record.revision, err) ||
        !describe(change, record.revision, &event, err) || !commit_and_swap(change, record.revision, err))
        return false;
    if (change->library->feed)
        feed_publish(change->library->feed, record.revision, event);
    *revision = record.revision;
    return true;
}
