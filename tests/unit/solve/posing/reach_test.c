/* Whether chains reach what they can, and come as near as they can to the rest. Each chain starts at part 1. */
#include "solve/posing/puppet.h"
#include "support/support.h"

static const unsigned shapes[] = {0, UNTIDY, UNTIDY | UNEVEN, UNTIDY | ZERO_BONES, UNTIDY | UNEVEN | ZERO_BONES};

static struct puppet *chain_puppet(role kind, size_t links, unsigned traits)
{
    struct puppet *puppet = new_puppet(traits);
    add_chain(puppet, 0, kind, links, traits);
    finish_puppet(puppet);
    return puppet;
}

static size_t tip_of(const struct puppet *puppet)
{
    return puppet->rig.parts.count - 1;
}

/* Targets and gaps are in the space of the chain's parent. */
static double gap_at(const struct puppet *puppet, const part_state *pose, point target)
{
    return cabs(locate(puppet, pose, tip_of(puppet), 0, 0) - target);
}

static double gap_after_drag(struct puppet *puppet, point target)
{
    point to = locate(puppet, puppet->base, 0, target, NO_PART);
    perform(puppet, drag_to(tip_of(puppet), to));
    if (fabs(puppet->outcome.residual - cabs(world_place(puppet, puppet->posed, tip_of(puppet)) - to)) > 1e-9)
        cr_assert_fail("the residual is not the distance left");
    return gap_at(puppet, puppet->posed, target);
}

static double length_of(const struct puppet *puppet)
{
    return bone_total(puppet, puppet->base, 1, tip_of(puppet));
}

static void pose_at_random(const struct puppet *puppet, part_state *pose)
{
    memcpy(pose, puppet->base, puppet->rig.parts.count * sizeof *pose);
    for (size_t i = 1; i < tip_of(puppet); i++)
        pose[i].rotation = legal_rotation(&puppet->parts[i]);
}

static point anywhere_near(const struct puppet *puppet)
{
    return locate(puppet, puppet->base, 1, 0, 0) + random_direction() * uniform(0, 1.6) * length_of(puppet);
}

/* Positive for a counter-clockwise turn at the elbow. */
static double elbow_side(const struct puppet *puppet, const part_state *pose)
{
    point elbow = locate(puppet, pose, 2, 0, 0);
    return cimag(conj(elbow - locate(puppet, pose, 1, 0, 0)) * (locate(puppet, pose, 3, 0, 0) - elbow));
}

static bool keeps_side(const struct puppet *puppet, const part_state *pose)
{
    return elbow_side(puppet, pose) * copysign(1, elbow_side(puppet, puppet->base)) >= -1e-9;
}

/* Random legal poses, then ever smaller random changes to the best of them. */
static double brute_force_gap(const struct puppet *puppet, point target, bool one_side)
{
    part_state best[12], tried[12];
    size_t count = puppet->rig.parts.count, tries = rounds(150, 1000);
    memcpy(best, puppet->base, count * sizeof *best);
    double least = gap_at(puppet, best, target);
    for (size_t i = 0; i < 2 * tries; i++) {
        pose_at_random(puppet, tried);
        for (size_t j = 1; i >= tries && j < tip_of(puppet); j++) {
            double nudged = best[j].rotation + uniform(-60, 60) * pow(1e-4, (double)(i - tries) / (double)tries);
            bool allowed = !puppet->parts[j].fixed && within_limits(&puppet->parts[j], nudged);
            tried[j].rotation = allowed ? nudged : best[j].rotation;
        }
        double gap = gap_at(puppet, tried, target);
        if (gap < least && (!one_side || keeps_side(puppet, tried))) {
            least = gap;
            memcpy(best, tried, count * sizeof *best);
        }
    }
    return least;
}

Test(two_bone, reaches_every_target_on_the_kept_side)
{
    double worst = 0;
    size_t count = rounds(4000, 1000000);
    for (size_t seed = 0; seed < count; seed++) {
        seed_random(seed);
        struct puppet *puppet = chain_puppet(ROLE_LIMB, 2, shapes[seed % COUNT(shapes)] | (seed % 2 ? LIMITS : 0));
        /* A limb this near to straight has no side of its own. */
        double side = fabs(elbow_side(puppet, puppet->base));
        if (side > 1e-12 && side < 1e-5)
            continue;
        part_state goal[4];
        do
            pose_at_random(puppet, goal);
        while (!keeps_side(puppet, goal));
        double gap = gap_after_drag(puppet, locate(puppet, goal, 3, 0, 0));
        if (gap > 1e-9 * length_of(puppet) || !keeps_side(puppet, puppet->posed))
            cr_assert_fail("seed %zu: a gap of %g, or the wrong side", seed, gap);
        worst = fmax(worst, gap / fmax(length_of(puppet), 1e-9));
        point kept = world_heading(puppet, puppet->base, 3) - world_heading(puppet, puppet->posed, 3);
        if (cabs(kept) > 1e-9)
            cr_assert_fail("seed %zu: the hand turned", seed);
    }
    cr_log_info("two bones: %zu targets, the worst missed by %.1e of the length", count, worst);
}

