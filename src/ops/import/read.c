#include "ops/import/import.h"

#include "base/text.h"
#include "formats/archive/archive.h"
#include "formats/catalog.h"
#include "formats/file_kind.h"
#include "formats/unity/tree.h"
#include "ops/arena_pool.h"
#include "ops/import/absent.h"
#include "os/paths.h"

#define META_HEAD 256

/* One file or numbered folder, and what came of reading it. */
struct reading {
    bool wanted; /* false for one that is read only because others depend on it */
    catalog_outcome outcome;
    const error *failure;
    asset_list assets;
    blob original;
};

struct project_reading {
    struct import *import;
    struct upload_project *project;
    text_list paths;
    LIST(struct reading) readings;
    const struct catalog *catalog;
};

struct upload {
    struct import *import;
    const struct source *source;
    project_set projects;
    struct project_reading *readings; /* by project */
    bool has_manifest;
    text_map manifest;
};

static bool add_path(struct upload *upload, const char *path, bool wanted)
{
    struct arena *arena = upload->import->arena;
    size_t index = projects_find(&upload->projects, path);
    struct project_reading *project = &upload->readings[index];
    struct reading *reading = list_add(arena, &project->readings);
    if (reading)
        reading->wanted = wanted;
    return reading && text_list_add(arena, &project->paths, path + strlen(upload->projects.list.items[index].folder));
}

static bool read_manifest(struct upload *upload, error *err)
{
    struct arena *arena = upload->import->arena;
    bytes text;
    text_list paths = {0};
    const field fields[] = {{"import", FIELD_TEXTS, &paths, .required = true}};
    const json_t *json = source_read(upload->source, UPLOAD_MANIFEST, WHOLE_FILE, arena, &text, err)
                             ? parse_json(arena, text, err)
                             : NULL;
    if (!json || !read_fields(arena, json, fields, COUNT(fields), err))
        return fail(err, err->kind, UPLOAD_MANIFEST ": %s", err->message);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (!is_folder_path(path) &&
            (source_find(upload->source, path) == SIZE_MAX || !may_hold_assets(file_kind_of(path))))
            return fail(err, ERROR_INVALID, UPLOAD_MANIFEST " lists '%s', which is no animation in the archive", path);
        bool is_new_folder = is_folder_path(path) && text_map_get(&upload->manifest, path) == NOT_FOUND;
        if (!text_map_put(arena, &upload->manifest, path, i) || (is_new_folder && !add_path(upload, path, true)))
            return fail_memory(err);
    }
    return true;
}

/* No folder of an archive is named, so its pictures count as frames where they have nothing else to belong to: at
 * the top, or anywhere when the archive has no other animation. */
static bool add_picture_folders(struct upload *upload, bool at_any_depth)
{
    const struct source *source = upload->source;
    if (source->path_count == 0)
        return true;
    const char *first = source->paths[0], *last = source->paths[source->path_count - 1];
    size_t top = 0;
    for (size_t i = 0; first[i] && first[i] == last[i]; i++)
        top = first[i] == '/' ? i + 1 : top;

    struct arena *arena = upload->import->arena;
    text_map added = {0};
    for (size_t i = 0; i < source->path_count; i++) {
        const char *path = source->paths[i];
        size_t size = (size_t)(last_name(path) - path);
        if (!text_ends_with(path, ".png") || (size != top && !at_any_depth) ||
            text_map_find(&added, (bytes){path, size}, text_hash(path, size)) != NOT_FOUND)
            continue;
        const char *folder = folder_of(arena, path);
        if (!folder || !text_map_put(arena, &added, folder, i) || !add_path(upload, folder, true))
            return false;
    }
    return true;
}

static bool choose_paths(struct upload *upload, error *err)
{
    const struct source *source = upload->source;
    upload->has_manifest = source_find(source, UPLOAD_MANIFEST) != SIZE_MAX;
    if (upload->has_manifest && !read_manifest(upload, err))
        return false;
    size_t animations = 0;
    for (size_t i = 0; i < source->path_count; i++) {
        const char *path = source->paths[i];
        file_kind kind = file_kind_of(path);
        bool wanted = upload->has_manifest ? text_map_get(&upload->manifest, path) != NOT_FOUND : may_hold_assets(kind);
        if (!wanted && !is_unity_document(kind))
            continue;
        animations++;
        if (!add_path(upload, path, wanted))
            return fail_memory(err);
    }
    return upload->has_manifest || add_picture_folders(upload, animations == 0) || fail_memory(err);
}

