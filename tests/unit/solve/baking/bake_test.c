/* Baking random legs, judged by the tests' own forward kinematics. */
#include "solve/baking/bake.h"

#include "solve/posing/puppet.h"
#include "solve/sample.h"
#include "support/support.h"

#define KEYS 3
#define TOLERANCE 1e-3

typedef struct {
    struct puppet *puppet;
    struct clip clip;
} scene;

static void key_pose(scene *keyed, size_t index, ease easing)
{
    struct puppet *puppet = keyed->puppet;
    for (size_t i = 0; i < keyed->clip.tracks.count; i++) {
        struct track *track = &keyed->clip.tracks.items[i];
        value posed = state_get(&puppet->posed[rig_find(&puppet->rig, track->path)], track->property);
        *list_add(puppet->arena, &track->keys) = (struct key){(double)index, posed, .ease = easing};
    }
}

/* A trunk that sways over two planted legs. */
static scene sway(size_t seed)
{
    seed_random(seed);
    unsigned traits = seed % 2 ? UNTIDY : 0;
    scene made = {new_puppet(traits), clip_defaults()};
    struct puppet *puppet = made.puppet;
    add_part(puppet, 0, ROLE_TRUNK);
    for (int i = 0; i < 2; i++)
        puppet->parts[add_chain(puppet, 1, ROLE_LIMB, 2 + seed % 3, traits)].pinned = true;
    finish_puppet(puppet);
    for (size_t i = 1; i < puppet->rig.parts.count; i++)
        for (property which = i == 1 ? PROPERTY_X : PROPERTY_ROTATION; which <= PROPERTY_ROTATION; which++)
            *list_add(puppet->arena, &made.clip.tracks) = (struct track){puppet->parts[i].path, which};
    for (size_t i = 0; i < KEYS; i++) {
        perform(puppet, drag_to(1, world_place(puppet, puppet->base, 1) + 0.3 * random_direction()));
        key_pose(&made, i, seed % 4 < 2 ? EASE_LINEAR : EASE_SMOOTH);
    }
    error err;
    if (!clip_finish(puppet->arena, &made.clip, &err))
        cr_assert_fail("%s", err.message);
    return made;
}

static double sampled_drift(struct puppet *puppet, const struct clip *clip)
{
    double worst = 0;
    for (int frame = 0; frame <= 400; frame++) {
        sample_pose(&puppet->rig, clip, frame * (KEYS - 1) / 400.0, puppet->posed);
        for (size_t i = 0; i < puppet->rig.parts.count; i++)
            if (puppet->parts[i].pinned)
                worst = fmax(worst, cabs(world_place(puppet, puppet->posed, i) - world_place(puppet, puppet->base, i)));
    }
    return worst;
}

Test(bake, holds_random_legs_and_reports_their_true_drift)
{
    size_t count = rounds(24, 2000), held = 0;
    for (size_t seed = 0; seed < count; seed++) {
        scene swaying = sway(seed);
        struct puppet *puppet = swaying.puppet;
        struct bake bake;
        error err;
        if (!bake_clip(puppet->arena, &puppet->rig, &swaying.clip, TOLERANCE, &bake, &err))
            cr_assert_fail("seed %zu: %s", seed, err.message);
        if (bake.anchors.items[0].spans + bake.anchors.items[1].spans < (size_t)2 * (KEYS - 1))
            continue; /* a joint was keyed most of a turn apart, which counts as a somersault */
        double before = sampled_drift(puppet, &swaying.clip), after = sampled_drift(puppet, bake.clip);
        /* What a warning leaves can be a peak too narrow for these frames. */
        bool overstated = bake.after > 1.05 * after + 1e-9 && !bake.warnings.count;
        if (fabs(before - bake.before) > 0.01 * before + 1e-9 || after > 1.05 * bake.after + 1e-9 || overstated)
            cr_assert_fail("seed %zu: %g to %g was reported as %g to %g", seed, before, after, bake.before, bake.after);
        if (after > TOLERANCE && !bake.warnings.count)
            cr_assert_fail("seed %zu: a drift of %g is left without a warning", seed, after);
        held += bake.warnings.count == 0;
    }
    /* A trunk can pass nearer to a foot than its leg can fold. */
    cr_log_info("bake: %zu of %zu clips were held throughout", held, count);
    cr_expect_geq(held, count - count / 8);
}

static bool bake_scene(struct arena *arena, bytes input, error *err)
{
    const scene *baked = (const scene *)input.data;
    struct bake bake;
    return bake_clip(arena, &baked->puppet->rig, &baked->clip, 0.01, &bake, err);
}

Test(bake, reports_every_failed_allocation)
{
    scene swaying = sway(0);
    sweep_allocations(bake_scene, (bytes){(const void *)&swaying, sizeof swaying});
}
