#include "render/stage.h"

#include "render/skeleton.h"
#include "solve/sample.h"

#define MOST_NAMED_SPRITES 20

/* Notes a sprite that cannot be drawn, and otherwise that there is something to see. */
static bool inspect_sprite(struct stage *stage, const char *path, const char *id, bool *any)
{
    const struct sprite *sprite = find_sprite(stage->clip, stage->rig, id);
    *any |= sprite && !sprite->unreadable;
    if (!id || stage->notices->count >= MOST_NAMED_SPRITES)
        return true;
    if (!sprite)
        return notice_add(stage->arena, stage->notices, "dangling-sprite",
                          "'%s' shows sprite '%s', which neither the clip nor the rig has; it is not drawn", path, id);
    return !sprite->unreadable || notice_add(stage->arena, stage->notices, "unreadable-sprite",
                                             "a sprite of '%s' is not drawn: %s", path, sprite->unreadable);
}

static bool inspect_tracks(struct stage *stage, bool *any)
{
    const char *stray = NULL;
    size_t strays = 0;
    for (size_t i = 0; i < stage->clip->tracks.count; i++) {
        const struct track *track = &stage->clip->tracks.items[i];
        if (track_part(stage->rig, track) == NO_PART) {
            stray = strays++ ? stray : track->path;
            continue;
        }
        for (size_t k = 0; k < track->keys.count; k++) {
            const struct key *key = &track->keys.items[k];
            if (track->property == PROPERTY_SPRITE && !inspect_sprite(stage, track->path, key->value.sprite, any))
                return false;
            if (k + 1 < track->keys.count && !property_steps(track->property) && key->ease != EASE_STEP)
                stage->flip_book = false;
        }
    }
    return !strays || notice_add(stage->arena, stage->notices, "missing-path",
                                 "the rig has no part '%s'; tracks left out for want of a part: %zu", stray, strays);
}

static bool inspect(struct stage *stage)
{
    bool any = false;
    for (size_t i = 0; i < stage->rig->parts.count; i++) {
        const struct part *part = &stage->rig->parts.items[i];
        if (!inspect_sprite(stage, part->path, part->rest.sprite, &any))
            return false;
    }
    if (stage->clip && !inspect_tracks(stage, &any))
        return false;
    stage->skeleton |= !any;
    return any || notice_add(stage->arena, stage->notices, "no-sprites",
                             "there is no sprite to draw, so the skeleton is shown; a clip that only moves parts needs "
                             "its rig");
}

bool stage_open(struct arena *arena, const scene *shown, const picture_options *options, notice_list *notices,
                struct stage *stage, error *err)
{
    const struct rig *rig = shown->rig ? shown->rig : rig_for_clip(arena, shown->clip, err);
    if (!rig)
        return false;
    size_t count = rig->parts.count;
    *stage = (struct stage){
        .arena = arena,
        .clip = shown->clip,
        .rig = rig,
        .notices = notices,
        .flip_book = true,
        .skeleton = options->skeleton,
        .filter = options->filter,
        .textures = {arena, shown->images, notices},
        .bone_parent = arena_array(arena, count, sizeof(size_t)),
        .local = arena_array(arena, count, sizeof(part_state)),
        .world = arena_array(arena, count, sizeof(affine)),
        .visible = arena_array(arena, count, sizeof(bool)),
        .drawn = arena_array(arena, count, sizeof(drawn_sprite)),
    };
    if (!stage->bone_parent || !stage->local || !stage->world || !stage->visible || !stage->drawn || !inspect(stage))
        return fail_memory(err);
    link_bones(stage);
    return true;
}

static bool can_show(const drawn_sprite *drawn)
{
    box bounds = box_transform(drawn->matrix, sprite_bounds(drawn->sprite));
    double area = (bounds.right - bounds.left) * (bounds.top - bounds.bottom);
    return !drawn->sprite->unreadable && drawn->tint[3] > 0 && affine_is_finite(drawn->matrix) && isfinite(area) &&
           drawn->sprite->width * drawn->sprite->height * fabs(affine_determinant(drawn->matrix)) > 0;
}

void stage_pose(struct stage *stage, double time)
{
    const struct rig *rig = stage->rig;
    sample_pose(rig, stage->clip, time, stage->local);
    pose_to_world(rig, stage->local, stage->world);
    for (size_t i = 0; i < rig->parts.count; i++)
        stage->visible[i] = stage->local[i].visible && affine_is_finite(stage->world[i]) &&
                            (i == 0 || stage->visible[rig->parts.items[i].parent]);
    size_t listed = list_drawn(rig, stage->clip, stage->local, stage->world, stage->drawn);
    stage->drawn_count = 0;
    for (size_t i = 0; i < listed; i++)
        if (can_show(&stage->drawn[i]))
            stage->drawn[stage->drawn_count++] = stage->drawn[i];
}

box stage_bounds(const struct stage *stage)
{
    box all = stage->skeleton ? skeleton_bounds(stage) : BOX_EMPTY;
    for (size_t i = 0; i < stage->drawn_count; i++)
        all = box_union(all, box_transform(stage->drawn[i].matrix, sprite_bounds(stage->drawn[i].sprite)));
    return all;
}

bool stage_paint(struct stage *stage, canvas *target, affine camera, error *err)
{
    for (size_t i = 0; i < stage->drawn_count; i++) {
        const drawn_sprite *drawn = &stage->drawn[i];
        const double *tint = drawn->tint;
        sprite_brush brush = {affine_mul(camera, drawn->matrix),
                              stage->filter,
                              {tint[0], tint[1], tint[2], tint[3]},
                              .snap = stage->flip_book};
        if (affine_is_finite(brush.place) && !draw_sprite(&stage->textures, target, drawn->sprite, brush, err))
            return false;
    }
    if (stage->skeleton)
        draw_skeleton(stage, target, camera);
    return !target->failed || fail_memory(err);
}
