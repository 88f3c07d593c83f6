#include "base/text.h"
#include "formats/aseprite/pages.h"
#include "formats/sheets/picture.h"
#include "formats/sheets/series.h"
#include "formats/sheets/sheets.h"
#include "support/support.h"

static sheet_outcome read_as(struct arena *arena, const char *path, bytes input, asset_list *assets, error *err)
{
    sheet_options options = {.frame_rate = 12, .pivot = {0.5, 0}, .pixels_per_unit = 16};
    const struct source *source = source_of_files(test_arena(), &(memory_file){path, input}, 1);
    return (text_ends_with(path, ".json") ? read_json_sheet : read_aseprite_file)(arena, source, path, &options, assets,
                                                                                  err);
}

static struct asset one_frame(const char *area, const char *kept)
{
    const char *json = arena_format(
        test_arena(),
        "{'frames': {'leap': {'frame': {%s}, 'spriteSourceSize': {%s}, 'sourceSize': {'w': 32, 'h': 32}}}}", area,
        kept);
    asset_list assets = {0};
    error err = {0};
    cr_assert_eq(read_as(test_arena(), "a.json", json_text(json), &assets, &err), SHEET_READ, "%s", err.message);
    return assets.items[0];
}

Test(sheets, a_trimmed_frame_keeps_its_drawn_place_with_or_without_inner_padding)
{
    const char *const areas[] = {"'x': 5, 'y': 7, 'w': 12, 'h': 14", "'x': 4, 'y': 6, 'w': 14, 'h': 16",
                                 "'x': 3, 'y': 5, 'w': 16, 'h': 18"};
    for (size_t i = 0; i < COUNT(areas); i++) {
        struct asset asset = one_frame(areas[i], "'x': 10, 'y': 1, 'w': 12, 'h': 14");
        const struct sprite *sprite = asset.clip->sprites.list.items;
        box at = sprite_bounds(sprite);
        double miss = fabs(at.left + 0.375) + fabs(at.right - 0.375) + fabs(at.bottom - 1.0625) + fabs(at.top - 1.9375);
        cr_expect(miss < 1e-12 && sprite->rect[0] == 5 && sprite->rect[1] == 7 && asset.warnings.count == 0, "%s",
                  areas[i]);
    }
}

Test(sheets, a_kept_box_that_disagrees_with_its_frame_is_a_warning)
{
    const char *area = "'x': 0, 'y': 0, 'w': 12, 'h': 14";
    notice_list warnings = one_frame(area, "'x': 1, 'y': 1, 'w': 18, 'h': 29").warnings;
    cr_expect(warnings.count == 1 && strstr(warnings.items[0].message, "'leap'"));
    cr_expect_eq(one_frame(area, "'x': 1, 'y': 1, 'w': 14, 'h': 16").warnings.count, 0);
}

Test(sheets, an_empty_frame_has_no_sprite)
{
    const char *const kept[] = {"'x': 4294967294, 'y': 4294967294, 'w': 1, 'h': 1",
                                "'x': 0, 'y': 4294967295, 'w': 3, 'h': 3", "'x': 0, 'y': 0, 'w': 0, 'h': 0"};
    for (size_t i = 0; i < COUNT(kept); i++) {
        const struct clip *clip = one_frame("'x': 0, 'y': 0, 'w': 1, 'h': 1", kept[i]).clip;
        cr_expect(!clip->tracks.items[0].keys.items[0].value.sprite && clip->sprites.list.count == 0, "%s", kept[i]);
    }
}

