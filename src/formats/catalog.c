#include "formats/catalog.h"

#include "base/text.h"
#include "formats/file_kind.h"
#include "formats/native/documents.h"
#include "formats/sheets/sheets.h"

struct catalog {
    const struct project *project;
    const char *const *paths;
    catalog_options options;
    const unity_result **unity; /* by index; NULL for other kinds */
};

bool is_folder_path(const char *path)
{
    return !*last_name(path);
}

static bool read_unity_files(struct arena *arena, struct catalog *catalog, size_t count, error *err)
{
    text_list paths = {0};
    for (size_t i = 0; i < count; i++)
        if (is_unity_document(file_kind_of(catalog->paths[i])) && !text_list_add(arena, &paths, catalog->paths[i]))
            return fail_memory(err);
    if (paths.count == 0)
        return true;
    struct unity_project *unity = unity_project_open(arena, &catalog->project->source, catalog->options.runner, err);
    const unity_result *next = unity ? unity_read(unity, &catalog->options.unity, paths.items, paths.count, err) : NULL;
    if (!next)
        return false;
    for (size_t i = 0; i < count; i++)
        if (is_unity_document(file_kind_of(catalog->paths[i])))
            catalog->unity[i] = next++;
    return true;
}

struct catalog *catalog_open(struct arena *arena, const struct project *project, const text_list *paths,
                             const catalog_options *options, error *err)
{
    struct catalog *catalog = arena_new(arena, struct catalog);
    const unity_result **unity = arena_array(arena, paths->count, sizeof(void *));
    if (!catalog || !unity) {
        (void)fail_memory(err);
        return NULL;
    }
    *catalog = (struct catalog){project, paths->items, *options, unity};
    return read_unity_files(arena, catalog, paths->count, err) ? catalog : NULL;
}

static catalog_outcome take_unity_result(const unity_result *result, struct arena *arena, asset_list *assets,
                                         error *err)
{
    if (result->failure) {
        const char *message = result->failure->message;
        size_t named = strlen(result->asset.source);
        if (text_starts_with(message, result->asset.source) && text_starts_with(message + named, ": "))
            message += named + 2;
        error_set(err, result->failure->kind, "%s", message);
        return CATALOG_BROKEN;
    }
    struct asset *asset = list_add(arena, assets);
    if (!asset) {
        (void)fail_memory(err);
        return CATALOG_BROKEN;
    }
    *asset = result->asset;
    return CATALOG_READ;
}

/* True when a picture in the folder belongs to a sheet or to Unity, as building1.png does beside building1.json. */
static bool pictures_are_taken(const struct source *source, const char *folder)
{
    for (size_t i = source_first_from(source, folder); i + 1 < source->path_count; i++) {
        const char *path = source->paths[i], *next = source->paths[i + 1];
        if (!text_starts_with(path, folder))
            break;
        if (strchr(path + strlen(folder), '/'))
            continue;
        if (text_ends_with(path, ".png.meta"))
            return true;
        size_t stem = strlen(path) - strlen("json");
        if (file_kind_of(path) == FILE_JSON && strncmp(path, next, stem) == 0 && file_kind_of(next) == FILE_PICTURE &&
            stem > 1 && is_digit(path[stem - 2]))
            return true;
    }
    return false;
}

static sheet_outcome read_folder(const struct catalog *catalog, const char *path, struct arena *arena,
                                 asset_list *assets, error *err)
{
    const struct source *source = &catalog->project->source;
    if (catalog->project->is_unity || pictures_are_taken(source, path)) {
        error_set(err, ERROR_UNREADABLE, "its pictures belong to a Unity project or to sheets");
        return SHEET_OTHER;
    }
    const char *folder = arena_slice(arena, path, *path ? strlen(path) - 1 : 0);
    if (!folder) {
        (void)fail_memory(err);
        return SHEET_BROKEN;
    }
    const char *name = *folder ? last_name(folder) : catalog->options.top_name;
    return read_png_folder(arena, source, folder, name, &catalog->options.sheet, assets, err);
}

static sheet_outcome read_sheet(const struct catalog *catalog, const char *path, struct arena *arena,
                                asset_list *assets, error *err)
{
    const struct source *source = &catalog->project->source;
    file_kind kind = file_kind_of(path);
    if (is_folder_path(path))
        return read_folder(catalog, path, arena, assets, err);
    if (kind == FILE_JSON) {
        sheet_outcome outcome = read_json_sheet(arena, source, path, &catalog->options.sheet, assets, err);
        return outcome != SHEET_OTHER
                   ? outcome
                   : read_native_document(arena, source, path, catalog->options.json_rig, assets, err);
    }
    if (kind == FILE_ASEPRITE)
        return read_aseprite_file(arena, source, path, &catalog->options.sheet, assets, err);
    if (kind == FILE_PICTURE)
        error_set(
            err, ERROR_UNREADABLE,
            "a picture alone is not an animation; name its sheet's .json, its .anim, or a folder of numbered PNGs");
    else
        error_set(
            err, ERROR_UNREADABLE,
            "it is not an animation; name a .anim, .prefab, .aseprite or sheet .json file, an archive or a folder");
    return SHEET_OTHER;
}

catalog_outcome catalog_read(const struct catalog *catalog, size_t index, struct arena *arena, asset_list *assets,
                             error *err)
{
    if (catalog->unity[index])
        return take_unity_result(catalog->unity[index], arena, assets, err);
    sheet_outcome outcome = read_sheet(catalog, catalog->paths[index], arena, assets, err);
    return outcome == SHEET_READ ? CATALOG_READ : outcome == SHEET_BROKEN ? CATALOG_BROKEN : CATALOG_OTHER;
}
