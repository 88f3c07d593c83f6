#include "ops/storage/outline.h"

#include "base/buffer.h"

/* Walks the inside of an object or array. */
typedef struct {
    const char *at, *end;
} cursor;

static cursor inside(bytes container)
{
    return (cursor){container.data + 1, container.data + (container.size > 1 ? container.size - 1 : 1)};
}

/* The next name or value, and the colon or comma after it. */
static bytes take(cursor *rest)
{
    const char *start = rest->at, *at = start;
    for (int depth = 0; at < rest->end && (depth > 0 || (*at != ',' && *at != ':')); at++) {
        if (*at == '"') {
            for (at++; at < rest->end - 1 && *at != '"';)
                at += *at == '\\' ? 2 : 1;
        } else {
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        }
    }
    at = at < rest->end ? at : rest->end;
    rest->at = at < rest->end ? at + 1 : at;
    return (bytes){start, (size_t)(at - start)};
}

static char *unquoted(struct arena *arena, bytes quoted)
{
    cursor text = inside(quoted);
    return arena_slice(arena, text.at, (size_t)(text.end - text.at));
}

static bytes member_of(bytes object, const char *quoted_name)
{
    for (cursor rest = inside(object); rest.at < rest.end;) {
        bytes name = take(&rest), text = take(&rest);
        if (same_bytes(name, bytes_of(quoted_name)))
            return text;
    }
    return bytes_of("\"\"");
}

bool object_split(struct arena *arena, bytes object, roster *members)
{
    for (cursor rest = inside(object); rest.at < rest.end;) {
        const char *name = unquoted(arena, take(&rest));
        if (!name || !roster_append(arena, members, name, take(&rest)))
            return false;
    }
    return true;
}

static bool split_parts(struct arena *arena, bytes array, roster *parts)
{
    for (cursor rest = inside(array); rest.at < rest.end;) {
        bytes part = take(&rest);
        const char *path = unquoted(arena, member_of(part, "\"path\""));
        if (!path || !roster_append(arena, parts, path, part))
            return false;
    }
    return true;
}

/* An event is known by its name and time, and a repeat by its count as well. */
static bool split_events(struct arena *arena, bytes array, roster *events)
{
    text_map repeats = {0};
    for (cursor rest = inside(array); rest.at < rest.end;) {
        bytes event = take(&rest), name = member_of(event, "\"name\""), time = member_of(event, "\"time\"");
        const char *first = arena_format(arena, "%.*s at %.*s", (int)name.size, name.data, (int)time.size, time.data);
        if (!first)
            return false;
        size_t earlier = text_map_get(&repeats, first), count = earlier == NOT_FOUND ? 1 : earlier + 1;
        const char *known_as = count == 1 ? first : arena_format(arena, "%s (%zu)", first, count);
        if (!known_as || !text_map_put(arena, &repeats, first, count) || !roster_append(arena, events, known_as, event))
            return false;
    }
    return true;
}

static bool split_member(struct arena *arena, const char *name, bytes text, outline *into)
{
    if (strcmp(name, "sprites") == 0)
        return object_split(arena, text, &into->sections[SECTION_SPRITES]);
    if (strcmp(name, "parts") == 0)
        return split_parts(arena, text, &into->sections[SECTION_PARTS]);
    if (strcmp(name, "events") == 0)
        return split_events(arena, text, &into->sections[SECTION_EVENTS]);
    return strcmp(name, "tracks") == 0 || roster_append(arena, &into->sections[SECTION_SETTINGS], name, text);
}

bool outline_split(struct arena *arena, bytes text, outline *into)
{
    for (cursor rest = inside(text); rest.at < rest.end;) {
        const char *name = unquoted(arena, take(&rest));
        if (!name || !split_member(arena, name, take(&rest), into))
            return false;
    }
    return true;
}

static void add_entries(buffer *out, const roster *list, bool named)
{
    for (size_t i = 0; i < list->order.count; i++) {
        const roster_entry *entry = roster_at(list, i);
        if (i > 0)
            buffer_char(out, ',');
        if (named) {
            buffer_char(out, '"');
            buffer_text(out, entry->name);
            buffer_text(out, "\":");
        }
        buffer_add(out, entry->text.data, entry->text.size);
    }
}

bool object_join(struct arena *arena, const roster *members, bytes *object, error *err)
{
    buffer out = {0};
    buffer_char(&out, '{');
    add_entries(&out, members, true);
    buffer_char(&out, '}');
    return buffer_keep(&out, arena, object, err);
}

bool outline_join(struct arena *arena, document_kind kind, const outline *pieces, bytes *text, error *err)
{
    const roster *settings = &pieces->sections[SECTION_SETTINGS];
    buffer out = {0};
    buffer_text(&out, "{\"sprites\":{");
    add_entries(&out, &pieces->sections[SECTION_SPRITES], true);
    buffer_text(&out, kind == DOCUMENT_RIG ? "},\"parts\":[" : "},\"events\":[");
    add_entries(&out, &pieces->sections[kind == DOCUMENT_RIG ? SECTION_PARTS : SECTION_EVENTS], false);
    buffer_text(&out, settings->order.count > 0 ? "]," : "]");
    add_entries(&out, settings, true);
    buffer_char(&out, '}');
    return buffer_keep(&out, arena, text, err);
}
