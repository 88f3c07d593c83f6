/* Unity's YAML as a tree. Scalars stay text: a guid can look like a number, and a name like a boolean. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

#define MOST_YAML_DEPTH 64
#define MOST_YAML_BYTES (512 * MIB)

typedef enum { NODE_SCALAR, NODE_LIST, NODE_MAP } node_kind;

struct node {
    const char *key;          /* in a map; else NULL */
    const char *text;         /* a scalar's; else NULL */
    const struct node *first; /* of a list's items or a map's members; repeated keys are all kept */
    const struct node *next;
    uint32_t count;
    uint32_t line;       /* from 1 */
    uint32_t start, end; /* offsets in the file of the whole lines that it lies on, its key and last line break too */
    node_kind kind;
};

/* Declares `child` and visits each item or member of `parent`, which may be NULL. */
#define each_child(child, parent)                                                                                      \
    for (const struct node *(child) = node_first(parent); (child); (child) = (child)->next)

/* One object of a file. A .meta is one document, of class 0. */
struct unity_document {
    int class_id;
    int64_t file_id;
    bool stripped;
    const struct node *root; /* the top-level map */
    const struct node *body; /* its last member that is a map: the object under its class name, or NULL */
};

typedef LIST(struct unity_document) unity_documents;

#define ANY_CLASS (-1)

/* What to parse of the documents of one class. The rest is skipped line by line and never reaches libyaml. */
typedef struct {
    int class_id;
    const char *const *members; /* the members of the body to keep; ends with NULL */
    const char *const *dropped; /* keys to skip within the items of their lists; ends with NULL, or is NULL */
} unity_wanted;

/* `wanted` ends with an entry whose `members` is NULL, and documents of other classes are left out; NULL parses
 * everything. An error names the line, the cause and the cure, and the caller adds the file. */
bool unity_parse(struct arena *arena, bytes file, const unity_wanted *wanted, unity_documents *documents, error *err);

/* Each of these takes NULL for a node. */
static inline const struct node *node_first(const struct node *node)
{
    return node ? node->first : NULL;
}
/* The first member with this key, or NULL. */
const struct node *node_get(const struct node *map, const char *key);
/* The same through nested maps: "m_LocalPosition.x". */
const struct node *node_at(const struct node *map, const char *dotted_keys);
/* The member's text; NULL when it is missing or not a scalar. */
const char *node_text(const struct node *map, const char *key);

/* Unity's floats, which include Infinity and NaN. False when `text` is NULL or no number. */
bool unity_number(const char *text, double *value);
bool unity_integer(const char *text, int64_t *value);
/* Leaves `value` alone when the member is missing; what is no number, or a vast one, is an error that names its line.
 */
bool node_number(const struct node *map, const char *dotted_keys, double *value, error *err);

#define GUID_SIZE 32

/* {fileID, guid}. A file id of 0 is null, and an empty guid means the same file. */
typedef struct {
    int64_t file_id;
    char guid[GUID_SIZE + 1]; /* lower case */
} unity_ref;

/* A missing node is the null reference; a malformed one is an error. */
bool node_ref(const struct node *node, unity_ref *ref, error *err);
/* False unless `text` is GUID_SIZE hex digits. */
bool guid_read(bytes text, char guid[GUID_SIZE + 1]);
