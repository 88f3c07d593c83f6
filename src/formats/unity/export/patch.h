/* Changes to the lines of a .anim file. Whatever is not changed goes out byte for byte. */
#pragma once

#include "base/buffer.h"
#include "formats/unity/tree.h"

/* The lists of a clip that are changed item by item. */
typedef enum {
    SECTION_QUATERNIONS,
    SECTION_EULERS,
    SECTION_POSITIONS,
    SECTION_SCALES,
    SECTION_FLOATS,
    SECTION_REFERENCES,
    SECTION_BINDINGS,
    SECTION_REFERENCE_MAP,
    SECTION_EDITOR,
    SECTION_EULER_EDITOR,
    SECTION_EVENTS,
    SECTION_COUNT,
} section;

typedef struct {
    size_t start, end;           /* in the file */
    size_t text_start, text_end; /* in the patch's text */
    size_t rank;                 /* orders insertions at one place */
} splice;

/* To change something, write the new lines to `text`, then call the function that says where they go. A failure
 * sticks, and patch_apply reports it. */
struct patch {
    buffer text;

    struct arena *arena;
    bytes file;
    const struct node *body;
    const struct node *lists[SECTION_COUNT]; /* NULL for one that the file lacks */
    size_t counts[SECTION_COUNT];            /* of the items that each will have */
    LIST(splice) splices;
    size_t text_used;
    bool foreign_layout;
};

bool patch_open(struct arena *arena, bytes file, struct patch *patch, error *err);
bool patch_apply(struct patch *patch, buffer *out, error *err);
void patch_close(struct patch *patch);

/* The text is one item. It takes the place of `old`, or goes last if that is NULL. */
void patch_put_item(struct patch *patch, section list, const struct node *old);
void patch_remove_item(struct patch *patch, section list, const struct node *item);
/* The text is a value with no line break. `map` is the body or lies within it; `key` is added if need be. */
void patch_set_value(struct patch *patch, const struct node *map, const char *key);
/* The text is a whole member that the body lacks. */
void patch_add_member(struct patch *patch);
/* Adds a member of one of the body's list items to the text, as a later member of another item. */
void patch_copy_member(struct patch *patch, const struct node *member);
