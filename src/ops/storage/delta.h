/* The reversible difference between two versions of a document. A whole version is its difference from nothing. */
#pragma once

#include "base/buffer.h"
#include "ops/storage/outline.h"
#include "ops/storage/snapshot.h"

typedef LIST(struct key) key_list;

/* For each time at which a track differs, all its keys at that time on either side. */
typedef struct {
    const char *path;
    property property;
    key_list keys[SIDE_COUNT];
} track_edit;

typedef struct {
    entry_edits sections[SECTION_COUNT];
    LIST(track_edit) tracks;
    double reach[SIDE_COUNT]; /* a clip's clip_reach */
} delta;

/* `before` may be NULL. The result borrows from both. */
bool delta_between(struct arena *arena, const struct snapshot *before, const struct snapshot *after, delta *found,
                   error *err);
bool delta_is_empty(const delta *difference);

/* The stored form, which docs/storage.md describes. Unpacking copies into `arena`. */
bool delta_pack(struct arena *arena, const delta *difference, bytes *packed, error *err);
bool delta_unpack(struct arena *arena, bytes packed, delta *difference, error *err);

/* The time of the last key or event, and at least 0. */
double clip_reach(const struct clip *clip);
/* The sections of a snapshot, borrowed from it. */
bool outline_of(struct arena *arena, const struct snapshot *snapshot, outline *into);

/* The keys of a list that are still to be visited. */
typedef struct {
    const struct key *items;
    size_t count;
} key_run;

/* Takes the keys at `time` off the front. */
static inline key_run run_take(key_run *run, double time)
{
    key_run taken = {run->items, 0};
    for (; run->count > 0 && run->items->time == time; run->count--, run->items++)
        taken.count++;
    return taken;
}

static inline double run_time(key_run run)
{
    return run.count > 0 ? run.items->time : INFINITY;
}

bool runs_equal(property which, key_run a, key_run b);
bool append_run(struct arena *arena, key_list *list, key_run run);
