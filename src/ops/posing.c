#include "base/text.h"
#include "codec/document.h"
#include "codec/gesture.h"
#include "ops/operations.h"
#include "solve/sample.h"

/* Beyond this many parts and tracks, a reply takes long enough to hold up the other drags on its thread. */
#define MOST_QUICK_ITEMS 2000

struct posing {
    struct call *call;
    struct posing_request request;
    const struct rig *rig;
    const struct clip *clip; /* or NULL */
    part_state *local;
    property_set *given, *changed;
    struct posing_reply reply;
};

static bool read_request(struct posing *posing, const char *op, bool is_inline, error *err)
{
    struct call *call = posing->call;
    if (!call_query(call, NULL, 0, err))
        return false;
    if (is_inline || !skim_posing_request(call->arena, call->body, &posing->request)) {
        const json_t *body = call_json(call, err);
        if (!body || !read_posing_request(call->arena, body, is_inline, &posing->request, err))
            return false;
    }
    posing->request.gesture.op = solver_named(bytes_of(op));
    return true;
}

static bool check_sprite(const struct posing *posing, const char *id, error *err)
{
    return !id || find_sprite(posing->clip, posing->rig, id) ||
           fail_at(err, "sprite", ERROR_INVALID, "there is no sprite '%s' in the %s", id,
                   posing->clip ? "clip or the rig" : "rig");
}

static bool resolve_gesture(struct posing *posing, error *err)
{
    struct posing_request *request = &posing->request;
    struct gesture *gesture = &request->gesture;
    if (request->part && !rig_resolve(posing->rig, request->part, &gesture->part, err))
        return fail_within(err, "part");
    if (gesture->switch_by_id && !check_sprite(posing, gesture->switch_sprite, err))
        return fail_within(err, "switch");
    size_t *pins = arena_raw(posing->call->arena, request->pins.count, sizeof *pins);
    if (!pins)
        return fail_memory(err);
    if (request->pins.count > posing->rig->parts.count)
        return fail_at(err, "pins", ERROR_INVALID, "there are more pins than the rig has parts");
    for (size_t i = 0; i < request->pins.count; i++)
        if (!rig_resolve(posing->rig, request->pins.items[i], &pins[i], err))
            return fail_within_index(err, i) || fail_within(err, "pins");
    gesture->pins = pins;
    gesture->pin_count = request->pins.count;
    return true;
}

static bool lay_entry(struct posing *posing, const pose_entry *entry, error *err)
{
    size_t part;
    if (!rig_resolve(posing->rig, entry->path, &part, err))
        return false;
    /* A clip's dangling sprite comes back in a pose that was read from that clip. */
    if (!text_equal(entry->state.sprite, posing->local[part].sprite) && !check_sprite(posing, entry->state.sprite, err))
        return false;
    for (property which = 0; entry->given >> which; which++)
        if (entry->given & PROPERTY_BIT(which))
            state_set(&posing->local[part], which, state_get(&entry->state, which));
    posing->given[part] |= entry->given;
    return true;
}

static bool make_base_pose(struct posing *posing, error *err)
{
    struct arena *arena = posing->call->arena;
    size_t count = posing->rig->parts.count;
    posing->local = arena_raw(arena, count, sizeof *posing->local);
    posing->given = arena_array(arena, 2 * count, sizeof *posing->given);
    if (!posing->local || !posing->given)
        return fail_memory(err);
    posing->changed = posing->given + count;
    const struct track *stray = sample_pose(posing->rig, posing->clip, posing->request.time, posing->local);
    if (stray && !notice_add(arena, &posing->reply.warnings, "missing-path",
                             "the clip has tracks for parts that the rig lacks, such as '%s'", stray->rig_path.data))
        return fail_memory(err);
    for (size_t i = 0; i < posing->request.pose.count; i++)
        if (!lay_entry(posing, &posing->request.pose.items[i], err))
            return fail_within(err, posing->request.pose.items[i].path) || fail_within(err, "pose");
    return true;
}

