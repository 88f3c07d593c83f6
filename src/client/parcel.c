#include "client/parcel.h"

#include "base/text.h"
#include "codec/writer.h"
#include "formats/archive/archive.h"
#include "formats/archive/entry_name.h"
#include "formats/catalog.h"
#include "formats/file_kind.h"
#include "formats/images/images.h"
#include "formats/sheets/sheets.h"
#include "os/paths.h"
#include "os/threads.h"

struct packing {
    struct arena *arena;
    const struct source *source;
    const parcel_options *options;
    text_list imported; /* paths in the source */
    text_list unity;    /* those of them that are Unity's */
    text_map is_imported, is_packed;
    LIST(memory_file) files;
    size_t size;
};

/* Spelt as the daemon will spell it. What lies above the archive's top goes beside `referrer`, where a sheet's reader
 * looks next. */
static const char *archive_path(const struct packing *packing, const char *path, const char *referrer)
{
    const char *joined = text_join(packing->arena, packing->options->prefix, path);
    char *full = joined ? entry_name_clean(packing->arena, bytes_of(joined), false) : NULL;
    if (!full || !text_starts_with(path_normalise(full), "../"))
        return is_folder_path(path) ? as_folder(packing->arena, full) : full;
    if (referrer)
        return text_join(packing->arena, folder_of(packing->arena, archive_path(packing, referrer, NULL)),
                         last_name(full));
    while (text_starts_with(full, "../"))
        full += strlen("../");
    return full;
}

/* A file that cannot be read is left out, and the daemon says what then lacks it. */
static bool pack_file(struct packing *packing, const char *path, const char *referrer, error *err)
{
    const char *name = path ? archive_path(packing, path, referrer) : NULL;
    if (!name)
        return fail_memory(err);
    if (text_map_get(&packing->is_packed, name) != NOT_FOUND)
        return true;
    file_kind kind = file_kind_of(path);
    size_t most = kind == FILE_OTHER ? 0 : kind == FILE_FOREIGN_PICTURE ? IMAGE_HEAD : MOST_UPLOAD_BODY;
    bytes content;
    if (!source_read(packing->source, path, most, packing->arena, &content, err))
        return err->kind != ERROR_OVER_BUDGET;
    packing->size += content.size;
    if (packing->size >= MOST_UPLOAD_BODY)
        return fail(err, ERROR_TOO_LARGE, "these files and their pictures come to over %zu MiB; name fewer at a time",
                    MOST_UPLOAD_BODY / MIB);
    memory_file *file = list_add(packing->arena, &packing->files);
    if (file)
        *file = (memory_file){name, content};
    return (file && text_map_put(packing->arena, &packing->is_packed, name, 0)) || fail_memory(err);
}

static bool mark_imported(struct packing *packing, const char *path, error *err)
{
    if (text_map_get(&packing->is_imported, path) != NOT_FOUND)
        return true;
    bool is_unity = is_unity_document(file_kind_of(path));
    return (text_map_put(packing->arena, &packing->is_imported, path, 0) &&
            text_list_add(packing->arena, &packing->imported, path) &&
            (!is_unity || text_list_add(packing->arena, &packing->unity, path))) ||
           fail_memory(err);
}

static bool pack_pictures(struct packing *packing, const char *path, const sprite_table *sprites, error *err)
{
    for (size_t i = 0; i < sprites->list.count; i++) {
        const char *key = sprites->list.items[i].image;
        if (key && !pack_file(packing, sheet_image_path(packing->arena, key), path, err))
            return false;
    }
    return true;
}

static bool pack_sheet(struct packing *packing, const char *path, const asset_list *assets, error *err)
{
    const char *meta = text_join(packing->arena, path, ".meta");
    if (!mark_imported(packing, path, err) ||
        !(is_folder_path(path) || (pack_file(packing, path, NULL, err) && pack_file(packing, meta, NULL, err))))
        return false;
    for (size_t i = 0; i < assets->count; i++) {
        const struct asset *asset = &assets->items[i];
        const char *rig = asset->rig_source;
        if ((asset->clip && !pack_pictures(packing, path, &asset->clip->sprites, err)) ||
            (asset->rig && !pack_pictures(packing, path, &asset->rig->sprites, err)) ||
            (rig && !(mark_imported(packing, rig, err) && pack_file(packing, rig, NULL, err))))
            return false;
    }
    return true;
}

