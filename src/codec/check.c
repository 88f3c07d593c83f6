#include "codec/check.h"

void check_landing_fields(struct check_settings *settings, field fields[CHECK_LANDING_FIELD_COUNT])
{
    field all[LANDING_FIELD_COUNT];
    landing_fields(&settings->landing, all);
    memcpy(fields, all, CHECK_LANDING_FIELD_COUNT * sizeof *all);
    fields[LANDING_FIELD_THRESHOLD].required = false;
    fields[LANDING_FIELD_THRESHOLD].help = "the most that an edge may move and count as still (default 0.1)";
    fields[LANDING_FIELD_MEASURE].given = &settings->has_measure;
    fields[LANDING_FIELD_MEASURE].help = "bounds or pixels (default: pixels where bounds see nothing)";
    fields[LANDING_FIELD_SPACE].given = &settings->has_space;
    fields[LANDING_FIELD_SPACE].help = "local or world (default: world where curves move a part)";
}

void tolerance_fields(check_tolerances *tolerances, field fields[TOLERANCE_FIELD_COUNT])
{
    const field table[TOLERANCE_FIELD_COUNT] = {
        {"time", FIELD_NUMBER, &tolerances->time, &tolerances->has_time, .not_negative = true, .placeholder = "SECONDS",
         .help = "between an event and what it marks (default: one frame, at least 0.05)"},
        {"drift", FIELD_NUMBER, &tolerances->drift, .not_negative = true, .placeholder = "UNITS",
         .help = "how far a planted foot may stray (default 0.01)"},
        {"limit", FIELD_NUMBER, &tolerances->limit, .not_negative = true, .placeholder = "DEGREES",
         .help = "how far a rotation may pass its limit (default 0.5)"},
        {"seamDistance", FIELD_NUMBER, &tolerances->seam_distance, .not_negative = true, .placeholder = "UNITS",
         .help = "how far a position may jump as a clip loops (default 0.05)"},
        {"seamAngle", FIELD_NUMBER, &tolerances->seam_angle, .not_negative = true, .placeholder = "DEGREES",
         .help = "the same for a rotation (default 5)"},
        {"seamScale", FIELD_NUMBER, &tolerances->seam_scale, .not_negative = true, .placeholder = "N",
         .help = "the same for a scale (default 0.05)"},
    };
    memcpy(fields, table, sizeof table);
}

void check_fields(struct check_options *options, field fields[CHECK_FIELD_COUNT])
{
    struct check_settings *settings = &options->settings;
    const field own[CHECK_FIELD_COUNT - TOLERANCE_FIELD_COUNT - CHECK_LANDING_FIELD_COUNT] = {
        {"event", FIELD_TEXTS, &options->events, .placeholder = "NAME",
         .help = "an event that marks the landing, as 'land' does; may be repeated"},
        {"contactEvent", FIELD_TEXTS, &options->contact_events, .placeholder = "NAME",
         .help = "an event that marks a foot coming down, as 'step' and 'footstep' do; may be repeated"},
        {"part", FIELD_TEXTS, &options->parts, .placeholder = "PART",
         .help = "a part whose contacts those events mark (default: the feet); may be repeated"},
        {"expect", FIELD_NUMBER, &settings->expected, &settings->has_expected, .not_negative = true,
         .placeholder = "SECONDS", .help = "the time at which the clips must land"},
        {"skip", FIELD_TEXTS, &options->skipped, .placeholder = "RULE", .help = "turn a rule off; may be repeated"},
    };
    memcpy(fields, own, sizeof own);
    tolerance_fields(&settings->tolerances, fields + COUNT(own));
    fields[COUNT(own)].name = "tolerance";
    check_landing_fields(settings, fields + COUNT(own) + TOLERANCE_FIELD_COUNT);
}

static bool add_events(struct arena *arena, struct check_settings *settings, const text_list *names, event_mark marks,
                       error *err)
{
    if (names->count > MOST_EVENT_RULES)
        return fail(err, ERROR_INVALID, "at most %d events can be named", MOST_EVENT_RULES);
    for (size_t i = 0; i < names->count; i++)
        if (!add_event_rule(arena, settings, &(struct event_rule){names->items[i], marks}))
            return fail_memory(err);
    return true;
}

bool apply_check_options(struct arena *arena, struct check_options *options, error *err)
{
    struct check_settings *settings = &options->settings;
    check_rule rule;
    const field skipped = {"skip", FIELD_WORD, &rule, .words = check_rule_names};
    for (size_t i = 0; i < options->skipped.count; i++) {
        if (!read_field_text(arena, options->skipped.items[i], &skipped, skipped.name, err))
            return false;
        settings->rules[rule] = SEVERITY_OFF;
    }
    if (options->parts.count)
        settings->contacts.parts = options->parts;
    return add_events(arena, settings, &options->events, MARKS_LANDING, err) &&
           add_events(arena, settings, &options->contact_events, MARKS_DOWN, err);
}

void write_check_report(writer *json, const struct check_report *report)
{
    write_flag(json, "passed", report->error_count == 0);
    open_array(json, "findings");
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct finding *finding = &report->findings.items[i];
        open_object(json, NULL);
        write_text(json, "rule", check_rule_names[finding->rule]);
        write_text(json, "severity", severity_names[finding->severity]);
        write_text(json, "part", finding->part);
        write_number(json, "time", finding->time);
        write_text(json, "message", finding->message);
        close_object(json);
    }
    close_array(json);
    write_notices(json, "warnings", &report->warnings);
}
