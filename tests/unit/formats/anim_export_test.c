#include "formats/unity/anim.h"
#include "formats/unity/export/anim_export.h"
#include "formats/unity/export/scalars.h"
#include "solve/sample.h"
#include "support/support.h"

#include <stdlib.h>

static unsigned short random_state[3];

static double between(double low, double high)
{
    return low + (high - low) * erand48(random_state);
}

static bool one_in(double odds)
{
    return between(0, odds) < 1;
}

/* Times are on a grid, so that tracks share some keys and a track may have two at one time. */
static struct key random_key(property which, double after)
{
    struct key key = {.time = after + floor(between(0, 5)) / 8, .ease = (ease)between(0, 3)};
    double range = which == PROPERTY_ROTATION ? 200 : 2;
    if (which == PROPERTY_TINT) {
        for (size_t i = 0; i < COUNT(key.value.tint); i++)
            key.value.tint[i] = between(0, 1);
    } else if (property_steps(which)) {
        key.value.flag = one_in(2);
    } else {
        key.value.number = between(-range, range);
        key.given = one_in(2) ? 0 : (uint8_t)between(0, 16);
        key.in_slope = between(-range, range);
        key.out_slope = between(-range, range);
        key.in_weight = between(0, 0.75);
        key.out_weight = between(0, 0.75);
    }
    return key;
}

/* Replaces, drops or keeps each track of the part. */
static void edit_at_random(struct arena *arena, struct clip *clip, const char *path)
{
    for (property which = 0; which < PROPERTY_BEND; which++) {
        if (which == PROPERTY_SPRITE || !one_in(3))
            continue;
        struct track *track = clip_find_track(clip, path, which);
        track = track ? track : list_add(arena, &clip->tracks);
        *track = (struct track){.path = path, .property = which};
        double time = 0;
        for (int count = (int)between(0, 5); count > 0; count--) {
            struct key key = random_key(which, time);
            *list_add(arena, &track->keys) = key;
            time = key.time;
        }
    }
}

static double pose_gap(const struct rig *rig, const struct clip *a, const struct clip *b, double time)
{
    part_state poses[2][8];
    sample_pose(rig, a, time, poses[0]);
    sample_pose(rig, b, time, poses[1]);
    double gap = 0;
    for (size_t part = 0; part < rig->parts.count; part++) {
        for (property which = 0; which < PROPERTY_BEND; which++) {
            value left = state_get(&poses[0][part], which), right = state_get(&poses[1][part], which);
            if (which == PROPERTY_TINT) /* an import fits straight pieces to a colour, to a quarter of 1/255 */
                gap = fmax(gap, fabs(left.tint[3] - right.tint[3]) / 20);
            else if (which == PROPERTY_ROTATION)
                gap = fmax(gap, to_radians(fabs(left.number - right.number)));
            else
                gap = fmax(gap,
                           property_steps(which) ? !value_equal(which, left, right) : fabs(left.number - right.number));
        }
    }
    return gap;
}

static const char rig_json[] =
    "{'parts': [{'path': 'Body', 'y': 1, 'rotation': 20, 'scaleY': -2, 'origin': {'eulerX': 180}},"
    " {'path': 'Body/Arm', 'x': 0.5}, {'path': 'Body/Leg', 'scaleX': 3},"
    " {'path': 'Tail', 'scaleX': -1, 'origin': {'eulerY': 180, 'z': 2}}]}";

/* The fixture; the same with a part that turns its back, smoothly or in a step; or none. */
static bytes source_for(struct arena *arena, size_t round)
{
    static const char *const changes[][2] = {
        {"", ""},
        {"y: 180, z: 40}", "y: 20, z: 40}"},
        {"y: 180, z: 40}\n        inSlope: {x: 0, y: 0", "y: 0, z: 40}\n        inSlope: {x: 0, y: Infinity"},
        {"{x: 0, y: 0, z: 0.38268343, w: 0.9238795}", "{x: 0.3, y: 0.7, z: 0, w: 0}"},
    };
    size_t choice = round % (COUNT(changes) + 1);
    if (choice == COUNT(changes))
        return (bytes){0};
    bytes file = fixture("anim-export/Wave.anim");
    const char *text = arena_slice(arena, file.data, file.size), *at = strstr(text, changes[choice][0]);
    return bytes_of(
        arena_format(arena, "%.*s%s%s", (int)(at - text), text, changes[choice][1], at + strlen(changes[choice][0])));
}

