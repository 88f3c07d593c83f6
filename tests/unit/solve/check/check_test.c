#include "solve/check/check.h"

#include "support/support.h"

#define KEY(time, number) "{'time': " #time ", 'value': " #number "}"
#define EASED(time, number, ease) "{'time': " #time ", 'value': " #number ", 'ease': '" #ease "'}"
#define TRACK(path, property, keys) "'" path "': {'" property "': [" keys "]}"
#define CLIP(settings, tracks) "{'frameRate': 20, " settings " 'tracks': {" tracks "}}"
#define EVENT(name, time) "'events': [{'name': '" name "', 'time': " #time "}],"
#define LOOP "'loop': true,"

#define ARM(keys) TRACK("Arm", "rotation", keys)
#define WHEEL(keys) TRACK("Wheel", "rotation", keys)
#define FALL TRACK("", "y", KEY(0, 3) "," KEY(1, 0) "," KEY(2, 0))
#define SOFT_FALL TRACK("", "y", EASED(0, 1, smooth) "," KEY(1, 0) "," KEY(2, 0))
#define STRIDE TRACK("Hip", "y", KEY(0, 0) "," KEY(0.5, 0) "," KEY(1, 1) "," KEY(2, 0))
#define QUIET CHECK_RULE_COUNT

static const char rig_text[] =
    "{'sprites': {'box': {'size': [100, 100], 'pivot': [0.5, 0]}}, 'parts': ["
    "{'path': 'Wheel', 'sprite': 'box'}, {'path': 'Arm', 'limits': [135, 225], 'rotation': 180}, {'path': 'Hip'},"
    "{'path': 'Hip/Thigh', 'role': 'limb'}, {'path': 'Hip/Thigh/Shin', 'role': 'limb', 'x': 1},"
    "{'path': 'Hip/Thigh/Shin/Foot', 'role': 'anchor', 'x': 1, 'pinned': true}]}";

/* The foot is at the origin at both keys, with the hip at (0.5, 1.5) and then (-0.5, 1.5). */
#define SINKING                                                                                                        \
    "'Hip': {'x': [" KEY(0, 0.5) "," KEY(1, -0.5) "], 'y': [" KEY(0, 1.5) "]}," TRACK(                                 \
        "Hip/Thigh", "rotation", KEY(0, -70.673705) "," KEY(1, -33.803807)) "," TRACK("Hip/Thigh/Shin", "rotation",    \
                                                                                      KEY(0, -75.522488))

static const struct {
    const char *promise, *clip;
    check_rule rule;
    const char *part;
    double time;
    const char *words;
} cases[] = {
    {"an event on the landing", CLIP(EVENT("land", 1), FALL), QUIET},
    {"an event a frame off", CLIP(EVENT("land", 1.05), FALL), QUIET},
    {"an event where an eased fall stops", CLIP(EVENT("land", 1), SOFT_FALL), QUIET},
    {"an event on the clip's end", CLIP(EVENT("Land", 2), FALL), CHECK_EVENT_TIME, "", 2,
     "1 s after the landing at 1 s"},
    {"an early event", CLIP(EVENT("land", 0.75), FALL), CHECK_EVENT_TIME, "", 0.75, "0.25 s before"},
    {"an event of another name", CLIP(EVENT("roar", 2), FALL), QUIET},
    {"a landing left to the game's physics", CLIP(EVENT("land", 0), ""), QUIET},
    {"an event on the last frame", CLIP("'length': 1.1," EVENT("done", 1.1), ""), QUIET},
    {"an event past the end", CLIP("'length': 1," EVENT("done", 1.1), ""), CHECK_EVENT_TIME, NULL, 1.1, "never fires"},
    {"a step across the seam", CLIP(LOOP EVENT("step", 1.98), STRIDE), QUIET},
    {"a step in the air", CLIP(LOOP EVENT("footstep", 1.5), STRIDE), CHECK_EVENT_TIME, "Hip/Thigh/Shin/Foot", 1.5,
     "0.5 s before"},

    {"a foot that sinks", CLIP("", SINKING), CHECK_PLANTED_FOOT, "Hip/Thigh/Shin/Foot", 0.5, "sinks by 0.0811"},
    {"a foot that goes round", CLIP("", TRACK("Hip", "rotation", KEY(0, 0) "," KEY(1, 360))), QUIET},
    {"a foot that slides",
     CLIP("", TRACK("Hip", "x", "{'time': 0, 'value': 0, 'outSlope': 1}, {'time': 1, 'value': 0, 'inSlope': -1}")),
     CHECK_PLANTED_FOOT, "Hip/Thigh/Shin/Foot", 0.5, "slides by 0.25"},

    {"limits across 180", CLIP("", ARM(KEY(0, -220) "," KEY(1, -135))), QUIET},
    {"a key outside a limit", CLIP("", ARM(KEY(0, 180) "," KEY(1, 235))), CHECK_LIMIT, "Arm", 1, "10 outside"},
    {"an overshoot",
     CLIP("", ARM("{'time': 0, 'value': 220, 'outSlope': 60}, {'time': 1, 'value': 220, 'inSlope': -60}")), CHECK_LIMIT,
     "Arm", 0.5, "10 outside"},
    {"the long way round", CLIP("", ARM(KEY(0, 135) "," KEY(1, -135))), CHECK_LIMIT, "Arm", 0.5, "135 outside"},

    {"170 to 190", CLIP("", WHEEL(KEY(0, 170) "," KEY(1, 190))), QUIET},
    {"170 to -170", CLIP("", WHEEL(KEY(0, 170) "," KEY(1, -170))), CHECK_SPIN, "Wheel", 0, "key 190 there"},
    {"10 to 350", CLIP("", WHEEL(KEY(0, 20) "," KEY(0.5, 10) "," KEY(1, 350))), CHECK_SPIN, "Wheel", 0.5,
     "key -10 there"},
    {"a whole turn in one frame", CLIP("", WHEEL(KEY(0.5, 10) "," KEY(0.55, 370))), CHECK_SPIN, "Wheel", 0.5,
     "360 degrees"},
    {"a whole turn", CLIP(LOOP, WHEEL(KEY(0, 0) "," KEY(1, 360))), QUIET},
    {"a wheel", CLIP(LOOP, WHEEL(KEY(0, 0) "," KEY(1, 350))), QUIET},
    {"a somersault", CLIP("", WHEEL(KEY(0, 0) "," KEY(0.5, 100) "," KEY(1, 420))), QUIET},
    {"a stepped turn", CLIP("", WHEEL(EASED(0, 170, step) "," KEY(1, -170))), QUIET},

    {"a turn at the seam", CLIP(LOOP, WHEEL(KEY(0, 0) "," KEY(1, 40))), CHECK_LOOP_SEAM, "Wheel", 1,
     "from 40 back to 0"},
    {"a shift at the seam", CLIP(LOOP, TRACK("Wheel", "x", KEY(0, 0) "," KEY(1, 1))), CHECK_LOOP_SEAM, "Wheel", 1,
     "x jumps"},
    {"no loop, no seam", CLIP("", WHEEL(KEY(0, 0) "," KEY(1, 40))), QUIET},
    {"a stepped loop", CLIP(LOOP "'length': 2,", WHEEL(EASED(0, 0, step) "," KEY(1, 40))), QUIET},
    {"a jump while hidden",
     CLIP(LOOP, "'Wheel': {'x': [" KEY(0, 0) "," KEY(1, 1) "], 'visible': [" KEY(0, true) "," KEY(0.9, false) "]}"),
     QUIET},

    {"a part that has moved", CLIP("", TRACK("Shin", "x", KEY(0.25, 1))), CHECK_MISSING_PATH, "Shin", 0.25,
     "'Hip/Thigh/Shin'"},
    {"a dangling sprite",
     CLIP("", TRACK("Wheel", "sprite", KEY(0, null) ", {'time': 1, 'value': 'gone'}, {'time': 2, 'value': 'gone'}")),
     CHECK_DANGLING_SPRITE, "Wheel", 1, "'gone'"},
};

