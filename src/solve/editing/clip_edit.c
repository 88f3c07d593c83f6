#include "solve/editing/clip_edit.h"

#include "solve/editing/effort.h"
#include "solve/editing/keying.h"

#define MOST_WARNINGS 20
#define KEYS_MOVED_IN_A_STEP 4

static track_places *places_of(clip_edit *edit, const char *path)
{
    size_t index = text_map_get(&edit->by_path, path);
    if (index != NOT_FOUND)
        return &edit->places.items[index];
    track_places *added = list_add(edit->arena, &edit->places);
    return added && text_map_put(edit->arena, &edit->by_path, path, edit->places.count - 1) ? added : NULL;
}

bool clip_edit_start(clip_edit *edit, struct arena *arena, const struct clip *clip, const struct rig *rig, error *err)
{
    *edit = (clip_edit){arena, clip_draft(arena, clip), rig};
    if (!edit->clip)
        return fail_memory(err);
    track_places *places = NULL;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        places = places && track->path == track[-1].path ? places : places_of(edit, track->path);
        if (!places)
            return fail_memory(err);
        places->track[track->property] = i + 1;
    }
    return true;
}

bool clip_edit_finish(clip_edit *edit, error *err)
{
    return clip_finish_sorted(edit->arena, edit->clip, err);
}

/* A draft marks the keys that it still shares with a capacity of 0. */
static bool own_keys(clip_edit *edit, struct track *track, error *err)
{
    return track->keys.capacity > 0 || track_own_keys(edit->arena, track) || fail_memory(err);
}

static void lengthen(clip_edit *edit, double time)
{
    if (edit->clip->has_length && time > edit->clip->length && !same_moment(time, edit->clip->length))
        edit->clip->length = time;
}

static struct track *find_or_add_track(clip_edit *edit, const char *path, property which)
{
    track_places *places = places_of(edit, path);
    if (places && !places->track[which]) {
        struct track *added = list_add(edit->arena, &edit->clip->tracks);
        if (!added)
            return NULL;
        *added = (struct track){path, which};
        places->track[which] = edit->clip->tracks.count;
    }
    return places ? &edit->clip->tracks.items[places->track[which] - 1] : NULL;
}

bool warn_if_unbound(struct arena *arena, const struct rig *rig, const char *rig_path, notice_list *warnings)
{
    return warnings->count >= MOST_WARNINGS || rig_find(rig, rig_path) != NO_PART ||
           notice_add(arena, warnings, "unbound-track",
                      "the rig has no part '%s', so its keys are kept but move nothing there", rig_path);
}

static bool start_track(clip_edit *edit, struct track *track, double time, error *err)
{
    const char *rig_path = path_join(edit->arena, edit->clip->root, track->path);
    if (!(rig_path || fail_memory(err)) || !check_path(track->path, err))
        return false;
    size_t part = edit->rig ? rig_find(edit->rig, rig_path) : NO_PART;
    if (edit->rig && !warn_if_unbound(edit->arena, edit->rig, rig_path, &edit->warnings))
        return fail_memory(err);
    part_state rest = part == NO_PART ? part_state_defaults() : edit->rig->parts.items[part].rest;
    return time <= 0 || same_moment(time, 0) ||
           track_set_value(edit->arena, track, 0, state_get(&rest, track->property)) != NOT_FOUND || fail_memory(err);
}

static bool warn_of_unknown_sprite(clip_edit *edit, const char *id, error *err)
{
    return !id || find_sprite(edit->clip, edit->rig, id) || edit->warnings.count >= MOST_WARNINGS ||
           notice_add(edit->arena, &edit->warnings, "dangling-sprite",
                      "neither the clip nor its rig has the sprite '%s', so that key shows nothing", id) ||
           fail_memory(err);
}

static void set_tangents(struct key *key, const struct key *from)
{
    key->given |= from->given;
    key->in_slope = from->given & HAS_IN_SLOPE ? from->in_slope : key->in_slope;
    key->out_slope = from->given & HAS_OUT_SLOPE ? from->out_slope : key->out_slope;
    key->in_weight = from->given & HAS_IN_WEIGHT ? from->in_weight : key->in_weight;
    key->out_weight = from->given & HAS_OUT_WEIGHT ? from->out_weight : key->out_weight;
}

static bool spend_on_shifting(clip_edit *edit, const struct track *track, size_t from, error *err)
{
    return spend_effort(&edit->effort, (track->keys.count - from) / KEYS_MOVED_IN_A_STEP, err);
}

