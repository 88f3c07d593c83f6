/* The clips of a .aseprite file: those of its untrimmed export, with the same names. */
#include "base/text.h"
#include "formats/aseprite/pages.h"
#include "formats/sheets/picture.h"
#include "formats/sheets/sheets.h"

static const char *frame_name(const struct flipbook *book, const ase_document *document, size_t number)
{
    const char *extension = text_ends_with(book->file.source, ".ase") ? "ase" : "aseprite";
    if (!book->file.name)
        return NULL;
    if (document->frames.count == 1)
        return arena_format(book->arena, "%s.%s", book->file.name, extension);
    return arena_format(book->arena, "%s %zu.%s", book->file.name, number, extension);
}

static bool add_frames(struct flipbook *book, const ase_document *document, error *err)
{
    vec2 canvas = {(double)document->width, (double)document->height};
    const char *key = NULL;
    for (size_t number = 0; number < document->frames.count; number++) {
        ase_place place = ase_place_of(document, number);
        if (place.x == 0 && place.y == 0)
            key = aseprite_page_key(book->arena, book->file.source, place.page);
        const char *name = frame_name(book, document, number);
        sheet_frame *frame = list_add(book->arena, &book->frames);
        if (!key || !name || !frame)
            return fail_memory(err);
        *frame = (sheet_frame){.name = name,
                               .shown = true,
                               .canvas = canvas,
                               .size = canvas,
                               .timed = true,
                               .milliseconds = document->frames.items[number].milliseconds,
                               .image = key,
                               .packed = true,
                               .corner = {(double)place.x, (double)place.y}};
    }
    return true;
}

/* Two other formats share the ending .ase. */
static const char *other_format(bytes file)
{
    if (file.size >= 4 && memcmp(file.data, "ASEF", 4) == 0)
        return "an Adobe swatch file";
    return file.size >= 7 && memcmp(file.data, "*3DSMAX", 7) == 0 ? "a 3ds Max scene" : NULL;
}

sheet_outcome read_aseprite_file(struct arena *arena, const struct source *source, const char *path,
                                 const sheet_options *options, asset_list *assets, error *err)
{
    struct flipbook book = flipbook_of_file(arena, path, options);
    book.file.format = "aseprite";
    if (!source_read(source, path, WHOLE_FILE, arena, &book.file.original, err))
        return SHEET_BROKEN;
    const char *other = other_format(book.file.original);
    if (other) {
        error_set(err, ERROR_UNREADABLE, "it is %s, not an Aseprite sprite", other);
        return SHEET_OTHER;
    }
    ase_document document;
    bool read = ase_parse(arena, book.file.original, &document, err) && add_frames(&book, &document, err) &&
                add_timeline_clips(&book, &document.timeline, err) && flipbook_deliver(&book, assets, err);
    return read ? SHEET_READ : SHEET_BROKEN;
}
