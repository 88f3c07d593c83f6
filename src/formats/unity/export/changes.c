#include "formats/unity/export/changes.h"

#include "base/text.h"

/* A client may print numbers with fewer digits than it was given. What Unity cannot tell apart is no edit. */
static bool same_float(double a, double b)
{
    return (float)a == (float)b;
}

static bool same_value(property which, value a, value b)
{
    if (which == PROPERTY_TINT)
        return same_float(a.tint[0], b.tint[0]) && same_float(a.tint[1], b.tint[1]) &&
               same_float(a.tint[2], b.tint[2]) && same_float(a.tint[3], b.tint[3]);
    return property_type(which) == VALUE_NUMBER ? same_float(a.number, b.number) : value_equal(which, a, b);
}

static bool same_key(property which, const struct key *a, const struct key *b)
{
    if (!same_float(a->time, b->time) || !same_value(which, a->value, b->value))
        return false;
    return property_steps(which) || (a->ease == b->ease && a->given == b->given &&
                                     (!(a->given & HAS_IN_SLOPE) || same_float(a->in_slope, b->in_slope)) &&
                                     (!(a->given & HAS_OUT_SLOPE) || same_float(a->out_slope, b->out_slope)) &&
                                     (!(a->given & HAS_IN_WEIGHT) || same_float(a->in_weight, b->in_weight)) &&
                                     (!(a->given & HAS_OUT_WEIGHT) || same_float(a->out_weight, b->out_weight)));
}

static bool same_track(const struct track *a, const struct track *b)
{
    if (!a || !b || a->keys.count != b->keys.count)
        return a == b;
    for (size_t i = 0; i < a->keys.count; i++)
        if (!same_key(a->property, &a->keys.items[i], &b->keys.items[i]))
            return false;
    return true;
}

property_set edited_properties(const struct track *const before[PROPERTY_COUNT],
                               const struct track *const after[PROPERTY_COUNT])
{
    property_set edited = 0;
    for (property which = 0; which < PROPERTY_COUNT; which++)
        edited |= same_track(before[which], after[which]) ? 0 : PROPERTY_BIT(which);
    return edited;
}

void tracks_at(const struct clip *clip, const text_map *first_tracks, const char *path,
               const struct track *tracks[PROPERTY_COUNT])
{
    for (size_t i = text_map_get(first_tracks, path); i < clip->tracks.count; i++) {
        if (!text_equal(clip->tracks.items[i].path, path))
            break;
        tracks[clip->tracks.items[i].property] = &clip->tracks.items[i];
    }
}

static bool index_tracks(struct arena *arena, const struct clip *clip, text_map *first_tracks)
{
    for (size_t i = clip->tracks.count; i > 0; i--)
        if (!text_map_put(arena, first_tracks, clip->tracks.items[i - 1].path, i - 1))
            return false;
    return true;
}

static const char *reference_of(struct arena *arena, const struct part *part)
{
    return arena_format(arena, "%s:%s", part->origin.guid ? part->origin.guid : "", part->origin.file_id);
}

static bool index_parts(struct arena *arena, const struct rig *rig, text_map *by_reference)
{
    for (size_t i = 0; rig && i < rig->parts.count; i++) {
        if (!rig->parts.items[i].origin.file_id)
            continue;
        const char *reference = reference_of(arena, &rig->parts.items[i]);
        if (!reference || !text_map_put(arena, by_reference, reference, i))
            return false;
    }
    return true;
}

/* Equal for paths with equal tracks. */
static const char *digest_of(struct arena *arena, const struct clip *clip, size_t first)
{
    const struct track *tracks = clip->tracks.items;
    uint64_t digest = 0;
    for (size_t i = first; i < clip->tracks.count && text_equal(tracks[i].path, tracks[first].path); i++) {
        for (const struct key *key = tracks[i].keys.items; key < tracks[i].keys.items + tracks[i].keys.count; key++) {
            bool is_number = property_type(tracks[i].property) == VALUE_NUMBER;
            float numbers[] = {(float)tracks[i].property, (float)key->time,
                               is_number ? (float)key->value.number + 0.0F : 0};
            digest = digest * 31 + text_hash((const char *)numbers, sizeof numbers);
        }
    }
    return arena_format(arena, "%llx", (unsigned long long)digest);
}

