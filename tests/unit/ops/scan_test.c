#include "ops/import/merge.h"
#include "ops/scan.h"
#include "ops/scan/image_cache.h"
#include "os/threads.h"
#include "support/support.h"

#include <stdatomic.h>

static atomic_size_t reads;
static bytes picture;

static bool count_read(const struct source *source, size_t index, size_t most, struct arena *arena, bytes *out,
                       error *err)
{
    (void)source, (void)most, (void)arena, (void)err;
    reads++;
    *out = index == 0 ? picture : bytes_of("no picture");
    return true;
}

static const struct source pictures = {(const char *const[]){"a.png", "broken.png"}, 2, count_read};

static void borrow_both(void *cache, size_t index)
{
    (void)index;
    struct arena *arena = arena_create(MIB);
    image_source images;
    error err;
    bool right = image_cache_lend(cache, &pictures, arena, &images) && images.load(images.context, "a.png", &err) &&
                 !images.load(images.context, "broken.png", &err) && strstr(err.message, "broken.png") &&
                 images.load(images.context, "a.png", &err);
    reads += right ? 0 : 1000;
    arena_destroy(arena);
}

Test(scan, a_picture_is_decoded_once_unless_it_is_idle_past_the_bound)
{
    picture = fixture("sheets/images/palette.png");
    run_on_threads(4, 40, borrow_both, image_cache_create(test_arena(), MIB));
    cr_expect_eq(reads, 2);
    reads = 0;
    run_in_turn(3, borrow_both, image_cache_create(test_arena(), 0));
    cr_expect_eq(reads, 6);
}

static bool load_folder(struct arena *arena, bytes folder, error *err)
{
    scan_options options = scan_defaults();
    options.paths = (text_list){(const char *[]){folder.data, FIXTURES "/sheets/json/atlas.json"}, 2};
    scan_item_list items;
    if (!scan_load(arena, &options, &items, err))
        return false;
    cr_assert_gt(items.count, 1);
    for (size_t i = 0; i < items.count; i++)
        cr_assert(items.items[i].asset, "%s", items.items[i].failure->message);
    return true;
}

Test(scan, reports_every_failed_allocation)
{
    sweep_allocations(load_folder, bytes_of(FIXTURES "/sheets/aseprite"));
}

static rig_versions versions;

static bool merge_trunks(struct arena *arena, bytes unused, error *err)
{
    (void)unused;
    notice_list warnings = {0};
    const struct rig *merged = merge_rig(arena, &versions, &warnings, err);
    if (merged)
        cr_assert_str_eq(merged->parts.items[merged->trunk].path, "Mine");
    return merged;
}

Test(scan, a_merge_prefers_the_trunk_that_users_chose_and_reports_every_failed_allocation)
{
    versions = (rig_versions){
        rig_of("{'parts': [{'path': 'Mine', 'origin': {'fileID': '1'}}, {'path': 'Old'}]}"),
        rig_of(
            "{'parts': [{'path': 'Mine', 'origin': {'fileID': '1'}, 'role': 'trunk'}, {'path': 'Old', 'chain': 1}]}"),
        rig_of("{'sprites': {'a': {'size': [1, 1]}},"
               " 'parts': [{'path': 'Mine', 'origin': {'fileID': '1'}}, {'path': 'Guess', 'role': 'trunk'}]}"),
        &(text_map){0}};
    sweep_allocations(merge_trunks, bytes_of(""));
}
