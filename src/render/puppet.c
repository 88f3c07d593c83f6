#include "render/puppet.h"

#include "render/skeleton.h"
#include "solve/sample.h"

#define MOST_NAMED_SPRITES 20

typedef struct {
    bool any_drawable;
    const char *unreadable; /* the first reason, or NULL */
} sprite_census;

static bool inspect_sprite(struct puppet *puppet, const char *path, const char *id, sprite_census *seen)
{
    const struct sprite *sprite = find_sprite(puppet->clip, puppet->rig, id);
    seen->any_drawable |= sprite && !sprite->unreadable;
    if (sprite && !seen->unreadable)
        seen->unreadable = sprite->unreadable;
    if (!id || puppet->notices->count >= MOST_NAMED_SPRITES)
        return true;
    if (!sprite)
        return notice_add(puppet->arena, puppet->notices, "dangling-sprite",
                          "'%s' shows sprite '%s', which neither the clip nor the rig has; it is not drawn", path, id);
    return !sprite->unreadable || notice_add(puppet->arena, puppet->notices, "unreadable-sprite",
                                             "a sprite of '%s' is not drawn: %s", path, sprite->unreadable);
}

static bool inspect_tracks(struct puppet *puppet, sprite_census *seen)
{
    const char *stray = NULL;
    size_t strays = 0;
    for (size_t i = 0; i < puppet->clip->tracks.count; i++) {
        const struct track *track = &puppet->clip->tracks.items[i];
        if (track_part(puppet->rig, track) == NO_PART) {
            stray = strays++ ? stray : track->path;
            continue;
        }
        for (size_t k = 0; k < track->keys.count; k++) {
            const struct key *key = &track->keys.items[k];
            if (track->property == PROPERTY_SPRITE && !inspect_sprite(puppet, track->path, key->value.sprite, seen))
                return false;
            if (k + 1 < track->keys.count && !property_steps(track->property) && key->ease != EASE_STEP)
                puppet->flip_book = false;
        }
    }
    return !strays || notice_add(puppet->arena, puppet->notices, "missing-path",
                                 "the rig has no part '%s'; tracks left out for want of a part: %zu", stray, strays);
}

static bool inspect(struct puppet *puppet, error *err)
{
    sprite_census seen = {0};
    for (size_t i = 0; i < puppet->rig->parts.count; i++) {
        const struct part *part = &puppet->rig->parts.items[i];
        if (!inspect_sprite(puppet, part->path, part->rest.sprite, &seen))
            return fail_memory(err);
    }
    if (puppet->clip && !inspect_tracks(puppet, &seen))
        return fail_memory(err);
    if (seen.any_drawable)
        return true;
    if (seen.unreadable)
        return fail(err, ERROR_INVALID, "no sprite can be drawn: %s", seen.unreadable);
    puppet->skeleton = true;
    return notice_add(
               puppet->arena, puppet->notices, "no-sprites",
               "there is no sprite to draw, so the skeleton is shown; a clip that only moves parts needs its rig") ||
           fail_memory(err);
}

bool puppet_open(struct arena *arena, const scene *shown, const picture_options *options, notice_list *notices,
                 struct puppet *puppet, error *err)
{
    const struct rig *rig = shown->rig ? shown->rig : rig_for_clip(arena, shown->clip, err);
    if (!rig)
        return false;
    size_t count = rig->parts.count;
    *puppet = (struct puppet){
        .arena = arena,
        .clip = shown->clip,
        .rig = rig,
        .notices = notices,
        .flip_book = true,
        .skeleton = options->skeleton,
        .filter = options->filter,
        .textures = {arena, shown->images, notices},
        .bone_parent = arena_array(arena, count, sizeof(size_t)),
        .rest_world = arena_array(arena, count, sizeof(affine)),
        .local = arena_array(arena, count, sizeof(part_state)),
        .world = arena_array(arena, count, sizeof(affine)),
        .visible = arena_array(arena, count, sizeof(bool)),
        .drawn = arena_array(arena, count, sizeof(drawn_sprite)),
    };
    if (!puppet->bone_parent || !puppet->rest_world || !puppet->local || !puppet->world || !puppet->visible ||
        !puppet->drawn)
        return fail_memory(err);
    sample_pose(rig, NULL, 0, puppet->local);
    pose_to_world(rig, puppet->local, puppet->rest_world);
    link_bones(puppet);
    return inspect(puppet, err);
}

static bool can_show(const drawn_sprite *drawn)
{
    box bounds = box_transform(drawn->matrix, sprite_bounds(drawn->sprite));
    double area = (bounds.right - bounds.left) * (bounds.top - bounds.bottom);
    return !drawn->sprite->unreadable && drawn->tint[3] > 0 && affine_is_finite(drawn->matrix) && isfinite(area) &&
           drawn->sprite->width * drawn->sprite->height * fabs(affine_determinant(drawn->matrix)) > 0;
}

void puppet_pose(struct puppet *puppet, double time)
{
    const struct rig *rig = puppet->rig;
    sample_pose(rig, puppet->clip, time, puppet->local);
    pose_to_world(rig, puppet->local, puppet->world);
    for (size_t i = 0; i < rig->parts.count; i++)
        puppet->visible[i] = puppet->local[i].visible && affine_is_finite(puppet->world[i]) &&
                             (i == 0 || puppet->visible[rig->parts.items[i].parent]);
    size_t listed = list_drawn(rig, puppet->clip, puppet->local, puppet->world, puppet->drawn);
    puppet->drawn_count = 0;
    for (size_t i = 0; i < listed; i++)
        if (can_show(&puppet->drawn[i]))
            puppet->drawn[puppet->drawn_count++] = puppet->drawn[i];
}

box puppet_bounds(const struct puppet *puppet)
{
    box all = puppet->skeleton ? skeleton_bounds(puppet) : BOX_EMPTY;
    for (size_t i = 0; i < puppet->drawn_count; i++)
        all = box_union(all, box_transform(puppet->drawn[i].matrix, sprite_bounds(puppet->drawn[i].sprite)));
    return all;
}

bool puppet_paint(struct puppet *puppet, canvas *target, affine camera, error *err)
{
    for (size_t i = 0; i < puppet->drawn_count; i++) {
        const drawn_sprite *drawn = &puppet->drawn[i];
        const double *tint = drawn->tint;
        sprite_brush brush = {affine_mul(camera, drawn->matrix),
                              puppet->filter,
                              {tint[0], tint[1], tint[2], tint[3]},
                              .snap = puppet->flip_book};
        if (affine_is_finite(brush.place) && !draw_sprite(&puppet->textures, target, drawn->sprite, brush, err))
            return false;
    }
    if (puppet->skeleton)
        draw_skeleton(puppet, target, camera);
    return !target->failed || fail_memory(err);
}
