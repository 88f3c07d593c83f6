#include "formats/sheets/picture.h"

#include "base/bounds.h"
#include "base/text.h"
#include "formats/aseprite/pages.h"
#include "formats/images/images.h"
#include "formats/sheets/sheets.h"

#include <stdlib.h>

#define PAGE_MARK "#page="

static void cut_extension(char *path, const char *extension)
{
    if (text_ends_with(path, extension))
        path[strlen(path) - strlen(extension)] = '\0';
}

const char *find_picture(struct arena *arena, const struct source *source, const char *sheet, const char *written)
{
    int folder = (int)(last_name(sheet) - sheet);
    char *name = arena_text(arena, written ? written : ""), *stem = arena_text(arena, sheet);
    if (!name || !stem)
        return NULL;
    for (char *slash = strchr(name, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    char *relative = arena_format(arena, "%.*s%s", folder, sheet, name);
    const char *beside = arena_format(arena, "%.*s%s", folder, sheet, last_name(name));
    cut_extension(stem, ".json");
    const char *namesake = arena_format(arena, "%s.png", stem);
    cut_extension(stem, ".aseprite");
    cut_extension(stem, ".ase");
    const char *bare_namesake = arena_format(arena, "%s.png", stem);
    if (!relative || !beside || !namesake || !bare_namesake)
        return NULL;

    const char *candidates[] = {path_normalise(relative), beside, namesake, bare_namesake};
    for (size_t i = 0; i < COUNT(candidates); i++)
        if (source_has(source, candidates[i], arena))
            return candidates[i];
    return *last_name(name) ? beside : namesake;
}

const char *aseprite_page_key(struct arena *arena, const char *path, size_t page)
{
    return arena_format(arena, "%s" PAGE_MARK "%zu", path, page);
}

/* Where the path of a page's key ends, or NULL. */
static const char *page_mark(const char *key)
{
    const char *mark = strrchr(key, '#');
    if (!mark || !text_starts_with(mark, PAGE_MARK))
        return NULL;
    const char *digits = mark + strlen(PAGE_MARK);
    return *digits && digits[strspn(digits, "0123456789")] == '\0' ? mark : NULL;
}

bool is_aseprite_key(const char *key)
{
    return page_mark(key) != NULL;
}

const char *sheet_image_path(struct arena *arena, const char *key)
{
    const char *mark = page_mark(key);
    return mark ? arena_slice(arena, key, (size_t)(mark - key)) : key;
}

static bool load(struct arena *arena, struct arena *scratch, const struct source *source, const char *key,
                 struct image **image, error *err)
{
    const char *path = sheet_image_path(scratch, key), *mark = page_mark(key);
    if (!path)
        return fail_memory(err);
    if (!source_has(source, path, scratch))
        return fail(err, ERROR_NOT_FOUND, "the picture '%s' is missing, so there are no pixels; restore it", path);
    bytes file;
    if (!source_read(source, path, WHOLE_FILE, scratch, &file, err))
        return false;
    if (mark)
        *image = ase_draw_page(arena, scratch, file, strtoul(mark + strlen(PAGE_MARK), NULL, 10), err);
    else
        *image = image_decode(arena, file, err);
    return *image || fail(err, err->kind, "%s: %s", path, err->message);
}

struct image *sheet_image(struct arena *arena, const struct source *source, const char *key, error *err)
{
    struct image *image = NULL;
    struct arena *scratch = arena_create(MOST_REQUEST_MEMORY);
    bool loaded = scratch ? load(arena, scratch, source, key, &image, err) : fail_memory(err);
    arena_destroy(scratch);
    return loaded ? image : NULL;
}
