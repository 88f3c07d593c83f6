#include "formats/unity/anim.h"

#include "base/bounds.h"
#include "formats/unity/animation.h"
#include "formats/unity/turn.h"

#define TINT_WITHIN (1.0 / 1024)
#define MOST_TINT_HALVINGS 6

/* One object's curves on their way into a clip. */
struct conversion {
    struct arena *arena;
    struct clip *clip;
    struct animated_object *object;
    struct part part;
};

static bool add_track(const struct conversion *to, property which, curve keys)
{
    if (keys.count == 0)
        return true;
    struct track *track = list_add(to->arena, &to->clip->tracks);
    if (track)
        *track = (struct track){to->object->path, which, {keys.items, keys.count, keys.capacity}};
    return track != NULL;
}

static bool add_flag_track(const struct conversion *to, property which, channel from)
{
    curve keys = to->object->channels[from];
    for (size_t i = 0; i < keys.count; i++)
        keys.items[i] = (struct key){.time = keys.items[i].time, .value.flag = keys.items[i].value.number != 0};
    return add_track(to, which, keys);
}

/* With no curve of its own, a scale needs a track only where the clip's mirror is not the rest pose's. */
static bool add_scale_track(const struct conversion *to, property which, const curve *signs, double rest_sign)
{
    curve keys = to->object->channels[CHANNEL_SCALE + (which - PROPERTY_SCALE_X)];
    if (keys.count == 0 && signs->count == 1 && signs->items[0].value.number == rest_sign)
        return true;
    double rest = state_get(&to->part.rest, which).number * rest_sign;
    return (keys.count || curve_add(to->arena, &keys, held_key(signs->items[0].time, rest))) &&
           curve_apply_signs(to->arena, &keys, signs) && add_track(to, which, keys);
}

static bool has_keys(const curve *curves, size_t count)
{
    return count && (curves->count || has_keys(curves + 1, count - 1));
}

static bool find_turn(const struct conversion *to, euler_angles rest, struct turn *turn, error *err)
{
    curve *euler = &to->object->channels[CHANNEL_EULER], *quaternion = &to->object->channels[CHANNEL_QUATERNION];
    if (!has_keys(euler, 3) && has_keys(quaternion, 4)) {
        for (size_t i = 0; i < 4; i++)
            if (!quaternion[i].count && !curve_add(to->arena, &quaternion[i], held_key(0, i == 3)))
                return fail_memory(err);
        return turn_from_quaternion(to->arena, quaternion, rest, turn, err);
    }
    if (!turn_from_euler(to->arena, euler, rest, turn, err))
        return false;
    turn->angle.count = has_keys(euler, 3) ? turn->angle.count : 0;
    return true;
}

static bool add_transform_tracks(const struct conversion *to, name_list *flattened, error *err)
{
    const part_origin *was = &to->part.origin;
    double sign_x = unity_mirror_sign(was->euler_y), sign_y = unity_mirror_sign(was->euler_x);
    const curve *position = &to->object->channels[CHANNEL_POSITION];
    struct turn turn;
    if (!find_turn(to, (euler_angles){was->euler_x, was->euler_y, to->part.rest.rotation * sign_x * sign_y}, &turn,
                   err))
        return false;
    if (turn.leaves_plane)
        name_list_add(flattened, to->object->path);
    return (add_track(to, PROPERTY_X, position[0]) && add_track(to, PROPERTY_Y, position[1]) &&
            curve_apply_signs(to->arena, &turn.angle, &turn.signs_x) &&
            curve_apply_signs(to->arena, &turn.angle, &turn.signs_y) && add_track(to, PROPERTY_ROTATION, turn.angle) &&
            add_scale_track(to, PROPERTY_SCALE_X, &turn.signs_x, sign_x) &&
            add_scale_track(to, PROPERTY_SCALE_Y, &turn.signs_y, sign_y)) ||
           fail_memory(err);
}

/* A tint has no slopes, so each span of the four colour curves becomes as many straight pieces as it needs. */
struct tint_fit {
    const struct conversion *to;
    curve_span spans[4]; /* `from` is NULL for a colour that has no curve */
    curve keys;
};

static struct key tint_at(const struct tint_fit *fit, double time)
{
    struct key key = {.time = time};
    for (size_t i = 0; i < 4; i++)
        key.value.tint[i] =
            fit->spans[i].from ? clamp(span_point(fit->spans[i], time).value, 0, 1) : fit->to->part.rest.tint[i];
    return key;
}

static double tint_error(struct key from, struct key to, struct key between, double fraction)
{
    double worst = 0;
    for (size_t i = 0; i < 4; i++)
        worst = fmax(worst, fabs(from.value.tint[i] + (to.value.tint[i] - from.value.tint[i]) * fraction -
                                 between.value.tint[i]));
    return worst;
}