/* Counts how many projects' folders have each name. */
static bool count_names(struct upload *upload, text_map *counts, size_t *unity_count)
{
    for (size_t i = 0; i < upload->projects.list.count; i++) {
        const struct project *project = &upload->projects.list.items[i];
        const char *name = folder_name(upload->import->arena, project->folder);
        if (!name)
            return false;
        size_t count = text_map_get(counts, name);
        if (!text_map_put(upload->import->arena, counts, name, count == NOT_FOUND ? 1 : count + 1))
            return false;
        *unity_count += project->is_unity;
    }
    return true;
}

static const char *project_name(struct import *import, const struct project *project, const text_map *counts,
                                size_t unity_count)
{
    const char *given = import->options.project;
    if (!*project->folder || (given && unity_count == 1))
        return given ? given : "default";
    const char *name = folder_name(import->arena, project->folder);
    if (name && text_map_get(counts, name) > 1)
        name = arena_slice(import->arena, project->folder, strlen(project->folder) - 1);
    return name && given ? arena_format(import->arena, "%s/%s", given, name) : name;
}

/* `*guid` is NULL unless the source's file at `index`, which may be NOT_FOUND, is a .meta that gives one. */
static bool read_guid(struct arena *arena, const struct source *source, size_t index, const char **guid, error *err)
{
    static const char label[] = "guid: ";
    bytes head;
    *guid = NULL;
    if (index == NOT_FOUND || !text_ends_with(source->paths[index], ".meta"))
        return true;
    if (!source->read(source, index, META_HEAD, arena, &head, err))
        return false;
    const char *mark = memmem(head.data, head.size, label, strlen(label));
    size_t at = mark ? (size_t)(mark - head.data) + strlen(label) : head.size;
    char text[GUID_SIZE + 1];
    if (head.size - at < GUID_SIZE || !guid_read((bytes){head.data + at, GUID_SIZE}, text))
        return true;
    *guid = arena_text(arena, text);
    return *guid || fail_memory(err);
}

static bool note_guids(struct arena *arena, struct upload_project *project, error *err)
{
    const struct source *source = &project->project->source;
    for (size_t i = 0; i < source->path_count; i++) {
        const char *guid;
        if (!read_guid(arena, source, i, &guid, err))
            return false;
        if (guid && !text_map_put(arena, &project->guids, guid, i))
            return fail_memory(err);
    }
    return true;
}

static void read_one(void *context, size_t index)
{
    struct project_reading *project = context;
    struct reading *reading = &project->readings.items[index];
    struct arena *arena = arena_pool_take(project->import->arenas);
    error cause;
    reading->outcome = arena ? catalog_read(project->catalog, index, arena, &reading->assets, &cause) : CATALOG_BROKEN;
    if (arena && reading->outcome != CATALOG_READ)
        reading->failure = arena_copy(arena, &cause, 1, sizeof cause);
    if (reading->wanted && reading->assets.count && reading->assets.items[0].original.size) {
        reading->original.content = reading->assets.items[0].original;
        sha256_text(reading->original.content, reading->original.sha256);
    }
    arena_pool_return(project->import->arenas, arena);
}

/* A folder is known by its path without the final '/', and the top one by ".". */
static const char *without_slash(struct arena *arena, const char *path)
{
    return !path || !is_folder_path(path) ? path : *path ? arena_slice(arena, path, strlen(path) - 1) : ".";
}

