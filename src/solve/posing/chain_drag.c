/* The ops that pull a part by its chain: ik and bend. */
#include "solve/posing/heading.h"
#include "solve/posing/posing.h"
#include "solve/posing/roles.h"
#include "solve/world.h"

static bool count_links(const posing *job, size_t *links, error *err)
{
    const struct gesture *gesture = job->gesture;
    const char *path = job->rig->parts.items[job->part].path;
    *links = gesture->has_chain ? gesture->chain : chain_length(job->rig, job->part);
    if (*links == 0)
        return fail_at(err, gesture->has_chain ? "chain" : "part", ERROR_INVALID,
                       "'%s' has an empty chain, so nothing can pull it; give its ancestors the role limb or spine, "
                       "set 'chain' to the number of them that should turn, or use fk or move",
                       path);
    if (gesture->has_chain && *links > ancestor_count(job->rig, job->part))
        return fail_at(err, "chain", ERROR_INVALID, "a chain of %zu is too long: '%s' has %zu ancestors, with the root",
                       *links, path, ancestor_count(job->rig, job->part));
    return true;
}

static bool build(posing *job, bool spread, struct chain *chain, error *err)
{
    chain_source source = {.tip = job->part, .spread = spread, .bend = job->gesture->bend};
    if (!count_links(job, &source.links, err))
        return false;
    size_t *links = arena_raw(job->arena, source.links, sizeof *links);
    if (!links)
        return fail_memory(err);
    job->outcome->chain = (part_list){links, source.links, source.links};
    size_t above = job->rig->parts.items[job->part].parent;
    for (size_t i = source.links; i--; above = job->rig->parts.items[above].parent)
        links[i] = above;
    source.parent = part_to_world(job->rig, job->local, above);
    return chain_build(job->arena, job->rig, job->local, &source, &job->effort, chain, err);
}

/* `softness` is a world distance, along the line from the first joint to the target. */
static vec2 eased(struct chain *chain, vec2 target, double softness)
{
    double seen = vec_length(affine_vector(chain->to_world, target));
    return softness > 0 && seen > 0 ? soften_target(chain, target, softness * vec_length(target) / seen) : target;
}

static bool list_limits(posing *job, struct chain *chain, vec2 target, error *err)
{
    /* A chain that is fixed throughout is held by the part nearest to hand. */
    size_t parent = job->rig->parts.items[job->part].parent;
    return (chain->count ? list_limiting_joints(job->arena, chain, target, &job->outcome->limited_by)
                         : part_list_add(job->arena, &job->outcome->limited_by, parent)) ||
           fail_memory(err);
}

/* Keeps the tip's heading if it should, and adds `rotate`. The matrices are its parent's, before and after. */
static bool turn_tip(posing *job, bool moved, affine before, affine after, error *err)
{
    double rotation = job->local[job->part].rotation;
    bool keeps = moved && keeps_rotation(job->rig, job->part) && !job->rig->parts.items[job->part].fixed;
    double aim = keeps ? turn_to_heading(after, rotation, heading_of(before, rotation)) : 0;
    double spin = asked_spin(job, after, rotation + to_degrees(aim));
    return (!keeps && spin == 0) || turn_and_record(job, job->part, aim, spin, err);
}

bool drag_chain(posing *job, bool spread, error *err)
{
    const struct gesture *gesture = job->gesture;
    bool turns_only = !gesture->has_to && !gesture->bend;
    if (turns_only && !gesture->has_chain && chain_length(job->rig, job->part) == 0)
        return turn_part(job, err);
    struct chain chain;
    if (!build(job, spread, &chain, err))
        return false;
    affine base = chain_end(&chain, NULL), before = affine_mul(chain.to_world, base), after = before;
    vec2 offset = drag_offset(job, affine_origin(before));
    vec2 pointer = vec_add(affine_origin(base), affine_vector(chain.from_world, offset));
    vec2 target = gesture->has_to ? eased(&chain, pointer, gesture->softness) : pointer;

    bool moved = chain.turnover || target.x != base.tx || target.y != base.ty;
    if (moved) {
        reach_for(&chain, target);
        chain_apply(&chain, job->local, job->changed);
        affine end = chain_end(&chain, chain.turns);
        after = affine_mul(chain.to_world, end);
        job->outcome->residual = vec_length(affine_vector(chain.to_world, vec_sub(pointer, affine_origin(end))));
        if (job->outcome->residual >= REACHED && !list_limits(job, &chain, target, err))
            return false;
    }
    record_side(job, &chain);
    return turn_tip(job, moved, before, after, err);
}
