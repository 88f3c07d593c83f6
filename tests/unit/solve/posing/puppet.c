#include "solve/posing/puppet.h"

#include "base/bounds.h"
#include "support/support.h"

static uint64_t random_state;

void seed_random(uint64_t seed)
{
    random_state = seed * 0x2545F4914F6CDD1DU + 1;
}

double uniform(double low, double high)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(random_state >> 11) * 0x1p-53;
}

bool chance(double probability)
{
    return uniform(0, 1) < probability;
}

point random_direction(void)
{
    return cexp(I * uniform(-PI, PI));
}

static void scale_at_random(part_state *state, bool uneven, bool mirrors)
{
    state->scale_x = state->scale_y = mirrors ? uniform(0.8, 1.25) : 1;
    if (uneven)
        state->scale_y *= exp(uniform(-0.9, 0.9));
    if (mirrors && chance(0.25))
        state->scale_x *= -1;
    if (mirrors && chance(0.25))
        state->scale_y *= -1;
}

struct puppet *new_puppet(unsigned traits)
{
    static struct puppet puppet;
    static struct part parts[PUPPET_PARTS];
    if (puppet.arena)
        arena_reset(puppet.arena);
    else
        puppet.arena = arena_create(MOST_REQUEST_MEMORY);
    puppet.parts = parts;
    puppet.rig = (struct rig){.parts = {parts, 1, PUPPET_PARTS}};
    parts[0] = part_defaults();
    parts[0].path = "";
    if (traits & OFF_AXIS) {
        parts[0].rest.x = uniform(-5, 5);
        parts[0].rest.rotation = uniform(-180, 180);
    }
    scale_at_random(&parts[0].rest, traits & UNEVEN_ABOVE, traits & MIRRORS);
    return &puppet;
}

size_t add_part(struct puppet *puppet, size_t parent, role kind)
{
    size_t index = puppet->rig.parts.count++;
    struct part *part = &puppet->parts[index];
    *part = part_defaults();
    part->path = arena_format(puppet->arena, "%s%s%zu", puppet->parts[parent].path, parent ? "/" : "", index);
    part->role = kind;
    return index;
}

static void limit_at_random(struct part *part, double widest)
{
    double width = uniform(0.1, 1) * widest;
    part->has_limits = true;
    /* The same arc may be written any number of turns away. */
    part->limits[0] = part->rest.rotation - width * uniform(0, 1) + 360 * floor(uniform(-1, 2));
    part->limits[1] = part->limits[0] + width;
}

size_t add_chain(struct puppet *puppet, size_t parent, role kind, size_t links, unsigned traits)
{
    double bendiness = fmin(180, 400 / (double)links);
    for (size_t i = 0; i <= links; i++) {
        parent = add_part(puppet, parent, i < links ? kind : ROLE_ANCHOR);
        struct part *part = &puppet->parts[parent];
        point bone = uniform(0.4, 1.6) * ((traits & OFF_AXIS) && chance(0.4) ? random_direction() : 1);
        if ((traits & ZERO_BONES) && chance(0.25))
            bone = 0;
        part->rest.x = creal(bone);
        part->rest.y = cimag(bone);
        part->rest.rotation = i ? uniform(-bendiness, bendiness) : uniform(-400, 400);
        scale_at_random(&part->rest, (traits & UNEVEN) && chance(2.0 / (double)links), traits & MIRRORS);
        if ((traits & LIMITS) && i < links && chance(0.85))
            limit_at_random(part, fmin(300, 2 * bendiness));
        part->fixed = (traits & FIXED) && i < links && chance(0.2);
    }
    return parent;
}

size_t add_straight_chain(struct puppet *puppet, size_t parent, role kind, size_t links)
{
    for (size_t i = 0; i <= links; i++) {
        parent = add_part(puppet, parent, i < links ? kind : ROLE_ANCHOR);
        puppet->parts[parent].rest.x = i > 0;
    }
    return parent;
}

void finish_puppet(struct puppet *puppet)
{
    error err = {0};
    if (!rig_finish(puppet->arena, &puppet->rig, &err))
        cr_assert_fail("%s", err.message);
    for (size_t i = 0; i < puppet->rig.parts.count; i++) {
        if (puppet->rig.parts.items[i].path != puppet->parts[i].path)
            cr_assert_fail("parts that were in order were moved");
        puppet->base[i] = puppet->parts[i].rest;
    }
    puppet->parts = puppet->rig.parts.items;
}

point locate(const struct puppet *puppet, const part_state *pose, size_t part, point local, size_t space)
{
    for (; part != space; part = puppet->parts[part].parent) {
        const part_state *state = &pose[part];
        double x = creal(local) * state->scale_x, y = cimag(local) * state->scale_y;
        double cosine = cos(state->rotation * PI / 180), sine = sin(state->rotation * PI / 180);
        local = state->x + x * cosine - y * sine + I * (state->y + x * sine + y * cosine);
    }
    return local;
}

point world_place(const struct puppet *puppet, const part_state *pose, size_t part)
{
    return locate(puppet, pose, part, 0, NO_PART);
}

point world_heading(const struct puppet *puppet, const part_state *pose, size_t part)
{
    point axis = locate(puppet, pose, part, 1, NO_PART) - world_place(puppet, pose, part);
    return axis / cabs(axis);
}