Test(two_bone, comes_as_near_as_brute_force)
{
    size_t count = rounds(400, 20000);
    for (size_t seed = 0; seed < count; seed++) {
        seed_random(seed);
        struct puppet *puppet = chain_puppet(ROLE_LIMB, 2, shapes[seed % COUNT(shapes)] | (seed % 4 ? LIMITS : 0));
        point target = anywhere_near(puppet);
        double gap = gap_after_drag(puppet, target), least = brute_force_gap(puppet, target, true);
        if (gap > least + 1e-9 || !keeps_side(puppet, puppet->posed))
            cr_assert_fail("seed %zu: %.12f against %.12f, or the wrong side", seed, gap, least);
    }
    cr_log_info("two bones: %zu targets, none further than brute force", count);
}

Test(two_bone, is_exact_when_nearly_straight_or_folded)
{
    struct puppet *puppet = new_puppet(0);
    add_straight_chain(puppet, 0, ROLE_LIMB, 2);
    finish_puppet(puppet);
    for (int power = 1; power <= 15; power++) {
        cr_expect_lt(gap_after_drag(puppet, I * pow(10, -power)), 1e-12);
        cr_expect_lt(gap_after_drag(puppet, I * (2 - pow(10, -power))), 1e-12);
    }
}

static size_t count_misses(unsigned limits, size_t count)
{
    static const size_t lengths[] = {2, 3, 3, 4, 4, 5, 6, 8, 12, 16, 40};
    size_t misses = 0;
    for (size_t seed = 0; seed < count; seed++) {
        seed_random(seed);
        size_t links = seed % 200 == 199 ? 200 : lengths[seed % COUNT(lengths)];
        unsigned traits = shapes[seed % COUNT(shapes)] | limits | (seed % 3 ? 0 : FIXED);
        struct puppet *puppet = chain_puppet(ROLE_SPINE, links, traits);
        part_state goal[PUPPET_PARTS];
        pose_at_random(puppet, goal);
        /* Random poses crumple, so some are drawn to the limits, where the edge of the reach is. */
        for (size_t i = 1; seed % 4 == 0 && i <= links; i++)
            if (puppet->parts[i].has_limits && !puppet->parts[i].fixed && chance(0.7))
                goal[i].rotation = puppet->parts[i].limits[seed % 8 ? chance(0.5) : 0];
        double gap = gap_after_drag(puppet, locate(puppet, goal, links + 1, 0, 0));
        if (gap > 1e-9 * length_of(puppet)) {
            cr_log_info("seed %zu: %zu links missed by %g", seed, links, gap);
            misses++;
        }
    }
    cr_log_info("chains %s limits: %zu of %zu targets missed", limits ? "with" : "without", misses, count);
    return misses;
}

Test(chain, never_misses_without_limits)
{
    cr_expect_eq(count_misses(0, rounds(1500, 200000)), 0);
}

Test(chain, misses_under_one_in_a_thousand_with_limits)
{
    size_t count = rounds(2000, 200000);
    cr_expect_leq(count_misses(LIMITS, count), count / 1000);
}

Test(chain, comes_as_near_as_brute_force)
{
    size_t count = rounds(200, 20000), further = 0;
    for (size_t seed = 0; seed < count; seed++) {
        seed_random(seed);
        unsigned traits = shapes[seed % COUNT(shapes)] | (seed % 4 ? LIMITS : 0);
        struct puppet *puppet = chain_puppet(ROLE_SPINE, 2 + seed % 7, traits);
        point target = anywhere_near(puppet);
        double gap = gap_after_drag(puppet, target), least = brute_force_gap(puppet, target, false);
        if (gap > least + 1e-7) {
            cr_log_info("seed %zu: %.9f against %.9f", seed, gap, least);
            further++;
        }
    }
    cr_log_info("chains: %zu of %zu targets further than brute force", further, count);
    cr_expect_leq(further, count / 1000);
}

Test(chain, stays_as_it_is_when_dragged_to_where_it_is)
{
    for (size_t seed = 0; seed < rounds(300, 30000); seed++) {
        seed_random(seed);
        unsigned traits = shapes[seed % COUNT(shapes)] | LIMITS | FIXED;
        struct puppet *puppet = chain_puppet(seed % 2 ? ROLE_LIMB : ROLE_SPINE, 1 + seed % 7, traits);
        puppet->base[1].rotation += 100; /* often outside its limits */
        perform(puppet, drag_to(tip_of(puppet), world_place(puppet, puppet->base, tip_of(puppet))));
        if (largest_turn(puppet, puppet->base, puppet->posed) != 0 || !puppet->outcome.reached)
            cr_assert_fail("seed %zu", seed);
    }
}

Test(chain, is_never_pushed_further_outside_a_limit)
{
    for (size_t seed = 0; seed < rounds(300, 30000); seed++) {
        seed_random(seed);
        struct puppet *puppet = chain_puppet(seed % 2 ? ROLE_LIMB : ROLE_SPINE, 1 + seed % 5, UNTIDY);
        struct part *strayed = &puppet->parts[1 + seed / 5 % (1 + seed % 5)];
        strayed->has_limits = true;
        strayed->limits[0] = strayed->rest.rotation - 70;
        strayed->limits[1] = strayed->rest.rotation - 20;
        gap_after_drag(puppet, anywhere_near(puppet));
        double turn = puppet->posed[strayed - puppet->parts].rotation - strayed->rest.rotation;
        if (turn > 1e-9 || turn < -70 - 1e-9)
            cr_assert_fail("seed %zu: turned by %g", seed, turn);
    }
}
