/* The trunk, part 1, dragged over pinned legs. */
#include "solve/posing/puppet.h"
#include "support/support.h"

#define TRUNK 1

static const unsigned shapes[] = {0, UNTIDY, UNTIDY | UNEVEN, UNTIDY | ZERO_BONES | FIXED};

static struct puppet *legged(size_t legs, size_t least_links, size_t most_links, unsigned traits)
{
    struct puppet *puppet = new_puppet(traits);
    add_part(puppet, 0, ROLE_TRUNK);
    for (size_t i = 0; i < legs; i++) {
        size_t links = (size_t)uniform((double)least_links, (double)most_links + 1);
        puppet->parts[add_chain(puppet, TRUNK, ROLE_LIMB, links, traits)].pinned = true;
    }
    finish_puppet(puppet);
    return puppet;
}

static double worst_drift;

/* Gives the trunk's place, once the pins are known to have held. */
static point drag_trunk(struct puppet *puppet, point to, double rotate)
{
    struct gesture gesture = drag_to(TRUNK, to);
    gesture.has_rotate = rotate != 0;
    gesture.rotate = rotate;
    perform(puppet, gesture);
    for (size_t i = 0; i < puppet->rig.parts.count; i++) {
        const struct part *part = &puppet->parts[i];
        if (!part->pinned)
            continue;
        double drift = cabs(world_place(puppet, puppet->posed, i) - world_place(puppet, puppet->base, i));
        double twist = cabs(world_heading(puppet, puppet->posed, i) - world_heading(puppet, puppet->base, i));
        if (drift >= 1e-9 || (twist >= 1e-9 && !part->has_limits))
            cr_assert_fail("pin %zu drifted by %g and turned by %g", i, drift, twist);
        worst_drift = fmax(worst_drift, drift);
    }
    point place = world_place(puppet, puppet->posed, TRUNK);
    if (fabs(cabs(place - to) - puppet->outcome.residual) > 1e-9)
        cr_assert_fail("the residual is not the distance left");
    if (!puppet->outcome.reached && !puppet->outcome.limited_by.count)
        cr_assert_fail("nothing is said to have stopped the trunk");
    return place;
}

static point pointer_near(const struct puppet *puppet)
{
    return world_place(puppet, puppet->base, TRUNK) + uniform(0, 1) * uniform(0, 8) * random_direction();
}

/* A leg without limits holds wherever its foot is between two distances from its hip, in the trunk's space. */
typedef struct {
    point foot; /* from the hip, in the base pose */
    double least, most;
} ring;

static ring ring_of(const struct puppet *puppet, size_t hip, size_t foot)
{
    point from = locate(puppet, puppet->base, hip, 0, TRUNK), to = locate(puppet, puppet->base, foot, 0, TRUNK);
    double total = bone_total(puppet, puppet->base, hip, foot), longest = 0;
    for (size_t i = hip; i < foot; i++)
        longest = fmax(longest,
                       cabs(locate(puppet, puppet->base, i + 1, 0, TRUNK) - locate(puppet, puppet->base, i, 0, TRUNK)));
    return (ring){to - from, fmax(0, 2 * longest - total), total};
}

/* Random shifts all over the plane, then ever nearer to the best. */
static double brute_force_distance(const struct puppet *puppet, point to, double spin)
{
    ring rings[8];
    point hips[8], best = 0, turn = cexp(I * spin * PI / 180);
    size_t count = 0, tries = rounds(1500, 20000);
    for (size_t hip = TRUNK + 1, i = hip; i < puppet->rig.parts.count; i++)
        if (puppet->parts[i].pinned) {
            hips[count] = locate(puppet, puppet->base, hip, 0, TRUNK);
            rings[count++] = ring_of(puppet, hip, i);
            hip = i + 1;
        }
    double least = INFINITY;
    for (size_t i = 0; i < 2 * tries; i++) {
        double spread = i < tries ? 7 : pow(1e-6, (double)(i - tries) / (double)tries);
        point shift = (i < tries ? 0 : best) + uniform(0, spread) * random_direction();
        bool holds = true;
        for (size_t j = 0; j < count && holds; j++) {
            double distance = cabs(rings[j].foot + hips[j] * (1 - turn) - shift);
            holds = distance >= rings[j].least && distance <= rings[j].most;
        }
        double distance = holds ? cabs(locate(puppet, puppet->base, TRUNK, shift, NO_PART) - to) : INFINITY;
        if (distance < least) {
            least = distance;
            best = shift;
        }
    }
    return least;
}

