/* What becomes of a document that is imported, perhaps again. */
#include "ops/import/import.h"

#include "base/bounds.h"
#include "base/text.h"
#include "codec/document.h"
#include "formats/unity/anim.h"
#include "ops/export_origin.h"
#include "ops/import/absent.h"
#include "ops/import/merge.h"

struct hearing {
    const struct import *import;
    const struct arrival *arrival;
    struct arena *arena;
    struct verdict *verdict;
    struct rig *rig; /* the fresh document, with no origin; the one that `arrival->kind` names */
    struct clip *clip;

    const struct document *stored;
    const origin *was;
    bool same_file;
    bytes base; /* the JSON that was last imported, or empty if that is lost */
};

static bool same_bytes(bytes a, bytes b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

/* Of one or the other, without its origin. */
static bool content_of(struct arena *arena, const struct rig *rig, const struct clip *clip, bytes *text, error *err)
{
    buffer out = {0};
    writer json = {.out = &out};
    if (clip) {
        struct clip bare = *clip;
        bare.origin = (origin){0};
        write_clip(&json, NULL, &bare);
    } else if (rig) {
        struct rig bare = *rig;
        bare.origin = (origin){0};
        write_rig(&json, NULL, &bare);
    }
    return buffer_keep(&out, arena, text, err);
}

static bool compare_clips(struct arena *arena, const struct clip *a, const struct clip *b, bool *same, error *err)
{
    bytes first, second;
    if (!content_of(arena, NULL, a, &first, err) || !content_of(arena, NULL, b, &second, err))
        return false;
    *same = same_bytes(first, second);
    return true;
}

static bool record_fresh(struct hearing *hearing, error *err)
{
    blob *imported = &hearing->verdict->imported;
    if (!content_of(hearing->arena, hearing->rig, hearing->clip, &imported->content, err))
        return false;
    sha256_text(imported->content, imported->sha256);
    return true;
}

static bool conclude(struct hearing *hearing, fate outcome, const char *reason, error *err)
{
    hearing->verdict->fate = outcome;
    hearing->verdict->reason = reason;
    return reason || outcome == FATE_UNCHANGED || fail_memory(err);
}

static bool conclude_conflict(struct hearing *hearing, const char *why, error *err)
{
    return conclude(hearing, FATE_CONFLICT,
                    arena_format(hearing->arena,
                                 "%s, so '%s' was left alone; import with overwrite to take the file's version", why,
                                 hearing->arrival->id),
                    err);
}

/* A reader may let through a number that a stored document cannot hold, which must not fail the other files. */
static bool is_storable(const struct hearing *hearing, error *err)
{
    struct arena *scratch = arena_create(MOST_REQUEST_MEMORY);
    bytes text = hearing->verdict->imported.content;
    bool sound = (scratch || fail_memory(err)) &&
                 (hearing->clip ? parse_clip(scratch, text, err) != NULL : parse_rig(scratch, text, err) != NULL);
    arena_destroy(scratch);
    return sound;
}

/* Stores a copy of one or the other, under the arrival's origin. */
static bool conclude_stored(struct hearing *hearing, const struct rig *rig, const struct clip *clip, error *err)
{
    struct verdict *verdict = hearing->verdict;
    error cause;
    if (!is_storable(hearing, &cause))
        return conclude(
            hearing, FATE_FAILED,
            arena_format(hearing->arena, "%s%s%s", cause.message, *cause.pointer ? ", at " : "", cause.pointer), err);
    origin from = hearing->arrival->origin;
    from.bytes = hearing->arrival->original.content.size ? hearing->arrival->original.sha256 : NULL;
    from.imported = verdict->imported.sha256;
    if (!from.guid && hearing->was)
        from.guid = hearing->was->guid;
    verdict->fate = hearing->stored ? FATE_UPDATED : FATE_CREATED;
    if (clip && (verdict->clip = arena_copy(hearing->arena, clip, 1, sizeof *clip)))
        verdict->clip->origin = from;
    if (!clip && (verdict->rig = arena_copy(hearing->arena, rig, 1, sizeof *rig)))
        verdict->rig->origin = from;
    return verdict->clip || verdict->rig || fail_memory(err);
}

/* The file gives what it gave before. Only a move, or a guid that it did not have, is worth a revision. */
static bool conclude_same(struct hearing *hearing, error *err)
{
    const origin *now = &hearing->arrival->origin;
    if (text_equal(now->source, hearing->was->source) && (!now->guid || text_equal(now->guid, hearing->was->guid)))
        return conclude(hearing, FATE_UNCHANGED, NULL, err);
    return conclude_stored(hearing, hearing->stored->rig, hearing->clip ? hearing->stored->clip : NULL, err);
}

static bool same_but_for_line_ends(bytes a, bytes b)
{
    a = without_bom(a);
    b = without_bom(b);
    for (size_t i = 0, k = 0;; i++, k++) {
        i += i + 1 < a.size && a.data[i] == '\r' && a.data[i + 1] == '\n';
        k += k + 1 < b.size && b.data[k] == '\r' && b.data[k + 1] == '\n';
        if (i == a.size || k == b.size || a.data[i] != b.data[k])
            return i == a.size && k == b.size;
    }
}

/* Leaves `out` empty for a blob that is not there, as after a PUT of a document from another daemon. */
static bool load_blob(const struct hearing *hearing, const char *sha256, bytes *out, error *err)
{
    *out = bytes_of("");
    return !sha256 || library_blob(hearing->import->library, hearing->arena, sha256, out, err) ||
           err->kind == ERROR_NOT_FOUND;
}

static bool compare_files(struct hearing *hearing, error *err)
{
    const blob *original = &hearing->arrival->original;
    hearing->same_file = text_equal(hearing->was->bytes, original->content.size ? original->sha256 : NULL);
    bytes kept;
    if (hearing->same_file || text_equal(hearing->arrival->origin.format, "aseprite"))
        return true;
    if (!load_blob(hearing, hearing->was->bytes, &kept, err))
        return false;
    hearing->same_file = same_but_for_line_ends(kept, original->content);
    return true;
}

/* An upload that leaves out the prefab does not part a clip from its rig, which its curves are read against. */
static bool keep_absent_rig(struct hearing *hearing, const struct clip *base, error *err)
{
    if (hearing->clip->rig || !base->rig || !text_equal(hearing->arrival->origin.format, "unity-anim"))
        return true;
    const struct document *rig =
        library_get(hearing->import->library, hearing->arena, DOCUMENT_RIG, base->rig, true, err);
    if (!rig)
        return err->kind == ERROR_NOT_FOUND;
    struct clip *joined = hearing->same_file ? arena_copy(hearing->arena, base, 1, sizeof *base)
                                             : unity_clip_from_bytes(hearing->arena, hearing->arrival->original.content,
                                                                     rig->rig, base->root, err);
    if (!joined)
        return hearing->same_file ? fail_memory(err) : false;
    joined->rig = base->rig;
    joined->sprites = hearing->clip->sprites;
    hearing->clip = joined;
    return true;
}

static bool gives_what_it_gave(const struct hearing *hearing)
{
    return hearing->same_file && text_equal(hearing->verdict->imported.sha256, hearing->was->imported);
}

static bool replace_clip(struct hearing *hearing, error *err)
{
    struct clip replacing = *hearing->clip;
    if (!replacing.meta)
        replacing.meta = hearing->stored->clip->meta;
    if (!replacing.rig && hearing->stored->clip->rig) {
        replacing.rig = hearing->stored->clip->rig;
        replacing.root = hearing->stored->clip->root;
    }
    return conclude_stored(hearing, NULL, &replacing, err);
}

/* A new picture, slice or rig under an unchanged file does not touch the keys that users made. */
static bool refresh_clip(struct hearing *hearing, const struct clip *base, error *err)
{
    const struct clip *fresh = hearing->clip, *stored = hearing->stored->clip;
    struct clip merged = *stored;
    if (text_equal(stored->rig, base->rig) && text_equal(stored->root, base->root)) {
        merged.rig = fresh->rig;
        merged.root = fresh->root;
    }
    if (!merge_sprites(hearing->arena, &base->sprites, &stored->sprites, &fresh->sprites,
                       &hearing->arrival->project->deleted_sprites, &merged.sprites))
        return fail_memory(err);
    return conclude_stored(hearing, NULL, &merged, err);
}

/* True when the file is the stored clip's own export, which brings the edits back and changes nothing else. A clip
 * that cannot be exported has none. */
static bool is_own_export(const struct hearing *hearing)
{
    struct library *library = hearing->import->library;
    const struct clip *clip = hearing->stored->clip;
    if (!text_equal(hearing->was->format, "unity-anim"))
        return false;
    error ignored;
    const struct document *rig =
        clip->rig ? library_get(library, hearing->arena, DOCUMENT_RIG, clip->rig, true, &ignored) : NULL;
    export_input input = {{.clip = clip, .rig = rig ? rig->rig : NULL, .name = hearing->arrival->asset.name}};
    buffer out = {0};
    notice_list notices = {0};
    bool same =
        load_export_origin(library, hearing->arena, &input, &ignored) &&
        export_document(hearing->arena, &input, &(export_options){.format = EXPORT_ANIM}, &out, &notices, &ignored) &&
        same_but_for_line_ends(buffer_bytes(&out), hearing->arrival->original.content);
    buffer_free(&out);
    return same;
}

static bool judge_clip(struct hearing *hearing, error *err)
{
    struct arena *arena = hearing->arena;
    error lost;
    const struct clip *base = parse_clip(arena, hearing->base, &lost);
    bool unedited = false, same_motion = false;
    if (base) {
        if (!keep_absent_sprites(arena, hearing->arrival, hearing->same_file, &base->sprites, &hearing->clip->sprites))
            return fail_memory(err);
        if (!keep_absent_rig(hearing, base, err) || !record_fresh(hearing, err))
            return false;
        struct clip motion = *hearing->clip;
        motion.rig = base->rig;
        motion.root = base->root;
        motion.sprites = base->sprites;
        if (!compare_clips(arena, base, hearing->stored->clip, &unedited, err) ||
            !compare_clips(arena, base, &motion, &same_motion, err))
            return false;
    }
    if (base ? gives_what_it_gave(hearing) : hearing->same_file)
        return conclude_same(hearing, err);
    if (!unedited && hearing->same_file && same_motion)
        return refresh_clip(hearing, base, err);
    if (unedited || hearing->import->options.overwrite)
        return replace_clip(hearing, err);
    if (base && is_own_export(hearing))
        return refresh_clip(hearing, base, err); /* the stored clip has more, such as eases and bends */
    return conclude_conflict(hearing, "the file has changed and the clip was edited here too", err);
}

static bool complete_rig(struct hearing *hearing, const struct rig *base, error *err)
{
    struct rig *draft = rig_draft(hearing->arena, hearing->rig);
    if (!draft || !keep_absent_from_rig(hearing->arena, hearing->arrival, hearing->same_file, base, draft))
        return fail_memory(err);
    hearing->rig = draft;
    return rig_finish(hearing->arena, draft, err) && record_fresh(hearing, err);
}

static bool judge_rig(struct hearing *hearing, error *err)
{
    error cause;
    const struct rig *base = parse_rig(hearing->arena, hearing->base, &cause);
    if (base && lacks_nested_parts(hearing->arrival, base) && !hearing->import->options.overwrite)
        return hearing->same_file ? conclude(hearing, FATE_UNCHANGED, NULL, err)
                                  : conclude_conflict(hearing, "a prefab that is nested in it is missing", err);
    if (base && !complete_rig(hearing, base, err))
        return false;
    if (base ? gives_what_it_gave(hearing) : hearing->same_file)
        return conclude_same(hearing, err);

    rig_versions versions = {base ? base : hearing->rig, hearing->stored->rig, hearing->rig,
                             &hearing->arrival->project->deleted_sprites};
    notice_list *warnings = &hearing->verdict->warnings;
    error_set(&cause, ERROR_CONFLICT, "the file has changed and what was imported from it is no longer kept");
    const struct rig *merged = base ? merge_rig(hearing->arena, &versions, warnings, &cause) : NULL;
    if (!merged && cause.kind == ERROR_CONFLICT && hearing->import->options.overwrite) {
        versions.settings_only = true;
        *warnings = (notice_list){0};
        merged = merge_rig(hearing->arena, &versions, warnings, &cause);
    }
    if (merged)
        return conclude_stored(hearing, merged, NULL, err);
    *err = cause;
    return cause.kind == ERROR_CONFLICT && conclude_conflict(hearing, cause.message, err);
}

static bool is_same_document(const origin *was, const origin *now)
{
    bool same_key = was->guid && now->guid ? text_equal(was->guid, now->guid) : text_equal(was->source, now->source);
    return same_key && text_equal(was->project, now->project) && text_equal(was->tag, now->tag);
}

bool import_judge(const struct import *import, struct arrival *arrival, const struct document *stored,
                  struct arena *arena, error *err)
{
    arrival->verdict = (struct verdict){.seen_revision = stored ? stored->revision : 0};
    struct hearing hearing = {import, arrival, arena, &arrival->verdict, .stored = stored};
    if (arrival->kind == DOCUMENT_RIG)
        hearing.rig = arrival->asset.rig;
    else if (!(hearing.clip = arena_copy(arena, arrival->asset.clip, 1, sizeof *hearing.clip)))
        return fail_memory(err);
    if (!record_fresh(&hearing, err))
        return false;
    if (!stored)
        return conclude_stored(&hearing, hearing.rig, hearing.clip, err);

    hearing.was = hearing.clip ? &stored->clip->origin : &stored->rig->origin;
    if (!is_same_document(hearing.was, &arrival->origin))
        return conclude(&hearing, FATE_CONFLICT, "another document took its id during the import; import it again",
                        err);
    if (!compare_files(&hearing, err))
        return false;
    if (gives_what_it_gave(&hearing))
        return conclude_same(&hearing, err);
    if (!load_blob(&hearing, hearing.was->imported, &hearing.base, err))
        return false;
    return hearing.clip ? judge_clip(&hearing, err) : judge_rig(&hearing, err);
}
