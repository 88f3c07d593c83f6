/* The shifts at which a leg holds form a region whose edge is made of arcs, each traced by turning one joint. So the
 * nearest shift in all the regions is the wanted one, a nearest point or an end of an arc, or where two arcs cross.
 * Arcs are learnt as they are needed: a leg that cannot hold at a candidate stops on its edge, and gives the arcs
 * through that pose. Candidates are tried nearest first. Where a leg has two bones, or its first joint turns freely so
 * that its region is a ring, that finds all the edge that matters, and the first candidate that holds is the nearest
 * of all. For other legs, probes find the edges that are still unknown. */
#include "solve/posing/stance.h"

#define MOST_ARCS 96
#define MOST_PROBE_ROUNDS 24
#define SHORT_LEG 4

typedef struct {
    leg *leg;
    size_t joint;
    double *turns; /* the leg's pose where the arc's own turn is 0 */
    ellipse path;
    turn_range range;
} arc;

typedef struct {
    vec2 shift;
    double distance;  /* from the wanted shift */
    const arc *on[2]; /* or NULL */
    double turn[2];
} candidate;

struct stance_search {
    struct arena *arena;
    leg_list *legs;
    long *effort;
    LIST(candidate) candidates;
    arc *arcs;
    size_t arc_count;
    size_t suspect; /* the leg that failed last, which is tried first */
    vec2 wanted;
    stance *best;
    bool needs_probes, no_memory;
};

struct stance_search *stance_search_create(struct arena *arena, leg_list *legs, long *effort)
{
    struct stance_search *search = arena_new(arena, struct stance_search);
    if (search)
        *search = (struct stance_search){arena, legs, effort};
    return search;
}

static double best_distance(const struct stance_search *search)
{
    return search->best->found ? vec_distance(search->best->shift, search->wanted) : INFINITY;
}

static void propose(struct stance_search *search, candidate proposed)
{
    proposed.distance = vec_distance(proposed.shift, search->wanted);
    if (!(proposed.distance < best_distance(search)))
        return;
    candidate *added = list_add(search->arena, &search->candidates);
    if (added)
        *added = proposed;
    else
        search->no_memory = true;
}

static void propose_on(struct stance_search *search, const arc *on, double turn)
{
    if (range_allows(on->range, turn))
        propose(search, (candidate){ellipse_at(&on->path, turn), 0, {on}, {turn}});
}

/* In the space where `other` is the unit circle. Arcs that only touch are nearest at an extreme. */
static void propose_crossings(struct stance_search *search, const arc *one, const arc *other)
{
    const ellipse *round = &other->path;
    affine to_unit;
    if (!affine_invert((affine){round->along.x, round->along.y, round->across.x, round->across.y, round->centre.x,
                                round->centre.y},
                       &to_unit))
        return;
    ellipse seen = {affine_vector(to_unit, vec_sub(one->path.centre, round->centre)),
                    affine_vector(to_unit, one->path.along), affine_vector(to_unit, one->path.across)};
    ellipse_points points = ellipse_crossings(&seen, 1);
    if (points.count == 0)
        points = ellipse_extremes(&seen, (vec2){0, 0});
    *search->effort -= 20;
    for (size_t i = 0; i < points.count; i++) {
        vec2 at = ellipse_at(&seen, points.turns[i]);
        double turn = turn_between((vec2){1, 0}, at);
        if (fabs(vec_length(at) - 1) < 1e-9 && range_allows(one->range, points.turns[i]) &&
            range_allows(other->range, turn))
            propose(search,
                    (candidate){ellipse_at(&one->path, points.turns[i]), 0, {one, other}, {points.turns[i], turn}});
    }
}

/* A point of the arc that is the same whichever pose on it the arc was learnt from. */
static vec2 landmark(const arc *of)
{
    if (!range_is_free(of->range))
        return ellipse_at(&of->path, of->range.low);
    return (vec2){sqrt(fabs(vec_cross(of->path.along, of->path.across))), 0};
}

static bool is_known(const struct stance_search *search, const arc *learnt)
{
    for (size_t i = 0; i < search->arc_count; i++) {
        const arc *old = &search->arcs[i];
        if (old->leg == learnt->leg && old->joint == learnt->joint &&
            vec_distance(old->path.centre, learnt->path.centre) + vec_distance(landmark(old), landmark(learnt)) <=
                1e-7 * vec_length(old->path.along))
            return true;
    }
    return false;
}

