/* Finds where a clip's picture and its data disagree. docs/check.md gives each rule. */
#pragma once

#include "solve/landing/contacts.h"

#define MOST_FINDINGS_A_RULE 100 /* in one clip; a warning says when there are more */

typedef enum {
    CHECK_EVENT_TIME,
    CHECK_LANDING_TIME,
    CHECK_PLANTED_FOOT,
    CHECK_LIMIT,
    CHECK_SPIN,
    CHECK_LOOP_SEAM,
    CHECK_MISSING_PATH,
    CHECK_DANGLING_SPRITE,
    CHECK_RULE_COUNT,
} check_rule;

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_OFF } severity;
typedef enum { MARKS_LANDING, MARKS_DOWN, MARKS_UP, MARKS_NOTHING } event_mark;

/* Each ends with NULL. */
extern const char *const check_rule_names[], *const severity_names[], *const event_mark_names[];

/* What the events of one name stand for. */
struct event_rule {
    const char *name; /* letter case is ignored */
    event_mark marks;
    text_list parts;                  /* for a contact; none means those of the settings */
    bool required;                    /* the clip must have such an event */
    bool built_in;                    /* nobody asked for it, so a clip in which nothing can be measured passes */
    const struct event_rule *earlier; /* the rules that this one was laid over; the latest of a name counts */
};

typedef struct {
    bool has_time; /* false: one frame, and at least LEAST_TIME_TOLERANCE */
    double time;   /* seconds */
    double drift;  /* units */
    double limit;  /* degrees */
    double seam_distance, seam_angle, seam_scale;
} check_tolerances;

#define LEAST_TIME_TOLERANCE 0.05

/* A value: a copy can be changed without touching the original. */
struct check_settings {
    severity rules[CHECK_RULE_COUNT];
    check_tolerances tolerances;
    struct landing_query landing;
    bool has_measure, has_space; /* where one is false, it is chosen to suit the clip */
    struct contact_query contacts;
    const struct event_rule *events;
    bool has_expected;
    double expected; /* the time at which the clip must land */
};

struct finding {
    check_rule rule;
    severity severity;
    const char *part; /* NULL when it is about the whole clip */
    double time;
    const char *message;
};

struct check_report {
    LIST(struct finding) findings; /* by rule */
    size_t error_count;
    notice_list warnings;
};

struct check_settings check_defaults(void);
/* Lays a copy of `rule` over the settings' own. False without memory. */
bool add_event_rule(struct arena *arena, struct check_settings *settings, const struct event_rule *rule);

/* Fails when the clip cannot be measured, as find_landing does. */
bool check_clip(struct arena *arena, const struct subject *subject, const struct check_settings *settings,
                struct check_report *report, error *err);
