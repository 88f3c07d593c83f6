/* An ordered list of named JSON texts, such as a rig's parts, and the reversible difference between two. */
#pragma once

#include "base/text_map.h"

enum { BEFORE, AFTER, SIDE_COUNT };

typedef struct {
    const char *name;
    bytes text; /* `data` is NULL once it has been removed */
    size_t place;
} roster_entry;

/* All zeroes is an empty one. Names and texts are borrowed. */
typedef struct {
    LIST(roster_entry) entries;
    text_map by_name;
    LIST(size_t) order; /* indices of the entries that are present */
} roster;

typedef struct {
    const char *name;
    bytes text[SIDE_COUNT]; /* `data` is NULL where it is absent */
    size_t place[SIDE_COUNT];
    bool moved; /* it is added, removed or out of its old order, so its places count */
} entry_edit;

typedef LIST(entry_edit) entry_edits;

static inline const roster_entry *roster_at(const roster *list, size_t place)
{
    return &list->entries.items[list->order.items[place]];
}

bool roster_append(struct arena *arena, roster *list, const char *name, bytes text);
/* `data` is NULL when there is no such entry. */
bytes roster_text(const roster *list, const char *name);
bool roster_diff(struct arena *arena, const roster *before, const roster *after, entry_edits *edits);
/* Gives each edited entry the text and place that it has on `side`. The others keep their order. */
bool roster_apply(struct arena *arena, roster *list, const entry_edits *edits, int side);

/* Absent equals absent. */
bool same_bytes(bytes a, bytes b);