static void add_arc(struct stance_search *search, arc learnt)
{
    if (search->arc_count == MOST_ARCS || vec_length(learnt.path.along) <= learnt.leg->slip ||
        is_known(search, &learnt))
        return;
    if (!search->arcs)
        search->arcs = arena_raw(search->arena, MOST_ARCS, sizeof *search->arcs);
    learnt.turns = arena_copy(search->arena, learnt.turns, learnt.leg->chain.count, sizeof *learnt.turns);
    if (!search->arcs || !learnt.turns) {
        search->no_memory = true;
        return;
    }
    arc *added = &search->arcs[search->arc_count++];
    *added = learnt;
    ellipse_points nearest = ellipse_extremes(&added->path, search->wanted);
    for (size_t i = 0; i < nearest.count; i++)
        propose_on(search, added, nearest.turns[i]);
    if (nearest.count == 0)
        propose_on(search, added, 0);
    if (!range_is_free(added->range)) {
        propose_on(search, added, added->range.low);
        propose_on(search, added, added->range.high);
    }
    for (const arc *old = search->arcs; old < added; old++)
        if (old->leg != added->leg || old->joint != added->joint || added->joint > 0)
            propose_crossings(search, added, old);
}

/* `tip` is the measured chain's. */
static arc arc_of_joint(leg *of, size_t index, vec2 tip)
{
    const struct chain *chain = &of->chain;
    const joint *at = &chain->joints[index];
    vec2 pivot = affine_origin(at->frame);
    ellipse path = {vec_sub(of->place, affine_point(chain->to_world, pivot)),
                    affine_vector(chain->to_world, vec_sub(pivot, tip)),
                    affine_vector(chain->to_world, vec_scale(at->sweep, -1))};
    return (arc){
        of, index, chain->turns, path, {at->range.low - chain->turns[index], at->range.high - chain->turns[index]}};
}

static void learn_arc(struct stance_search *search, leg *of, size_t index, double shoulder, double elbow)
{
    of->chain.turns[0] = shoulder;
    of->chain.turns[1] = elbow;
    add_arc(search, arc_of_joint(of, index, chain_measure(&of->chain)));
}

/* All the edge of a two-bone leg: the swing of its extreme lengths, and the bending of its knee at each limit of its
 * hip. */
static void learn_outline(struct stance_search *search, leg *of)
{
    for (size_t i = 0; i < search->arc_count; i++)
        if (search->arcs[i].leg == of)
            return;
    ellipse_points elbows = extreme_elbows(&of->chain);
    for (size_t i = 0; i < elbows.count; i++)
        learn_arc(search, of, 0, 0, elbows.turns[i]);
    learn_arc(search, of, 1, of->chain.joints[0].range.low, 0);
    learn_arc(search, of, 1, of->chain.joints[0].range.high, 0);
}

/* The edge at the leg's present pose belongs to the first joint that is not at a limit. At a corner, where all
 * are, any of them may give the next edge. */
static void learn_edge(struct stance_search *search, leg *of)
{
    struct chain *chain = &of->chain;
    bool ring = chain->count && range_is_free(chain->joints[0].range);
    if (is_two_bone(chain) && !ring) {
        learn_outline(search, of);
        return;
    }
    vec2 tip = chain_measure(chain);
    size_t loose = 0;
    while (loose < chain->count && joint_is_at_limit(&chain->joints[loose], chain->turns[loose]))
        loose++;
    search->needs_probes |= !ring && chain->count > 1;
    for (size_t i = 0; i < chain->count; i++)
        if (i == loose || (loose == chain->count && (chain->count <= SHORT_LEG || i == 0 || i + 1 == loose)))
            add_arc(search, arc_of_joint(of, i, tip));
}

/* A long leg on its own arc is at the very edge of its reach, where solving is slow; the arc already gives the pose. */
static bool leg_holds(leg *tried, const candidate *at)
{
    struct chain *chain = &tried->chain;
    for (size_t i = 0; i < COUNT(at->on) && chain->count > 1 && !is_two_bone(chain); i++) {
        const arc *on = at->on[i];
        if (!on || on->leg != tried)
            continue;
        memcpy(chain->turns, on->turns, chain->count * sizeof *chain->turns);
        chain->turns[on->joint] += nearest_turn(on->range, at->turn[i]);
        if (leg_gap(tried, at->shift) <= tried->slip)
            return true;
    }
    return stretch_leg(tried, at->shift) <= tried->slip;
}

/* Makes the candidate the best if every leg holds there. Otherwise it learns from the first leg that fails, or from
 * all. */
