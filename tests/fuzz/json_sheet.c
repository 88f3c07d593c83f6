/* Seeds: tests/fixtures/sheets/json */
#include "base/bounds.h"
#include "codec/document.h"
#include "formats/sheets/sheets.h"

#include <stdlib.h>

/* Whatever is read may be stored, so it must be a valid document. */
static void check_storable(struct arena *arena, struct clip *clip)
{
    for (size_t i = 0; i < clip->sprites.list.count; i++)
        clip->sprites.list.items[i].image = NULL;
    buffer json = {0};
    write_clip(&(writer){&json}, NULL, clip);
    error err = {0};
    if (!parse_clip(arena, buffer_bytes(&json), &err) && err.kind != ERROR_OVER_BUDGET)
        abort();
    buffer_free(&json);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_create(16 * MIB);
    const memory_file files[] = {{"art/hero.png", {"", 0}}, {"data/a.json", {(const char *)data, size}}};
    sheet_options options = sheet_defaults();
    asset_list assets = {0};
    error err = {0};
    sheet_outcome outcome =
        read_json_sheet(arena, source_of_files(arena, files, COUNT(files)), files[1].path, &options, &assets, &err);
    if (outcome == SHEET_READ ? assets.count == 0 : assets.count > 0 || !*err.message)
        abort();
    for (size_t i = 0; i < assets.count; i++)
        check_storable(arena, assets.items[i].clip);
    arena_destroy(arena);
    return 0;
}
