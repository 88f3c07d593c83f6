/* The shapes that chains take, and how they change as the pointer moves. */
#include "solve/posing/puppet.h"
#include "support/support.h"

static struct puppet *straight(role kind, size_t links)
{
    struct puppet *puppet = new_puppet(0);
    add_straight_chain(puppet, 0, kind, links);
    finish_puppet(puppet);
    return puppet;
}

Test(spine, spreads_a_bend)
{
    struct puppet *puppet = straight(ROLE_SPINE, 16);
    size_t count = rounds(500, 50000);
    double total = 0, worst = 0;
    seed_random(1);
    for (size_t i = 0; i < count; i++) {
        perform(puppet, drag_to(17, 16 * uniform(0.3, 0.98) * random_direction()));
        if (!puppet->outcome.reached)
            cr_assert_fail("target %zu was missed", i);
        double sharpest = 0;
        for (size_t joint = 2; joint <= 16; joint++)
            sharpest = fmax(sharpest, fabs(puppet->posed[joint].rotation));
        total += sharpest;
        worst = fmax(worst, sharpest);
    }
    cr_log_info("16 links: the sharpest joint averages %.1f degrees, and is at most %.1f", total / (double)count,
                worst);
    cr_expect_leq(total / (double)count, 20);
}

Test(spine, keeps_an_s_under_a_small_drag)
{
    struct puppet *puppet = straight(ROLE_SPINE, 12);
    for (int bend = 4; bend <= 32; bend *= 2) {
        for (size_t joint = 2; joint <= 12; joint++)
            puppet->base[joint].rotation = joint < 7 ? bend : joint > 7 ? -bend : 0;
        for (int way = 0; way < 16; way++) {
            point nudge = 0.003 * bend * cexp(I * way * PI / 8);
            perform(puppet, drag_to(13, world_place(puppet, puppet->base, 13) + nudge));
            cr_expect(puppet->outcome.reached && largest_turn(puppet, puppet->base, puppet->posed) < bend / 2.0,
                      "bend %d, way %d", bend, way);
        }
    }
}

Test(spine, buckles_to_the_side_asked_for)
{
    for (int side = -1; side <= 1; side += 2) {
        struct puppet *puppet = straight(ROLE_SPINE, 8);
        struct gesture push = drag_to(9, 6);
        push.bend = side;
        perform(puppet, push);
        cr_expect(puppet->outcome.reached);
        for (size_t joint = 2; joint <= 8; joint++)
            cr_expect_gt(side * puppet->posed[joint].rotation, 0);
    }
}

Test(softness, takes_the_snap_out_of_a_knee)
{
    for (size_t links = 2; links <= 4; links++) {
        struct puppet *puppet = straight(ROLE_LIMB, links);
        sweep_figures hard = {0}, soft = {0};
        struct gesture pull = drag_to(links + 1, 0);
        sweep_pointer(puppet, pull, (double)links - 0.5, (double)links + 0.5, 200, &hard);
        pull.softness = 0.3;
        sweep_pointer(puppet, pull, (double)links - 0.5, (double)links + 0.5, 200, &soft);
        cr_expect(soft.jumps == 0 && soft.steepest < 0.6 && hard.steepest > 10 * soft.steepest, "%zu links: %g", links,
                  soft.steepest);
        cr_expect_lt(largest_turn(puppet, puppet->base, puppet->posed), 1e-6, "it ends straight");
    }
}

/* A line from inside the reach to anywhere, in world space, that keeps off the chain's axis and its root. */
static void sweep_one_side(struct puppet *puppet, size_t tip, sweep_figures *figures)
{
    point root = locate(puppet, puppet->base, 1, 0, 0), axis = locate(puppet, puppet->base, tip, 0, 0) - root;
    double length = bone_total(puppet, puppet->base, 1, tip), side = chance(0.5) ? 1 : -1, start = uniform(0.05, 3.05);
    double end = clamp(start + uniform(-1.5, 1.5), 0.05, 3.05);
    point from = root + axis / cabs(axis) * length * uniform(0.3, 0.95) * cexp(I * side * start);
    point to = root + axis / cabs(axis) * length * uniform(0.3, 1.3) * cexp(I * side * end);
    sweep_pointer(puppet, drag_to(tip, 0), locate(puppet, puppet->base, 0, from, NO_PART),
                  locate(puppet, puppet->base, 0, to, NO_PART), (size_t)(500 * cabs(to - from) / length) + 1, figures);
}

static sweep_figures sweep_chains(const char *name, role kind, size_t least, size_t most, unsigned traits, double bend)
{
    sweep_figures figures = {0};
    for (size_t seed = 0; seed < rounds(6, 200); seed++) {
        seed_random(seed);
        size_t links = least + seed % (most - least + 1);
        struct puppet *puppet = new_puppet(traits);
        size_t tip = bend < 0 ? add_chain(puppet, 0, kind, links, traits) : add_straight_chain(puppet, 0, kind, links);
        for (size_t i = 2; bend >= 0 && i < tip; i++) {
            struct part *part = &puppet->parts[i];
            part->rest.rotation = uniform(-bend, bend);
            part->has_limits = traits & LIMITS;
            part->limits[1] = 30 + 200 / (double)links;
            part->limits[0] = -part->limits[1];
        }
        finish_puppet(puppet);
        sweep_one_side(puppet, tip, &figures);
    }
    cr_log_info("%s: %zu jumps in %zu steps; otherwise at most %.1f degrees a step", name, figures.jumps, figures.steps,
                figures.steepest);
    return figures;
}

#define ANY_SHAPE (-1)

Test(sweep, never_jumps_where_nothing_is_stuck)
{
    cr_expect_eq(sweep_chains("two bones", ROLE_LIMB, 2, 2, UNTIDY, ANY_SHAPE).jumps, 0);
    cr_expect_eq(sweep_chains("straight spines", ROLE_SPINE, 3, 16, UNTIDY, 0).jumps, 0);
    cr_expect_eq(sweep_chains("nearly straight spines", ROLE_SPINE, 3, 16, UNTIDY, 2).jumps, 0);
    cr_expect_eq(sweep_chains("curved spines", ROLE_SPINE, 3, 16, UNTIDY, 30).jumps, 0);
    cr_expect_eq(sweep_chains("curved spines with limits", ROLE_SPINE, 3, 16, UNTIDY | LIMITS, 30).jumps, 0);
    cr_expect_eq(sweep_chains("long limbs", ROLE_LIMB, 3, 4, UNTIDY, 70).jumps, 0);
}

Test(sweep, seldom_jumps_where_a_chain_can_be_stuck)
{
    sweep_figures each[] = {
        sweep_chains("two uneven bones with limits", ROLE_LIMB, 2, 2, UNTIDY | UNEVEN | LIMITS, ANY_SHAPE),
        sweep_chains("tangled chains", ROLE_SPINE, 3, 16, UNTIDY, ANY_SHAPE),
        sweep_chains("tangled chains with limits", ROLE_SPINE, 3, 16, UNTIDY | LIMITS, ANY_SHAPE),
        sweep_chains("tangled uneven chains", ROLE_SPINE, 3, 16, UNTIDY | UNEVEN, ANY_SHAPE),
    };
    for (size_t i = 0; i < COUNT(each); i++)
        cr_expect_leq(each[i].jumps, each[i].steps / 100);
}