static bool index_arrivals(struct changes *changes)
{
    const struct clip *clip = changes->input->clip;
    for (size_t i = 0; changes->imported.count > 0 && i < clip->tracks.count; i++) {
        const char *path = clip->tracks.items[i].path;
        if (text_map_get(&changes->present, path) != i || text_map_get(&changes->imported, path) != NOT_FOUND)
            continue;
        const char *digest = digest_of(changes->arena, clip, i);
        if (!digest || !text_map_put(changes->arena, &changes->arrivals, digest, i))
            return false;
    }
    return true;
}

bool changes_open(struct arena *arena, const anim_export *input, struct changes *changes)
{
    *changes = (struct changes){.arena = arena, .input = input};
    return index_tracks(arena, input->clip, &changes->present) &&
           index_tracks(arena, input->imported, &changes->imported) &&
           index_parts(arena, input->rig, &changes->present_parts) &&
           index_parts(arena, input->imported_rig, &changes->imported_parts) && index_arrivals(changes);
}

/* The path, from `root`, of the same Unity object in another version of the rig; `path` if it has not moved. */
static const char *path_in(struct arena *arena, const struct part *part, const struct rig *other,
                           const text_map *by_reference, const char *root, const char *path)
{
    if (!other || !part->origin.file_id)
        return path;
    size_t namesake = rig_find(other, part->path);
    if (namesake != NO_PART && text_equal(other->parts.items[namesake].origin.file_id, part->origin.file_id))
        return path;
    const char *reference = reference_of(arena, part);
    if (!reference)
        return NULL;
    size_t twin = text_map_get(by_reference, reference);
    const char *below = twin == NOT_FOUND ? NULL : path_below(root, other->parts.items[twin].path);
    return below ? below : path;
}

const char *imported_path(const struct changes *changes, const struct part *part, const char *path)
{
    const anim_export *input = changes->input;
    const char *root = input->source.size ? input->imported->root : input->clip->root;
    return path_in(changes->arena, part, input->imported_rig, &changes->imported_parts, root, path);
}

/* With no rig to tell, a path was renamed if its very tracks turn up at a new one. */
static const char *path_of_same_tracks(struct changes *changes, const char *old_path)
{
    const anim_export *input = changes->input;
    size_t first = text_map_get(&changes->imported, old_path);
    if (first == NOT_FOUND)
        return old_path;
    const char *digest = digest_of(changes->arena, input->imported, first);
    size_t arrival = digest ? text_map_get(&changes->arrivals, digest) : NOT_FOUND;
    if (arrival >= input->clip->tracks.count)
        return digest ? old_path : NULL;
    const char *path = input->clip->tracks.items[arrival].path;
    const struct track *before[PROPERTY_COUNT] = {0}, *after[PROPERTY_COUNT] = {0};
    tracks_at(input->imported, &changes->imported, old_path, before);
    tracks_at(input->clip, &changes->present, path, after);
    if (edited_properties(before, after))
        return old_path;
    bool claimed = text_map_put(changes->arena, &changes->arrivals, digest, input->clip->tracks.count);
    return claimed ? path : NULL;
}

const char *present_path(struct changes *changes, const char *old_path)
{
    const anim_export *input = changes->input;
    const char *rig_path = path_join(changes->arena, input->imported->root, old_path), *path = old_path;
    if (!rig_path)
        return NULL;
    size_t part = input->imported_rig && input->rig ? rig_find(input->imported_rig, rig_path) : NO_PART;
    if (part != NO_PART)
        path = path_in(changes->arena, &input->imported_rig->parts.items[part], input->rig, &changes->present_parts,
                       input->clip->root, old_path);
    bool still_keyed = text_map_get(&changes->present, old_path) != NOT_FOUND;
    if (path == old_path)
        return still_keyed ? old_path : path_of_same_tracks(changes, old_path);
    bool left_behind = path && still_keyed && text_map_get(&changes->present, path) == NOT_FOUND;
    return left_behind ? old_path : path;
}
