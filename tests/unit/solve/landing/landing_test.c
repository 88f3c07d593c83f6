#include "solve/landing/landing.h"

#include "base/buffer.h"
#include "support/support.h"

#define GAP NAN
#define EDGES(...) (const double[]){__VA_ARGS__}, COUNT(((const double[]){__VA_ARGS__}))

/* A flip-book on "Body" at 12 frames a second whose bottom edge takes the given values. */
static struct clip *flip_book(const double *edges, size_t count)
{
    buffer text = {0};
    buffer_text(&text, "{'frameRate': 12, 'sprites': {");
    for (size_t i = 0; i < count; i++)
        buffer_format(&text, "%s'%zu': {'size': [100, 100], 'pivot': [0.5, %.17g]}", i ? "," : "", i,
                      isnan(edges[i]) ? 0 : -edges[i]);
    buffer_text(&text, "}, 'tracks': {'Body': {'sprite': [");
    for (size_t i = 0; i < count; i++) {
        buffer_format(&text, "%s{'time': %.17g, 'value': ", i ? "," : "", (double)i / 12);
        buffer_format(&text, isnan(edges[i]) ? "null}" : "'%zu'}", i);
    }
    buffer_add(&text, "]}}}", 5);
    struct clip *clip = clip_of(text.data);
    buffer_free(&text);
    return clip;
}

static struct landing ask(const struct clip *clip, const struct rig *rig, struct landing_query query)
{
    struct landing found;
    error err;
    cr_assert(find_landing(test_arena(), &(struct subject){clip, rig}, &query, &found, &err), "%s", err.message);
    return found;
}

static int index_of(struct landing found)
{
    return found.moved ? (int)found.index : -1;
}

static struct landing_query by_rule(landing_rule rule, double threshold)
{
    return (struct landing_query){threshold, EDGE_BOTTOM, .has_rule = true, .rule = rule};
}

Test(landing, each_rule_finds_its_entry)
{
    const struct {
        const char *promise;
        const double *edges;
        size_t count;
        double threshold;
        int step, settle;
    } cases[] = {
        {"a late small bounce beats the impact", EDGES(0, -8, -4, -4.0625), 0.125, 2, 2},
        {"a step equal to the threshold is still", EDGES(0.2, 0.3, 0.4, 0.7, 0.8), 0.1, 3, 3},
        {"reappearing is not moving", EDGES(0, -1, GAP, 0, 0), 0.5, 1, 1},
        {"nothing spans a gap", EDGES(5, GAP, 0, GAP, 3), 0, -1, -1},
        {"drift adds up only for settle", EDGES(0, 0.06, 0.12, 0.18, 0.24), 0.1, -1, 3},
        {"a wobble round the end is settled", EDGES(0, 0.08, -0.08, 0), 0.1, 2, -1},
        {"0 is a threshold", EDGES(0, 0.001, 0.001), 0, 1, 1},
        {"within 1e-6 is equal", EDGES(0, 0.1000009), 0.1, -1, -1},
        {"beyond 1e-6 is not", EDGES(0, 0.100002), 0.1, 1, 1},
        {"one key", EDGES(3), 0, -1, -1},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const struct clip *clip = flip_book(cases[i].edges, cases[i].count);
        cr_expect_eq(index_of(ask(clip, NULL, by_rule(RULE_STEP, cases[i].threshold))), cases[i].step, "step: %s",
                     cases[i].promise);
        cr_expect_eq(index_of(ask(clip, NULL, by_rule(RULE_SETTLE, cases[i].threshold))), cases[i].settle, "settle: %s",
                     cases[i].promise);
    }
}

Test(landing, the_sound_hangs_on_the_landing_and_not_on_the_end)
{
    double edges[63];
    for (size_t i = 0; i < COUNT(edges); i++)
        edges[i] = i < 45 ? 3.56 : i % 2 ? 0 : 0.06;
    struct landing found = ask(flip_book(edges, COUNT(edges)), NULL, by_rule(RULE_STEP, 0.1));
    cr_assert_eq(index_of(found), 45);
    cr_expect_float_eq(answer_of(&found)->time, 3.75, 1e-12);
    cr_expect_float_eq(found.normalized_time, 3.75 / 5.25, 1e-12);
    cr_expect_float_eq(answer_of(&found)->step, -3.56, 1e-12);
    cr_expect_eq(found.warnings.count, 0);
}

Test(landing, the_range_of_thresholds_is_exactly_those_with_the_same_answer)
{
    const struct clip *clip = flip_book(EDGES(0, 4, 1, 1.5, GAP, 2, 2.25, 2.125));
    for (landing_rule rule = RULE_STEP; rule <= RULE_SETTLE; rule++) {
        for (int sixteenths = 0; sixteenths < 80; sixteenths += 3) {
            struct landing found = ask(clip, NULL, by_rule(rule, sixteenths / 16.0));
            for (int other = 0; other < 80; other++) {
                bool inside = other / 16.0 >= found.lowest_threshold && other / 16.0 < found.threshold_limit;
                cr_assert_eq(index_of(ask(clip, NULL, by_rule(rule, other / 16.0))) == index_of(found), inside);
            }
        }
    }
}

