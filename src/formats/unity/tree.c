#include "formats/unity/tree.h"

#include "formats/unity/excerpt.h"

#include <yaml.h>

/* A list or map that is still being read. */
typedef struct {
    struct node *node, *last;
    const char *key; /* of the member whose value comes next */
    excerpt_line key_line;
    bool flow;
} open_node;

struct builder {
    struct arena *arena;
    struct excerpt *excerpt;
    size_t documents_begun;
    open_node open[MOST_YAML_DEPTH];
    size_t depth;
};

static excerpt_line line_at(const struct builder *builder, size_t line)
{
    size_t last = builder->excerpt->lines.count - 1;
    return builder->excerpt->lines.items[line < last ? line : last];
}

static uint32_t end_of(const struct builder *builder, const yaml_event_t *event)
{
    size_t line = event->end_mark.line;
    return line_at(builder, event->end_mark.column == 0 && line > event->start_mark.line ? line - 1 : line).end;
}

static bool fail_syntax(error *err, uint32_t line, const char *problem)
{
    return fail(err, ERROR_UNREADABLE,
                "line %u is not YAML as Unity writes it (%s); restore the file from version control", line, problem);
}

static struct node *add_node(struct builder *builder, node_kind kind, const yaml_event_t *event)
{
    struct node *node = arena_new(builder->arena, struct node);
    if (!node)
        return NULL;
    open_node *parent = builder->depth ? &builder->open[builder->depth - 1] : NULL;
    excerpt_line line = parent && parent->key ? parent->key_line : line_at(builder, event->start_mark.line);
    *node = (struct node){.kind = kind, .line = line.number, .start = line.start, .end = end_of(builder, event)};
    if (!parent) {
        builder->excerpt->documents.items[builder->documents_begun - 1].root = node;
        return node;
    }
    node->key = parent->key;
    parent->key = NULL;
    if (parent->last)
        parent->last->next = node;
    else
        parent->node->first = node;
    parent->last = node;
    parent->node->count++;
    return node;
}

static bool expects_key(const struct builder *builder)
{
    return builder->depth && builder->open[builder->depth - 1].node->kind == NODE_MAP &&
           !builder->open[builder->depth - 1].key;
}

static bool add_scalar(struct builder *builder, const yaml_event_t *event, error *err)
{
    const char *text = arena_slice(builder->arena, (const char *)event->data.scalar.value, event->data.scalar.length);
    if (!text)
        return fail_memory(err);
    if (expects_key(builder)) {
        builder->open[builder->depth - 1].key = text;
        builder->open[builder->depth - 1].key_line = line_at(builder, event->start_mark.line);
        return true;
    }
    struct node *node = add_node(builder, NODE_SCALAR, event);
    if (!node)
        return fail_memory(err);
    node->text = text;
    return true;
}

static bool open_container(struct builder *builder, const yaml_event_t *event, error *err)
{
    uint32_t line = line_at(builder, event->start_mark.line).number;
    if (expects_key(builder))
        return fail_syntax(err, line, "a key is not plain text");
    if (builder->depth == MOST_YAML_DEPTH)
        return fail(err, ERROR_TOO_LARGE, "line %u is nested more than %d deep; restore the file from version control",
                    line, MOST_YAML_DEPTH);
    bool is_map = event->type == YAML_MAPPING_START_EVENT;
    struct node *node = add_node(builder, is_map ? NODE_MAP : NODE_LIST, event);
    if (!node)
        return fail_memory(err);
    bool flow = is_map ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                       : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    builder->open[builder->depth++] = (open_node){.node = node, .flow = flow};
    return true;
}

/* libyaml places the end of a block at whatever follows it, so a block ends with its last child. */
static void close_container(struct builder *builder, const yaml_event_t *event)
{
    if (builder->depth == 0)
        return;
    open_node *open = &builder->open[--builder->depth];
    open->node->end = open->flow || !open->last ? end_of(builder, event) : open->last->end;
}

static bool take_event(struct builder *builder, const yaml_event_t *event, error *err)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return add_scalar(builder, event, err);
    case YAML_MAPPING_START_EVENT:
    case YAML_SEQUENCE_START_EVENT:
        return open_container(builder, event, err);
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        close_container(builder, event);
        return true;
    case YAML_DOCUMENT_START_EVENT:
        return ++builder->documents_begun <= builder->excerpt->documents.count ||
               fail_syntax(err, line_at(builder, event->start_mark.line).number, "an object starts in mid-line");
    case YAML_ALIAS_EVENT:
        return fail_syntax(err, line_at(builder, event->start_mark.line).number, "it has an alias");
    default:
        return true;
    }
}

static bool fail_parser(const struct builder *builder, const yaml_parser_t *parser, error *err)
{
    if (parser->error == YAML_MEMORY_ERROR)
        return fail_memory(err);
    size_t line = parser->problem_mark.line;
    if (parser->error == YAML_READER_ERROR) {
        line = 0;
        for (size_t i = 0; i < parser->problem_offset && i < builder->excerpt->size; i++)
            line += builder->excerpt->text[i] == '\n';
    }
    return fail_syntax(err, line_at(builder, line).number, parser->problem);
}

static bool read_events(struct builder *builder, yaml_parser_t *parser, error *err)
{
    for (bool ended = false; !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return fail_parser(builder, parser, err);
        ended = event.type == YAML_STREAM_END_EVENT;
        bool taken = take_event(builder, &event, err);
        yaml_event_delete(&event);
        if (!taken)
            return false;
    }
    return true;
}

static void find_bodies(unity_documents *documents)
{
    for (size_t i = 0; i < documents->count; i++) {
        each_child (member, documents->items[i].root)
            if (member->key && member->kind == NODE_MAP)
                documents->items[i].body = member;
    }
}

bool unity_parse(struct arena *arena, bytes file, const unity_wanted *wanted, unity_documents *documents, error *err)
{
    struct excerpt excerpt;
    *documents = (unity_documents){0};
    if (!excerpt_make(arena, file, wanted, &excerpt, err))
        return false;
    if (excerpt.documents.count == 0)
        return true;
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return fail_memory(err);
    yaml_parser_set_input_string(&parser, (const unsigned char *)excerpt.text, excerpt.size);
    struct builder builder = {.arena = arena, .excerpt = &excerpt};
    bool read = read_events(&builder, &parser, err);
    yaml_parser_delete(&parser);
    if (!read)
        return false;
    *documents = excerpt.documents;
    find_bodies(documents);
    return true;
}
