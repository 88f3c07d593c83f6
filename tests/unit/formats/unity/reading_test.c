#include "base/bounds.h"
#include "formats/unity/anatomy.h"
#include "formats/unity/anim.h"
#include "formats/unity/texture.h"
#include "formats/unity/workspace.h"
#include "solve/sample.h"
#include "solve/world.h"
#include "support/support.h"

#define HEAD "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"

static const struct node *body_of(const char *text, const unity_wanted *wanted)
{
    unity_documents documents;
    error err;
    cr_assert(unity_parse(test_arena(), bytes_of(text), wanted, &documents, &err), "%s", err.message);
    return documents.count ? documents.items[0].body : NULL;
}

Test(unity, a_node_knows_its_lines_in_the_file)
{
    const char *text = "\xef\xbb\xbf%YAML 1.1\r\n--- !u!74 &-1\r\nClip:\r\n  skipped: 'a\r\n\r\n'\r\n  list:\r\n"
                       "  - name: T\xc3\xaate\r\n    at: {x: 1,\r\n      y: 2}\r\n  - name: \r\n  more:\r\n  - [\r\n";
    const unity_wanted wanted[] = {{74, (const char *const[]){"list", NULL}}, {0}};
    const struct node *list = node_get(body_of(text, wanted), "list"), *first = list->first;
    cr_expect_eq(first->line, 8);
    cr_expect_str_eq(arena_slice(test_arena(), text + first->start, first->end - first->start),
                     "  - name: T\xc3\xaate\r\n    at: {x: 1,\r\n      y: 2}\r\n");
    cr_expect(text + list->start == strstr(text, "  list:") && text + list->end == strstr(text, "  more:"));
}

Test(unity, reads_what_unity_writes_and_libyaml_refuses)
{
    const struct node *body = body_of(HEAD "--- !u!1 &9223372036854775807 stripped\nA:\n  data: 1\n  data: 2\n"
                                           "  name: \"\\uD83D\\uDE00\\xE9\"\n  table:\n    : 123\n  old: -.5\n",
                                      NULL);
    double old = 0;
    cr_expect(body->count == 5 && unity_number(node_text(body, "old"), &old) && old == -0.5);
    cr_expect_str_eq(node_text(body, "name"), "\xf0\x9f\x98\x80\xc3\xa9");
    cr_expect_str_eq(node_text(node_get(body, "table"), ""), "123");
}

