#include "ops/storage/merge.h"

#include "base/number.h"
#include "ops/storage/assembly.h"
#include "ops/storage/keys.h"

#define ALL_TANGENTS (HAS_IN_SLOPE | HAS_OUT_SLOPE | HAS_IN_WEIGHT | HAS_OUT_WEIGHT)

static bool is_object(bytes text)
{
    return text.data && text.size > 0 && text.data[0] == '{';
}

static bool merge_entry(struct arena *arena, bytes current, entry_edit *edit, error *err);

static bool merge_members(struct arena *arena, bytes current, entry_edit *edit, error *err)
{
    roster now = {0}, before = {0}, after = {0};
    entry_edits members = {0};
    if (!object_split(arena, current, &now) || !object_split(arena, edit->text[BEFORE], &before) ||
        !object_split(arena, edit->text[AFTER], &after) || !roster_diff(arena, &before, &after, &members))
        return fail_memory(err);
    for (size_t i = 0; i < members.count; i++)
        if (!merge_entry(arena, roster_text(&now, members.items[i].name), &members.items[i], err))
            return false;
    return (roster_apply(arena, &now, &members, BEFORE) || fail_memory(err)) &&
           object_join(arena, &now, &edit->text[BEFORE], err);
}

/* Leaves in the edit's BEFORE side what the entry should become. */
static bool merge_entry(struct arena *arena, bytes current, entry_edit *edit, error *err)
{
    if (same_bytes(edit->text[BEFORE], edit->text[AFTER]))
        edit->text[BEFORE] = current;
    if (same_bytes(current, edit->text[AFTER]) || same_bytes(current, edit->text[BEFORE]))
        return true;
    if (!is_object(current) || !is_object(edit->text[BEFORE]) || !is_object(edit->text[AFTER]))
        return fail(err, ERROR_CONFLICT, "'%s'", edit->name);
    return merge_members(arena, current, edit, err) ||
           (err->kind == ERROR_CONFLICT && fail(err, ERROR_CONFLICT, "%s of '%s'", err->message, edit->name));
}

static bool merge_section(const assembly *now, section which, entry_edits *edits, error *err)
{
    static const char *const nouns[] = {
        [SECTION_SPRITES] = "sprite", [SECTION_PARTS] = "part", [SECTION_EVENTS] = "event"};
    for (size_t i = 0; i < edits->count; i++) {
        entry_edit *edit = &edits->items[i];
        bytes current = roster_text(&now->pieces.sections[which], edit->name);
        /* What is gone may have been renamed or retimed, and then it must not pass for undone. */
        bool gone = !current.data && edit->text[AFTER].data && !same_bytes(edit->text[BEFORE], edit->text[AFTER]);
        if (nouns[which] && gone)
            return fail(err, ERROR_CONFLICT, "the %s '%s'", nouns[which], edit->name);
        if (!merge_entry(now->arena, current, edit, err))
            return false;
    }
    return true;
}

static void copy_tangent(struct key *into, const struct key *from, unsigned bit)
{
    into->given = (uint8_t)((into->given & ~bit) | (from->given & bit));
    *key_tangent(into, bit) = *key_tangent(from, bit);
}

/* `merged` starts as the current key. The bits of `yielding` stay as later work has them. */
static bool merge_key(property which, const struct key *before, const struct key *after, unsigned yielding,
                      struct key *merged)
{
    if (!value_equal(which, before->value, after->value)) {
        if (!value_equal(which, merged->value, after->value) && !value_equal(which, merged->value, before->value))
            return false;
        merged->value = before->value;
    }
    if (before->ease != after->ease) {
        if (merged->ease != after->ease && merged->ease != before->ease)
            return false;
        merged->ease = before->ease;
    }
    for (unsigned bit = 1; bit <= HAS_OUT_WEIGHT; bit <<= 1) {
        if (tangent_equal(before, after, bit) || tangent_equal(merged, before, bit))
            continue;
        if (tangent_equal(merged, after, bit))
            copy_tangent(merged, before, bit);
        else if (!(yielding & bit))
            return false;
    }
    return true;
}

static bool equal_but_for(property which, const struct key *a, struct key b, unsigned ignored)
{
    for (unsigned bit = 1; bit <= ignored; bit <<= 1)
        if (ignored & bit)
            copy_tangent(&b, a, bit);
    return key_equal(which, a, &b);
}

