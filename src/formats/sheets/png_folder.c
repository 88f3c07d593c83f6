#include "base/text.h"
#include "formats/images/images.h"
#include "formats/sheets/series.h"
#include "formats/sheets/sheets.h"

/* A leading dot marks the resource forks that macOS leaves in archives, such as "._run_1.png". */
static bool is_numbered_png(const char *name)
{
    return name[0] != '.' && !strchr(name, '/') && text_ends_with(name, ".png") && split_number(name).digits.size > 0;
}

static bool add_frame(struct flipbook *book, const struct source *source, size_t index, error *err)
{
    const char *path = source->paths[index];
    sheet_frame *frame = list_add(book->arena, &book->frames);
    if (!frame)
        return fail_memory(err);
    *frame =
        (sheet_frame){.name = printable_name(book->arena, bytes_of(last_name(path))), .shown = true, .image = path};
    if (!frame->name)
        return fail_memory(err);

    bytes head;
    if (!source->read(source, index, IMAGE_HEAD, book->arena, &head, err))
        return false;
    bool misnamed_jpeg = text_equal(image_media_type(head), "image/jpeg");
    if (misnamed_jpeg && !source->read(source, index, WHOLE_FILE, book->arena, &head, err))
        return false;

    size_t width, height;
    error cause;
    if (image_size(head, &width, &height, &cause)) {
        frame->canvas = frame->size = (vec2){(double)width, (double)height};
        return true;
    }
    frame->unreadable = arena_format(book->arena, "%s: %s", frame->name, cause.message);
    return frame->unreadable || fail_memory(err);
}

static bool collect_frames(struct flipbook *book, const struct source *source, const char *folder, error *err)
{
    const char *prefix = *folder ? arena_format(book->arena, "%s/", folder) : "";
    if (!prefix)
        return fail_memory(err);
    for (size_t i = source_first_from(source, prefix); i < source->path_count; i++) {
        if (!text_starts_with(source->paths[i], prefix))
            break;
        if (is_numbered_png(source->paths[i] + strlen(prefix)) && !add_frame(book, source, i, err))
            return false;
    }
    return true;
}

/* A file that is lost or doubled shifts the time of every frame after it. Even steps, as 0, 10, 20, are a scheme. */
static bool note_uneven_numbers(struct flipbook *book, const frame_order *order)
{
    size_t least_step = SIZE_MAX;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 1; i < order->count; i++) {
            const sheet_frame *before = &book->frames.items[order->items[i - 1]];
            sheet_frame *frame = &book->frames.items[order->items[i]];
            size_t step = number_of(split_number(frame->name)) - number_of(split_number(before->name));
            if (step > 0 && step < least_step)
                least_step = step;
            if (pass == 0 || step == least_step)
                continue;
            frame->warning.code = "uneven-numbers";
            frame->warning.message = arena_format(
                book->arena, "'%s' follows '%s', and each file lasts one frame; if one is %s, later times are off",
                frame->name, before->name, step ? "missing" : "doubled");
            if (!frame->warning.message)
                return false;
        }
    }
    return true;
}

static bool add_clips(struct flipbook *book, error *err)
{
    series_list groups = {0};
    if (!group_into_series(book->arena, &book->frames, NULL, &groups))
        return fail_memory(err);
    for (size_t i = 0; i < groups.count; i++) {
        const series *group = &groups.items[i];
        if (!note_uneven_numbers(book, &group->order))
            return fail_memory(err);
        if (!flipbook_add_clip(book, groups.count > 1 && *group->name ? group->name : NULL, &group->order, false, err))
            return false;
    }
    return true;
}

sheet_outcome read_png_folder(struct arena *arena, const struct source *source, const char *folder, const char *name,
                              const sheet_options *options, asset_list *assets, error *err)
{
    struct flipbook book = {
        .arena = arena,
        .options = options,
        .file = {.source = folder, .name = printable_name(arena, bytes_of(name)), .format = "png-folder"}};
    if (!collect_frames(&book, source, folder, err))
        return SHEET_BROKEN;
    if (book.frames.count == 0) {
        error_set(err, ERROR_UNREADABLE, "it holds no numbered PNGs, such as run_1.png and run_2.png");
        return SHEET_OTHER;
    }
    return add_clips(&book, err) && flipbook_deliver(&book, assets, err) ? SHEET_READ : SHEET_BROKEN;
}
