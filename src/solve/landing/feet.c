#include "solve/landing/feet.h"

#include "base/text.h"

bool is_pinned_anchor(const struct rig *rig, size_t part)
{
    return rig->parts.items[part].role == ROLE_ANCHOR && rig->parts.items[part].pinned;
}

bool is_named_foot(const struct rig *rig, size_t part)
{
    const char *path = rig->parts.items[part].path;
    const char *word = strcasestr(path, "foot");
    return word && word >= last_name(path);
}

bool rig_has_feet(const struct rig *rig)
{
    for (size_t i = 0; rig && i < rig->parts.count; i++)
        if (is_pinned_anchor(rig, i) || is_named_foot(rig, i))
            return true;
    return false;
}

static size_t places_of(const clip_motion *motion, size_t anchor)
{
    size_t keys = 0, depth = 0;
    for (size_t at = anchor; at != NO_PART; at = motion->rig->parts.items[at].parent, depth++)
        for (property which = 0; which < TRANSFORM_COUNT; which++)
            keys += motion->tracks[at][which] ? motion->tracks[at][which]->keys.count : 0;
    return keys * depth;
}

bool follow_feet(struct arena *arena, const struct rig *rig, const struct clip *clip, clip_motion *motion, error *err)
{
    if (!clip_motion_of(arena, rig, clip, motion))
        return fail_memory(err);
    size_t places = 0;
    for (size_t i = 0; i < rig->parts.count; i++)
        places += is_pinned_anchor(rig, i) ? places_of(motion, i) : 0;
    return places <= MOST_FOOT_PLACES ||
           fail(err, ERROR_TOO_LARGE,
                "following the pinned anchors takes more than %d steps; pin fewer, or split the clip",
                MOST_FOOT_PLACES);
}
