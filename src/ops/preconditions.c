#include "ops/preconditions.h"

#include "ops/change.h"

#include <inttypes.h>
#include <stdio.h>

typedef enum { COMPARE_STRONG, COMPARE_WEAK } comparison;

/* Shells eat quotes, so a bare number counts as the tag too. `revision` is 0 for a missing document. */
static bool lists_revision(const char *header, int64_t revision, comparison how)
{
    char current[24];
    size_t current_size = (size_t)snprintf(current, sizeof current, "%" PRId64, revision);
    for (const char *at = header + strspn(header, " \t,"); revision && *at; at += strspn(at, " \t,")) {
        bool weak = strncmp(at, "W/", 2) == 0;
        at += weak ? 2 : 0;
        bool quoted = *at == '"';
        at += quoted;
        size_t size = strcspn(at, quoted ? "\"" : " \t,");
        bool any = !quoted && size == 1 && *at == '*';
        if (any || (size == current_size && memcmp(at, current, size) == 0 && (!weak || how == COMPARE_WEAK)))
            return true;
        at += size + (at[size] == '"');
    }
    return false;
}

static bool check_if_match(const struct call *call, int64_t revision, error *err)
{
    if (!call->if_match || lists_revision(call->if_match, revision, COMPARE_STRONG))
        return true;
    if (!revision)
        return fail(err, ERROR_STALE, "If-Match expects '%s' to exist, and it does not; nothing was changed", call->id);
    return fail(err, ERROR_STALE,
                "'%s' has the ETag \"%" PRId64 "\", which If-Match does not name; nothing was changed: read it again",
                call->id, revision);
}

static bool client_has(const struct call *call, int64_t revision)
{
    return call->if_none_match && lists_revision(call->if_none_match, revision, COMPARE_WEAK);
}

bool check_preconditions(const struct call *call, const struct document *current, error *err)
{
    int64_t revision = current ? current->revision : 0;
    return check_if_match(call, revision, err) &&
           (!client_has(call, revision) ||
            fail(err, ERROR_STALE, "'%s' exists, with the ETag \"%" PRId64 "\", which If-None-Match rules out",
                 call->id, revision));
}

bool check_read_preconditions(struct call *call, int64_t revision, error *err)
{
    if (!check_if_match(call, revision, err))
        return false;
    call->revision = revision;
    if (client_has(call, revision))
        call->kind = REPLY_NOT_MODIFIED;
    return true;
}