/* Gives the keys that one moment should have. `scratch` holds a key that is made for it. */
static bool merge_moment(const track_edit *edit, key_run current, key_run after, key_run *before, struct key *scratch)
{
    /* Cutting a key into a weighted span re-weights its neighbours, which is nobody's work on those keys. */
    unsigned yielding = edit->keys[BEFORE].count == edit->keys[AFTER].count ? 0 : HAS_IN_WEIGHT | HAS_OUT_WEIGHT;
    if (runs_equal(edit->property, current, after) ||
        (current.count > 0 && runs_equal(edit->property, current, *before)))
        return true;
    bool bystander = yielding && before->count == 1 && after.count == 1 &&
                     equal_but_for(edit->property, after.items, *before->items, ALL_TANGENTS);
    if (bystander && current.count == 0) {
        *before = current;
        return true;
    }
    if (current.count != 1 || after.count != 1 || before->count > 1)
        return false;
    if (before->count == 0)
        return equal_but_for(edit->property, after.items, *current.items, yielding);
    const struct key *old = before->items;
    *scratch = *current.items;
    before->items = scratch;
    return merge_key(edit->property, old, after.items, yielding, scratch);
}

static bool merge_track(const assembly *now, track_edit *edit, error *err)
{
    key_run before = {edit->keys[BEFORE].items, edit->keys[BEFORE].count};
    key_run after = {edit->keys[AFTER].items, edit->keys[AFTER].count};
    key_list merged = {arena_raw(now->arena, before.count, sizeof(struct key)), 0, before.count};
    if (!merged.items)
        return fail_memory(err);
    while (before.count > 0 || after.count > 0) {
        double time = fmin(run_time(before), run_time(after));
        key_run rest = assembly_keys(now, edit->path, edit->property, time), wanted = run_take(&before, time);
        struct key scratch;
        if (!merge_moment(edit, run_take(&rest, time), run_take(&after, time), &wanted, &scratch))
            return fail(err, ERROR_CONFLICT, "the %s key of '%s' at %.9g", property_names[edit->property], edit->path,
                        time);
        if (!append_run(now->arena, &merged, wanted))
            return fail_memory(err);
    }
    edit->keys[BEFORE] = merged;
    return true;
}

/* A length that grew only to hold a key is no setting that two people can disagree on. This takes such an edit out of
 * the delta, and gives its two lengths. */
static bool take_following_length(delta *undone, double lengths[SIDE_COUNT])
{
    entry_edits *settings = &undone->sections[SECTION_SETTINGS];
    for (size_t i = 0; i < settings->count; i++) {
        entry_edit *edit = &settings->items[i];
        if (strcmp(edit->name, "length") != 0 || !edit->text[BEFORE].data || !edit->text[AFTER].data ||
            !parse_number(edit->text[BEFORE], &lengths[BEFORE]) || !parse_number(edit->text[AFTER], &lengths[AFTER]))
            continue;
        int longer = lengths[AFTER] > lengths[BEFORE] ? AFTER : BEFORE;
        if (lengths[longer] != undone->reach[longer] || undone->reach[!longer] >= undone->reach[longer])
            return false;
        *edit = settings->items[--settings->count];
        return true;
    }
    return false;
}

static double merged_length(const struct clip *clip, const delta *undone, const double lengths[SIDE_COUNT])
{
    if (lengths[BEFORE] > lengths[AFTER])
        return fmax(clip->length, lengths[BEFORE]);
    if (clip->length != lengths[AFTER])
        return clip->length;
    double reach = clip_reach(clip);
    return reach > undone->reach[BEFORE] ? clamp(reach, lengths[BEFORE], clip->length) : lengths[BEFORE];
}

static bool copy_lists(struct arena *arena, delta *copy)
{
    for (section which = 0; which < SECTION_COUNT; which++) {
        entry_edits *edits = &copy->sections[which];
        edits->items = arena_copy(arena, edits->items, edits->count, sizeof *edits->items);
        if (!edits->items)
            return false;
    }
    copy->tracks.items = arena_copy(arena, copy->tracks.items, copy->tracks.count, sizeof(track_edit));
    return copy->tracks.items != NULL;
}

bool merge_reverse(struct arena *arena, const struct snapshot *current, const delta *undone, struct document *result,
                   error *err)
{
    assembly now = {arena, current->document.kind};
    delta merged = *undone;
    double lengths[SIDE_COUNT];
    if (!(copy_lists(arena, &merged) || fail_memory(err)) || !assembly_start(&now, current, err))
        return false;
    bool length_follows = take_following_length(&merged, lengths);
    for (section which = 0; which < SECTION_PATHS; which++)
        if (!merge_section(&now, which, &merged.sections[which], err))
            return false;
    for (size_t i = 0; i < merged.tracks.count; i++)
        if (!merge_track(&now, &merged.tracks.items[i], err))
            return false;
    if (!assembly_apply(&now, &merged, BEFORE, err) || !assembly_finish(&now, result, err))
        return false;
    if (length_follows && result->clip->has_length)
        ((struct clip *)result->clip)->length = merged_length(result->clip, &merged, lengths);
    return true;
}