bool edit_set_key(clip_edit *edit, const char *path, property which, const struct key *key, bool has_ease, error *err)
{
    struct track *track = find_or_add_track(edit, path, which);
    if (!(track || fail_memory(err)) || !own_keys(edit, track, err) ||
        (track->keys.count == 0 && !start_track(edit, track, key->time, err)) ||
        (which == PROPERTY_SPRITE && !warn_of_unknown_sprite(edit, key->value.sprite, err)))
        return false;
    size_t count = track->keys.count, index = track_set_value(edit->arena, track, key->time, key->value);
    if (index == NOT_FOUND)
        return fail_memory(err);
    if (has_ease)
        track_set_ease(track, index, key->ease);
    set_tangents(&track->keys.items[index], key);
    lengthen(edit, key->time);
    return track->keys.count == count || spend_on_shifting(edit, track, index, err);
}

typedef bool key_action(clip_edit *edit, struct track *track, key_range keys, const void *context, error *err);

static bool fail_no_keys(key_choice chosen, error *err)
{
    const char *what = chosen.properties == ALL_PROPERTIES ? "" : property_names[__builtin_ctz(chosen.properties)];
    if (!chosen.path)
        return fail_at(err, "time", ERROR_INVALID, "there is no %s%skey at %.9g", what, *what ? " " : "", chosen.time);
    return fail_at(err, "time", ERROR_INVALID, "'%s' has no %s%skey at %.9g", chosen.path, what, *what ? " " : "",
                   chosen.time);
}

static bool each_chosen(clip_edit *edit, key_choice chosen, key_action *act, const void *context, error *err)
{
    size_t first = chosen.path ? text_map_get(&edit->by_path, chosen.path) : 0;
    size_t end = !chosen.path ? edit->places.count : first == NOT_FOUND ? first : first + 1;
    bool any = false;
    if (!spend_effort(&edit->effort, (end - first) * PROPERTY_COUNT, err))
        return false;
    for (size_t path = first; path < end; path++) {
        for (property which = 0; which < PROPERTY_COUNT; which++) {
            size_t place = edit->places.items[path].track[which];
            if (!place || !(chosen.properties & PROPERTY_BIT(which)))
                continue;
            struct track *track = &edit->clip->tracks.items[place - 1];
            key_range keys = keys_at(track, chosen.time);
            if (keys.count == 0)
                continue;
            any = true;
            if (!own_keys(edit, track, err) || !act(edit, track, keys, context, err))
                return false;
        }
    }
    return any || fail_no_keys(chosen, err);
}

static bool delete_keys(clip_edit *edit, struct track *track, key_range keys, const void *context, error *err)
{
    (void)context;
    track_remove(track, keys);
    return spend_on_shifting(edit, track, keys.first, err);
}

static bool move_keys(clip_edit *edit, struct track *track, key_range keys, const void *context, error *err)
{
    double to = *(const double *)context;
    struct key *moving = arena_copy(edit->arena, &track->keys.items[keys.first], keys.count, sizeof *moving);
    if (!(moving || fail_memory(err)) || !delete_keys(edit, track, keys, NULL, err))
        return false;
    key_range replaced = keys_at(track, to);
    track_remove(track, replaced);
    for (size_t i = 0; i < keys.count; i++) {
        moving[i].time = to;
        if (track_insert(edit->arena, track, replaced.first + i, moving[i]) == NOT_FOUND)
            return fail_memory(err);
        if (!spend_on_shifting(edit, track, replaced.first + i, err))
            return false;
    }
    return true;
}

static bool ease_keys(clip_edit *edit, struct track *track, key_range keys, const void *context, error *err)
{
    for (size_t i = 0; i < keys.count; i++)
        track_set_ease(track, keys.first + i, *(const ease *)context);
    return spend_effort(&edit->effort, keys.count, err);
}

bool edit_move_keys(clip_edit *edit, key_choice chosen, double to, error *err)
{
    lengthen(edit, to);
    return each_chosen(edit, chosen, move_keys, &to, err);
}

bool edit_delete_keys(clip_edit *edit, key_choice chosen, error *err)
{
    return each_chosen(edit, chosen, delete_keys, NULL, err);
}

bool edit_ease_keys(clip_edit *edit, key_choice chosen, ease to, error *err)
{
    return each_chosen(edit, chosen, ease_keys, &to, err);
}
