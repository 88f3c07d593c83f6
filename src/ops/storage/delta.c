#include "ops/storage/delta.h"

#include "ops/storage/keys.h"

double clip_reach(const struct clip *clip)
{
    double reach = clip->events.count > 0 ? fmax(0, clip->events.items[clip->events.count - 1].time) : 0;
    for (size_t i = 0; i < clip->tracks.count; i++)
        reach = fmax(reach, clip->tracks.items[i].keys.items[clip->tracks.items[i].keys.count - 1].time);
    return reach;
}

static bool list_paths(struct arena *arena, const struct clip *clip, roster *paths)
{
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        if ((i == 0 || strcmp(track->path, track[-1].path) != 0) &&
            !roster_append(arena, paths, track->path, bytes_of("")))
            return false;
    }
    return true;
}

bool outline_of(struct arena *arena, const struct snapshot *snapshot, outline *into)
{
    return outline_split(arena, snapshot->shell->text, into) &&
           list_paths(arena, &snapshot->clip, &into->sections[SECTION_PATHS]);
}

bool runs_equal(property which, key_run a, key_run b)
{
    return a.count == b.count && keys_equal(which, a.items, b.items, a.count);
}

bool append_run(struct arena *arena, key_list *list, key_run run)
{
    for (size_t i = 0; i < run.count; i++) {
        struct key *key = list_add(arena, list);
        if (!key)
            return false;
        *key = run.items[i];
    }
    return true;
}

static bool diff_keys(struct arena *arena, key_run old, key_run new, track_edit *edit)
{
    if (old.count == 0 || new.count == 0) {
        edit->keys[BEFORE] = (key_list){(struct key *)old.items, old.count};
        edit->keys[AFTER] = (key_list){(struct key *)new.items, new.count};
        return true;
    }
    while (old.count > 0 || new.count > 0) {
        double time = run_time(old) < run_time(new) ? run_time(old) : run_time(new);
        key_run was = run_take(&old, time), is = run_take(&new, time);
        if (!runs_equal(edit->property, was, is) &&
            !(append_run(arena, &edit->keys[BEFORE], was) && append_run(arena, &edit->keys[AFTER], is)))
            return false;
    }
    return true;
}

static key_run run_of(const struct track *track)
{
    return track ? (key_run){track->keys.items, track->keys.count} : (key_run){0};
}

/* Either track may be NULL. */
static bool diff_track(struct arena *arena, const struct track *old, const struct track *new, delta *found)
{
    if (run_of(old).items == run_of(new).items)
        return true;
    const struct track *named = new ? new : old;
    track_edit edit = {named->path, named->property};
    if (!diff_keys(arena, run_of(old), run_of(new), &edit))
        return false;
    if (edit.keys[BEFORE].count == 0 && edit.keys[AFTER].count == 0)
        return true;
    track_edit *added = list_add(arena, &found->tracks);
    if (added)
        *added = edit;
    return added != NULL;
}

static bool diff_tracks(struct arena *arena, const struct clip *before, const struct clip *after, delta *found)
{
    const struct track **matches = match_tracks(arena, before, after);
    bool *matched = arena_array(arena, before->tracks.count, sizeof *matched);
    if (!matches || !matched)
        return false;
    bool aligned = before->tracks.count == after->tracks.count;
    for (size_t i = 0; i < after->tracks.count; i++) {
        if (matches[i])
            matched[matches[i] - before->tracks.items] = true;
        aligned = aligned && matches[i] == &before->tracks.items[i];
        if (!diff_track(arena, matches[i], &after->tracks.items[i], found))
            return false;
    }
    for (size_t i = 0; i < before->tracks.count; i++)
        if (!matched[i] && !diff_track(arena, &before->tracks.items[i], NULL, found))
            return false;
    roster old = {0}, new = {0};
    return aligned || (list_paths(arena, before, &old) && list_paths(arena, after, &new) &&
                       roster_diff(arena, &old, &new, &found->sections[SECTION_PATHS]));
}

static bool diff_shells(struct arena *arena, const struct shell *before, const struct shell *after, delta *found)
{
    outline old = {0}, new = {0};
    if (before == after)
        return true;
    if ((before && !outline_split(arena, before->text, &old)) || !outline_split(arena, after->text, &new))
        return false;
    for (section which = 0; which < SECTION_PATHS; which++)
        if (!roster_diff(arena, &old.sections[which], &new.sections[which], &found->sections[which]))
            return false;
    return true;
}

bool delta_between(struct arena *arena, const struct snapshot *before, const struct snapshot *after, delta *found,
                   error *err)
{
    static const struct snapshot nothing;
    before = before ? before : &nothing;
    *found = (delta){.reach = {clip_reach(&before->clip), clip_reach(&after->clip)}};
    return (diff_shells(arena, before->shell, after->shell, found) &&
            diff_tracks(arena, &before->clip, &after->clip, found)) ||
           fail_memory(err);
}

bool delta_is_empty(const delta *difference)
{
    for (section which = 0; which < SECTION_PATHS; which++)
        if (difference->sections[which].count > 0)
            return false;
    return difference->tracks.count == 0;
}
