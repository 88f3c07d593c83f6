/* Prefabs as trees of objects, with nested prefabs put in their places and overrides applied. */
#pragma once

#include "formats/unity/id_table.h"
#include "formats/unity/records.h"
#include "formats/unity/report.h"
#include "formats/unity/workspace.h"

#define MOST_PREFAB_NESTING 64

typedef LIST(struct object) object_list;

/* What an id_table gives for a file id: a component of an object. */
static inline size_t handle_of(size_t object, component kind)
{
    return object * COMPONENT_COUNT + kind;
}

struct prefab {
    size_t file;
    const char *path;
    const error *failure; /* NULL while all is well */
    const error *culprit; /* the failure of the prefab within it that caused its own, or NULL */
    const error *damage;  /* why its file, or that of one within it, could not be parsed; or NULL */
    record_list records;
    enum { PREFAB_PARSED, PREFAB_OPEN, PREFAB_DONE } state;
    size_t nesting; /* 0 when it holds no other */

    object_list objects; /* depth first from the root, siblings in Unity's order */
    id_table handles;
    text_map by_path;
    notice_list warnings;

    bool wanted; /* as a rig */
    struct rig *rig;
    const char *guid;
    bytes original;
};

struct prefab_set {
    struct unity_project *project;
    struct prefab **by_file;
    LIST(struct prefab *) list;
};

/* The prefab at this index of the source, added if it is new; NULL when there is no memory. */
struct prefab *prefabs_add(struct prefab_set *set, size_t file);
/* Reads those that were added and all that they hold. One that cannot be read gets a `failure`. */
bool prefabs_load(struct prefab_set *set, error *err);
/* The prefab that an instance record of `holder` refers to, or NULL. */
struct prefab *prefabs_nested(const struct prefab_set *set, const struct prefab *holder, const struct record *instance);

/* Fills in the objects of a prefab whose nested prefabs are done. */
bool prefab_assemble(const struct prefab_set *set, struct prefab *prefab, const struct lane *lane, error *err);
/* Its last step: keeps those of `objects` that hang from `root`, in order and with distinct paths. */
bool prefab_arrange(struct prefab *prefab, object_list objects, size_t root, id_table handles, const struct lane *lane,
                    error *err);
