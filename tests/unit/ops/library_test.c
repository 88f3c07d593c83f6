#include "ops/storage/internals.h"

#include "base/bounds.h"
#include "ops/operations.h"
#include "ops/storage/intake.h"
#include "ops/storage/versions.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char path[64];
static struct library *library;

static void open_with_cache(size_t cache_bytes)
{
    bool created;
    error err;
    library_close(library);
    library = library_open(&(library_options){path, cache_bytes}, &created, &err);
    if (!library)
        cr_assert_fail("%s", err.message);
}

/* In memory if possible: thousands of commits should not wait for a disk. */
static void start(void)
{
    snprintf(path, sizeof path, "%s/splitpin-XXXXXX", access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp");
    close(mkstemp(path));
    open_with_cache(64 * MIB);
}

static void finish(void)
{
    library_close(library);
    unlink(path);
}

TestSuite(library, .init = start, .fini = finish);

static bool try_call(struct arena *arena, operation *run, const char *id, bytes body, error *err)
{
    struct call call = {library, arena, true, .id = id, .body = body};
    bool done = run(&call, err);
    buffer_free(&call.reply);
    return done;
}

/* `format` is JSON in which ' stands for ". Safe from any thread. */
static PRINTF_LIKE(3) error_kind outcome(operation *run, const char *id, const char *format, ...)
{
    struct arena *arena = arena_create(MOST_REQUEST_MEMORY);
    error err = {0};
    va_list arguments;
    va_start(arguments, format);
    char *body = arena_vformat(arena, format, arguments);
    va_end(arguments);
    for (char *quote = strchr(body, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    bool done = try_call(arena, run, id, bytes_of(body), &err);
    arena_destroy(arena);
    return done ? ERROR_NONE : err.kind;
}

static void require(bool holds, const char *what)
{
    if (!holds)
        cr_assert_fail("%s", what);
}

#define CHECK(condition) require(condition, #condition)
#define DO(...) CHECK(outcome(__VA_ARGS__) == ERROR_NONE)

static const struct document *get(document_kind kind, const char *id)
{
    error err;
    const struct document *document = library_get(library, test_arena(), kind, id, true, &err);
    require(document, id);
    return document;
}

static void put_large_clip(size_t track_count, size_t key_count)
{
    buffer text = {0};
    for (size_t track = 0; track < track_count; track++) {
        buffer_format(&text, "%s'p%zu': {'x': [", track ? "]}," : "", track);
        for (size_t key = 0; key < key_count; key++)
            buffer_format(&text, "%s{'time': %zu, 'value': 0}", key ? "," : "", key);
    }
    DO(op_put_clip, "large", "{'tracks': {%.*s]}}}", (int)text.size, text.data);
    buffer_free(&text);
}

static size_t stored_size(void)
{
    struct stat status = {0};
    open_with_cache(64 * MIB);
    stat(path, &status);
    return (size_t)status.st_size;
}

Test(library, small_edits_to_a_large_clip_store_few_copies)
{
    put_large_clip(40, 400);
    size_t one_copy = stored_size(), edits = rounds(2200, 10000);
    for (size_t i = 1; i <= edits; i++)
        DO(op_set_keys, "large", "{'time': %g, 'pose': {'p%zu': {'x': %zu}}}", (double)(i % 997) / 2, i % 40, i);
    const struct document *cached = get(DOCUMENT_CLIP, "large");
    CHECK(stored_size() < 5 * one_copy);
    delta difference;
    error err;
    CHECK(
        delta_between(test_arena(), snapshot_of(cached), snapshot_of(get(DOCUMENT_CLIP, "large")), &difference, &err));
    CHECK(delta_is_empty(&difference));
    CHECK(outcome(op_undo_clip, "large", "{'revision': %zu}", edits + 1 - 2100) == ERROR_NOT_FOUND);
    DO(op_undo_clip, "large", "{'revision': %zu}", edits + 2 - MOST_KEPT_REVISIONS);
}

Test(library, an_edit_shares_what_it_did_not_touch)
{
    put_large_clip(2, 10);
    const struct document *before = get(DOCUMENT_CLIP, "large");
    DO(op_set_keys, "large", "{'time': 1, 'pose': {'p1': {'x': 5}}}");
    const struct clip *old = before->clip, *new = get(DOCUMENT_CLIP, "large")->clip;
    CHECK(old->tracks.items[0].keys.items == new->tracks.items[0].keys.items);
    CHECK(old->tracks.items[1].keys.items[1].value.number == 0 && new->tracks.items[1].keys.items[1].value.number == 5);
}

static bool keep_source(struct change *change, void *sha256, error *err)
{
    struct clip clip = clip_defaults();
    clip.origin = (origin){.project = "game", .source = "a.anim", .bytes = sha256};
    return change_put_clip(change, "other", &clip, err) && change_put_blob(change, bytes_of("the source"), sha256, err);
}

static void outlive_history(const char *id)
{
    for (int i = 0; i < MOST_KEPT_REVISIONS + 300; i++)
        DO(op_put_clip, id, "{'length': %d}", i);
}

Test(library, a_kept_file_stays_while_any_revision_uses_it)
{
    char sha256[SHA256_TEXT];
    const char *id = NULL;
    int64_t revision;
    bytes content;
    error err;
    sha256_text(bytes_of("the source"), sha256);
    CHECK(library_change(library, test_arena(), (change_label){"import"}, keep_source, sha256, &revision, &err));
    DO(op_put_clip, "copy", "{'origin': {'imported': '%s'}}", sha256);
    DO(op_delete_clip, "other", " ");
    const origin wanted = {.project = "game", .source = "a.anim"};
    CHECK(library_find_origin(library, test_arena(), DOCUMENT_CLIP, &wanted, &id, &err));
    CHECK(id && strcmp(id, "other") == 0);
    outlive_history("other");
    DO(op_put_clip, "copy", "{}");
    CHECK(library_blob(library, test_arena(), sha256, &content, &err) && strcmp(content.data, "the source") == 0);
    outlive_history("copy");
    CHECK(!library_blob(library, test_arena(), sha256, &content, &err) && err.kind == ERROR_NOT_FOUND);
}

Test(library, the_cache_keeps_the_most_used_within_its_bound)
{
    error err;
    open_with_cache(MIB);
    DO(op_put_rig, "hot", "{'parts': []}");
    for (int i = 0; i < 200; i++) {
        DO(op_put_clip, arena_format(test_arena(), "%d", i), "{'meta': '%9000d'}", i);
        CHECK(library_get(library, test_arena(), DOCUMENT_RIG, "hot", false, &err));
    }
    CHECK(library_measure(library).cached_bytes <= MIB);
    CHECK(!library_get(library, test_arena(), DOCUMENT_CLIP, "0", false, &err) && err.kind == ERROR_WOULD_BLOCK);
    CHECK(get(DOCUMENT_CLIP, "0")->revision == 2);
}

Test(library, a_load_that_a_write_overtook_is_not_cached)
{
    DO(op_put_clip, "a", "{}");
    struct snapshot *old = snapshot_of(get(DOCUMENT_CLIP, "a"));
    struct cache *cache = cache_create(MIB);
    cache_claim claim = {DOCUMENT_CLIP, "a"};
    CHECK(!cache_find_or_claim(cache, &claim));
    cache_swap(cache, &(cache_update){DOCUMENT_CLIP, "a"}, 1);
    cache_fill(cache, &claim, old);
    CHECK(!cache_find(cache, DOCUMENT_CLIP, "a"));
    cache_destroy(cache);
}

static atomic_bool renaming = true;

/* Gives NULL unless it saw a rig and a clip that disagree, or time running backwards. */
static void *watch(void *unused)
{
    (void)unused;
    struct arena *arena = arena_create(MOST_REQUEST_MEMORY);
    bool sound = true;
    for (int64_t seen = 0; renaming && sound; arena_reset(arena)) {
        error err;
        int64_t view = 0;
        const struct document *rig = library_view(library, arena, DOCUMENT_RIG, "r", true, &view, &err);
        library_get(library, arena, DOCUMENT_CLIP, "crowd", true, &err);
        const struct document *clip = library_view(library, arena, DOCUMENT_CLIP, "c", true, &view, &err);
        sound = rig && clip && rig->revision >= seen && rig_find(rig->rig, clip->clip->tracks.items[0].path) != NO_PART;
        seen = sound ? rig->revision : 0;
    }
    arena_destroy(arena);
    return sound ? NULL : &renaming;
}

Test(library, readers_see_a_rename_whole_while_the_cache_thrashes)
{
    open_with_cache(0);
    DO(op_put_rig, "r", "{'parts': [{'path': '0'}]}");
    DO(op_put_clip, "c", "{'rig': 'r', 'tracks': {'0': {'x': [{'time': 0, 'value': 0}]}}}");
    DO(op_put_clip, "crowd", "{}");
    pthread_t readers[3];
    for (size_t i = 0; i < COUNT(readers); i++)
        pthread_create(&readers[i], NULL, watch, NULL);
    for (size_t i = 0; i < rounds(150, 900); i++)
        DO(op_edit_rig, "r", "{'edits': [{'op': 'move-part', 'path': '%zu', 'to': '%zu'}]}", i, i + 1);
    renaming = false;
    for (size_t i = 0; i < COUNT(readers); i++) {
        void *complaint;
        pthread_join(readers[i], &complaint);
        CHECK(!complaint);
    }
}

/* Each failure must leave the library as it was, or the attempt after it would start from elsewhere. */
static void starve(operation *run, const char *id, bytes body)
{
    int64_t revision = library_measure(library).revision;
    bool done = false;
    for (size_t allowed = 0; !done; allowed++) {
        struct arena *arena = arena_failing_after(allowed);
        error err = {0};
        done = try_call(arena, run, id, body, &err);
        arena_destroy(arena);
        require(done || err.kind == ERROR_OVER_BUDGET, err.message);
        CHECK(library_measure(library).revision == revision + done);
    }
}

Test(library, a_write_that_runs_out_of_memory_changes_nothing)
{
    starve(op_put_rig, "r",
           json_text("{'sprites': {'s': {'size': [1, 1]}}, 'parts': [{'path': 'a'}, {'path': 'a/b', 'sprite': 's'}]}"));
    starve(op_put_clip, "c",
           json_text(
               "{'rig': 'r', 'events': [{'time': 1, 'name': 'e'}], 'tracks': {'a': {'tint': [{'time': 0, 'value':"
               "[1, 1, 1, 1]}]}, 'a/b': {'x': [{'time': 0, 'value': 0, 'outSlope': 1}, {'time': 1, 'value': 3}]}}}"));
    const struct document *original = get(DOCUMENT_CLIP, "c");
    starve(op_edit_rig, "r", fixture("edits/rig-edits.json"));
    starve(op_undo_rig, "r", bytes_of(""));
    starve(op_edit_clip, "c", fixture("edits/clip-edits.json"));
    starve(op_undo_clip, "c", bytes_of(""));
    starve(op_set_keys, "c", json_text("{'time': 2, 'pose': {'b': {'y': 1}}}"));
    starve(op_delete_clip, "c", bytes_of(""));
    starve(op_undo_clip, "c", bytes_of(""));
    starve(op_undo_clip, "c", bytes_of(""));
    error err;
    const struct snapshot *now = snapshot_make(test_arena(), get(DOCUMENT_CLIP, "c"), snapshot_of(original), &err);
    CHECK(now && snapshot_unchanged(snapshot_of(original), now));
}

static bool unpack(struct arena *arena, bytes input, error *err)
{
    delta difference;
    return delta_unpack(arena, input, &difference, err);
}

Test(library, a_stored_version_that_is_cut_short_is_refused)
{
    DO(op_put_clip, "a",
       "{'events': [{'time': 0, 'name': 'e'}], 'tracks': {'': {'x': [{'time': 0, 'value': 1, 'inSlope': 2}],"
       "'sprite': [{'time': 0, 'value': 's'}], 'tint': [{'time': 0, 'value': [1, 1, 1, 1]}]}}}");
    delta whole;
    bytes packed = {0};
    error err;
    CHECK(delta_between(test_arena(), NULL, snapshot_of(get(DOCUMENT_CLIP, "a")), &whole, &err) &&
          delta_pack(test_arena(), &whole, &packed, &err));
    sweep_allocations(unpack, packed);
    for (size_t size = 0; size < packed.size; size++)
        CHECK(!unpack(test_arena(), (bytes){arena_copy(test_arena(), packed.data, size, 1), size}, &err));
}