static bool mark_moved(struct posing *posing, error *err)
{
    const struct rig *rig = posing->rig;
    bool *moved = arena_raw(posing->call->arena, rig->parts.count, sizeof *moved);
    if (!moved)
        return fail_memory(err);
    for (size_t i = 0; i < rig->parts.count; i++)
        moved[i] = (posing->changed[i] & TRANSFORM_PROPERTIES) || (i > 0 && moved[rig->parts.items[i].parent]);
    posing->reply.moved = moved;
    return true;
}

static bool place_in_world(struct posing *posing, error *err)
{
    const struct rig *rig = posing->rig;
    struct arena *arena = posing->call->arena;
    affine *world = arena_raw(arena, rig->parts.count, sizeof *world);
    drawn_sprite *drawn = arena_raw(arena, posing->request.draw ? rig->parts.count : 0, sizeof *drawn);
    if (!world || !drawn)
        return fail_memory(err);
    pose_to_world(rig, posing->local, world);
    for (size_t i = 0; i < rig->parts.count; i++)
        if (!affine_is_finite(world[i]))
            return fail(err, ERROR_INVALID, "the scales above '%s' multiply to more than a number can hold",
                        rig->parts.items[i].path);
    if (posing->request.draw) {
        posing->reply.drawn_count = list_drawn(rig, posing->clip, posing->local, world, drawn);
        posing->reply.drawn = drawn;
    }
    posing->reply.world = posing->request.world == WORLD_NONE ? NULL : world;
    return posing->request.world != WORLD_CHANGED || mark_moved(posing, err);
}

static bool answer(struct posing *posing, error *err)
{
    struct call *call = posing->call;
    const struct rig *rig = posing->rig;
    const struct gesture *gesture = &posing->request.gesture;
    size_t items = rig->parts.count + (posing->clip ? posing->clip->tracks.count : 0);
    if ((items > MOST_QUICK_ITEMS && !call_needs_worker(call, err)) || !resolve_gesture(posing, err))
        return false;
    if (!make_base_pose(posing, err) ||
        (gesture_is_heavy(rig, gesture, posing->local) && !call_needs_worker(call, err)) ||
        !apply_gesture(call->arena, rig, gesture, posing->local, posing->changed, &posing->reply.outcome, err))
        return false;
    if ((posing->request.world != WORLD_NONE || posing->request.draw) && !place_in_world(posing, err))
        return false;
    for (size_t i = 0; i < rig->parts.count; i++)
        posing->given[i] |= gesture->op == SOLVER_POSE ? ALL_PROPERTIES : posing->changed[i];
    posing->reply.rig = rig;
    posing->reply.local = posing->local;
    posing->reply.posed = posing->given;
    write_posing_reply(&(writer){.out = &call->reply}, &posing->reply);
    return true;
}

bool op_pose_stored(struct call *call, error *err)
{
    struct posing posing = {.call = call};
    const struct document *rig = call_document(call, DOCUMENT_RIG, call->id, err);
    if (!rig || !read_request(&posing, call->detail, false, err))
        return false;
    posing.rig = rig->rig;
    if (posing.request.clip_id) {
        const struct document *clip = call_document(call, DOCUMENT_CLIP, posing.request.clip_id, err);
        if (!clip)
            return fail_within(err, "clip");
        posing.clip = clip->clip;
    }
    return answer(&posing, err);
}

bool op_pose_inline(struct call *call, error *err)
{
    struct posing posing = {.call = call};
    if (!read_request(&posing, call->id, true, err))
        return false;
    posing.rig = read_rig(call->arena, posing.request.rig, err);
    if (!posing.rig)
        return fail_within(err, "rig");
    if (posing.request.clip) {
        posing.clip = read_clip(call->arena, posing.request.clip, err);
        if (!posing.clip)
            return fail_within(err, "clip");
    }
    return answer(&posing, err);
}