double bone_total(const struct puppet *puppet, const part_state *pose, size_t first, size_t tip)
{
    size_t space = puppet->parts[first].parent;
    double total = 0;
    for (size_t i = first; i < tip; i++)
        total += cabs(locate(puppet, pose, i + 1, 0, space) - locate(puppet, pose, i, 0, space));
    return total;
}

bool within_limits(const struct part *part, double rotation)
{
    double past_least = rotation - part->limits[0] + 1e-9;
    return !part->has_limits || past_least - 360 * floor(past_least / 360) <= part->limits[1] - part->limits[0] + 2e-9;
}

double legal_rotation(const struct part *part)
{
    if (part->fixed)
        return part->rest.rotation;
    return part->has_limits ? uniform(part->limits[0], part->limits[1]) : uniform(-180, 180);
}

struct gesture drag_to(size_t part, point to)
{
    return (struct gesture){.op = SOLVER_DRAG, .part = part, .has_to = true, .to = {creal(to), cimag(to)}};
}

static const char *broken_promise(const struct part *part, const part_state *base, const part_state *posed,
                                  property_set changed, bool spun)
{
    double turn = posed->rotation - base->rotation;
    if (!isfinite(turn + posed->x + posed->y))
        return "is not finite";
    if (posed->scale_x != base->scale_x || posed->scale_y != base->scale_y ||
        (part->role != ROLE_TRUNK && (posed->x != base->x || posed->y != base->y)))
        return "changed more than its rotation";
    if (turn != 0 && !(changed & PROPERTY_BIT(PROPERTY_ROTATION)))
        return "turned without saying so";
    if (turn != 0 && part->fixed)
        return "is fixed but turned";
    if (!part->has_limits)
        return fabs(turn) > 180 + 1e-9 && !spun ? "took the long way round" : NULL;
    for (int i = 1; i <= 8 && within_limits(part, base->rotation); i++)
        if (!within_limits(part, base->rotation + turn * i / 8))
            return "left its arc";
    return NULL;
}

void perform(struct puppet *puppet, struct gesture gesture)
{
    static struct arena *scratch;
    if (scratch)
        arena_reset(scratch);
    else
        scratch = arena_create(MOST_REQUEST_MEMORY);
    property_set changed[PUPPET_PARTS] = {0};
    error err;
    memcpy(puppet->posed, puppet->base, puppet->rig.parts.count * sizeof *puppet->base);
    if (!apply_gesture(scratch, &puppet->rig, &gesture, puppet->posed, changed, &puppet->outcome, &err))
        cr_assert_fail("%s", err.message);
    for (size_t i = 0; i < puppet->rig.parts.count; i++) {
        const char *fault = broken_promise(&puppet->parts[i], &puppet->base[i], &puppet->posed[i], changed[i],
                                           gesture.has_rotate && i == gesture.part);
        if (fault)
            cr_assert_fail("part %zu %s", i, fault);
    }
}

double largest_turn(const struct puppet *puppet, const part_state *one, const part_state *other)
{
    double largest = 0;
    for (size_t i = 0; i < puppet->rig.parts.count; i++)
        largest = fmax(largest, fabs(remainder(one[i].rotation - other[i].rotation, 360)));
    return largest;
}

typedef struct {
    point at;
    part_state pose[PUPPET_PARTS];
} stop;

static void pose_at(struct puppet *puppet, struct gesture gesture, point at, stop *into)
{
    gesture.to = (vec2){creal(at), cimag(at)};
    perform(puppet, gesture);
    into->at = at;
    memcpy(into->pose, puppet->posed, puppet->rig.parts.count * sizeof *into->pose);
}

/* Follows the half in which the joints turn most. A steep slope flattens out, and a jump stays. */
static bool hides_jump(struct puppet *puppet, struct gesture gesture, point from, point to)
{
    static stop stops[3];
    stop *low = &stops[0], *high = &stops[1], *middle = &stops[2];
    pose_at(puppet, gesture, from, low);
    pose_at(puppet, gesture, to, high);
    for (int i = 0; i < 20; i++) {
        pose_at(puppet, gesture, (low->at + high->at) / 2, middle);
        bool early = largest_turn(puppet, low->pose, middle->pose) > largest_turn(puppet, middle->pose, high->pose);
        stop **dropped = early ? &high : &low, *spare = *dropped;
        *dropped = middle;
        middle = spare;
        if (largest_turn(puppet, low->pose, high->pose) <= 1)
            return false;
    }
    return true;
}

void sweep_pointer(struct puppet *puppet, struct gesture gesture, point from, point to, size_t steps,
                   sweep_figures *figures)
{
    static stop stops[2];
    pose_at(puppet, gesture, from, &stops[0]);
    for (size_t i = 1; i <= steps; i++) {
        stop *before = &stops[(i - 1) % 2], *after = &stops[i % 2];
        pose_at(puppet, gesture, from + (to - from) * (double)i / (double)steps, after);
        double turn = largest_turn(puppet, before->pose, after->pose);
        figures->steps++;
        if (turn > 1 && hides_jump(puppet, gesture, before->at, after->at))
            figures->jumps++;
        else
            figures->steepest = fmax(figures->steepest, turn);
    }
}