Test(sheets, other_json_is_told_from_a_broken_sheet)
{
    static const struct {
        const char *json;
        sheet_outcome outcome;
        const char *said;
    } rows[] = {
        {"{'name': 'package'}", SHEET_OTHER, "not an Aseprite or TexturePacker sheet"},
        {"// settings\n{'fps': 1, 'frames': 2,}", SHEET_OTHER, "JSON"},
        {"{'frames': [1, 2, 3]}", SHEET_OTHER, "lists no frames"},
        {"{'frames': [{'frame': 3, 'hitbox': {}}]}", SHEET_OTHER, "lists no frames"},
        {"version https://git-lfs.github.com/spec/v1", SHEET_OTHER, "git lfs pull"},
        {"{ 'frames': [ { 'filen", SHEET_BROKEN, "JSON"},
        {"{'meta': {}, 'frames': {'a': {'frame': {'x'", SHEET_BROKEN, "JSON"},
        {"{'frames': [], 'meta': {'app': 'http://www.aseprite.org/'}}", SHEET_BROKEN, "no frames"},
        {"{'frames': [{'frame': {'x': 0, 'y': 0, 'w': '8', 'h': 8}}]}", SHEET_BROKEN, "/frames/0/frame/w"},
        {"{'frames': [{'frame': {'x': 0, 'y': 0, 'w': 8, 'h': 8}}, 7]}", SHEET_BROKEN, "/frames/1"},
        {"{'frames': [{'frame': {'x': 0, 'y': 0, 'w': 8, 'h': 8}}], 'animations': {'a': ['b']}}", SHEET_BROKEN,
         "no frame 'b'"},
        {"{'frames': [{'frame': {'x': 0, 'y': 0, 'w': 8, 'h': 8}}], 'meta': {'frameTags': [{'name': 'Up', 'from': 0, "
         "'to': 0}, {'name': 'Run', 'from': 0, 'to': 1}]}}",
         SHEET_BROKEN, "tag 'Run'"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        asset_list assets = {0};
        error err = {0};
        sheet_outcome outcome = read_as(test_arena(), "a.json", json_text(rows[i].json), &assets, &err);
        cr_expect(outcome == rows[i].outcome && assets.count == 0 && strstr(err.message, rows[i].said), "%s: %s",
                  rows[i].json, err.message);
    }
}

Test(sheets, a_name_is_split_into_its_series_and_number)
{
    static const struct {
        const char *name, *series;
        size_t number;
    } rows[] = {
        {"run_10.png", "run", 10},
        {"run010.PNG", "run", 10},
        {"hero/run/0002.png", "hero/run", 2},
        {"Run (3).png", "Run", 3},
        {"run-4@2x.png", "run", 4},
        {"run.5", "run", 5},
        {"7.png", "", 7},
        {"idle.png", "idle", SIZE_MAX},
        {"icon_16px.png", "icon_16px", SIZE_MAX},
        {"2x.png", "2x", SIZE_MAX},
        {"", "", SIZE_MAX},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        numbered_name name = split_number(rows[i].name);
        const char *found = arena_slice(test_arena(), name.series.data, name.series.size);
        cr_expect(text_equal(found, rows[i].series) && number_of(name) == rows[i].number, "%s", rows[i].name);
    }
}

Test(sheets, the_picture_is_found_however_it_is_written)
{
    static const struct {
        const char *sheet, *written, *found;
    } rows[] = {
        {"data/a.json", "hero.png", "data/hero.png"},
        {"data/a.json", "..\\art\\.\\hero.png", "art/hero.png"},
        {"data/a.json", "G:\\Projects\\hero.png", "data/hero.png"},
        {"data/a.json", "../../art/hero.png", "data/hero.png"},
        {"data/hero.json", "renamed.png", "data/hero.png"},
        {"data/hero.aseprite.json", NULL, "data/hero.png"},
        {"data/a.json", "out/lost.png", "data/lost.png"},
        {"a.json", NULL, "a.png"},
    };
    const memory_file files[] = {{"art/hero.png", {"", 0}}, {"data/hero.png", {"", 0}}};
    const struct source *source = source_of_files(test_arena(), files, COUNT(files));
    for (size_t i = 0; i < COUNT(rows); i++)
        cr_expect_str_eq(find_picture(test_arena(), source, rows[i].sheet, rows[i].written), rows[i].found);
}

static bool read_json(struct arena *arena, bytes input, error *err)
{
    return read_as(arena, "a.json", input, &(asset_list){0}, err) == SHEET_READ;
}

static bool read_and_draw(struct arena *arena, bytes input, error *err)
{
    return read_as(arena, "a.ase", input, &(asset_list){0}, err) == SHEET_READ &&
           ase_draw_page(arena, arena, input, 0, err);
}

static bool read_folder(struct arena *arena, bytes input, error *err)
{
    const memory_file files[] = {{"a/1.png", input}, {"a/2.png", input}, {"a/4.png", {"", 0}}, {"a/b1.png", input}};
    sheet_options options = sheet_defaults();
    return read_png_folder(arena, source_of_files(test_arena(), files, COUNT(files)), "a", "a", &options,
                           &(asset_list){0}, err) == SHEET_READ;
}

Test(sheets, every_failed_allocation_and_every_cut_is_survived)
{
    static const struct {
        attempt *run;
        const char *file;
    } rows[] = {{read_json, "sheets/json/layers.json"},
                {read_json, "sheets/json/atlas.json"},
                {read_and_draw, "sheets/aseprite/everything.aseprite"},
                {read_folder, "sheets/images/palette.png"}};
    for (size_t i = 0; i < COUNT(rows); i++) {
        sweep_allocations(rows[i].run, fixture(rows[i].file));
        sweep_truncations(rows[i].run, fixture(rows[i].file), 1);
    }
}

Test(sheets, an_aseprite_file_that_is_cut_anywhere_says_so)
{
    bytes file = fixture("sheets/aseprite/everything.aseprite");
    for (size_t size = 0; size < file.size; size++) {
        error err = {0};
        if (read_and_draw(test_arena(), (bytes){file.data, size}, &err) || !strstr(err.message, "cut short"))
            cr_assert_fail("%zu bytes: '%s'", size, err.message);
    }
}
