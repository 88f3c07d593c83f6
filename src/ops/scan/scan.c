#include "ops/scan.h"

#include "base/text.h"
#include "formats/catalog.h"
#include "ops/arena_pool.h"
#include "ops/scan/image_cache.h"
#include "ops/scan/survey.h"
#include "os/paths.h"
#include "os/threads.h"

#include <stdatomic.h>

struct scan {
    struct survey survey;
    struct catalog **catalogs; /* by project */
    struct image_cache *images;
    struct arena_pool *kept, *scratch;
    const char *working_folder; /* or NULL */
    bool keeps_items, list_rigs;

    scan_visit *visit;
    void *context;
    scan_results *results; /* by file */
    atomic_bool stopped;
    error cause; /* written by whoever sets `stopped` */
};

/* One file's turn, on one thread. */
struct turn {
    struct scan *scan;
    const struct survey_file *file;
    scan_results *results;
    struct arena *keep, *scratch;
};

static bool offer(const struct turn *turn, struct scan_item *item, error *err)
{
    void *result = NULL;
    item->path = turn->file->shown;
    item->scratch = turn->scratch;
    if (!item->name)
        return fail_memory(err);
    if (!turn->scan->visit(turn->scan->context, item, turn->keep, &result, err))
        return false;
    void **slot = result ? list_add(turn->keep, turn->results) : NULL;
    if (slot)
        *slot = result;
    return slot || !result || fail_memory(err);
}

static bool offer_failure(const struct turn *turn, const error *failure, error *err)
{
    const char *name = folder_name(turn->keep, turn->file->shown);
    const char *dot = name ? strrchr(name, '.') : NULL;
    struct scan_item item = {.name = dot && dot > name ? arena_slice(turn->keep, name, (size_t)(dot - name)) : name,
                             .failure = arena_copy(turn->scratch, failure, 1, sizeof *failure)};
    return item.failure ? offer(turn, &item, err) : fail_memory(err);
}

static bool offer_asset(const struct turn *turn, const struct asset *asset, error *err)
{
    const struct scan *scan = turn->scan;
    const struct survey_project *project = &scan->survey.projects.items[turn->file->project];
    struct scan_item item = {.name = arena_text(turn->keep, asset->name), .asset = asset};
    if (asset->rig_source) {
        item.rig_path = text_join(turn->keep, project->folder, asset->rig_source);
        if (turn->file->shown[0] != '/' && scan->working_folder)
            item.rig_path = relative_path(turn->keep, scan->working_folder, item.rig_path);
        if (!item.rig_path)
            return fail_memory(err);
    }
    return image_cache_lend(scan->images, &project->project->source, turn->scratch, &item.images)
               ? offer(turn, &item, err)
               : fail_memory(err);
}

static bool take_turn(const struct turn *turn, error *err)
{
    const struct survey_file *file = turn->file;
    if (file->failure)
        return offer_failure(turn, file->failure, err);
    asset_list assets = {0};
    error cause;
    catalog_outcome outcome =
        catalog_read(turn->scan->catalogs[file->project], file->index, turn->scratch, &assets, &cause);
    if (outcome == CATALOG_BROKEN || (outcome == CATALOG_OTHER && file->named))
        return offer_failure(turn, &cause, err);
    for (size_t i = 0; i < assets.count; i++)
        if ((assets.items[i].clip || file->named || turn->scan->list_rigs) && !offer_asset(turn, &assets.items[i], err))
            return false;
    return true;
}

static void scan_file(void *context, size_t index)
{
    struct scan *scan = context;
    if (scan->stopped)
        return;
    struct turn turn = {scan, &scan->survey.files.items[index], &scan->results[index], arena_pool_take(scan->kept),
                        arena_pool_take(scan->scratch)};
    error err;
    bool done = turn.keep && turn.scratch ? take_turn(&turn, &err) : fail_memory(&err);
    if (!done && !atomic_exchange(&scan->stopped, true))
        scan->cause = err;
    if (turn.scratch && !scan->keeps_items)
        arena_reset(turn.scratch);
    arena_pool_return(scan->scratch, turn.scratch);
    arena_pool_return(scan->kept, turn.keep);
}

static struct catalog *open_catalog(struct arena *arena, const scan_options *options,
                                    const struct survey_project *project, error *err)
{
    catalog_options reading = {.sheet = options->sheet,
                               .unity = {.sprite_keys_only = options->sprite_keys_only,
                                         .bounds_only = options->bounds_only,
                                         .no_originals = options->no_originals,
                                         .join_rigs = options->join_rigs},
                               .runner = run_in_parallel,
                               .top_name = folder_name(arena, project->folder)};
    if (!reading.top_name) {
        (void)fail_memory(err);
        return NULL;
    }
    if (!survey_choose_rig(arena, project, options->rig, &reading, err))
        return NULL;
    return catalog_open(arena, project->project, &project->paths, &reading, err);
}

static bool prepare(struct arena *arena, const scan_options *options, struct scan *scan, error *err)
{
    if (!survey_paths(arena, options, &scan->survey, err))
        return false;
    scan->list_rigs = options->list_rigs;
    scan->working_folder = absolute_path(arena, ".", err);
    scan->catalogs = arena_array(arena, scan->survey.projects.count, sizeof(void *));
    scan->results = arena_array(arena, scan->survey.files.count, sizeof *scan->results);
    /* In this order, so that the arenas that borrow images end before the cache does. */
    scan->images = image_cache_create(arena, MOST_IDLE_IMAGE_BYTES);
    scan->kept = arena_pool_create(arena, MOST_REQUEST_MEMORY);
    scan->scratch = arena_pool_create(arena, MOST_REQUEST_MEMORY);
    if (!scan->catalogs || !scan->results || !scan->images || !scan->kept || !scan->scratch)
        return fail_memory(err);
    for (size_t i = 0; i < scan->survey.projects.count; i++) {
        scan->catalogs[i] = open_catalog(arena, options, &scan->survey.projects.items[i], err);
        if (!scan->catalogs[i])
            return false;
    }
    return true;
}

static bool run(struct arena *arena, const scan_options *options, struct scan *scan, scan_results *results, error *err)
{
    if (!prepare(arena, options, scan, err))
        return false;
    run_in_parallel(scan->survey.files.count, scan_file, scan);
    if (scan->stopped) {
        *err = scan->cause;
        return false;
    }
    *results = (scan_results){0};
    for (size_t file = 0; file < scan->survey.files.count; file++) {
        for (size_t i = 0; i < scan->results[file].count; i++) {
            void **slot = list_add(arena, results);
            if (!slot)
                return fail_memory(err);
            *slot = scan->results[file].items[i];
        }
    }
    return true;
}

bool scan_each(struct arena *arena, const scan_options *options, scan_visit *visit, void *context,
               scan_results *results, error *err)
{
    struct scan scan = {.visit = visit, .context = context};
    return run(arena, options, &scan, results, err);
}

static bool keep_item(void *context, const struct scan_item *item, struct arena *keep, void **result, error *err)
{
    (void)context;
    *result = arena_copy(keep, item, 1, sizeof *item);
    return *result || fail_memory(err);
}

bool scan_load(struct arena *arena, const scan_options *options, scan_item_list *items, error *err)
{
    struct scan scan = {.visit = keep_item, .keeps_items = true};
    scan_results results;
    if (!run(arena, options, &scan, &results, err))
        return false;
    *items = (scan_item_list){0};
    for (size_t i = 0; i < results.count; i++) {
        struct scan_item *item = list_add(arena, items);
        if (!item)
            return fail_memory(err);
        *item = *(struct scan_item *)results.items[i];
    }
    return true;
}