Test(landing, float32_is_warned_of_only_where_it_could_change_the_answer)
{
    const struct {
        const double *edges;
        size_t count;
        double threshold;
        size_t warnings;
    } cases[] = {
        {EDGES(0.2, 0.3, 0.4, 0.7, 0.8), 0.1, 1},
        {EDGES(0.2, 0.3, 0.7), 0.1, 0},    /* a later step decides */
        {EDGES(0, 0.125, 0.25), 0.125, 0}, /* float32 holds these exactly */
        {EDGES(0.3, 0.3, 0.3), 0, 0},      /* the same numbers round the same way */
        {EDGES(0.3, 0.3000005), 0, 1},
        {EDGES(1000.1, 1000.20005), 0.1, 1}, /* far out, float32 is coarser than 1e-6 */
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct landing found =
            ask(flip_book(cases[i].edges, cases[i].count), NULL, by_rule(RULE_STEP, cases[i].threshold));
        cr_expect_eq(found.warnings.count, cases[i].warnings, "case %zu", i);
    }
}

#define SPRITES                                                                                                        \
    "'sprites': {'a': {'size': [100, 100], 'pivot': [0, 0]}, 'low': {'size': [100, 100], 'pivot': [0, 100]}, 'wide': " \
    "{'size': [200, 100], 'pivot': [0, 0]}}"
#define PAIR(first, second) "{'sprite': [{'time': 0, 'value': " first "}, {'time': 1, 'value': " second "}]}"
#define BODY(tracks) "{" SPRITES ", 'tracks': {'Body': " tracks "}}"
#define FALL "{'y': [{'time': 0, 'value': 2}, {'time': 1, 'value': 0}]}"

