/* The model folds Unity's half turns about X and Y into the signs of scale and rotation. Here they are taken out. */
#include "formats/unity/anim.h"
#include "formats/unity/export/items.h"
#include "formats/unity/export/rewrite.h"
#include "formats/unity/turn.h"
#include "solve/sample.h"

#define POSITION_PROPERTIES (PROPERTY_BIT(PROPERTY_X) | PROPERTY_BIT(PROPERTY_Y))
#define SCALE_PROPERTIES (PROPERTY_BIT(PROPERTY_SCALE_X) | PROPERTY_BIT(PROPERTY_SCALE_Y))

enum { AXIS_X, AXIS_Y, AXIS_Z };

struct transform {
    struct export_job *job;
    const struct target *target;
    struct part part; /* the target's, or the defaults */
    error *err;
};

/* Leaves `keys` empty where the source has no such curve. */
static bool read_source(const struct transform *of, curve_kind kind, size_t component, curve *keys)
{
    const struct node *vector = find_item(of->target, curve_types[kind].list, kind, WHOLE_VECTOR);
    const struct node *single = find_item(of->target, SECTION_FLOATS, kind, component);
    const char letter[2] = {curve_types[kind].letters[component]};
    *keys = (curve){0};
    return (!vector && !single) ||
           curve_read(of->job->arena, vector ? vector : single, vector ? letter : NULL, keys, of->err);
}

/* A curve with no keys gets one that holds `number`. */
static bool fill(const struct transform *of, curve *keys, double number)
{
    return keys->count > 0 || curve_add(of->job->arena, keys, (struct key){.value.number = number}) ||
           fail_memory(of->err);
}

/* A copy of the track, or else of the rest value. */
static bool read_track(const struct transform *of, property which, curve *keys)
{
    const struct track *track = of->target->tracks[which];
    *keys = (curve){0};
    if (!track)
        return fill(of, keys, state_get(&of->part.rest, which).number);
    keys->count = keys->capacity = track->keys.count;
    keys->items = arena_copy(of->job->arena, track->keys.items, keys->count, sizeof(struct key));
    return keys->items || fail_memory(of->err);
}

/* Where the sign changes a span is split, and keeps its shape only if its slopes no longer depend on its ends. */
static bool unmirror(const struct transform *of, curve *keys, const curve *signs)
{
    for (struct key *key = keys->items; signs->count > 1 && key + 1 < keys->items + keys->count; key++) {
        span_shape shape = span_shape_of(key, key + 1);
        key[0].out_slope = shape.out_slope;
        key[0].given |= HAS_OUT_SLOPE;
        key[1].in_slope = shape.in_slope;
        key[1].given |= HAS_IN_SLOPE;
    }
    return curve_apply_signs(of->job->arena, keys, signs) || fail_memory(of->err);
}

/* Whether dropping a component that we do not model would change what Unity shows. With no prefab to compare it with,
 * a constant is taken to be the prefab's. */
static bool matters(const struct transform *of, const curve *keys, double rest)
{
    for (size_t i = 1; i < keys->count; i++)
        if (keys->items[i].value.number != keys->items[0].value.number ||
            !span_is_level((curve_span){&keys->items[i - 1], &keys->items[i]}))
            return true;
    return of->target->part && keys->count > 0 && (float)keys->items[0].value.number != (float)rest;
}

static unsigned changed_pair(const struct transform *of, property first)
{
    return of->target->edited >> first & (1U << AXIS_X | 1U << AXIS_Y);
}

/* Unity keys x and y together, so one with no track is held at its rest value, which only a rig knows. */
static bool report_guess(const struct transform *of, property first)
{
    const struct track *const *tracks = of->target->tracks;
    property guessed = tracks[first] ? first + 1 : first;
    return of->target->part || tracks[guessed] ||
           notice_add(of->job->arena, of->job->notices, "rest-value-assumed",
                      "'%s' has no %s track and no rig to give its rest value, so Unity will hold it at %g",
                      of->target->path, property_names[guessed], state_get(&of->part.rest, guessed).number) ||
           fail_memory(of->err);
}

/* Position or scale. `signs` is NULL for a position, else the mirrors of x and y. */
static bool rewrite_pair(const struct transform *of, curve_kind kind, const struct turn *signs, bool forced)
{
    property first = kind == CURVE_SCALE ? PROPERTY_SCALE_X : PROPERTY_X;
    double rest_z = kind == CURVE_SCALE ? of->part.origin.scale_z : of->part.origin.z;
    curve xyz[3];
    if (!read_source(of, kind, AXIS_Z, &xyz[AXIS_Z]))
        return false;
    if (!forced && !of->target->tracks[first] && !of->target->tracks[first + 1] && !matters(of, &xyz[AXIS_Z], rest_z)) {
        remove_curves(of->job, of->target, kind);
        return true;
    }
    if (!read_track(of, first, &xyz[AXIS_X]) || !read_track(of, first + 1, &xyz[AXIS_Y]) ||
        !fill(of, &xyz[AXIS_Z], rest_z) || !report_guess(of, first))
        return false;
    if (signs && !(unmirror(of, &xyz[AXIS_X], &signs->signs_x) && unmirror(of, &xyz[AXIS_Y], &signs->signs_y)))
        return false;
    unsigned changed = changed_pair(of, first);
    put_vector(of->job, of->target, kind, xyz, changed ? changed : 1U << AXIS_X | 1U << AXIS_Y);
    return true;
}

