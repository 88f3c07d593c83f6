#include "formats/unity/export/patch.h"

#include "base/text.h"
#include "formats/unity/anim.h"

#define INDENT 2
#define BINDINGS "m_ClipBindingConstant"

static const char *const section_names[SECTION_COUNT] = {
    "m_RotationCurves", "m_EulerCurves",    "m_PositionCurves", "m_ScaleCurves",       "m_FloatCurves", "m_PPtrCurves",
    "genericBindings",  "pptrCurveMapping", "m_EditorCurves",   "m_EulerEditorCurves", "m_Events"};

static bool is_nested(section list)
{
    return list == SECTION_BINDINGS || list == SECTION_REFERENCE_MAP;
}

static int indent_of(section list)
{
    return is_nested(list) ? 2 * INDENT : INDENT;
}

bool patch_open(struct arena *arena, bytes file, struct patch *patch, error *err)
{
    *patch = (struct patch){.arena = arena, .file = file};
    unity_documents documents;
    if (!unity_parse(arena, file, NULL, &documents, err))
        return false;
    for (size_t i = 0; i < documents.count && !patch->body; i++)
        if (documents.items[i].class_id == CLASS_CLIP)
            patch->body = documents.items[i].body;
    if (!node_first(patch->body))
        return fail(err, ERROR_UNREADABLE, "it holds no Unity AnimationClip");
    for (section list = 0; list < SECTION_COUNT; list++) {
        patch->lists[list] =
            node_get(is_nested(list) ? node_get(patch->body, BINDINGS) : patch->body, section_names[list]);
        patch->counts[list] = patch->lists[list] ? patch->lists[list]->count : 0;
    }
    return true;
}

void patch_close(struct patch *patch)
{
    buffer_free(&patch->text);
}

static void add_splice(struct patch *patch, size_t start, size_t end, size_t rank)
{
    splice *added = list_add(patch->arena, &patch->splices);
    if (added)
        *added = (splice){start, end, patch->text_used, patch->text.size, rank};
    else
        patch->text.failed = true;
    patch->text_used = patch->text.size;
}

/* The column at which a node's line has `text`, after blanks and dashes. New lines fit only among lines that are laid
 * out as Unity's are, so anything else is noted. */
static size_t expect_start(struct patch *patch, const struct node *node, const char *text)
{
    const char *line = patch->file.data + node->start;
    size_t size = node->end - node->start, column = 0;
    while (column < size && (line[column] == ' ' || (line[column] == '-' && *text != '-')))
        column++;
    if (size - column >= strlen(text) && memcmp(line + column, text, strlen(text)) == 0)
        return column;
    patch->foreign_layout = true;
    return 0;
}

static void expect_list(struct patch *patch, section list, const struct node *item)
{
    const struct node *node = patch->lists[list];
    size_t indent = (size_t)indent_of(list);
    if ((node && (expect_start(patch, node, node->key) != indent || node->kind == NODE_MAP)) ||
        (item && expect_start(patch, item, "- ") != indent))
        patch->foreign_layout = true;
}

static void insert_in_body(struct patch *patch, size_t rank)
{
    const struct node *first = patch->body->first;
    patch->foreign_layout |= expect_start(patch, first, first->key) != INDENT;
    add_splice(patch, patch->body->end, patch->body->end, rank);
}

/* Old versions lack some lists, and those are added last. */
static void insert_in_list(struct patch *patch, section list)
{
    const struct node *node = patch->lists[list];
    if (node)
        add_splice(patch, node->end, node->end, 0);
    else
        insert_in_body(patch, 2 * list + 2);
}

void patch_put_item(struct patch *patch, section list, const struct node *old)
{
    expect_list(patch, list, old ? old : node_first(patch->lists[list]));
    if (old) {
        add_splice(patch, old->start, old->end, 0);
    } else if (patch->lists[list] || !is_nested(list)) {
        insert_in_list(patch, list);
        patch->counts[list]++;
    } else { /* Unity derives the bindings where a file has none */
        patch->text.size = patch->text_used;
    }
}

void patch_remove_item(struct patch *patch, section list, const struct node *item)
{
    patch_put_item(patch, list, item);
    patch->counts[list]--;
}

