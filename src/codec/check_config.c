#include "codec/check_config.h"

#include "base/text.h"

#include <fnmatch.h>

/* The members that the file and each of its sections share. */
typedef struct {
    const json_t *rules, *tolerances, *landing, *contacts, *events;
    const json_t *meta;
} layer;

#define LAYER_FIELD_COUNT 6

static void layer_fields(layer *parts, field fields[LAYER_FIELD_COUNT])
{
    const field table[LAYER_FIELD_COUNT] = {
        {"rules", FIELD_OBJECT, &parts->rules},     {"tolerances", FIELD_OBJECT, &parts->tolerances},
        {"landing", FIELD_OBJECT, &parts->landing}, {"contacts", FIELD_OBJECT, &parts->contacts},
        {"events", FIELD_OBJECT, &parts->events},   {"meta", FIELD_ANY, &parts->meta},
    };
    memcpy(fields, table, sizeof table);
}

static bool read_event_rule(struct arena *arena, const json_t *json, struct event_rule *rule, error *err)
{
    const field fields[] = {
        {"marks", FIELD_WORD, &rule->marks, .required = true, .words = event_mark_names},
        {"parts", FIELD_TEXTS, &rule->parts},
        {"required", FIELD_FLAG, &rule->required},
    };
    if (!json_is_object(json))
        return read_field(arena, json, &fields[0], err);
    if (!read_fields(arena, json, fields, COUNT(fields), err))
        return false;
    return !rule->parts.count || rule->marks == MARKS_DOWN || rule->marks == MARKS_UP ||
           fail_at(err, "parts", ERROR_INVALID,
                   "'parts' is for an event that marks down or up; a landing's part is the 'path' of 'landing'");
}

static bool read_event_rules(struct arena *arena, const json_t *events, struct check_settings *settings, error *err)
{
    if (json_object_size(events) > MOST_EVENT_RULES)
        return fail(err, ERROR_INVALID, "at most %d events can be named", MOST_EVENT_RULES);
    const char *name;
    const json_t *member;
    each_member (events, name, member) {
        struct event_rule rule = {name};
        if (!read_event_rule(arena, member, &rule, err))
            return fail_within(err, name);
        if (!add_event_rule(arena, settings, &rule))
            return fail_memory(err);
    }
    return true;
}

static bool read_group(struct arena *arena, const char *name, const json_t *json, const field *fields, size_t count,
                       error *err)
{
    return !json || read_fields(arena, json, fields, count, err) || fail_within(err, name);
}

static bool apply_layer(struct arena *arena, const layer *parts, struct check_settings *settings, error *err)
{
    field rules[CHECK_RULE_COUNT], tolerances[TOLERANCE_FIELD_COUNT], landing[CHECK_LANDING_FIELD_COUNT];
    for (size_t i = 0; i < COUNT(rules); i++)
        rules[i] = (field){check_rule_names[i], FIELD_WORD, &settings->rules[i], .words = severity_names};
    tolerance_fields(&settings->tolerances, tolerances);
    check_landing_fields(settings, landing);
    struct contact_query *query = &settings->contacts;
    const field contacts[] = {
        {"parts", FIELD_TEXTS, &query->parts},
        {"ground", FIELD_NUMBER, &query->ground, &query->has_ground},
        {"tolerance", FIELD_NUMBER, &query->tolerance, &query->has_tolerance, .not_negative = true},
    };
    return read_group(arena, "rules", parts->rules, rules, COUNT(rules), err) &&
           read_group(arena, "tolerances", parts->tolerances, tolerances, COUNT(tolerances), err) &&
           read_group(arena, "landing", parts->landing, landing, COUNT(landing), err) &&
           read_group(arena, "contacts", parts->contacts, contacts, COUNT(contacts), err) &&
           (!parts->events || read_event_rules(arena, parts->events, settings, err) || fail_within(err, "events"));
}

static bool apply_section(struct arena *arena, const json_t *json, struct check_settings *settings, error *err)
{
    layer parts = {0};
    field fields[] = {
        [LAYER_FIELD_COUNT] = {"expect", FIELD_NUMBER, &settings->expected, &settings->has_expected,
                               .not_negative = true},
    };
    layer_fields(&parts, fields);
    return read_fields(arena, json, fields, COUNT(fields), err) && apply_layer(arena, &parts, settings, err);
}