static euler_angles rest_angles(const struct transform *of)
{
    const part_origin *was = &of->part.origin;
    double sign = unity_mirror_sign(was->euler_x) * unity_mirror_sign(was->euler_y);
    return (euler_angles){was->euler_x, was->euler_y, of->part.rest.rotation * sign};
}

/* The source's rotation, read as an import reads it. */
typedef struct {
    curve euler[3]; /* empty where it has none */
    bool is_quaternion;
    struct turn turn;
} source_rotation;

static bool read_rotation(const struct transform *of, source_rotation *source)
{
    curve quaternion[4];
    size_t euler_keys = 0, quaternion_keys = 0;
    for (size_t i = 0; i < COUNT(source->euler); i++) {
        if (!read_source(of, CURVE_EULER, i, &source->euler[i]))
            return false;
        euler_keys += source->euler[i].count;
    }
    for (size_t i = 0; i < COUNT(quaternion); i++) {
        if (!read_source(of, CURVE_QUATERNION, i, &quaternion[i]))
            return false;
        quaternion_keys += quaternion[i].count;
        if (!fill(of, &quaternion[i], i == 3))
            return false;
    }
    source->is_quaternion = euler_keys == 0 && quaternion_keys > 0;
    if (source->is_quaternion)
        return turn_from_quaternion(of->job->arena, quaternion, rest_angles(of), &source->turn, of->err);
    return turn_from_euler(of->job->arena, source->euler, rest_angles(of), &source->turn, of->err);
}

static bool half_turns_of(const struct transform *of, const curve *signs, curve *angle)
{
    for (size_t i = 0; i < signs->count; i++) {
        struct key key = held_key(signs->items[i].time, signs->items[i].value.number < 0 ? 180 : 0);
        key.ease = signs->count > 1 ? EASE_STEP : EASE_LINEAR;
        if (!curve_add(of->job->arena, angle, key))
            return fail_memory(of->err);
    }
    return true;
}

static bool replace_quaternion(const struct transform *of, source_rotation *source)
{
    return half_turns_of(of, &source->turn.signs_y, &source->euler[AXIS_X]) &&
           half_turns_of(of, &source->turn.signs_x, &source->euler[AXIS_Y]) &&
           (!source->turn.leaves_plane ||
            notice_add(of->job->arena, of->job->notices, "rotation-flattened",
                       "the quaternion curve of '%s' also turned it about X or Y, which its edited rotation does not; "
                       "key that again in Unity",
                       of->target->path) ||
            fail_memory(of->err));
}

/* Leaves in `source->turn` the mirrors of what is written. */
static bool rewrite_rotation(const struct transform *of, source_rotation *source)
{
    curve *xyz = source->euler;
    euler_angles rest = rest_angles(of);
    remove_curves(of->job, of->target, CURVE_QUATERNION);
    if (source->is_quaternion && !replace_quaternion(of, source))
        return false;
    if (!of->target->tracks[PROPERTY_ROTATION] && !matters(of, &xyz[AXIS_X], rest.x) &&
        !matters(of, &xyz[AXIS_Y], rest.y)) {
        remove_curves(of->job, of->target, CURVE_EULER);
        return turn_from_euler(of->job->arena, (curve[3]){0}, rest, &source->turn, of->err);
    }
    if (!fill(of, &xyz[AXIS_X], rest.x) || !fill(of, &xyz[AXIS_Y], rest.y) ||
        !read_track(of, PROPERTY_ROTATION, &xyz[AXIS_Z]) || !unmirror(of, &xyz[AXIS_Z], &source->turn.signs_x) ||
        !unmirror(of, &xyz[AXIS_Z], &source->turn.signs_y))
        return false;
    put_vector(of->job, of->target, CURVE_EULER, xyz, 1U << AXIS_Z);
    return true;
}

static bool mirrors_unlike_rest(const struct transform *of, const struct turn *turn)
{
    return turn->signs_x.count > 1 || turn->signs_y.count > 1 ||
           turn->signs_x.items[0].value.number != unity_mirror_sign(of->part.origin.euler_y) ||
           turn->signs_y.items[0].value.number != unity_mirror_sign(of->part.origin.euler_x);
}

bool rewrite_transform(struct export_job *job, const struct target *target, error *err)
{
    const struct transform of = {job, target, target->part ? *target->part : part_defaults(), err};
    if (target->edited & POSITION_PROPERTIES && !rewrite_pair(&of, CURVE_POSITION, NULL, false))
        return false;
    if (!(target->edited & TRANSFORM_PROPERTIES & ~POSITION_PROPERTIES))
        return true;

    source_rotation source;
    if (!read_rotation(&of, &source))
        return false;
    bool was_mirrored = mirrors_unlike_rest(&of, &source.turn);
    if (target->edited & PROPERTY_BIT(PROPERTY_ROTATION) && !rewrite_rotation(&of, &source))
        return false;
    bool mirrored = mirrors_unlike_rest(&of, &source.turn);
    return (!(target->edited & SCALE_PROPERTIES) && mirrored == was_mirrored) ||
           rewrite_pair(&of, CURVE_SCALE, &source.turn, mirrored);
}