/* Each is read here first: that finds a sheet's pictures and a clip's rig, and keeps other JSON at home. */
static bool pack_path(struct packing *packing, const struct catalog *catalog, const char *path, size_t index,
                      struct parcel *parcel, error *err)
{
    asset_list assets = {0};
    catalog_outcome outcome = catalog_read(catalog, index, packing->arena, &assets, err);
    if (outcome != CATALOG_READ) {
        parcel->other[index] = outcome == CATALOG_OTHER;
        parcel->failures[index] = arena_copy(packing->arena, err, 1, sizeof *err);
        return parcel->failures[index] || fail_memory(err);
    }
    const char *rig = assets.count ? assets.items[0].rig_source : NULL;
    if (is_unity_document(file_kind_of(path)))
        return mark_imported(packing, path, err) && (!rig || mark_imported(packing, rig, err));
    return pack_sheet(packing, path, &assets, err);
}

static bool gather(struct unity_project *unity, const text_list *paths, text_list *files, error *err)
{
    return paths->count == 0 || unity_gather(unity, paths->items, paths->count, files, err);
}

/* A prefab that was named brings its controller's clips. One that came with a clip does not: its other clips are sent
 * for its switch lists, but not imported. */
static bool pack_unity(struct packing *packing, const text_list *named, error *err)
{
    struct unity_project *unity = unity_project_open(packing->arena, packing->source, run_in_parallel, err);
    text_list prefabs = {0}, brought = {0}, needed = {0};
    for (size_t i = 0; unity && i < named->count; i++)
        if (file_kind_of(named->items[i]) == FILE_UNITY_PREFAB &&
            text_map_get(&packing->is_imported, named->items[i]) != NOT_FOUND &&
            !text_list_add(packing->arena, &prefabs, named->items[i]))
            return fail_memory(err);
    if (!unity || !gather(unity, &prefabs, &brought, err))
        return false;
    for (size_t i = 0; i < brought.count; i++)
        if (file_kind_of(brought.items[i]) == FILE_UNITY_CLIP &&
            !path_is_excluded(&packing->options->files->excludes, brought.items[i]) &&
            !mark_imported(packing, brought.items[i], err))
            return false;
    if (!gather(unity, &packing->unity, &needed, err))
        return false;
    for (size_t i = 0; i < needed.count; i++)
        if (!pack_file(packing, needed.items[i], NULL, err))
            return false;
    return true;
}

static bool write_archive(struct packing *packing, bytes *archive, error *err)
{
    text_list listed = {0};
    for (size_t i = 0; i < packing->imported.count; i++) {
        const char *name = archive_path(packing, packing->imported.items[i], NULL);
        bool is_there = !name || is_folder_path(name) || text_map_get(&packing->is_packed, name) != NOT_FOUND;
        if (!is_there)
            return fail(err, ERROR_SYSTEM, "cannot read '%s'", packing->imported.items[i]);
        if (!text_list_add(packing->arena, &listed, name))
            return fail_memory(err);
    }
    buffer out = {0};
    writer json = {.out = &out};
    open_object(&json, NULL);
    write_texts(&json, "import", &listed);
    close_object(&json);
    memory_file *manifest = list_add(packing->arena, &packing->files);
    bool written = (manifest || fail_memory(err)) && buffer_keep(&out, packing->arena, &manifest->content, err);
    if (written)
        manifest->path = UPLOAD_MANIFEST;
    written = written && archive_pack(packing->files.items, packing->files.count, &out, err) &&
              buffer_keep(&out, packing->arena, archive, err);
    buffer_free(&out);
    return written;
}

bool parcel_pack(struct arena *arena, const struct survey_project *project, const parcel_options *options,
                 struct parcel *parcel, error *err)
{
    const text_list *paths = &project->paths;
    *parcel = (struct parcel){.failures = arena_array(arena, paths->count, sizeof(void *)),
                              .other = arena_array(arena, paths->count, sizeof(bool))};
    if (!parcel->failures || !parcel->other)
        return fail_memory(err);
    catalog_options reading = {.sheet = options->files->sheet,
                               .unity = {.bounds_only = true, .no_originals = true, .join_rigs = true},
                               .runner = run_in_parallel,
                               .top_name = "frames"};
    if (!survey_choose_rig(arena, project, options->files->rig, &reading, err))
        return false;
    const struct catalog *catalog = catalog_open(arena, project->project, paths, &reading, err);
    if (!catalog)
        return false;
    struct packing packing = {.arena = arena, .source = &project->project->source, .options = options};
    for (size_t i = 0; i < paths->count; i++)
        if (!pack_path(&packing, catalog, paths->items[i], i, parcel, err))
            return false;
    if (packing.unity.count && !pack_unity(&packing, paths, err))
        return false;
    const char *rig = reading.unity.rig ? reading.unity.rig : reading.json_rig;
    if (rig && text_map_get(&packing.is_imported, rig) != NOT_FOUND) {
        parcel->rig = archive_path(&packing, rig, NULL);
        if (!parcel->rig)
            return fail_memory(err);
    }
    parcel->file_count = packing.files.count;
    return packing.imported.count == 0 || write_archive(&packing, &parcel->archive, err);
}