static bool fit_tint_until(struct tint_fit *fit, double time, int halvings)
{
    struct key from = fit->keys.items[fit->keys.count - 1], to = tint_at(fit, time);
    bool straight = true;
    for (int quarter = 1; quarter < 4; quarter++)
        straight &= tint_error(from, to, tint_at(fit, from.time + (time - from.time) * quarter / 4), quarter / 4.0) <=
                    TINT_WITHIN;
    if (straight || halvings == MOST_TINT_HALVINGS)
        return curve_add(fit->to->arena, &fit->keys, to);
    return fit_tint_until(fit, (from.time + time) / 2, halvings + 1) && fit_tint_until(fit, time, halvings + 1);
}

static bool add_tint_track(const struct conversion *to)
{
    const curve *colors = &to->object->channels[CHANNEL_COLOR];
    struct tint_fit fit = {.to = to};
    time_list times = {0};
    if (has_keys(colors, 4) && !curves_times(to->arena, colors, 4, &times))
        return false;
    for (size_t i = 0; i < times.count; i++) {
        bool level = true;
        for (size_t k = 0; k < 4; k++) {
            fit.spans[k] = colors[k].count ? curve_span_at(&colors[k], times.items[i]) : (curve_span){0};
            level &= span_is_level(fit.spans[k]);
        }
        struct key start = tint_at(&fit, times.items[i]), *last = i ? &fit.keys.items[fit.keys.count - 1] : NULL;
        bool continues = last && last->time == start.time && tint_error(*last, *last, start, 0) < 1e-9;
        if (!continues && !curve_add(to->arena, &fit.keys, start))
            return false;
        if (level)
            fit.keys.items[fit.keys.count - 1].ease = EASE_STEP;
        else if (!fit_tint_until(&fit, times.items[i + 1], 0))
            return false;
    }
    return add_track(to, PROPERTY_TINT, fit.keys);
}

static bool add_picture_tracks(const struct conversion *to)
{
    return add_track(to, PROPERTY_SPRITE, to->object->channels[CHANNEL_SPRITE]) &&
           add_flag_track(to, PROPERTY_FLIP_X, CHANNEL_FLIP_X) && add_flag_track(to, PROPERTY_FLIP_Y, CHANNEL_FLIP_Y) &&
           add_tint_track(to) && add_flag_track(to, PROPERTY_DRAWN, CHANNEL_ENABLED) &&
           add_flag_track(to, PROPERTY_VISIBLE, CHANNEL_ACTIVE);
}

/* Keys that were added between Unity's own can overshoot them. */
static bool check_range(const struct clip *clip, error *err)
{
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        for (size_t k = 0; property_type(track->property) == VALUE_NUMBER && k < track->keys.count; k++)
            if (!(fabs(track->keys.items[k].value.number) <= MOST_COORDINATE))
                return fail(err, ERROR_INVALID, "the %s of '%s' passes %g; flatten its tangents in Unity",
                            property_names[track->property], track->path, MOST_COORDINATE);
    }
    return true;
}

static bool convert_object(struct conversion *to, const struct rig *rig, name_list *flattened, error *err)
{
    const char *path = rig ? path_join(to->arena, to->clip->root, to->object->path) : "";
    if (!path)
        return fail_memory(err);
    size_t part = rig ? rig_find(rig, path) : NO_PART;
    to->part = part == NO_PART ? part_defaults() : rig->parts.items[part];
    if (has_keys(to->object->channels, CHANNEL_COLOR) && !add_transform_tracks(to, flattened, err))
        return false;
    return add_picture_tracks(to) || fail_memory(err);
}

struct clip *animation_to_clip(const reporter *out, struct animation *animation, const struct rig *rig,
                               const char *root, error *err)
{
    struct conversion to = {.arena = out->arena, .clip = arena_copy(out->arena, &animation->clip, 1, sizeof *to.clip)};
    name_list flattened = {0};
    if (!to.clip) {
        (void)fail_memory(err);
        return NULL;
    }
    to.clip->root = root ? root : "";
    for (size_t i = 0; i < animation->objects.count; i++) {
        to.object = &animation->objects.items[i];
        if (!convert_object(&to, rig, &flattened, err))
            return NULL;
    }
    if (flattened.count &&
        !report(out, "out-of-plane", "it turns %s out of the plane, about X or Y; only the turn about Z is kept",
                name_list_text(&flattened))) {
        (void)fail_memory(err);
        return NULL;
    }
    return check_range(to.clip, err) && clip_finish(out->arena, to.clip, err) ? to.clip : NULL;
}

struct clip *unity_clip_from_bytes(struct arena *arena, bytes file, const struct rig *rig, const char *root, error *err)
{
    notice_list unused = {0};
    reporter out = {arena, &unused, ""};
    struct animation animation;
    if (!animation_read(&out, arena, file, false, &animation, err))
        return NULL;
    return animation_to_clip(&out, &animation, rig, root, err);
}
