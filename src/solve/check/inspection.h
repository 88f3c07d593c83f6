/* What the rules share while they look at one clip. */
#pragma once

#include "solve/check/check.h"

struct inspection {
    struct arena *arena;
    const struct subject *subject;
    const struct check_settings *settings;
    struct check_report *report;
    error *err;
    check_rule rule;      /* the one that is running */
    size_t finding_count; /* its findings, listed or not */
};

typedef bool rule_fn(struct inspection *inspection);

rule_fn check_event_times, check_landing_time, check_planted_feet, check_limits, check_spins, check_loop_seam,
    check_paths, check_sprites;

/* Records a finding of the running rule. False, with the error set, without memory. */
bool add_finding(struct inspection *inspection, const char *part, double time, const char *format, ...) PRINTF_LIKE(4);

/* True once further findings of the running rule are only counted. */
static inline bool findings_are_full(const struct inspection *inspection)
{
    return inspection->finding_count >= MOST_FINDINGS_A_RULE;
}