Test(landing, every_minus_one_says_why)
{
    const struct {
        const char *clip, *path;
        landing_space space;
        const char *code, *advice;
    } cases[] = {
        {"{}", NULL, SPACE_LOCAL, "no-sprite-keys", "no sprite keys"},
        {BODY(FALL), NULL, SPACE_LOCAL, "no-sprite-keys", "try space=world"},
        {BODY(FALL), "Body", SPACE_LOCAL, "no-such-path", "try space=world"},
        {BODY(FALL), NULL, SPACE_WORLD, "nothing-drawn", "no rig"},
        {BODY(PAIR("'a'", "'low'")), "body", SPACE_LOCAL, "no-such-path",
         "no track has the path 'body'; there is 'Body'"},
        {BODY(PAIR("'a'", "'low'")), "", SPACE_LOCAL, "no-such-path", "there is 'Body'"},
        {BODY(PAIR("'a'", "'low'")), "Bdy", SPACE_WORLD, "no-such-path", "there is 'Body'"},
        {BODY(PAIR("'a'", "'a'")), NULL, SPACE_LOCAL, "same-rectangle",
         "all 2 frames share one rectangle; try measure=pixels"},
        {BODY(PAIR("'a'", "'wide'")), NULL, SPACE_LOCAL, "edge-still", "edge=right"},
        {BODY(PAIR("'a'", "'low'")), NULL, SPACE_LOCAL, "below-threshold", "at most 100"},
        {BODY(PAIR("'a'", "null")), NULL, SPACE_LOCAL, "only-gaps", "gap"},
        {BODY(PAIR("null", "null")), NULL, SPACE_LOCAL, "nothing-drawn", "null"},
        {BODY(PAIR("'x'", "null")), NULL, SPACE_LOCAL, "unresolved-sprites", "1 dangling"},
        {BODY(PAIR("'x'", "'y'")), NULL, SPACE_WORLD, "unresolved-sprites", "2 dangling"},
        {BODY("{'sprite': [{'time': 0, 'value': 'a'}]}"), NULL, SPACE_LOCAL, "single-key", "only one"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct landing_query query = {1000, EDGE_BOTTOM, cases[i].path, .space = cases[i].space};
        struct landing found = ask(clip_of(cases[i].clip), NULL, query);
        cr_assert_not(found.moved, "case %zu", i);
        cr_expect_str_eq(found.code, cases[i].code, "case %zu: %s", i, found.code);
        cr_expect_not_null(strstr(found.reason, cases[i].advice), "case %zu: %s", i, found.reason);
    }
}

Test(landing, two_renderers_are_not_compared_with_each_other)
{
    const struct clip *clip = clip_of("{" SPRITES ", 'tracks': {'First': " PAIR(
        "'a'", "'a'") ", 'Second': {'sprite': [{'time': 0.5, 'value': 'low'}, {'time': 1.5, 'value': 'low'}]}}}");
    for (landing_rule rule = RULE_STEP; rule <= RULE_SETTLE; rule++)
        cr_expect_eq(index_of(ask(clip, NULL, by_rule(rule, 0))), -1);
}

Test(landing, a_sprite_of_unknown_size_is_an_error_and_not_stillness)
{
    struct clip *clip = clip_of(BODY(PAIR("'a'", "'a'")));
    clip->sprites.list.items[0].unreadable = "a Git LFS pointer";
    for (landing_space space = SPACE_LOCAL; space <= SPACE_WORLD; space++) {
        struct landing found;
        error err;
        cr_assert_not(
            find_landing(test_arena(), &(struct subject){clip}, &(struct landing_query){.space = space}, &found, &err));
        cr_expect_not_null(strstr(err.message, "Git LFS"));
    }
}

#define TOY                                                                                                            \
    "{" SPRITES ", 'parts': [{'path': 'Body', 'sprite': 'a'}, {'path': 'Body/Hat', 'y': 1, 'sprite': 'a'}, {'path': "  \
    "'Shadow', 'y': -5, 'sprite': 'a', 'visible': false}]}"
#define TOY_CLIP(tracks) "{'frameRate': 10, 'length': 2.05, 'tracks': {" tracks "}}"
#define AT_ONE(property, from, to) "{'" property "': [{'time': 0, 'value': " from "}, {'time': 1, 'value': " to "}]}"

Test(landing, world_space_follows_the_outline_of_what_is_visible)
{
    const struct {
        const char *clip, *path;
        landing_edge edge;
        int index;
        double final;
    } cases[] = {
        {TOY_CLIP("'Body': " FALL), NULL, EDGE_BOTTOM, 10, 0},
        {TOY_CLIP("'Body': " FALL), "Body", EDGE_TOP, 10, 2},
        {TOY_CLIP("'Body': " FALL), "Body/Hat", EDGE_BOTTOM, 10, 1},
        {TOY_CLIP("'Body/Hat': " AT_ONE("rotation", "0", "45")), "Body/Hat", EDGE_LEFT, 10, -sqrt(0.5)},
        {TOY_CLIP("'Body': " AT_ONE("flipY", "false", "true")), NULL, EDGE_BOTTOM, 10, -1},
        {TOY_CLIP("'Body': " AT_ONE("scaleY", "1", "-1")), NULL, EDGE_BOTTOM, 10, -2},
        {TOY_CLIP("'Shadow': " AT_ONE("visible", "false", "true")), NULL, EDGE_BOTTOM, 10, -5},
        {TOY_CLIP("'Shadow': " FALL), NULL, EDGE_BOTTOM, -1, 0},
        {"{'frameRate': 10, 'length': 2.05, 'root': 'Body', 'tracks': {'Hat': " FALL "}}", "Hat", EDGE_BOTTOM, 10, 0},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct landing_query query = {0.01, cases[i].edge, cases[i].path, .space = SPACE_WORLD};
        struct landing found = ask(clip_of(cases[i].clip), rig_of(TOY), query);
        cr_expect_eq(index_of(found), cases[i].index, "case %zu: %d", i, index_of(found));
        cr_assert_eq(found.entry_count, 22, "21 frames and the end");
        cr_expect_float_eq(found.entries[21].edge, cases[i].final, 1e-9, "case %zu", i);
    }
}

Test(landing, a_float32_key_time_counts_at_its_own_frame)
{
    const struct clip *clip =
        clip_of("{" SPRITES ", 'frameRate': 12, 'length': 0.33333334, 'tracks': {'': {'sprite': [{'time': 0, 'value': "
                "'a'}, {'time': 0.083333336, 'value': 'low'}]}}}");
    struct landing found = ask(clip, NULL, (struct landing_query){0.1, EDGE_BOTTOM, .space = SPACE_WORLD});
    cr_expect_eq(index_of(found), 1);
    cr_expect_eq(found.entry_count, 5);
}

static bool measure_both_spaces(struct arena *arena, bytes input, error *err)
{
    const struct subject subject = {(const struct clip *)input.data};
    struct landing found;
    struct keyframes list;
    return find_landing(arena, &subject, &(struct landing_query){1000}, &found, err) &&
           find_landing(arena, &subject, &(struct landing_query){.space = SPACE_WORLD}, &found, err) &&
           list_keyframes(arena, &subject, &(struct landing_query){0}, &list, err);
}

Test(landing, reports_every_failed_allocation)
{
    const struct clip *clip =
        clip_of("{" SPRITES ", 'tracks': {'A': " PAIR("'a'", "'low'") ", 'B': " PAIR("'a'", "'x'") "}}");
    sweep_allocations(measure_both_spaces, (bytes){(const char *)clip, sizeof *clip});
}