/* People on Windows write backslashes, and many start with "./". */
static const char *tidy_pattern(struct arena *arena, const char *typed)
{
    char *pattern = arena_text(arena, typed);
    for (char *at = pattern; at && *at && *at != '#'; at++)
        if (*at == '\\')
            *at = '/';
    return pattern && text_starts_with(pattern, "./") ? pattern + 2 : pattern;
}

static bool add_section(struct arena *arena, struct check_config *config, const char *typed, const json_t *json,
                        error *err)
{
    struct check_settings trial = config->settings;
    if (!apply_section(arena, json, &trial, err))
        return false;
    const char *pattern = tidy_pattern(arena, typed);
    struct clip_section *section = pattern ? list_add(arena, &config->sections) : NULL;
    if (!section)
        return fail_memory(err);
    *section = (struct clip_section){pattern, json};
    if (text_map_get(&config->by_pattern, pattern) != NOT_FOUND)
        return fail(err, ERROR_INVALID, "'%s' has an entry already; join the two", pattern);
    if (!text_map_put(arena, &config->by_pattern, pattern, config->sections.count - 1))
        return fail_memory(err);
    if (!strpbrk(pattern, "*?"))
        return true;
    if (config->globs.count == MOST_CLIP_PATTERNS)
        return fail(err, ERROR_INVALID, "at most %d entries may have wildcards", MOST_CLIP_PATTERNS);
    size_t *glob = list_add(arena, &config->globs);
    if (glob)
        *glob = config->sections.count - 1;
    return glob || fail_memory(err);
}

struct check_config check_config_defaults(void)
{
    return (struct check_config){.settings = check_defaults(), .sheet = {NAN, NAN, {NAN, NAN}}};
}

bool parse_check_config(struct arena *arena, bytes text, struct check_config *config, error *err)
{
    *config = check_config_defaults();
    layer parts = {0};
    const json_t *json = parse_json(arena, text, err), *clips = NULL, *section;
    const char *schema, *pattern;
    field fields[] = {
        [LAYER_FIELD_COUNT] = {"clips", FIELD_OBJECT, &clips},
        {"exclude", FIELD_TEXTS, &config->excludes},
        {"frameRate", FIELD_NUMBER, &config->sheet.frame_rate, .positive = true},
        {"pivot", FIELD_POINT, &config->sheet.pivot},
        {"pixelsPerUnit", FIELD_NUMBER, &config->sheet.pixels_per_unit, .positive = true},
        {"$schema", FIELD_TEXT, &schema},
    };
    layer_fields(&parts, fields);
    if (!json || !read_fields(arena, json, fields, COUNT(fields), err) ||
        !apply_layer(arena, &parts, &config->settings, err))
        return false;
    each_member (clips, pattern, section) {
        if (!add_section(arena, config, pattern, section, err))
            return fail_within(err, pattern) || fail_within(err, "clips");
    }
    return true;
}

static bool note_section(struct arena *arena, section_list *list, size_t index)
{
    if (index == NOT_FOUND)
        return true;
    size_t *added = list_add(arena, list);
    if (added)
        *added = index;
    return added != NULL;
}

static bool match_sections(struct arena *arena, const struct check_config *config, const char *path, const char *tag,
                           section_list *matched)
{
    const char *tagged = tag ? arena_format(arena, "%s#%s", path, tag) : path;
    if (!tagged)
        return false;
    for (size_t i = 0; i < config->globs.count; i++) {
        const char *pattern = config->sections.items[config->globs.items[i]].pattern;
        bool matches = fnmatch(pattern, path, 0) == 0 || (tag && fnmatch(pattern, tagged, 0) == 0);
        if (matches && !note_section(arena, matched, config->globs.items[i]))
            return false;
    }
    return note_section(arena, matched, text_map_get(&config->by_pattern, path)) &&
           (!tag || note_section(arena, matched, text_map_get(&config->by_pattern, tagged)));
}

bool apply_sections(struct arena *arena, const struct check_config *config, const char *path, const char *tag,
                    struct check_settings *settings, section_list *applied, error *err)
{
    *applied = (section_list){0};
    if (!match_sections(arena, config, path, tag, applied))
        return fail_memory(err);
    for (size_t i = 0; i < applied->count; i++)
        if (!apply_section(arena, config->sections.items[applied->items[i]].json, settings, err))
            return false;
    return true;
}
