/* An event here is a time and a name. Its script parameters stay in the source, so each is matched with its item. */
#include "base/text.h"
#include "formats/unity/anim.h"
#include "formats/unity/export/rewrite.h"
#include "formats/unity/export/scalars.h"

typedef struct {
    struct event event;
    const struct node *node;
    size_t next_alike; /* or NOT_FOUND */
    bool taken;
} source_event;

struct matching {
    struct arena *arena;
    const struct clip *clip;
    LIST(source_event) sources; /* by time */
    const source_event **found; /* for each of the clip's events, or NULL */
};

enum { SAME_TIME = 1, SAME_NAME = 2 };

static int compare_times(const void *left, const void *right)
{
    double a = ((const source_event *)left)->event.time, b = ((const source_event *)right)->event.time;
    return (a > b) - (a < b);
}

static bool read_sources(struct matching *matching, const struct node *list)
{
    each_child (node, list) {
        source_event *source = list_add(matching->arena, &matching->sources);
        if (!source)
            return false;
        const char *name = node_text(node, "functionName");
        *source = (source_event){.event.name = name && *name ? name : UNITY_UNNAMED, .node = node};
        unity_number(node_text(node, "time"), &source->event.time);
    }
    return sort_stable(matching->arena, matching->sources.items, matching->sources.count, sizeof(source_event),
                       compare_times);
}

static bool all_alike(const struct clip *a, const struct clip *b, unsigned likeness)
{
    for (size_t i = 0; i < a->events.count && i < b->events.count; i++) {
        const struct event *left = &a->events.items[i], *right = &b->events.items[i];
        if (!text_equal(left->name, right->name) || (likeness & SAME_TIME && (float)left->time != (float)right->time))
            return false;
    }
    return a->events.count == b->events.count;
}

static const char *likeness_key(struct arena *arena, const struct event *event, unsigned likeness)
{
    return arena_format(arena, "%a %s", likeness & SAME_TIME ? (double)(float)event->time + 0.0 : 0,
                        likeness & SAME_NAME ? event->name : "");
}

/* Pairs, in order, the events that are still single and are alike in this way. */
static bool match(struct matching *matching, unsigned likeness)
{
    text_map first_alike = {0};
    for (size_t i = matching->sources.count; i > 0; i--) {
        source_event *source = &matching->sources.items[i - 1];
        if (source->taken)
            continue;
        const char *key = likeness_key(matching->arena, &source->event, likeness);
        source->next_alike = key ? text_map_get(&first_alike, key) : NOT_FOUND;
        if (!key || !text_map_put(matching->arena, &first_alike, key, i - 1))
            return false;
    }
    for (size_t i = 0; first_alike.count > 0 && i < matching->clip->events.count; i++) {
        const char *key = likeness_key(matching->arena, &matching->clip->events.items[i], likeness);
        if (!key)
            return false;
        size_t index = text_map_get(&first_alike, key);
        if (matching->found[i] || index >= matching->sources.count)
            continue;
        matching->sources.items[index].taken = true;
        matching->found[i] = &matching->sources.items[index];
        if (!text_map_put(matching->arena, &first_alike, key, matching->found[i]->next_alike))
            return false;
    }
    return true;
}

static void put_event(struct patch *patch, const struct event *event, const source_event *source)
{
    buffer_text(&patch->text, "  - time: ");
    yaml_float(&patch->text, event->time);
    buffer_text(&patch->text, "\n    functionName: ");
    yaml_text(&patch->text, text_equal(event->name, UNITY_UNNAMED) ? "" : event->name);
    buffer_char(&patch->text, '\n');
    if (!source)
        buffer_text(&patch->text, "    data: \n"
                                  "    objectReferenceParameter: {fileID: 0}\n"
                                  "    floatParameter: 0\n"
                                  "    intParameter: 0\n"
                                  "    messageOptions: 0\n");
    each_child (member, source ? source->node : NULL)
        if (member->key && !text_equal(member->key, "time") && !text_equal(member->key, "functionName"))
            patch_copy_member(patch, member);
    patch_put_item(patch, SECTION_EVENTS, NULL);
}

bool rewrite_events(struct export_job *job, error *err)
{
    const struct clip *clip = job->input.clip, *imported = job->input.imported;
    if (all_alike(clip, imported, SAME_TIME | SAME_NAME))
        return true;
    /* In a clip that was retimed, an event may have come to lie where its namesake was. */
    bool retimed = (float)clip->length != (float)imported->length && all_alike(clip, imported, SAME_NAME);
    struct matching matching = {.arena = job->arena, .clip = clip};
    matching.found = arena_array(job->arena, clip->events.count, sizeof(const source_event *));
    if (!matching.found || !read_sources(&matching, job->patch.lists[SECTION_EVENTS]) ||
        !(retimed || match(&matching, SAME_TIME | SAME_NAME)) || !match(&matching, SAME_NAME) ||
        !match(&matching, SAME_TIME))
        return fail_memory(err);
    each_child (node, job->patch.lists[SECTION_EVENTS])
        patch_remove_item(&job->patch, SECTION_EVENTS, node);
    for (size_t i = 0; i < clip->events.count; i++)
        put_event(&job->patch, &clip->events.items[i], matching.found[i]);
    return true;
}
