/* A character: a tree of parts and the sprites they can show. */
#pragma once

#include "model/origin.h"
#include "model/property.h"
#include "model/sprite.h"

#define NO_PART NOT_FOUND

typedef enum { ROLE_PLAIN, ROLE_TRUNK, ROLE_LIMB, ROLE_SPINE, ROLE_ANCHOR } role;
extern const char *const role_names[]; /* ends with NULL */

/* What a Unity object has beyond the plane, kept so that an exported track can carry it. */
typedef struct {
    const char *guid, *file_id; /* NULL for a part made here */
    double z, scale_z;
    double euler_x, euler_y; /* degrees; a half turn here is already folded into the part's scale */
} part_origin;

struct part {
    const char *path;
    part_state rest;
    role role;
    bool has_limits;
    double limits[2]; /* degrees, min <= max; judged modulo 360 */
    bool fixed, pinned;
    bool has_chain;
    size_t chain;
    bool has_keep_rotation, keep_rotation;
    text_list switches; /* sprite ids */
    double order;
    part_origin origin;
    const char *meta; /* the user's own JSON, or NULL */

    /* Set by rig_finish. */
    size_t parent;   /* lower than this part's index; NO_PART for the root */
    size_t listed;   /* its place in the list as written; NO_PART for a root that was not listed */
    size_t namesake; /* in the first part with a last name: another that has it, or NO_PART */
    size_t path_size;
};

struct rig {
    LIST(struct part) parts; /* after rig_finish: the root first, and every parent before its children */
    sprite_table sprites;
    origin origin;
    const char *meta;

    /* Set by rig_finish. */
    text_map by_path;
    text_map by_name;     /* a last name to the first part that has it */
    size_t trunk;         /* or NO_PART */
    size_t *draw_order;   /* every part, back to front */
    size_t *listed_order; /* the parts as they were written */
    size_t listed_count;
};

struct part part_defaults(void);

/* Checks a rig whose `parts` are in written order, adds the root if need be, and sorts and indexes the parts. */
bool rig_finish(struct arena *arena, struct rig *rig, error *err);
/* An unfinished copy to edit, with its parts in written order. It shares texts and lists with `rig`. */
struct rig *rig_draft(struct arena *arena, const struct rig *rig);

/* By exact path; NO_PART when there is none. */
size_t rig_find(const struct rig *rig, const char *path);
/* By path, else by a last name that only one part has; else NO_PART. */
size_t rig_find_named(const struct rig *rig, const char *name);
/* The same, with an error that names the candidates. Finding those visits every part. */
bool rig_resolve(const struct rig *rig, const char *name, size_t *part, error *err);

/* A path is "" or names joined by single slashes, at most MOST_PATH_DEPTH of them. */
bool check_path(const char *path, error *err);
/* `below` under `root`; either may be "". */
const char *path_join(struct arena *arena, const char *root, const char *below);
/* The inverse: what follows `root` in `path`, or NULL when the path is not within it. */
const char *path_below(const char *root, const char *path);
