#include "formats/native/documents.h"
#include "render/render.h"
#include "render/report.h"

#include "support/support.h"

#define SPRITES                                                                                                        \
    "'sprites': {'art': {'size': [8, 8], 'rect': [0, 0, 8, 8], 'image': "                                              \
    "'0000000000000000000000000000000000000000000000000000000000000000'}, 'plain': {'size': [40, 9]}}"

static const char falling[] =
    "{'frameRate': 4, 'rig': 'doll', " SPRITES ", 'events': [{'time': 1, 'name': 'land'}], 'tracks': {'A': {"
    "'y': [{'time': 0, 'value': 0.5}, {'time': 1, 'value': 0}], 'sprite': [{'time': 0, 'value': 'art'}, "
    "{'time': 0.5, 'value': 'plain'}, {'time': 0.6, 'value': 'lost'}, {'time': 0.7, 'value': 'art'}]}}}";

static const struct image *load_white(void *context, const char *key, error *err)
{
    (void)context, (void)key, (void)err;
    static uint8_t pixels[8 * 8 * 4];
    static const struct image white = {8, 8, pixels};
    memset(pixels, 255, sizeof pixels);
    return &white;
}

static const image_source images = {load_white};

/* `input` is the renderer's index. */
static bool render_falling(struct arena *arena, bytes input, error *err)
{
    static renderer *const renderers[] = {render_png, render_gif, render_sheet};
    const scene shown = {clip_of(falling), NULL, &images, "fall"};
    const picture_options options = {.zoom = 0.3, .onion = 1, .skeleton = true};
    buffer out = {0};
    notice_list notices = {0};
    bool done = renderers[input.data[0] - '0'](arena, &shown, &options, &out, &notices, err);
    buffer_free(&out);
    return done;
}

static bool plot_falling(struct arena *arena, bytes input, error *err)
{
    const struct subject subject = {clip_of(falling), NULL, &images};
    struct landing_query query = landing_defaults();
    query.threshold = 10;
    struct landing found;
    buffer out = {0};
    bool done = find_landing(test_arena(), &subject, &query, &found, err) &&
                write_plot(arena, &(motion_plot){input.data, &subject, &query, &found}, &out, err);
    buffer_free(&out);
    return done;
}

Test(render, reports_every_failed_allocation)
{
    sweep_allocations(render_falling, bytes_of("0"));
    sweep_allocations(render_falling, bytes_of("1"));
    sweep_allocations(render_falling, bytes_of("2"));
    sweep_allocations(plot_falling, bytes_of("fall"));
}

static bool read_clip_file(struct arena *arena, bytes input, error *err)
{
    const memory_file files[] = {{"fall.clip.json", input},
                                 {"doll.rig.json", json_text("{" SPRITES ", 'parts': [{'path': 'A'}]}")},
                                 {"other.png", bytes_of("not the picture")}};
    asset_list assets = {0};
    const struct source *source = source_of_files(test_arena(), files, COUNT(files));
    if (read_native_document(arena, source, "fall.clip.json", NULL, &assets, err) != SHEET_READ)
        return false;
    cr_expect_str_eq(assets.items[0].rig_source, "doll.rig.json");
    return true;
}

Test(render, a_document_file_survives_failed_allocations_and_truncation)
{
    sweep_allocations(read_clip_file, json_text(falling));
    sweep_truncations(read_clip_file, json_text(falling), 1);
}