static bool add_arrivals(struct project_reading *from, size_t index, error *err)
{
    struct import *import = from->import;
    const struct reading *reading = &from->readings.items[index];
    const char *path = from->paths.items[index];
    const char *source = without_slash(import->arena, text_join(import->arena, from->project->project->folder, path));
    const char *in_project = without_slash(import->arena, path);
    const char *meta = text_join(import->arena, in_project, ".meta"), *guid;
    if (!source || !meta || (reading->outcome != CATALOG_READ && !reading->failure))
        return fail_memory(err);
    if (reading->outcome == CATALOG_BROKEN)
        return add_remark(import, &import->errors, (remark){source, "unreadable", reading->failure->message}, err);
    /* Unity gives a sheet a guid too, which follows it when it is moved. */
    const struct source *files = &from->project->project->source;
    if (!read_guid(import->arena, files, source_find(files, meta), &guid, err))
        return false;

    for (size_t i = 0; i < reading->assets.count; i++) {
        const struct asset *asset = &reading->assets.items[i];
        struct arrival *arrival = list_add(import->arena, &import->arrivals);
        if (!arrival || (asset->clip && !note_deleted_sprites(import->arena, asset->clip, from->project)))
            return fail_memory(err);
        *arrival = (struct arrival){
            .kind = asset->clip ? DOCUMENT_CLIP : DOCUMENT_RIG,
            .project = from->project,
            .source = source,
            .asset = *asset,
            .original = reading->original,
            .origin = {from->project->name, in_project, asset->guid ? asset->guid : guid, asset->tag, asset->format},
            .joined = NOT_FOUND};
    }
    return true;
}

static bool join_arrivals(struct import *import, size_t first)
{
    struct arrival *arrivals = import->arrivals.items;
    text_map rigs = {0};
    for (size_t i = first; i < import->arrivals.count; i++)
        if (arrivals[i].kind == DOCUMENT_RIG && !text_map_put(import->arena, &rigs, arrivals[i].asset.source, i))
            return false;
    for (size_t i = first; i < import->arrivals.count; i++)
        if (arrivals[i].kind == DOCUMENT_CLIP && arrivals[i].asset.rig_source)
            arrivals[i].joined = text_map_get(&rigs, arrivals[i].asset.rig_source);
    return true;
}

static bool read_project(struct project_reading *reading, const char *rig, error *err)
{
    struct import *import = reading->import;
    bool is_prefab = rig && file_kind_of(rig) == FILE_UNITY_PREFAB;
    const catalog_options options = {.sheet = import->options.sheet,
                                     .unity = {.join_rigs = true, .rig = is_prefab ? rig : NULL},
                                     .json_rig = is_prefab ? NULL : rig,
                                     .runner = run_beside_drags,
                                     .top_name = "frames"};
    reading->catalog = catalog_open(import->arena, reading->project->project, &reading->paths, &options, err);
    if (!reading->catalog || !note_guids(import->arena, reading->project, err))
        return false;
    run_beside_drags(reading->paths.count, read_one, reading);
    size_t first = import->arrivals.count;
    for (size_t i = 0; i < reading->paths.count; i++)
        if (reading->readings.items[i].wanted && !add_arrivals(reading, i, err))
            return false;
    return join_arrivals(import, first) || fail_memory(err);
}

static bool read_projects(struct upload *upload, error *err)
{
    struct import *import = upload->import;
    const char *rig = import->options.rig;
    file_kind kind = rig ? file_kind_of(rig) : FILE_OTHER;
    if (rig && ((kind != FILE_UNITY_PREFAB && kind != FILE_JSON) || source_find(upload->source, rig) == SIZE_MAX))
        return fail(err, ERROR_INVALID,
                    "'rig' is the path of a prefab or a rig's JSON in the archive, and '%s' is none", rig);
    text_map name_counts = {0};
    size_t unity_count = 0;
    if (!count_names(upload, &name_counts, &unity_count))
        return fail_memory(err);
    for (size_t i = 0; i < upload->projects.list.count; i++) {
        const struct project *project = &upload->projects.list.items[i];
        struct upload_project *named = arena_new(import->arena, struct upload_project);
        if (!named || !(named->name = project_name(import, project, &name_counts, unity_count)))
            return fail_memory(err);
        named->project = project;
        upload->readings[i].import = import;
        upload->readings[i].project = named;
        bool has_rig = rig && projects_find(&upload->projects, rig) == i;
        if (!read_project(&upload->readings[i], has_rig ? rig + strlen(project->folder) : NULL, err))
            return false;
    }
    return true;
}

bool import_read(struct import *import, const struct source *source, error *err)
{
    struct upload upload = {.import = import, .source = source};
    if (!projects_split(import->arena, source, TOP_UNKNOWN, &upload.projects))
        return fail_memory(err);
    upload.readings = arena_array(import->arena, upload.projects.list.count, sizeof *upload.readings);
    if (!upload.readings)
        return fail_memory(err);
    return choose_paths(&upload, err) && read_projects(&upload, err);
}
