#include "solve/landing/stage.h"

#include "solve/sample.h"

bool stage_open(struct stage *stage, struct gauge *gauge, error *err)
{
    struct arena *arena = gauge->arena;
    const struct rig *rig = gauge->subject->rig ? gauge->subject->rig : rig_for_clip(arena, gauge->subject->clip, err);
    if (!rig)
        return false;
    size_t count = rig->parts.count;
    *stage = (struct stage){.gauge = gauge,
                            .rig = rig,
                            .watched = arena_array(arena, count, sizeof(bool)),
                            .local = arena_raw(arena, count, sizeof(part_state)),
                            .world = arena_raw(arena, count, sizeof(affine)),
                            .drawn = arena_raw(arena, count, sizeof(drawn_sprite)),
                            .outlines = arena_raw(arena, count, sizeof(box))};
    return (stage->watched && stage->local && stage->world && stage->drawn && stage->outlines) || fail_memory(err);
}

bool stage_find(const struct stage *stage, const char *path, size_t *part, error *err)
{
    const char *whole = path ? path_join(stage->gauge->arena, stage->gauge->subject->clip->root, path) : "";
    if (!whole)
        return fail_memory(err);
    *part = rig_find(stage->rig, whole);
    if (*part == NO_PART && path)
        *part = rig_find(stage->rig, path);
    return true;
}

static bool resolve_keys(struct gauge *gauge, const struct track *track, error *err)
{
    const struct sprite *sprite;
    for (size_t k = 0; k < track->keys.count; k++)
        if (!gauge_resolve(gauge, track->keys.items[k].value.sprite, track->path, &sprite, err))
            return false;
    return true;
}

static bool review_tracks(struct stage *stage, bool *keyed, error *err)
{
    struct gauge *gauge = stage->gauge;
    const struct clip *clip = gauge->subject->clip;
    const struct track *stray = NULL;
    size_t stray_count = 0;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        size_t part = track_part(stage->rig, track);
        if (part == NO_PART) {
            stray = stray ? stray : track;
            stray_count++;
        } else if (track->property == PROPERTY_SPRITE && stage->watched[part]) {
            keyed[part] = true;
            if (!resolve_keys(gauge, track, err))
                return false;
        }
    }
    return !stray ||
           notice_add(gauge->arena, gauge->warnings, "missing-path",
                      "the rig has no part '%s'; %zu track%s without a part played no role", stray->rig_path.data,
                      stray_count, stray_count == 1 ? "" : "s") ||
           fail_memory(err);
}

bool stage_prepare(struct stage *stage, error *err)
{
    const struct part *parts = stage->rig->parts.items;
    size_t count = stage->rig->parts.count;
    for (size_t i = 1; i < count; i++)
        stage->watched[i] |= stage->watched[parts[i].parent];

    bool *keyed = arena_array(stage->gauge->arena, count, sizeof(bool));
    if (!keyed)
        return fail_memory(err);
    if (!review_tracks(stage, keyed, err))
        return false;
    const struct sprite *sprite;
    for (size_t i = 0; i < count; i++)
        if (stage->watched[i] && !keyed[i] &&
            !gauge_resolve(stage->gauge, parts[i].rest.sprite, parts[i].path, &sprite, err))
            return false;
    return true;
}

bool stage_pose(struct stage *stage, double time, error *err)
{
    const struct rig *rig = stage->rig;
    const struct clip *clip = stage->gauge->subject->clip;
    sample_pose(rig, clip, time, stage->local);
    pose_to_world(rig, stage->local, stage->world);
    for (size_t i = 0; i < rig->parts.count; i++)
        stage->outlines[i] = BOX_EMPTY;

    size_t drawn_count = list_drawn(rig, clip, stage->local, stage->world, stage->drawn);
    for (const drawn_sprite *drawn = stage->drawn; drawn < stage->drawn + drawn_count; drawn++)
        if (stage->watched[drawn->part] &&
            !gauge_box(stage->gauge, drawn->sprite, &drawn->matrix, &stage->outlines[drawn->part], err))
            return false;

    for (size_t i = rig->parts.count - 1; i > 0; i--) {
        box *parent = &stage->outlines[rig->parts.items[i].parent];
        if (!box_is_empty(stage->outlines[i]))
            *parent = box_union(*parent, stage->outlines[i]);
    }
    return true;
}