/* Each export is the source of the next, so edits meet Unity's curves and our own. */
Test(anim_export, any_edit_comes_back_as_the_same_poses)
{
    const struct rig *rig = rig_of(rig_json);
    for (size_t round = 0; round < rounds(25, 2000); round++) {
        struct arena *arena = arena_create(SIZE_MAX);
        error err = {0};
        bytes source = source_for(arena, round);
        const struct clip *imported = source.size ? unity_clip_from_bytes(arena, source, rig, "", &err) : clip_of("{}");
        for (int generation = 0; generation < 3; generation++) {
            struct clip *clip = clip_draft(arena, imported);
            for (size_t part = 0; part < rig->parts.count; part++)
                edit_at_random(arena, clip, rig->parts.items[part].path);
            anim_export input = {.clip = clip, .rig = rig, .source = source, .imported = imported};
            buffer out = {0};
            if (!clip_finish(arena, clip, &err) || !export_anim(arena, &input, &out, &(notice_list){0}, &err) ||
                !buffer_keep(&out, arena, &source, &err) ||
                !(imported = unity_clip_from_bytes(arena, source, rig, "", &err)))
                cr_assert_fail("round %zu: %s", round, err.message);
            for (int step = 0; step < 80; step++) {
                double time = step / 32.0 + (step % 2 ? between(0, 0.01) : 0),
                       gap = pose_gap(rig, clip, imported, time);
                if (!(gap <= 1e-4))
                    cr_assert_fail("round %zu, generation %d: off by %g at %g", round, generation, gap, time);
            }
        }
        arena_destroy(arena);
    }
}

static bool export_edited(struct arena *arena, bytes source, error *err)
{
    static const struct clip *clip;
    static const struct rig *rig;
    if (!clip) {
        rig = rig_of(rig_json);
        clip = clip_of("{'length': 2, 'events': [{'time': 1, 'name': 'Strike'}], 'tracks': {"
                       "'Body/Arm': {'y': [{'time': 0, 'value': 1}], 'rotation': [{'time': 0, 'value': 1}],"
                       " 'sprite': [{'time': 0, 'value': 'fist'}], 'tint': [{'time': 0, 'value': [1, 0, 0, 1]}]},"
                       "'Lost': {'scaleX': [{'time': 1, 'value': 1}, {'time': 1, 'value': 2}]}}}");
    }
    buffer out = {0};
    bool done =
        export_anim(arena, &(anim_export){.clip = clip, .rig = rig, .source = source}, &out, &(notice_list){0}, err);
    buffer_free(&out);
    return done;
}

Test(anim_export, every_failed_allocation_and_every_cut_source_is_survived)
{
    bytes source = fixture("anim-export/Wave.anim");
    sweep_truncations(export_edited, source, rounds(61, 1));
    sweep_allocations(export_edited, rounds(0, 1) ? source : (bytes){0});
}

Test(anim_export, too_many_keys_are_refused_before_anything_is_written)
{
    struct clip *clip = clip_of("{'tracks': {'': {'x': [{'time': 0, 'value': 0}]}}}");
    clip->tracks.items[0].keys.items = arena_array(test_arena(), MOST_ANIM_KEYS + 1, sizeof(struct key));
    clip->tracks.items[0].keys.count = MOST_ANIM_KEYS + 1;
    buffer out = {0};
    error err = {0};
    bool done = export_anim(test_arena(), &(anim_export){.clip = clip}, &out, &(notice_list){0}, &err);
    cr_expect(!done && err.kind == ERROR_TOO_LARGE && out.size == 0, "%s", err.message);
}

Test(anim_export, a_number_has_the_fewest_digits_of_its_float32)
{
    static const struct {
        double number;
        const char *text;
    } rows[] = {{1.0 / 12, "0.083333336"}, {1.0 / 3, "0.33333334"},  {1.1, "1.1"},          {-0.0, "0"}, {-100, "-100"},
                {1e-5, "0.00001"},         {1234567.5, "1234567.5"}, {INFINITY, "Infinity"}};
    for (size_t i = 0; i < COUNT(rows); i++) {
        buffer out = {0};
        yaml_float(&out, rows[i].number);
        buffer_char(&out, '\0');
        cr_expect_str_eq(out.data, rows[i].text);
        buffer_free(&out);
    }
}