Test(unity, bad_text_is_refused_with_its_line)
{
    char deep[200] = "a: ";
    memset(deep + 3, '[', 100);
    const char *const rows[][2] = {
        {"", "empty"},
        {"\xff\xfe%", "UTF-16"},
        {"a:\n<<<<<<< HEAD\n", "line 2 starts an unresolved merge"},
        {HEAD "--- !u!x &1\n", "line 3 is not an object header"},
        {HEAD "--- !u!1 &1\nA:\n  b: [1\n  c: 2\n", "line 6 is not YAML"},
        {"a: 1\nb: \xe9t\xe9\n", "line 2 is not YAML"},
        {"a: &x 1\nb: *x\n", "alias"},
        {"? [a]\n: 1\n", "a key is not plain text"},
        {"a: 1\r---\rb: 2\n", "mid-line"},
        {deep, "more than 64 deep"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        unity_documents documents;
        error err = {0};
        unity_parse(test_arena(), bytes_of(rows[i][0]), NULL, &documents, &err);
        cr_expect(strstr(err.message, rows[i][1]), "row %zu: %s", i, err.message);
    }
}

Test(unity, names_say_which_part_of_the_body)
{
    const struct {
        const char *name;
        body_part part;
    } rows[] = {
        {"Left Arm", BODY_ARM},        {"leftforearm", BODY_ARM}, {"upper_arm.R", BODY_ARM},
        {"Armor", BODY_UNKNOWN},       {"Farm", BODY_UNKNOWN},    {"handL", BODY_HAND},
        {"HandIK", BODY_HELPER},       {"IKHand", BODY_HELPER},   {"Spike", BODY_UNKNOWN},
        {"Footstep", BODY_UNKNOWN},    {"LFoot", BODY_FOOT},      {"L_hip", BODY_LEG},
        {"mixamorig:Hips", BODY_HIPS}, {"tail03", BODY_SPINE},    {"knight_body_head", BODY_HEAD},
        {"Detail", BODY_UNKNOWN},      {"Legs", BODY_UNKNOWN},    {"Foot Check", BODY_HELPER},
        {"THIGH", BODY_LEG},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        cr_expect_eq(meaning_of_name(rows[i].name).part, rows[i].part, "%s", rows[i].name);
}

/* A key of a vector curve, and Unity's way of evaluating one, written apart from the reader's. */
typedef struct {
    double time, value[4], in[4], out[4], weight; /* a weight of 0 is none */
} vector_key;

static double bezier(double a, double b, double c, double d, double u)
{
    return pow(1 - u, 3) * a + 3 * pow(1 - u, 2) * u * b + 3 * (1 - u) * u * u * c + pow(u, 3) * d;
}

static double evaluate(const vector_key *key, size_t count, size_t component, double time)
{
    for (; count > 1 && key[1].time <= time; count--)
        key++;
    if (count == 1 || time <= key->time || isinf(key->out[component]) || isinf(key[1].in[component]))
        return key->value[component];
    double span = key[1].time - key->time, a = key->weight ? key->weight : 1.0 / 3, low = 0, high = 1;
    double b = key[1].weight ? key[1].weight : 1.0 / 3, from = key->value[component], to = key[1].value[component];
    for (int i = 0; i < 45; i++)
        *(bezier(0, a, 1 - b, 1, (low + high) / 2) < (time - key->time) / span ? &low : &high) = (low + high) / 2;
    return bezier(from, from + a * span * key->out[component], to - b * span * key[1].in[component], to, low);
}

static const char *vector_text(const double v[4])
{
    const char *parts[4];
    for (size_t i = 0; i < 4; i++)
        parts[i] = isinf(v[i]) ? "Infinity" : arena_format(test_arena(), "%.17g", v[i]);
    return arena_format(test_arena(), "{x: %s, y: %s, z: %s, w: %s}", parts[0], parts[1], parts[2], parts[3]);
}

static const char *curve_text(const char *list, const vector_key *keys, size_t count)
{
    const char *text = arena_format(test_arena(), "  %s:\n  - path: \n    curve:\n      m_Curve:\n", list);
    for (const vector_key *key = keys; key < keys + count; key++) {
        const char *weight = vector_text((double[]){key->weight, key->weight, key->weight, key->weight});
        text = arena_format(test_arena(),
                            "%s      - {time: %.17g, value: %s, inSlope: %s, outSlope: %s, weightedMode: %d, inWeight: "
                            "%s, outWeight: %s}\n",
                            text, key->time, vector_text(key->value), vector_text(key->in), vector_text(key->out),
                            key->weight ? 3 : 0, weight, weight);
    }
    return text;
}

static struct clip *clip_with(const char *curves, const struct rig *rig)
{
    error err;
    const char *text = arena_format(test_arena(), "--- !u!74 &1\nAnimationClip:\n%s  m_SampleRate: 60\n", curves);
    struct clip *clip = unity_clip_from_bytes(test_arena(), bytes_of(text), rig, "", &err);
    cr_assert(clip, "%s", err.message);
    return clip;
}

/* The widest gap between two matrices' axes: for unit axes, about their angle in radians. */
static double gap(const struct rig *rig, const struct clip *clip, double time, affine wanted)
{
    part_state state;
    sample_pose(rig, clip, time, &state);
    affine got = affine_of(&state);
    return fmax(hypot(got.a - wanted.a, got.b - wanted.b), hypot(got.c - wanted.c, got.d - wanted.d));
}

static double between(unsigned *seed, double low, double high)
{
    return low + (high - low) * rand_r(seed) / RAND_MAX;
}

/* Mirrored or not, weighted or not, with steps, and with keys from either half of the sphere. */
static void random_quaternions(unsigned seed, vector_key keys[4])
{
    size_t sine = seed % 3 == 0 ? 0 : 2;
    bool weighted = seed % 2, steps = seed % 5 == 0;
    for (size_t i = 0; i < 4; i++) {
        double half = between(&seed, -PI, PI);
        keys[i] = (vector_key){(double)i + between(&seed, 0, 0.9), .weight = weighted ? between(&seed, 0.1, 0.8) : 0};
        for (size_t k = sine; k < sine + 2; k++) {
            keys[i].value[k] = k == sine ? sin(half) : cos(half);
            keys[i].in[k] = between(&seed, -2, 2);
            keys[i].out[k] = steps && i == 1 && k == sine ? INFINITY : between(&seed, -2, 2);
        }
    }
}

Test(unity, a_quaternion_curve_is_followed_within_five_thousandths_of_a_degree)
{
    struct rig *rig = rig_of("{'parts': []}");
    double worst = 0;
    for (unsigned seed = 1; seed <= rounds(20, 2000); seed++) {
        vector_key keys[4];
        random_quaternions(seed, keys);
        struct clip *clip = clip_with(curve_text("m_RotationCurves", keys, 4), rig);
        for (int step = 0; step < 400; step++) {
            double time = step * 0.01, x = evaluate(keys, 4, 0, time), y = evaluate(keys, 4, 1, time);
            double z = evaluate(keys, 4, 2, time), w = evaluate(keys, 4, 3, time),
                   s = 2 / (x * x + y * y + z * z + w * w);
            affine wanted = {1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * y - w * z),
                             1 - s * (x * x + z * z)};
            worst = fmax(worst, to_degrees(gap(rig, clip, time, wanted)));
        }
    }
    cr_expect_lt(worst, 0.005, "%g degrees", worst);
}

Test(unity, quaternion_keys_add_up_to_whole_turns)
{
    vector_key keys[9] = {0};
    for (size_t i = 0; i < COUNT(keys); i++)
        keys[i] = (vector_key){(double)i, {0, 0, sin((double)i * PI / 4), cos((double)i * PI / 4)}};
    struct clip *clip = clip_with(curve_text("m_RotationCurves", keys, COUNT(keys)), NULL);
    cr_expect_float_eq(track_sample(clip_find_track(clip, "", PROPERTY_ROTATION), 8).number, 720, 1e-6);
}

Test(unity, half_turns_mirror_whatever_the_rest_pose_and_the_other_curves)
{
    const char *const rests[] = {"'scaleX': 2, 'scaleY': 3", "'scaleX': -2, 'scaleY': 3, 'origin': {'eulerY': 180}",
                                 "'scaleX': 2, 'scaleY': -3, 'origin': {'eulerX': 180}"};
    const vector_key scales[] = {{0.3, {1, 2}, .out = {3, -1}, .weight = 0.6}, {2.2, {4, -1}, .in = {1, 2}}};
    double worst = 0;
    for (unsigned round = 0, seed = 7; round < rounds(24, 2000); round++) {
        struct rig *rig = rig_of(arena_format(test_arena(), "{'parts': [{'path': '', %s}]}", rests[round % 3]));
        vector_key keys[4];
        for (size_t i = 0; i < 4; i++) {
            double slope = round & 4 ? INFINITY : 0;
            keys[i] = (vector_key){(double)i,
                                   {180 * (rand_r(&seed) % 2), -180 * (rand_r(&seed) % 3), between(&seed, -400, 400)},
                                   .out = {slope, slope, round & 8 ? slope : 50},
                                   .weight = round & 2 ? 0.7 : 0};
        }
        const char *scaled = round % 2 ? curve_text("m_ScaleCurves", scales, 2) : "";
        struct clip *clip =
            clip_with(arena_format(test_arena(), "%s%s", curve_text("m_EulerCurves", keys, 4), scaled), rig);
        for (int step = 0; step < 250; step++) {
            double time = step * 0.0131, z = to_radians(evaluate(keys, 4, 2, time));
            double sx = round % 2 ? evaluate(scales, 2, 0, time) : 2, sy = round % 2 ? evaluate(scales, 2, 1, time) : 3;
            double across = copysign(1, cos(to_radians(evaluate(keys, 4, 1, time))));
            double up = copysign(1, cos(to_radians(evaluate(keys, 4, 0, time))));
            affine wanted = {across * cos(z) * sx, up * sin(z) * sx, -across * sin(z) * sy, up * cos(z) * sy};
            worst = fmax(worst, gap(rig, clip, time, wanted));
        }
    }
    cr_expect_lt(worst, 1e-6, "%g", worst);
}

static bool read_anim(struct arena *arena, bytes input, error *err)
{
    return unity_clip_from_bytes(arena, input, NULL, "", err) != NULL;
}

static bool read_meta(struct arena *arena, bytes input, error *err)
{
    struct texture texture;
    return texture_read(arena, arena, input, &texture, err);
}

static const char *const documents[] = {"Assets/Knight.prefab", "Assets/Dark Knight.prefab", "Assets/Swing.anim",
                                        "Assets/Bow.anim", "Assets/Lean.anim"};

/* The fixture project, with `content` in place of the file `replaced`. */
static struct source *knight(struct arena *arena, const char *replaced, bytes content)
{
    static const char *const names[] = {
        "Knight.prefab",     "Dark Knight.prefab",      "Sword.prefab", "Swing.anim", "Bow.anim", "Lean.anim",
        "Knight.controller", "Dark.overrideController", "Knight.png",   "Blade.png"};
    static memory_file files[2 * COUNT(names) + 1];
    for (size_t i = 0; !files[COUNT(files) - 1].path; i++) {
        files[i].path = i / 2 < COUNT(names)
                            ? arena_format(test_arena(), "Assets/%s%s", names[i / 2], i % 2 ? ".meta" : "")
                            : "ProjectSettings/TagManager.asset";
        files[i].content = fixture(arena_format(test_arena(), "unity/%s", files[i].path));
    }
    memory_file changed[COUNT(files)];
    for (size_t i = 0; i < COUNT(files); i++)
        changed[i] = strcmp(files[i].path, replaced) ? files[i] : (memory_file){replaced, content};
    return source_of_files(arena, changed, COUNT(changed));
}

static bool read_all(struct unity_project *project, error *err)
{
    text_list files = {0};
    const unity_result *results =
        unity_read(project, &(unity_options){.join_rigs = true}, documents, COUNT(documents), err);
    for (size_t i = 0; results && i < COUNT(documents); i++)
        if (results[i].failure) {
            *err = *results[i].failure;
            return false;
        }
    return results && unity_gather(project, documents, 1, &files, err);
}

static const char *swept_file;

static bool read_project(struct arena *arena, bytes input, error *err)
{
    struct source *source = knight(arena, swept_file, input);
    struct unity_project *project = source || fail_memory(err) ? unity_project_open(arena, source, NULL, err) : NULL;
    return project && read_all(project, err);
}

Test(unity, files_cut_short_are_survived)
{
    const char *const cut[] = {"Assets/Knight.prefab", "Assets/Dark Knight.prefab", "Assets/Knight.controller",
                               "Assets/Dark.overrideController", "ProjectSettings/TagManager.asset"};
    sweep_truncations(read_anim, fixture("unity/Assets/Swing.anim"), rounds(5, 1));
    sweep_truncations(read_meta, fixture("unity/Assets/Knight.png.meta"), rounds(3, 1));
    for (size_t i = 0; i < COUNT(cut); i++) {
        swept_file = cut[i];
        sweep_truncations(read_project, fixture(arena_format(test_arena(), "unity/%s", cut[i])), rounds(61, 1));
    }
}

Test(unity, every_failed_allocation_is_reported)
{
    swept_file = "";
    sweep_allocations(read_anim, fixture("unity/Assets/Swing.anim"));
    sweep_allocations(read_meta, fixture("unity/Assets/Knight.png.meta"));
    sweep_allocations(read_project, bytes_of(""));
}

/* The lanes' arenas are made by the project, so the sweep reaches them through its maker. */
static size_t allowed, failing_budget;

static struct arena *failing_arena(size_t budget)
{
    return budget == failing_budget ? arena_failing_after(allowed) : arena_create(budget);
}

Test(unity, every_failed_allocation_of_a_lane_is_reported)
{
    const struct source *source = knight(test_arena(), "", bytes_of(""));
    const size_t budgets[] = {MOST_PROJECT_MEMORY, MOST_REQUEST_MEMORY};
    for (size_t i = 0; i < COUNT(budgets); i++) {
        failing_budget = budgets[i];
        allowed = 0;
        for (bool done = false; !done; allowed += rounds(3, 1)) {
            struct arena *arena = arena_create(MOST_REQUEST_MEMORY);
            error err = {0};
            struct unity_project *project = unity_project_open(arena, source, NULL, &err);
            project->new_arena = failing_arena;
            done = read_all(project, &err);
            arena_destroy(arena);
            if (!done && err.kind != ERROR_OVER_BUDGET)
                cr_assert_fail("with %zu allocations: %s", allowed, err.message);
        }
        cr_expect_gt(allowed, 100);
    }
}
