/* `splitpin export PATH...`: no daemon and no database. */
#include "base/bounds.h"
#include "base/text.h"
#include "cli/export.h"
#include "cli/listing.h"
#include "client/progress.h"

struct batch {
    struct arena *arena;
    const struct export_job *job;
    bool in_folder;
    text_map names; /* in lower case, to how often each was wanted */
};

static void show_frames(void *progress, size_t done, size_t total)
{
    char text[64];
    (void)snprintf(text, sizeof text, "frame %zu of %zu", done, total);
    progress_say(progress, text);
}

static const char *lower_case(struct arena *arena, const char *text)
{
    char *lower = text ? arena_text(arena, text) : NULL;
    for (char *at = lower; at && *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at |= 0x20;
    return lower;
}

/* Two characters may each have a Walk, and some file systems take that for walk too. */
static const char *unused_name(struct batch *batch, const char *wanted)
{
    const char *name = wanted, *first = lower_case(batch->arena, wanted), *key = first;
    size_t uses = first ? text_map_get(&batch->names, first) : 0;
    uses = uses == NOT_FOUND ? 1 : uses;
    while (key && text_map_get(&batch->names, key) != NOT_FOUND) {
        name = arena_format(batch->arena, "%s-%zu", wanted, ++uses);
        key = lower_case(batch->arena, name);
    }
    bool kept = key && text_map_put(batch->arena, &batch->names, key, 1) &&
                text_map_put(batch->arena, &batch->names, first, uses);
    return kept ? name : NULL;
}

static bool describe_input(struct arena *arena, const struct scan_item *item, export_format format, export_input *input,
                           notice_list *notices)
{
    const struct asset *asset = item->asset;
    *input = (export_input){{asset->clip, asset->rig, &item->images, safe_file_name(arena, item->name)}};
    if (text_equal(asset->format, "unity-anim")) {
        input->source = asset->original;
        input->imported = asset->clip;
    } else if (format == EXPORT_ANIM && asset->clip && text_equal(asset->clip->origin.format, "unity-anim") &&
               !notice_add(arena, notices, "no-source",
                           "the .anim that this clip came from is kept by the daemon, so its other curves are left "
                           "out; export it with --clip to keep them")) {
        return false;
    }
    return input->shown.name != NULL;
}

static bool export_item(struct batch *batch, struct arena *arena, const struct scan_item *item, notice_list *notices,
                        error *err)
{
    export_options options = batch->job->options;
    export_input input;
    if (!describe_input(arena, item, options.format, &input, notices))
        return fail_memory(err);
    const char *path = output_path(arena, batch->job, batch->in_folder, unused_name(batch, input.shown.name), err);
    if (!path)
        return false;
    struct progress progress;
    if (progress_start(&progress, input.shown.name))
        options.picture.progress = (render_progress){show_frames, &progress};
    buffer content = {0};
    bool exported = export_document(arena, &input, &options, &content, notices, err);
    progress_finish(&progress);
    exported = exported && save_export(path, buffer_bytes(&content), err);
    buffer_free(&content);
    return exported;
}

/* Prints the item's warnings, and its error if it fails. */
static bool export_and_tell(struct batch *batch, const struct scan_item *item)
{
    struct arena *arena = arena_create(MOST_REQUEST_MEMORY);
    notice_list notices = {0};
    buffer messages = {0};
    error err;
    bool exported = item->asset && (arena || fail_memory(&err)) && export_item(batch, arena, item, &notices, &err);
    if (item->asset)
        add_warning_lines(&messages, item, &item->asset->warnings);
    if (exported && batch->job->options.format != EXPORT_ANIM)
        exported = add_rig_warnings(arena, item, &notices, &err);
    add_warning_lines(&messages, item, &notices);
    if (!exported)
        add_failure_line(&messages, item, item->asset ? err.message : item->failure->message);
    print_bytes(buffer_bytes(&messages), stderr);
    buffer_free(&messages);
    arena_destroy(arena);
    return exported;
}

/* A file that failed stays, as it may be the one that was meant. */
static bool keep_named(scan_item_list *items, const char *name, error *err)
{
    nearest_word search = {.typed = name};
    size_t kept = 0;
    for (size_t i = 0; i < items->count; i++) {
        nearest_offer(&search, items->items[i].name);
        if (!items->items[i].asset || text_equal(items->items[i].name, name))
            items->items[kept++] = items->items[i];
    }
    items->count = kept;
    return kept || fail(err, ERROR_NOT_FOUND, "no clip is called '%s'; the nearest is '%s'", name, search.best);
}

static size_t count_assets(const scan_item_list *items)
{
    size_t count = 0;
    for (size_t i = 0; i < items->count; i++)
        count += items->items[i].asset != NULL;
    return count;
}

int export_files(struct invocation *invocation, struct export_job *job)
{
    scan_item_list items;
    error err;
    job->files.join_rigs = true;
    if (!scan_load(invocation->arena, &job->files, &items, &err))
        return report_failure(&err);
    if (!items.count)
        return report_no_clips();
    if (job->name && !keep_named(&items, job->name, &err))
        return report_failure(&err);
    struct batch batch = {invocation->arena, job, output_is_folder(job)};
    if (count_assets(&items) > 1 && !batch.in_folder)
        return report_usage(invocation, "there are %zu clips: choose one with --name, or end --output with '/'",
                            count_assets(&items));
    bool all = true;
    for (size_t i = 0; i < items.count; i++)
        all &= export_and_tell(&batch, &items.items[i]);
    return all ? EXIT_DONE : EXIT_FAILED;
}
