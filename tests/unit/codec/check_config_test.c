#include "codec/check_config.h"

#include "support/support.h"

#define SAMPLE "check/settings.json"

Test(check_config, the_most_particular_section_wins)
{
    const struct {
        const char *path, *tag;
        double expected;
        landing_edge edge;
    } cases[] = {
        {"Boss/hero.aseprite", "drop", 3, EDGE_TOP},
        {"Boss/hero.aseprite", "run", 2, EDGE_TOP},
        {"Boss/Clips/Land.anim", NULL, 1, EDGE_BOTTOM},
        {"Other/Land.anim", NULL, 0, EDGE_BOTTOM},
    };
    struct check_config config;
    error err;
    cr_assert(parse_check_config(test_arena(), fixture(SAMPLE), &config, &err), "%s", err.message);
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct check_settings settings = config.settings;
        section_list applied;
        cr_assert(apply_sections(test_arena(), &config, cases[i].path, cases[i].tag, &settings, &applied, &err));
        cr_expect(settings.expected == cases[i].expected && settings.landing.edge == cases[i].edge &&
                      settings.landing.threshold == 0.05 && settings.rules[CHECK_SPIN] == SEVERITY_OFF,
                  "case %zu", i);
    }
}

Test(check_config, a_mistake_is_named_with_its_place)
{
    const struct {
        const char *text, *pointer, *words;
    } cases[] = {
        {"{'rule': {}}", "/rule", "'rules'"},
        {"{'rules': {'loop_seam': 'off'}}", "/rules/loop_seam", "'loop-seam'"},
        {"{'rules': {'spin': 'no'}}", "/rules/spin", "error, warning or off"},
        {"{'tolerances': {'time': -1}}", "/tolerances/time", "0 or more"},
        {"{'events': {'thud': {'marks': 'landing', 'parts': ['Foot']}}}", "/events/thud/parts", "down or up"},
        {"{'clips': {'a/b.anim': {'expect': '1'}}}", "/clips/a~1b.anim/expect", "a number"},
        {"{'clips': {'a': {}, './a': {}}}", "/clips/.~1a", "already"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct check_config config;
        error err;
        cr_assert_not(parse_check_config(test_arena(), json_text(cases[i].text), &config, &err), "case %zu", i);
        cr_expect(strcmp(err.pointer, cases[i].pointer) == 0 && strstr(err.message, cases[i].words), "%s: %s",
                  err.pointer, err.message);
    }
}

static bool read_config(struct arena *arena, bytes input, error *err)
{
    struct check_config config;
    section_list applied;
    return parse_check_config(arena, input, &config, err) &&
           apply_sections(arena, &config, "Boss/hero.aseprite", "drop", &config.settings, &applied, err);
}

Test(check_config, survives_failed_allocations_and_truncation)
{
    sweep_allocations(read_config, fixture(SAMPLE));
    sweep_truncations(read_config, fixture(SAMPLE), 1);
}
