/* Which change an undo or a redo means. Each is a change itself, linked to the one that it reverts. */
#include "ops/storage/revert.h"
#include "ops/storage/versions.h"

#include <inttypes.h>

static bool is_undo(const change_record *change)
{
    return strcmp(change->action, "undo") == 0;
}

/* `found->revision` is 0 when there is none. */
static bool find_latest(struct change *change, change_filter filter, change_record *found, error *err)
{
    change_records changes = {0};
    filter.limit = 1;
    if (!records_list_changes(change->database, change->arena, &filter, &changes, err))
        return false;
    *found = changes.count > 0 ? changes.items[0] : (change_record){0};
    return true;
}

static bool find_exactly(struct change *change, const document_record *document, int64_t revision, change_record *found,
                         error *err)
{
    return find_latest(change, (change_filter){document->number, revision}, found, err) &&
           (found->revision == revision ||
            fail_at(err, "revision", ERROR_NOT_FOUND,
                    "the %s '%s' has no revision %" PRId64 " in its history, which keeps the latest %d", document->kind,
                    document->id, revision, MOST_KEPT_REVISIONS));
}

/* A change that was undone and redone is in force through its redo, so the end of the chain is what gets reverted. */
static bool choose_named(struct change *change, const document_record *document, travel way, int64_t revision,
                         change_record *chosen, error *err)
{
    if (!find_exactly(change, document, revision, chosen, err))
        return false;
    bool names_undo = is_undo(chosen), in_force = true;
    for (; chosen->reverted_by; in_force = !in_force)
        if (!find_exactly(change, document, chosen->reverted_by, chosen, err))
            return false;
    if (in_force == (way == TRAVEL_UNDO || names_undo))
        return true;
    if (in_force)
        return fail(err, ERROR_CONFLICT, "revision %" PRId64 " is not undone, so there is nothing to redo", revision);
    return fail(err, ERROR_CONFLICT, "revision %" PRId64 " was reverted already, by revision %" PRId64, revision,
                chosen->revision);
}

static bool choose_latest(struct change *change, const document_record *document, travel way, change_record *chosen,
                          error *err)
{
    const char *author = change->label.author, *verb = way == TRAVEL_UNDO ? "undo" : "redo";
    change_filter filter = {document->number, INT64_MAX, way == TRAVEL_UNDO ? UNDOABLE_CHANGES : REDO_DECIDERS, author};
    if (!find_latest(change, filter, chosen, err))
        return false;
    if (chosen->revision && (way == TRAVEL_UNDO || is_undo(chosen)))
        return true;
    if (author)
        return fail(err, ERROR_CONFLICT, "'%s' has nothing to %s in the %s '%s'; name a revision to choose another's",
                    author, verb, document->kind, document->id);
    return fail(err, ERROR_CONFLICT, "there is nothing to %s in the %s '%s'", verb, document->kind, document->id);
}

bool choose_reverted(struct change *change, const document_record *document, travel way, int64_t revision,
                     change_record *chosen, error *err)
{
    if (!(revision ? choose_named(change, document, way, revision, chosen, err)
                   : choose_latest(change, document, way, chosen, err)))
        return false;
    change->reverts = chosen->revision;
    change->label.action = is_undo(chosen) ? "redo" : "undo";
    return true;
}