/* Makes a line of the value that is waiting for its place. */
static void add_key(struct patch *patch, int indent, const char *key)
{
    size_t size = patch->text.size - patch->text_used;
    const char *waiting = arena_slice(patch->arena, buffer_bytes(&patch->text).data + patch->text_used, size);
    patch->text.size = patch->text_used;
    patch->text.failed |= !waiting;
    buffer_format(&patch->text, "%*s%s: %s\n", indent, "", key, waiting ? waiting : "");
}

void patch_set_value(struct patch *patch, const struct node *map, const char *key)
{
    const struct node *member = node_get(map, key), *model = member ? member : map->first;
    patch->foreign_layout |= !model || !model->key;
    size_t column = model && model->key ? expect_start(patch, model, model->key) : 0;
    add_key(patch, member ? 0 : (int)column, key);
    if (member)
        add_splice(patch, member->start + column, member->end, 0);
    else
        add_splice(patch, map->end, map->end, map == patch->body ? SIZE_MAX : 0);
}

void patch_add_member(struct patch *patch)
{
    insert_in_body(patch, SIZE_MAX);
}

void patch_copy_member(struct patch *patch, const struct node *member)
{
    size_t start = member->start + expect_start(patch, member, member->key);
    buffer_format(&patch->text, "%*s", 2 * INDENT, "");
    for (size_t at = start; at < member->end; at++)
        if (patch->file.data[at] != '\r')
            buffer_char(&patch->text, patch->file.data[at]);
    if (patch->file.data[member->end - 1] != '\n')
        buffer_char(&patch->text, '\n');
}

/* A list that gains its first item, or loses its last, is spelt differently. */
static void respell_lists(struct patch *patch)
{
    for (section list = 0; list < SECTION_COUNT; list++) {
        const struct node *node = patch->lists[list];
        if ((node_first(node) == NULL) == (patch->counts[list] == 0))
            continue;
        buffer_format(&patch->text, "%*s%s:%s\n", indent_of(list), "", section_names[list],
                      patch->counts[list] ? "" : " []");
        if (node)
            add_splice(patch, node->start, node->end, 0);
        else
            insert_in_body(patch, 2 * list + 1);
    }
}

static int compare_sizes(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

/* At one place, insertions come before a replacement. */
static int compare_splices(const void *left, const void *right)
{
    const splice *a = left, *b = right;
    if (a->start != b->start)
        return compare_sizes(a->start, b->start);
    return a->end != b->end ? compare_sizes(a->end, b->end) : compare_sizes(a->rank, b->rank);
}

static void write_lines(buffer *out, const char *text, size_t size, bool crlf)
{
    for (const char *end = text + size, *line_end; crlf && (line_end = memchr(text, '\n', size));) {
        buffer_add(out, text, (size_t)(line_end - text));
        buffer_text(out, "\r\n");
        text = line_end + 1;
        size = (size_t)(end - text);
    }
    buffer_add(out, text, size);
}

bool patch_apply(struct patch *patch, buffer *out, error *err)
{
    respell_lists(patch);
    if (patch->text.failed ||
        !sort_stable(patch->arena, patch->splices.items, patch->splices.count, sizeof(splice), compare_splices))
        return fail_memory(err);
    if (patch->foreign_layout)
        return fail(err, ERROR_INVALID,
                    "the imported .anim is not indented as Unity writes it, so the edits cannot be put into it; save "
                    "it in Unity and import it again");
    bytes file = patch->file;
    bool crlf = memmem(file.data, file.size, "\r\n", 2) != NULL;
    size_t copied = 0;
    for (size_t i = 0; i < patch->splices.count; i++) {
        const splice *next = &patch->splices.items[i];
        if (next->start < copied) /* within something that was replaced whole */
            continue;
        buffer_add(out, file.data + copied, next->start - copied);
        if (copied < file.size && next->start == file.size && file.data[file.size - 1] != '\n')
            write_lines(out, "\n", 1, crlf);
        write_lines(out, buffer_bytes(&patch->text).data + next->text_start, next->text_end - next->text_start, crlf);
        copied = next->end;
    }
    buffer_add(out, file.data + copied, file.size - copied);
    return !out->failed || fail_memory(err);
}
