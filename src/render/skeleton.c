#include "render/skeleton.h"

/* A dark halo under a bright core shows on any picture. */
static const colour halo = {0.08, 0.08, 0.12, 0.85};
static const colour role_colours[] = {
    [ROLE_PLAIN] = {1, 1, 1, 1},     [ROLE_TRUNK] = {1, 0.45, 0.85, 1}, [ROLE_LIMB] = {0.35, 0.85, 1, 1},
    [ROLE_SPINE] = {0.6, 1, 0.4, 1}, [ROLE_ANCHOR] = {1, 0.8, 0.2, 1},
};

static bool is_joint(const struct puppet *puppet, size_t part)
{
    return !puppet->has_roles || puppet->rig->parts.items[part].role != ROLE_PLAIN;
}

static bool shows_joint(const struct puppet *puppet, size_t part)
{
    return puppet->visible[part] && is_joint(puppet, part);
}

void link_bones(struct puppet *puppet)
{
    const struct rig *rig = puppet->rig;
    for (size_t i = 0; i < rig->parts.count; i++)
        puppet->has_roles |= rig->parts.items[i].role != ROLE_PLAIN;
    puppet->bone_parent[0] = NO_PART;
    for (size_t i = 1; i < rig->parts.count; i++) {
        size_t parent = rig->parts.items[i].parent;
        puppet->bone_parent[i] = is_joint(puppet, parent) ? parent : puppet->bone_parent[parent];
    }
}

box skeleton_bounds(const struct puppet *puppet)
{
    box all = BOX_EMPTY;
    for (size_t i = 0; i < puppet->rig->parts.count; i++) {
        vec2 at = affine_origin(puppet->world[i]);
        if (shows_joint(puppet, i))
            all = box_union(all, (box){at.x, at.x, at.y, at.y});
    }
    return all;
}

double skeleton_area(const struct puppet *puppet)
{
    double area = 0;
    for (size_t i = 0; i < puppet->rig->parts.count; i++) {
        if (!shows_joint(puppet, i) || puppet->bone_parent[i] == NO_PART)
            continue;
        vec2 bone = vec_sub(affine_origin(puppet->world[i]), affine_origin(puppet->world[puppet->bone_parent[i]]));
        area += fabs(bone.x * bone.y);
    }
    return area;
}

static vec2 joint_at(const struct puppet *puppet, affine camera, size_t part)
{
    return affine_point(camera, affine_origin(puppet->world[part]));
}

void draw_skeleton(const struct puppet *puppet, canvas *target, affine camera)
{
    const struct part *parts = puppet->rig->parts.items;
    for (size_t i = 0; i < puppet->rig->parts.count; i++) {
        size_t parent = puppet->bone_parent[i];
        if (!shows_joint(puppet, i) || parent == NO_PART)
            continue;
        vec2 from = joint_at(puppet, camera, parent), to = joint_at(puppet, camera, i);
        canvas_line(target, from, to, 4.5, halo);
        canvas_line(target, from, to, 2, role_colours[parts[parent].role]);
    }
    for (size_t i = 0; i < puppet->rig->parts.count; i++) {
        if (!shows_joint(puppet, i))
            continue;
        double radius = parts[i].role == ROLE_ANCHOR || parts[i].role == ROLE_TRUNK ? JOINT_RADIUS : JOINT_RADIUS - 1.5;
        canvas_disc(target, joint_at(puppet, camera, i), radius, halo);
        canvas_disc(target, joint_at(puppet, camera, i), radius - 1.5, role_colours[parts[i].role]);
    }
}
