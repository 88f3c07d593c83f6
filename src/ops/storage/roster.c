#include "ops/storage/roster.h"

#include <stdlib.h>

#define UNPLACED SIZE_MAX

bool same_bytes(bytes a, bytes b)
{
    return a.data && b.data ? a.size == b.size && memcmp(a.data, b.data, a.size) == 0 : a.data == b.data;
}

static roster_entry *find(const roster *list, const char *name)
{
    size_t index = text_map_get(&list->by_name, name);
    return index == NOT_FOUND ? NULL : &list->entries.items[index];
}

static roster_entry *find_or_add(struct arena *arena, roster *list, const char *name)
{
    roster_entry *entry = find(list, name);
    if (entry)
        return entry;
    entry = list_add(arena, &list->entries);
    if (!entry || !text_map_put(arena, &list->by_name, name, list->entries.count - 1))
        return NULL;
    *entry = (roster_entry){.name = name, .place = UNPLACED};
    return entry;
}

bool roster_append(struct arena *arena, roster *list, const char *name, bytes text)
{
    roster_entry *entry = find_or_add(arena, list, name);
    size_t *slot = entry ? list_add(arena, &list->order) : NULL;
    if (!slot)
        return false;
    *entry = (roster_entry){name, text, list->order.count - 1};
    *slot = (size_t)(entry - list->entries.items);
    return true;
}

bytes roster_text(const roster *list, const char *name)
{
    const roster_entry *entry = find(list, name);
    return entry ? entry->text : (bytes){0};
}

static bool add_edit(struct arena *arena, entry_edits *edits, const roster_entry *old, const roster_entry *new,
                     bool moved)
{
    static const roster_entry absent;
    entry_edit *edit = list_add(arena, edits);
    if (!edit)
        return false;
    const char *name = (new ? new : old)->name;
    old = old ? old : &absent;
    new = new ? new : &absent;
    *edit = (entry_edit){name, {old->text, new->text}, {old->place, new->place}, moved};
    return true;
}

static const roster_entry *find_present(const roster *list, const char *name)
{
    const roster_entry *entry = find(list, name);
    return entry && entry->text.data ? entry : NULL;
}

bool roster_diff(struct arena *arena, const roster *before, const roster *after, entry_edits *edits)
{
    for (size_t i = 0; i < before->order.count; i++) {
        const roster_entry *old = roster_at(before, i);
        if (!find_present(after, old->name) && !add_edit(arena, edits, old, NULL, true))
            return false;
    }
    size_t passed = 0;
    for (size_t i = 0; i < after->order.count; i++) {
        const roster_entry *new = roster_at(after, i), *old = find_present(before, new->name);
        bool moved = !old || old->place < passed;
        if (!moved)
            passed = old->place + 1;
        if ((moved || !same_bytes(old->text, new->text)) && !add_edit(arena, edits, old, new, moved))
            return false;
    }
    return true;
}

typedef struct {
    size_t place, entry;
} arrival;

static int compare_arrivals(const void *a, const void *b)
{
    size_t first = ((const arrival *)a)->place, second = ((const arrival *)b)->place;
    return (first > second) - (first < second);
}

/* Closes the gaps that unplaced entries left, then merges the arrivals in from the back. */
static bool reorder(struct arena *arena, roster *list, arrival *arrivals, size_t arriving)
{
    size_t staying = 0;
    for (size_t i = 0; i < list->order.count; i++)
        if (roster_at(list, i)->place != UNPLACED)
            list->order.items[staying++] = list->order.items[i];
    list->order.count = staying;
    for (size_t i = 0; i < arriving; i++)
        if (!list_add(arena, &list->order))
            return false;
    qsort(arrivals, arriving, sizeof *arrivals, compare_arrivals);
    for (size_t place = list->order.count; place-- > 0;) {
        bool arrives = arriving > 0 && (staying == 0 || arrivals[arriving - 1].place >= place);
        size_t entry = arrives ? arrivals[--arriving].entry : list->order.items[--staying];
        list->order.items[place] = entry;
        list->entries.items[entry].place = place;
    }
    return true;
}

bool roster_apply(struct arena *arena, roster *list, const entry_edits *edits, int side)
{
    arrival *arrivals = arena_raw(arena, edits->count, sizeof *arrivals);
    if (!arrivals)
        return false;
    size_t arriving = 0;
    bool any_moved = false;
    for (size_t i = 0; i < edits->count; i++) {
        const entry_edit *edit = &edits->items[i];
        roster_entry *entry = find_or_add(arena, list, edit->name);
        if (!entry)
            return false;
        entry->text = edit->text[side];
        if (!edit->moved && entry->text.data && entry->place != UNPLACED)
            continue;
        any_moved = true;
        entry->place = UNPLACED;
        if (entry->text.data)
            arrivals[arriving++] = (arrival){edit->place[side], (size_t)(entry - list->entries.items)};
    }
    return !any_moved || reorder(arena, list, arrivals, arriving);
}
