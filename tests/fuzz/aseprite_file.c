/* Seeds: tests/fixtures/sheets/aseprite */
#include "base/bounds.h"
#include "formats/aseprite/document.h"
#include "formats/sheets/sheets.h"

#include <stdlib.h>

#define QUICK_WORK (1 << 18) /* pixels; more would only slow the search down */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_create(64 * MIB);
    const memory_file file = {"a.aseprite", {(const char *)data, size}};
    const struct source *source = source_of_files(arena, &file, 1);
    sheet_options options = sheet_defaults();
    asset_list assets = {0};
    ase_document document;
    error err = {0};
    bool read = read_aseprite_file(arena, source, file.path, &options, &assets, &err) == SHEET_READ;
    if (read && ase_parse(arena, file.content, &document, &err) && document.work < QUICK_WORK) {
        const struct sprite *sprite = assets.items[0].clip->sprites.list.items;
        const struct image *image = sheet_image(arena, source, sprite->image, &err);
        if (image && (sprite->rect[0] + sprite->width > (double)image->width ||
                      sprite->rect[1] + sprite->height > (double)image->height))
            abort();
    }
    if (!read && (assets.count > 0 || !*err.message))
        abort();
    arena_destroy(arena);
    return 0;
}
