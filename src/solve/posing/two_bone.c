/* As the elbow turns, the tip runs along an ellipse, which the shoulder then swings. With no limit in the way and even
 * scale, the law of cosines is the answer. Otherwise the best elbow is one of a few, and each is tried. */

#include "solve/posing/reach.h"

#define FLAT 1e-9 /* radians */

typedef struct {
    struct chain *chain;
    vec2 target;
    ellipse path;            /* by the elbow's turn, with the shoulder at rest */
    ellipse_points extremes; /* of the tip's distance from the shoulder */
    bool found;
    vec2 tip;
    double detour;
} elbow_search;

/* The elbow's turn that bends the limb by `bend` radians to its side. */
static double turn_of_bend(const struct chain *chain, double bend)
{
    return chain->joints[1].straight + chain->side * chain->joints[1].hand * bend;
}

/* The inverse: from 0 to pi on the limb's side, and negative on the other. */
static double bend_of_turn(const struct chain *chain, double turn)
{
    double bend = wrap_turn(chain->side * chain->joints[1].hand * (turn - chain->joints[1].straight));
    return bend < FLAT - PI ? PI : bend;
}

static bool can_bend(const struct chain *chain)
{
    double bend = bend_of_turn(chain, nearest_turn(chain->joints[1].range, turn_of_bend(chain, PI / 2)));
    return bend > FLAT && bend < PI - FLAT;
}

void keep_to_a_side_with_room(struct chain *chain)
{
    if (range_is_free(chain->joints[1].range) || can_bend(chain))
        return;
    chain->side = -chain->side;
    if (!can_bend(chain))
        chain->side = -chain->side;
}

static ellipse elbow_path(const struct chain *chain)
{
    affine upper = chain->joints[0].bone;
    vec2 forearm = affine_origin(chain->joints[1].bone);
    return (ellipse){affine_origin(upper), affine_vector(upper, forearm),
                     affine_vector(upper, vec_quarter_turned(forearm))};
}

static bool is_on_side(const struct chain *chain, double elbow)
{
    return bend_of_turn(chain, elbow) >= -FLAT || chain->joints[0].length == 0;
}

ellipse_points extreme_elbows(const struct chain *chain)
{
    ellipse path = elbow_path(chain);
    ellipse_points all = chain->even ? (ellipse_points){.count = 0} : ellipse_extremes(&path, (vec2){0, 0}),
                   kept = {.count = 0};
    turn_range range = chain->joints[1].range;
    all.turns[all.count++] = turn_of_bend(chain, 0);
    all.turns[all.count++] = turn_of_bend(chain, PI);
    if (!range_is_free(range)) {
        all.turns[all.count++] = range.low;
        all.turns[all.count++] = range.high;
    }
    for (size_t i = 0; i < all.count; i++)
        if (range_allows(range, all.turns[i]) && is_on_side(chain, all.turns[i]))
            kept.turns[kept.count++] = nearest_turn(range, all.turns[i]);
    return kept;
}

/* Under uneven scale several bends can give one reach. The one to take is the one that the base pose comes to without
 * the reach turning back on the way, since only that one moves smoothly with the pointer. */
static double detour_to(const elbow_search *search, double bend)
{
    double base = fabs(bend_of_turn(search->chain, 0)), detour = fabs(bend - base);
    for (size_t i = 0; i < search->extremes.count; i++) {
        double extreme = bend_of_turn(search->chain, search->extremes.turns[i]);
        if (extreme > fmin(base, bend) + FLAT && extreme < fmax(base, bend) - FLAT)
            detour += PI;
    }
    return detour;
}

static void try_elbow(elbow_search *search, double wanted)
{
    struct chain *chain = search->chain;
    double elbow = nearest_turn(chain->joints[1].range, wanted);
    if (!is_on_side(chain, elbow))
        return;
    vec2 unswung = ellipse_at(&search->path, elbow);
    double shoulder = nearest_turn(chain->joints[0].range, turn_between(unswung, search->target));
    vec2 tip = vec_turned(unswung, shoulder);
    double gain = search->found ? gain_towards(search->target, search->tip, tip) : INFINITY;
    if (gain < -chain->precision)
        return;
    double detour = chain->joints[0].length > 0 ? detour_to(search, bend_of_turn(chain, elbow)) : fabs(elbow);
    if (gain <= chain->precision && detour >= search->detour)
        return;
    search->found = true;
    search->tip = tip;
    search->detour = detour;
    chain->turns[0] = shoulder;
    chain->turns[1] = elbow;
}

static void try_elbows(elbow_search *search, ellipse_points points)
{
    for (size_t i = 0; i < points.count; i++)
        try_elbow(search, points.turns[i]);
}

/* The nearest pose is exact, or has the elbow at an end of its range, or is the limb's longest or shortest, or has the
 * shoulder at a limit. */
static void search_elbows(struct chain *chain, const ellipse *path, vec2 target)
{
    elbow_search search = {chain, target, *path, ellipse_extremes(path, (vec2){0, 0})};
    turn_range shoulder = chain->joints[0].range;
    *chain->effort -= chain->even ? 20 : 80;
    try_elbows(&search, ellipse_crossings(path, vec_length(target)));
    if (search.found && vec_distance(search.tip, target) <= chain->precision)
        return;
    try_elbow(&search, 0);
    try_elbows(&search, extreme_elbows(chain));
    if (!range_is_free(shoulder)) {
        try_elbows(&search, ellipse_extremes(path, vec_turned(target, -shoulder.low)));
        try_elbows(&search, ellipse_extremes(path, vec_turned(target, -shoulder.high)));
    }
}

static bool solve_by_cosines(struct chain *chain, const ellipse *path, vec2 target)
{
    const joint *upper = &chain->joints[0], *lower = &chain->joints[1];
    double elbow = turn_of_bend(chain, elbow_turn(upper->length, lower->length, vec_length(target)));
    if (!range_allows(lower->range, elbow))
        return false;
    vec2 unswung = ellipse_at(path, elbow);
    double shoulder = vec_length(unswung) <= chain->precision ? 0 : turn_between(unswung, target);
    if (!range_allows(upper->range, shoulder))
        return false;
    chain->turns[0] = nearest_turn(upper->range, shoulder);
    chain->turns[1] = nearest_turn(lower->range, elbow);
    return true;
}

void solve_two_bone(struct chain *chain, vec2 target)
{
    const joint *upper = &chain->joints[0], *lower = &chain->joints[1];
    ellipse path = elbow_path(chain);
    keep_to_a_side_with_room(chain);
    if (lower->length == 0)
        chain->turns[0] = nearest_turn(upper->range, turn_between(path.centre, target));
    else if (!chain->even || upper->length == 0 || !solve_by_cosines(chain, &path, target))
        search_elbows(chain, &path, target);
}
