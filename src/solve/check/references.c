/* Tracks without a part, and keys without a sprite. */
#include "base/text.h"
#include "solve/check/inspection.h"
#include "solve/sample.h"

/* A part that was moved keeps its last name; one that was renamed is the nearest by spelling. */
static const char *likely_part(const struct rig *rig, const char *path)
{
    nearest_word search = {.typed = path};
    for (size_t i = 1; i < rig->parts.count; i++) {
        if (text_equal(last_name(rig->parts.items[i].path), last_name(path)))
            return rig->parts.items[i].path;
        nearest_offer(&search, rig->parts.items[i].path);
    }
    return search.best ? search.best : "";
}

bool check_paths(struct inspection *inspection)
{
    const struct clip *clip = inspection->subject->clip;
    const struct rig *rig = inspection->subject->rig;
    for (size_t i = 0; rig && i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        const char *path = track->rig_path.data;
        if ((i > 0 && path == track[-1].rig_path.data) || track_part(rig, track) != NO_PART)
            continue;
        if (!add_finding(inspection, path, track->keys.items[0].time,
                         "the rig has no part '%s', so its tracks do nothing; the nearest is '%s'", path,
                         findings_are_full(inspection) ? "" : likely_part(rig, path)))
            return false;
    }
    return true;
}

bool check_sprites(struct inspection *inspection)
{
    const struct clip *clip = inspection->subject->clip;
    text_map reported = {0};
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        for (size_t k = 0; track->property == PROPERTY_SPRITE && k < track->keys.count; k++) {
            const struct key *key = &track->keys.items[k];
            const char *id = key->value.sprite;
            if (!id || find_sprite(clip, inspection->subject->rig, id) || text_map_get(&reported, id) != NOT_FOUND)
                continue;
            if (!text_map_put(inspection->arena, &reported, id, 0))
                return fail_memory(inspection->err);
            if (!add_finding(inspection, track->rig_path.data, key->time,
                             "the sprite '%s' does not exist, so nothing is drawn; restore it or key another", id))
                return false;
        }
    }
    return true;
}
