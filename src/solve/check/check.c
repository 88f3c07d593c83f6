#include "solve/check/inspection.h"

const char *const check_rule_names[] = {"event-time", "landing-time", "planted-foot",    "limit", "spin",
                                        "loop-seam",  "missing-path", "dangling-sprite", NULL};
const char *const severity_names[] = {"error", "warning", "off", NULL};
const char *const event_mark_names[] = {"landing", "down", "up", "nothing", NULL};

static rule_fn *const rules[CHECK_RULE_COUNT] = {
    [CHECK_EVENT_TIME] = check_event_times,
    [CHECK_LANDING_TIME] = check_landing_time,
    [CHECK_PLANTED_FOOT] = check_planted_feet,
    [CHECK_LIMIT] = check_limits,
    [CHECK_SPIN] = check_spins,
    [CHECK_LOOP_SEAM] = check_loop_seam,
    [CHECK_MISSING_PATH] = check_paths,
    [CHECK_DANGLING_SPRITE] = check_sprites,
};

struct check_settings check_defaults(void)
{
    static const struct event_rule step = {"step", MARKS_DOWN, .built_in = true};
    static const struct event_rule footstep = {"footstep", MARKS_DOWN, .built_in = true, .earlier = &step};
    static const struct event_rule land = {"land", MARKS_LANDING, .built_in = true, .earlier = &footstep};
    struct check_settings settings = {
        .tolerances = {.drift = 0.01, .limit = 0.5, .seam_distance = 0.05, .seam_angle = 5, .seam_scale = 0.05},
        .landing = landing_defaults(),
        .events = &land,
    };
    settings.landing.threshold = 0.1;
    return settings;
}

bool add_event_rule(struct arena *arena, struct check_settings *settings, const struct event_rule *rule)
{
    struct event_rule *added = arena_copy(arena, rule, 1, sizeof *rule);
    if (!added)
        return false;
    added->earlier = settings->events;
    settings->events = added;
    return true;
}

bool add_finding(struct inspection *inspection, const char *part, double time, const char *format, ...)
{
    bool full = findings_are_full(inspection);
    inspection->finding_count++;
    if (full)
        return true;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(inspection->arena, format, arguments);
    va_end(arguments);
    struct finding *finding = message ? list_add(inspection->arena, &inspection->report->findings) : NULL;
    if (!finding)
        return fail_memory(inspection->err);
    *finding = (struct finding){inspection->rule, inspection->settings->rules[inspection->rule], part, time, message};
    inspection->report->error_count += finding->severity == SEVERITY_ERROR;
    return true;
}

/* A checkout without its images must not pass, whichever rules are on. */
static bool require_readable_sprites(struct arena *arena, const struct subject *subject, error *err)
{
    const struct landing_query every_key = landing_defaults();
    struct keyframes list;
    return list_keyframes(arena, subject, &every_key, &list, err);
}

bool check_clip(struct arena *arena, const struct subject *subject, const struct check_settings *settings,
                struct check_report *report, error *err)
{
    *report = (struct check_report){0};
    if (!require_readable_sprites(arena, subject, err))
        return false;
    for (check_rule rule = 0; rule < CHECK_RULE_COUNT; rule++) {
        struct inspection inspection = {arena, subject, settings, report, err, rule};
        if (settings->rules[rule] != SEVERITY_OFF && !rules[rule](&inspection))
            return false;
        if (inspection.finding_count > MOST_FINDINGS_A_RULE &&
            !notice_add(arena, &report->warnings, "more-findings", "only the first %d of %zu findings of %s are listed",
                        MOST_FINDINGS_A_RULE, inspection.finding_count, check_rule_names[rule]))
            return fail_memory(err);
    }
    return true;
}