Test(trunk, stops_as_near_as_brute_force)
{
    size_t count = rounds(150, 10000), stopped = 0, cut = 0;
    for (size_t seed = 0; seed < count; seed++) {
        seed_random(seed);
        struct puppet *puppet = legged(1 + seed % 4, 2, 4, seed % 3 ? UNTIDY : 0);
        point to = pointer_near(puppet);
        double rotate = seed % 5 < 2 ? uniform(-170, 170) : 0, distance = cabs(drag_trunk(puppet, to, rotate) - to);
        double spin = puppet->posed[TRUNK].rotation;
        if (distance > brute_force_distance(puppet, to, spin) + 1e-8)
            cr_assert_fail("seed %zu: stopped early", seed);
        stopped += !puppet->outcome.reached;
        double seen = carg(world_heading(puppet, puppet->posed, TRUNK) / world_heading(puppet, puppet->base, TRUNK));
        if (fabs(seen * 180 / PI - rotate) < 1e-6)
            continue;
        cut++;
        if (isfinite(brute_force_distance(puppet, to, spin + copysign(1e-3, spin))))
            cr_assert_fail("seed %zu: could have turned further", seed);
    }
    cr_log_info("trunk: %zu drags, %zu stopped, %zu turned less; none further than brute force", count, stopped, cut);
    cr_expect(stopped > count / 4 && cut > 0);
}

/* No formula gives the reach of any leg at all. But each place that another drag comes to is seen to hold, so none of
 * them may be nearer. With limits, only those close by count. */
static bool finds_nearer(struct puppet *puppet, point to, point place, bool anywhere)
{
    double distance = cabs(place - to);
    for (size_t i = 0; i < rounds(6, 24); i++) {
        point near = anywhere && i % 2 ? to + distance * uniform(0.5, 1) * random_direction()
                                       : place + 2e-3 * random_direction();
        point other = drag_trunk(puppet, near, 0);
        if (cabs(other - to) < distance - 1e-5 && (anywhere || cabs(other - place) < 3e-3))
            return true;
    }
    return false;
}

static void hunt_for_nearer(const char *name, size_t least_links, size_t most_links, unsigned limits, size_t count)
{
    size_t stopped = 0, early = 0;
    for (size_t seed = 0; seed < count; seed++) {
        seed_random(seed);
        struct puppet *puppet = legged(1 + seed % 3, least_links, most_links, shapes[seed % COUNT(shapes)] | limits);
        point to = pointer_near(puppet), place = drag_trunk(puppet, to, 0);
        if (puppet->outcome.reached)
            continue;
        stopped++;
        if (finds_nearer(puppet, to, place, !limits)) {
            cr_log_info("seed %zu stopped early", seed);
            early++;
        }
    }
    cr_log_info("%s: %zu of %zu stops were early; pins drifted by at most %.1e", name, early, stopped, worst_drift);
    cr_expect(stopped > count / 4 && early <= stopped / 500);
}

Test(trunk, stops_at_the_nearest_place_on_uneven_legs)
{
    hunt_for_nearer("1 to 4 bones", 1, 4, 0, rounds(60, 5000));
}

Test(trunk, stops_at_the_locally_nearest_place_with_limits)
{
    hunt_for_nearer("2 bones with limits", 2, 2, LIMITS, rounds(100, 10000));
    hunt_for_nearer("3 or 4 bones with limits", 3, 4, LIMITS, rounds(16, 2000));
}

Test(trunk, holds_its_pins_while_it_turns_with_limits)
{
    for (size_t seed = 0; seed < rounds(12, 1000); seed++) {
        seed_random(seed);
        struct puppet *puppet = legged(1 + seed % 3, 2, 3, shapes[seed % COUNT(shapes)] | LIMITS);
        drag_trunk(puppet, pointer_near(puppet), uniform(-400, 400));
    }
}

