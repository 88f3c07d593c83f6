#include "solve/editing/keying.h"

#include "solve/sample.h"
#include "support/support.h"

#include <stdlib.h>

static double between(unsigned *seed, double low, double high)
{
    return low + (high - low) * rand_r(seed) / RAND_MAX;
}

static double weight(unsigned *seed)
{
    return clamp(between(seed, -0.1, 1.1), 0, 1);
}

static struct track random_track(unsigned *seed)
{
    struct track track = {"", PROPERTY_X};
    for (size_t i = 0; i < 3; i++) {
        struct key key = {.time = (double)i + between(seed, 0.5, 1), .value.number = between(seed, -5, 5)};
        key.in_slope = between(seed, -20, 20);
        key.out_slope = between(seed, -20, 20);
        key.in_weight = weight(seed);
        key.out_weight = weight(seed);
        key.ease = (ease)(rand_r(seed) % 3);
        key.given = (uint8_t)(rand_r(seed) % 3 ? rand_r(seed) % 16 : 0);
        track_insert(test_arena(), &track, i, key);
    }
    return track;
}

Test(keying, a_key_on_the_curve_keeps_the_curve)
{
    unsigned seed = 1;
    for (size_t round = 0; round < rounds(2000, 200000); round++) {
        const struct track original = random_track(&seed);
        struct track keyed = original;
        track_own_keys(test_arena(), &keyed);
        for (int i = 0; i < 3; i++) {
            double time = between(&seed, 0, 3.5);
            track_set_value(test_arena(), &keyed, time, track_sample(&original, time));
        }
        for (int i = 0; i < 40; i++) {
            double time = between(&seed, 0, 3.5);
            double miss = track_sample(&keyed, time).number - track_sample(&original, time).number;
            if (!(fabs(miss) < 1e-4))
                cr_assert_fail("round %zu is off by %g at %g", round, miss, time);
        }
    }
}

static struct track track_of(const char *keys)
{
    struct track track = clip_of(arena_format(test_arena(), "{'tracks': {'': {'x': [%s]}}}", keys))->tracks.items[0];
    track_own_keys(test_arena(), &track);
    return track;
}

Test(keying, a_new_pose_takes_the_ease_of_its_span_and_leaves_its_neighbours)
{
    for (ease kind = EASE_LINEAR; kind <= EASE_SMOOTH; kind++) {
        struct track track = track_of("{'time': 0, 'value': 0}, {'time': 2, 'value': 4}");
        track.keys.items[0].ease = kind;
        size_t index = track_set_value(test_arena(), &track, 1, (value){.number = 9});
        const struct key *keys = track.keys.items;
        cr_expect(index == 1 && keys[1].ease == kind && keys[1].value.number == 9);
        cr_expect(!keys[0].given && !keys[1].given && !keys[2].given);
    }
}

Test(keying, a_new_pose_takes_the_slope_of_its_span)
{
    struct track track = track_of("{'time': 0, 'value': 0, 'outSlope': 0}, {'time': 2, 'value': 4, 'inSlope': 0}");
    track_set_value(test_arena(), &track, 1, (value){.number = 9});
    cr_expect(fabs(track.keys.items[1].in_slope - 3) < 1e-12 && fabs(track.keys.items[1].out_slope - 3) < 1e-12);
}

Test(keying, a_moment_is_found_through_float32_rounding)
{
    struct track track = track_of("{'time': 0.083333336, 'value': 0}, {'time': 1, 'value': 1}, {'time': 1, 'value': 2},"
                                  "{'time': 1.0000005, 'value': 3}, {'time': 100.083336, 'value': 4}");
    const struct {
        double time;
        key_range found;
    } rows[] = {{0, {0, 0}},         {1.0 / 12, {0, 1}},    {0.5, {1, 0}}, {0.9999999, {1, 2}},
                {1.0000004, {3, 1}}, {1201.0 / 12, {4, 1}}, {101, {5, 0}}};
    for (size_t i = 0; i < COUNT(rows); i++) {
        key_range found = keys_at(&track, rows[i].time);
        cr_expect(found.first == rows[i].found.first && found.count == rows[i].found.count, "row %zu", i);
    }
}
