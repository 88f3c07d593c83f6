/* Edit requests. What one makes must be stored, replayed and undone exactly. The input is also tried as a stored delta.
 * Seeds: tests/fixtures/edits */
#include "codec/edits.h"
#include "base/bounds.h"
#include "codec/document.h"
#include "ops/storage/assembly.h"
#include "ops/storage/merge.h"

#include <stdlib.h>

static const char rig_text[] = "{\"sprites\": {\"s\": {\"size\": [1, 1]}}, \"parts\": [{\"path\": \"a\"},"
                               "{\"path\": \"a/b\", \"sprite\": \"s\", \"meta\": {\"k\": 1}}]}";
static const char clip_text[] =
    "{\"length\": 1, \"events\": [{\"time\": 1, \"name\": \"e\"}, {\"time\": 1, \"name\": \"e\"}], \"tracks\": {"
    "\"a\": {\"tint\": [{\"time\": 0, \"value\": [1, 0, 0, 1]}]}, \"a/b\": {\"x\": ["
    "{\"time\": 0, \"value\": 0, \"outSlope\": 3, \"outWeight\": 1}, {\"time\": 1, \"value\": 2, \"inWeight\": 1},"
    "{\"time\": 1, \"value\": 3}]}}}";

static void expect_same(struct arena *arena, const struct document *model, const struct snapshot *expected)
{
    error err;
    const struct snapshot *made = snapshot_make(arena, model, expected, &err);
    if (!made || !snapshot_unchanged(expected, made))
        abort();
}

static void check_history(struct arena *arena, struct document original, struct document edited)
{
    error err;
    const struct snapshot *before = snapshot_make(arena, &original, NULL, &err);
    const struct snapshot *after = before ? snapshot_make(arena, &edited, before, &err) : NULL;
    if (!after)
        return;
    delta difference;
    bytes packed;
    assembly pieces = {arena, original.kind};
    struct document replayed = {.id = ""}, undone = {.id = ""};
    if (!delta_between(arena, before, after, &difference, &err) || !delta_pack(arena, &difference, &packed, &err) ||
        !delta_unpack(arena, packed, &difference, &err) || !assembly_start(&pieces, before, &err) ||
        !assembly_apply(&pieces, &difference, AFTER, &err) || !assembly_finish(&pieces, &replayed, &err) ||
        !merge_reverse(arena, after, &difference, &undone, &err))
        abort();
    expect_same(arena, &replayed, after);
    expect_same(arena, &undone, before);
}

static const struct rig *the_rig(void *rig, const char *id, error *err)
{
    (void)id, (void)err;
    return rig;
}

static void try_edits(struct arena *arena, const json_t *request)
{
    error err;
    struct rig *rig = parse_rig(arena, bytes_of(rig_text), &err);
    const struct clip *clip = parse_clip(arena, bytes_of(clip_text), &err), *carried;
    const struct document stored_clip = {DOCUMENT_CLIP, "", .clip = clip};
    clip_edit of_clip;
    rig_edit of_rig;
    if (!rig || !clip)
        abort();
    if (clip_edit_start(&of_clip, arena, clip, rig, &err) &&
        apply_clip_edits(&of_clip, json_object_get(request, "edits"), (rig_finder){the_rig, rig}, &err))
        check_history(arena, stored_clip, (struct document){DOCUMENT_CLIP, "", .clip = of_clip.clip});
    if (!rig_edit_start(&of_rig, arena, rig, &err) ||
        !apply_rig_edits(&of_rig, json_object_get(request, "edits"), &err))
        return;
    check_history(arena, (struct document){DOCUMENT_RIG, "", .rig = rig},
                  (struct document){DOCUMENT_RIG, "", .rig = of_rig.rig});
    carried = edit_carry_tracks(&of_rig, clip, &err);
    if (carried)
        check_history(arena, stored_clip, (struct document){DOCUMENT_CLIP, "", .clip = carried});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const bytes input = {(const char *)data, size};
    struct arena *arena = arena_create(256 * MIB);
    error err;
    delta unpacked;
    const json_t *request = parse_json(arena, input, &err);
    if (request)
        try_edits(arena, request);
    else
        delta_unpack(arena, input, &unpacked, &err);
    arena_destroy(arena);
    return 0;
}
