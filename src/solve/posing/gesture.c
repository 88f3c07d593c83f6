#include "solve/posing/posing.h"
#include "solve/posing/roles.h"

static bool moves(const struct gesture *gesture)
{
    return gesture->has_to || gesture->has_rotate;
}

static bool check_fields(const struct gesture *gesture, error *err)
{
    const char *motion = gesture->has_to ? "to" : gesture->has_rotate ? "rotate" : gesture->has_grab ? "grab" : NULL;
    if (gesture->op == SOLVER_POSE) {
        const char *extra = motion ? motion : gesture->has_switch ? "switch" : NULL;
        return !extra || fail_at(err, extra, ERROR_INVALID,
                                 "pose only evaluates the base pose and takes no '%s'; use drag", extra);
    }
    if (gesture->part == NO_PART)
        return fail_at(err, "part", ERROR_INVALID,
                       "'part' is required: the path of the part to change, or its last name");
    if (gesture->op == SOLVER_SWITCH && motion)
        return fail_at(err, motion, ERROR_INVALID, "switch moves nothing and takes no '%s'; send both to drag", motion);
    if (gesture->op == SOLVER_SWITCH && !gesture->has_switch)
        return fail_at(err, "switch", ERROR_INVALID,
                       "'switch' is required: \"next\", \"previous\", a count of steps or {\"sprite\": id}");
    if (!moves(gesture) && !gesture->has_switch)
        return fail_at(err, "to", ERROR_INVALID,
                       "'to' is required: the pointer's world place as [x, y], unless 'rotate' or 'switch' is given");
    return true;
}

/* The solver that runs, and the part that it runs on. */
static solver choose_solver(const struct rig *rig, const struct gesture *gesture, size_t *part)
{
    *part = gesture->op == SOLVER_DRAG ? drag_receiver(rig, gesture->part) : gesture->part;
    if (gesture->op != SOLVER_POSE && !moves(gesture))
        return SOLVER_SWITCH;
    if (gesture->op != SOLVER_DRAG)
        return gesture->op;
    switch (rig->parts.items[*part].role) {
    case ROLE_TRUNK:
        return SOLVER_TRUNK;
    case ROLE_ANCHOR:
        return ends_spine(rig, *part) ? SOLVER_BEND : SOLVER_IK;
    default:
        return SOLVER_FK;
    }
}

static bool run_solver(posing *job, solver chosen, error *err)
{
    switch (chosen) {
    case SOLVER_FK: {
        const struct part *part = &job->rig->parts.items[job->part];
        if (job->gesture->op == SOLVER_DRAG && job->gesture->has_rotate)
            return fail_at(
                err, "rotate", ERROR_INVALID,
                "on drag, 'rotate' is for anchors and the trunk only, and '%s' has the role %s; use fk to turn it",
                part->path, role_names[part->role]);
        return turn_part(job, err);
    }
    case SOLVER_IK:
    case SOLVER_BEND:
        return drag_chain(job, chosen == SOLVER_BEND, err);
    case SOLVER_MOVE:
        return move_part(job, err);
    case SOLVER_TRUNK:
        return drag_trunk(job, err);
    default:
        return true;
    }
}

/* Scales that invert can still overflow on the way to an answer. */
static bool check_finite(const posing *job, error *err)
{
    double sum = job->outcome->residual;
    for (size_t i = 0; i < job->rig->parts.count; i++)
        if (job->changed[i])
            sum += job->local[i].x + job->local[i].y + job->local[i].rotation;
    return isfinite(sum) || fail_flat(job->rig, job->local, job->part, err);
}

bool apply_gesture(struct arena *arena, const struct rig *rig, const struct gesture *gesture, part_state *local,
                   property_set *changed, struct outcome *outcome, error *err)
{
    if (!check_fields(gesture, err))
        return false;
    posing job = {arena, rig, gesture, NO_PART, local, changed, outcome, MOST_SOLVER_EFFORT};
    *outcome = (struct outcome){.solver = choose_solver(rig, gesture, &job.part)};
    if (!run_solver(&job, outcome->solver, err) || !check_finite(&job, err))
        return false;
    size_t switched = NO_PART;
    if (gesture->has_switch && !switch_sprite(&job, &switched, err))
        return false;
    outcome->part = outcome->solver == SOLVER_SWITCH ? switched : job.part;
    outcome->reached = outcome->residual < REACHED;
    return true;
}

#define MOST_LIGHT_SEARCH 20 /* links of a chain that may need restarts */
#define MOST_LIGHT_PINS 16

/* True when limits or uneven scale could send the chain of `part` on a search. */
static bool is_awkward(const struct rig *rig, const part_state *local, size_t part, size_t links)
{
    for (size_t i = 0; i < links && (part = rig->parts.items[part].parent) != NO_PART; i++)
        if (rig->parts.items[part].has_limits || fabs(local[part].scale_x) != fabs(local[part].scale_y))
            return true;
    return false;
}

static size_t links_of(const struct rig *rig, const struct gesture *gesture, size_t part)
{
    return gesture->has_chain ? gesture->chain : chain_length(rig, part);
}

static bool pins_are_heavy(const struct rig *rig, const struct gesture *gesture, const part_state *local)
{
    size_t pins = 0, links = 0;
    for (size_t i = 0; i < (gesture->has_pins ? gesture->pin_count : rig->parts.count); i++) {
        size_t pin = gesture->has_pins ? gesture->pins[i] : i;
        if (!gesture->has_pins && !rig->parts.items[pin].pinned)
            continue;
        size_t own = links_of(rig, gesture, pin);
        bool awkward = is_awkward(rig, local, pin, own), turned = gesture->has_rotate && gesture->rotate != 0;
        links += own;
        if (++pins > MOST_LIGHT_PINS || links > 3 * MOST_LIGHT_PINS || (own > 2) + awkward + turned > 1)
            return true;
    }
    return false;
}

bool gesture_is_heavy(const struct rig *rig, const struct gesture *gesture, const part_state *local)
{
    if (gesture->part == NO_PART)
        return false;
    size_t part;
    solver chosen = choose_solver(rig, gesture, &part);
    if (chosen == SOLVER_TRUNK)
        return pins_are_heavy(rig, gesture, local);
    size_t links = chosen == SOLVER_IK || chosen == SOLVER_BEND ? links_of(rig, gesture, part) : 0;
    return links > MOST_LIGHT_SEARCH && is_awkward(rig, local, part, links);
}