Test(trunk, slides_along_a_reach_that_barely_overlaps)
{
    for (int power = 1; power <= 12; power++) {
        struct puppet *puppet = new_puppet(0);
        add_part(puppet, 0, ROLE_TRUNK);
        double bend = pow(10, -power / 2.0);
        for (int side = 0; side < 2; side++) {
            size_t foot = add_straight_chain(puppet, TRUNK, ROLE_LIMB, 2);
            puppet->parts[foot].pinned = true;
            puppet->parts[foot - 2].rest.rotation = 180 * side - bend * 180 / PI;
            puppet->parts[foot - 1].rest.rotation = 2 * bend * 180 / PI;
        }
        finish_puppet(puppet);
        cr_expect_lt(cabs(drag_trunk(puppet, 0.3 + 5 * I, 0) - 2 * sin(bend) * I), 1e-8, "bend %g", bend);
        cr_expect_eq(puppet->outcome.limited_by.count, 2);
    }
}

Test(trunk, holds_pins_that_share_joints_or_hang_from_each_other)
{
    size_t moved = 0, count = rounds(100, 10000);
    for (size_t seed = 0; seed < count; seed++) {
        seed_random(seed);
        unsigned traits = shapes[seed % COUNT(shapes)];
        struct puppet *puppet = new_puppet(traits);
        add_part(puppet, 0, ROLE_TRUNK);
        size_t foot = add_chain(puppet, TRUNK, ROLE_LIMB, 3, traits);
        size_t other = add_chain(puppet, foot - seed % 3, ROLE_LIMB, seed / 3 % 3, traits);
        puppet->parts[foot].pinned = puppet->parts[other].pinned = true;
        puppet->parts[foot].has_limits = seed % 5 == 0;
        puppet->parts[foot].limits[0] = puppet->parts[foot].rest.rotation - 10;
        puppet->parts[foot].limits[1] = puppet->parts[foot].rest.rotation + 10;
        finish_puppet(puppet);
        moved += cabs(drag_trunk(puppet, pointer_near(puppet), 0) - world_place(puppet, puppet->base, TRUNK)) > 1e-3;
    }
    cr_expect_gt(moved, count / 2);
}

Test(trunk, moves_smoothly_over_legs_of_equal_bones)
{
    sweep_figures figures = {0};
    for (size_t seed = 0; seed < rounds(3, 300); seed++) {
        seed_random(seed);
        struct puppet *puppet = new_puppet(0);
        add_part(puppet, 0, ROLE_TRUNK);
        size_t links = 2 + seed % 3;
        for (int side = -1; side <= 1; side += 2) {
            size_t foot = add_straight_chain(puppet, TRUNK, ROLE_LIMB, links);
            puppet->parts[foot].pinned = true;
            puppet->parts[foot - links].rest.rotation = -90 + side * uniform(0, 30);
            for (size_t i = foot - links + 1; i < foot; i++)
                puppet->parts[i].rest.rotation = uniform(-40, 40);
        }
        finish_puppet(puppet);
        sweep_pointer(puppet, drag_to(TRUNK, 0), uniform(-1, 1) - 0.5 * I, uniform(-3, 3) + 2 * I, 300, &figures);
    }
    cr_log_info("trunk: %zu jumps in %zu steps; otherwise at most %.1f degrees a step", figures.jumps, figures.steps,
                figures.steepest);
    cr_expect_eq(figures.jumps, 0);
}

static bool drag_everything(struct arena *arena, bytes input, error *err)
{
    const struct puppet *puppet = (const struct puppet *)input.data;
    for (size_t part = TRUNK; part < puppet->rig.parts.count; part++) {
        part_state pose[PUPPET_PARTS];
        property_set changed[PUPPET_PARTS] = {0};
        struct gesture gesture = drag_to(part, 9 + 9 * I);
        struct outcome outcome;
        memcpy(pose, puppet->base, sizeof pose);
        if (!apply_gesture(arena, &puppet->rig, &gesture, pose, changed, &outcome, err))
            return false;
    }
    return true;
}

Test(trunk, reports_every_failed_allocation)
{
    seed_random(1);
    const struct puppet *puppet = legged(2, 2, 2, LIMITS);
    sweep_allocations(drag_everything, (bytes){(const void *)puppet, sizeof *puppet});
}