static struct check_report check(const char *clip, const struct check_settings *settings)
{
    struct check_report report;
    error err;
    cr_assert(check_clip(test_arena(), &(struct subject){clip_of(clip), rig_of(rig_text)}, settings, &report, &err),
              "%s", err.message);
    return report;
}

Test(check, each_rule_fires_on_its_fault_and_on_nothing_else)
{
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct check_settings settings = check_defaults();
        struct check_report report = check(cases[i].clip, &settings);
        const struct finding *finding = report.findings.items;
        cr_assert_eq(report.findings.count, cases[i].rule != QUIET, "%s: %s", cases[i].promise,
                     finding ? finding->message : "quiet");
        if (!finding)
            continue;
        cr_expect(finding->rule == cases[i].rule && report.error_count == 1 &&
                      fabs(finding->time - cases[i].time) < 0.01 && strstr(finding->message, cases[i].words),
                  "%s: at %g: %s", cases[i].promise, finding->time, finding->message);
        cr_expect(cases[i].part ? strcmp(finding->part, cases[i].part) == 0 : !finding->part, "%s", cases[i].promise);

        settings.rules[cases[i].rule] = SEVERITY_WARNING;
        report = check(cases[i].clip, &settings);
        cr_expect(report.findings.count == 1 && report.error_count == 0);
        settings.rules[cases[i].rule] = SEVERITY_OFF;
        cr_expect_eq(check(cases[i].clip, &settings).findings.count, 0);
    }
}

Test(check, what_was_asked_for_must_be_measurable)
{
    struct check_settings settings = check_defaults();
    cr_assert(add_event_rule(test_arena(), &settings, &(struct event_rule){"land", MARKS_LANDING, .required = true}));
    cr_expect_eq(check(CLIP(EVENT("land", 1), FALL), &settings).error_count, 0);
    cr_expect_eq(check(CLIP(EVENT("land", 0), ""), &settings).error_count, 1, "nothing lands");
    cr_expect_eq(check(CLIP("", FALL), &settings).error_count, 1, "the event is missing");

    settings = check_defaults();
    settings.has_expected = true;
    settings.expected = 1;
    cr_expect_eq(check(CLIP("", FALL), &settings).error_count, 0);
    cr_expect_eq(check(CLIP("", ""), &settings).error_count, 1);
    settings.expected = 1.2;
    cr_expect_eq(check(CLIP("", FALL), &settings).error_count, 1);
}

static bool check_subject(struct arena *arena, bytes input, error *err)
{
    struct check_settings settings = check_defaults();
    struct check_report report;
    return check_clip(arena, (const struct subject *)input.data, &settings, &report, err);
}

Test(check, reports_every_failed_allocation)
{
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct subject subject = {clip_of(cases[i].clip), rig_of(rig_text)};
        if (cases[i].rule != QUIET)
            sweep_allocations(check_subject, (bytes){(const char *)&subject, sizeof subject});
    }
}