static bool try_candidate(struct stance_search *search, const candidate *at, bool learn_all)
{
    leg_list *legs = search->legs;
    bool holds = true;
    for (size_t i = 0, first = search->suspect; i < legs->count && (holds || learn_all); i++) {
        size_t index = (first + i) % legs->count;
        if (leg_holds(&legs->items[index], at))
            continue;
        holds = false;
        search->suspect = index;
        learn_edge(search, &legs->items[index]);
    }
    if (!holds)
        return false;
    *search->best = (stance){true, at->shift, {at->on[0] ? at->on[0]->leg : NULL, at->on[1] ? at->on[1]->leg : NULL}};
    for (leg *each = legs->items; each && each < legs->items + legs->count; each++)
        memcpy(each->stance, each->chain.turns, each->chain.count * sizeof *each->stance);
    return true;
}

static bool can_go_on(const struct stance_search *search)
{
    return *search->effort > 0 && !search->no_memory;
}

static void try_candidates(struct stance_search *search)
{
    while (search->candidates.count && can_go_on(search)) {
        candidate *items = search->candidates.items, *nearest = items;
        for (size_t i = 1; i < search->candidates.count; i++)
            if (items[i].distance < nearest->distance)
                nearest = &items[i];
        *search->effort -= (long)search->candidates.count / 16;
        candidate taken = *nearest;
        *nearest = items[--search->candidates.count];
        if (taken.distance >= best_distance(search) || try_candidate(search, &taken, false))
            search->candidates.count = 0;
    }
}

/* Steps from the best shift towards the wanted one, further each time, until a leg fails and shows its edge. */
static void probe_straight(struct stance_search *search)
{
    vec2 from = search->best->shift, way = vec_sub(search->wanted, from);
    for (int power = -12; power < 0 && can_go_on(search); power += 2)
        if (!try_candidate(search, &(candidate){vec_add(from, vec_scale(way, ldexp(1, power)))}, true))
            return;
}

/* Two edges can meet at the best shift, with the way on along the one that is not known. It shows to one side. */
static void probe_sideways(struct stance_search *search)
{
    vec2 from = search->best->shift, way = vec_sub(search->wanted, from);
    for (int power = -12; power <= -6; power += 3)
        for (int i = 0; i < 4 && can_go_on(search); i++) {
            candidate next = {vec_add(from, vec_scale(vec_turned(way, (i - 1.5) * PI / 3.2), ldexp(1, power)))};
            if (vec_distance(next.shift, search->wanted) < best_distance(search))
                try_candidate(search, &next, true);
        }
}

/* Steps along an arc, if the best shift lies on it, for as long as that comes nearer and every leg holds. */
static void probe_along(struct stance_search *search, const arc *on)
{
    const ellipse *path = &on->path;
    vec2 offset = vec_sub(search->best->shift, path->centre);
    double area = vec_cross(path->along, path->across);
    double start = turn_between((vec2){1, 0},
                                (vec2){vec_cross(offset, path->across) / area, vec_cross(path->along, offset) / area});
    if (!(vec_distance(ellipse_at(path, start), search->best->shift) <= 10 * on->leg->slip))
        return;
    for (int direction = -1; direction <= 1; direction += 2)
        for (int power = -10; power <= 0 && can_go_on(search); power += 2) {
            double turn = start + ldexp(direction, power);
            candidate next = {ellipse_at(path, turn), 0, {on}, {turn}};
            if (!range_allows(on->range, turn) || vec_distance(next.shift, search->wanted) >= best_distance(search) ||
                !try_candidate(search, &next, true))
                break;
        }
}

bool find_stance(struct stance_search *search, vec2 wanted, stance *known)
{
    search->wanted = wanted;
    search->best = known;
    search->arc_count = search->candidates.count = 0;
    search->needs_probes = false;
    if (try_candidate(search, &(candidate){wanted}, false))
        return true;
    propose(search, (candidate){{0, 0}});
    try_candidates(search);
    for (int round = 0; round < MOST_PROBE_ROUNDS && known->found && search->needs_probes; round++) {
        double before = best_distance(search);
        size_t arcs = search->arc_count;
        probe_straight(search);
        probe_sideways(search);
        for (size_t i = 0; i < arcs; i++)
            probe_along(search, &search->arcs[i]);
        try_candidates(search);
        if (best_distance(search) >= before * (1 - 1e-10) && (search->arc_count == arcs || round > 2))
            break;
    }
    return !search->no_memory;
}
