/* Finds assets by guid, from the first lines of only those .meta files that can matter. */
#include "formats/unity/workspace.h"

#include "base/text.h"

#include <limits.h>
#include <stdio.h>
#include <strings.h>

#define META_HEAD 256
#define META_ENDING ".meta"
#define MOST_TWINS 16

static const struct {
    const char *ending;
    asset_kind kind;
} endings[] = {
    {".png", KIND_PICTURE},   {".jpg", KIND_PICTURE},      {".jpeg", KIND_PICTURE},
    {".anim", KIND_CLIP},     {".prefab", KIND_PREFAB},    {".controller", KIND_CONTROLLER},
    {".psd", KIND_FOREIGN},   {".psb", KIND_FOREIGN},      {".overrideController", KIND_CONTROLLER},
    {".tga", KIND_FOREIGN},   {".tif", KIND_FOREIGN},      {".tiff", KIND_FOREIGN},
    {".gif", KIND_FOREIGN},   {".bmp", KIND_FOREIGN},      {".exr", KIND_FOREIGN},
    {".ase", KIND_FOREIGN},   {".aseprite", KIND_FOREIGN}, {".svg", KIND_FOREIGN},
    {".asset", KIND_FOREIGN}, {".fbx", KIND_FOREIGN},      {".blend", KIND_FOREIGN},
};

static asset_kind kind_of(bytes path)
{
    const char *dot = memrchr(path.data, '.', path.size);
    size_t size = dot ? (size_t)(path.data + path.size - dot) : 0;
    for (size_t i = 0; size && i < COUNT(endings); i++)
        if (strlen(endings[i].ending) == size && strncasecmp(dot, endings[i].ending, size) == 0)
            return endings[i].kind;
    return KIND_NONE;
}

bool unity_is_clip(const char *path)
{
    return kind_of(bytes_of(path)) == KIND_CLIP;
}

bool unity_is_prefab(const char *path)
{
    return kind_of(bytes_of(path)) == KIND_PREFAB;
}

/* Where a folder of this name starts in `path`, or NULL. */
static const char *find_folder(const char *path, const char *name_and_slash)
{
    for (const char *at = strstr(path, name_and_slash); at; at = strstr(at + 1, name_and_slash))
        if (at == path || at[-1] == '/')
            return at;
    return NULL;
}

bool project_can_use(const char *path)
{
    bool in_cache = find_folder(path, "Library/PackageCache/") ||
                    (text_starts_with(path, "Library/") && !find_folder(path, "Assets/"));
    return !in_cache && !text_starts_with(last_name(path), "._");
}

static bool find_guid(bytes text, char guid[GUID_SIZE + 1])
{
    text = without_bom(text);
    const char *end = text.data + text.size;
    for (const char *at = text.data; at < end && (at = memmem(at, (size_t)(end - at), "guid:", 5)); at++) {
        if (at != text.data && at[-1] != '\n' && at[-1] != '\r')
            continue;
        for (at += 5; at < end && (*at == ' ' || *at == '"' || *at == '\'');)
            at++;
        return end - at >= GUID_SIZE && guid_read((bytes){at, GUID_SIZE}, guid);
    }
    return false;
}

/* Leaves `guid` empty for a .meta that gives none. */
static bool read_guid(const struct source *source, size_t meta, struct arena *scratch, char guid[GUID_SIZE + 1],
                      error *err)
{
    bytes text = {0};
    bool read = source->read(source, meta, META_HEAD, scratch, &text, err);
    if (read && find_guid(text, guid))
        return true;
    if (read && text.size == META_HEAD)
        read = source->read(source, meta, WHOLE_FILE, scratch, &text, err);
    if (!read || !find_guid(text, guid))
        guid[0] = '\0';
    return read || err->kind != ERROR_OVER_BUDGET;
}

struct indexing {
    const struct source *source;
    struct project_asset **assets;
};

static bool index_one(void *context, size_t index, const struct lane *lane, error *err)
{
    const struct indexing *indexing = context;
    struct project_asset *asset = indexing->assets[index];
    const char *meta = indexing->source->paths[asset->meta];
    asset->path = arena_slice(lane->keep, meta, strlen(meta) - strlen(META_ENDING));
    if (!asset->path)
        return fail_memory(err);
    bool follows_asset = asset->meta && strcmp(indexing->source->paths[asset->meta - 1], asset->path) == 0;
    asset->file = follows_asset ? asset->meta - 1 : source_find(indexing->source, asset->path);
    return read_guid(indexing->source, asset->meta, lane->scratch, asset->guid, err);
}

static bool list_metas(struct unity_project *project, unsigned kinds)
{
    for (size_t i = 0; i < project->source->path_count; i++) {
        const char *path = project->source->paths[i];
        if (!text_ends_with(path, META_ENDING))
            continue;
        asset_kind kind = kind_of((bytes){path, strlen(path) - strlen(META_ENDING)});
        if (!(kind & kinds) || !project_can_use(path))
            continue;
        struct project_asset *asset = arena_new(project->arena, struct project_asset);
        struct project_asset **slot = asset ? list_add(project->arena, &project->assets) : NULL;
        if (!slot)
            return false;
        *asset = (struct project_asset){.kind = kind, .meta = i};
        *slot = asset;
    }
    return true;
}

static bool register_guid(struct unity_project *project, size_t index)
{
    struct project_asset *asset = project->assets.items[index];
    if (!asset->guid[0]) {
        project->broken_meta = project->broken_meta ? project->broken_meta : project->source->paths[asset->meta];
        return true;
    }
    size_t first = text_map_get(&project->by_guid, asset->guid);
    if (first == NOT_FOUND)
        return text_map_put(project->arena, &project->by_guid, asset->guid, index);
    struct project_asset *last = project->assets.items[first];
    for (size_t twins = 2; last->twin && twins < MOST_TWINS; twins++)
        last = last->twin;
    last->twin = last->twin ? last->twin : asset;
    return true;
}

bool project_index(struct unity_project *project, unsigned kinds, error *err)
{
    size_t first = project->assets.count;
    if (!(kinds & ~project->indexed))
        return true;
    if (!list_metas(project, kinds & ~project->indexed))
        return fail_memory(err);
    struct indexing indexing = {project->source, project->assets.count ? project->assets.items + first : NULL};
    if (!project_spread(project, project->assets.count - first, index_one, &indexing, err))
        return false;
    for (size_t i = first; i < project->assets.count; i++)
        if (!register_guid(project, i))
            return fail_memory(err);
    project->indexed |= kinds;
    return true;
}

static size_t shared_folders(const char *a, const char *b)
{
    size_t folders = 0;
    for (; *a && *a == *b; a++, b++)
        folders += *a == '/';
    return folders;
}

/* A .meta left behind by a moved file loses to one whose file is there. */
static size_t nearness(const struct project_asset *asset, const char *from)
{
    return 2 * shared_folders(asset->path, from) + (asset->file != NOT_FOUND);
}

const struct project_asset *project_find(const struct unity_project *project, const char *guid, const char *from)
{
    size_t first = text_map_get(&project->by_guid, guid);
    if (first == NOT_FOUND)
        return NULL;
    const struct project_asset *best = project->assets.items[first];
    for (const struct project_asset *twin = best->twin; twin; twin = twin->twin)
        best = nearness(twin, from) > nearness(best, from) ? twin : best;
    return best;
}

bool project_guid_of(const struct unity_project *project, const char *path, const struct lane *lane, const char **guid,
                     error *err)
{
    const char *meta_path = arena_format(lane->scratch, "%s" META_ENDING, path);
    char text[GUID_SIZE + 1] = "";
    if (!meta_path)
        return fail_memory(err);
    size_t meta = source_find(project->source, meta_path);
    if (meta != NOT_FOUND && !read_guid(project->source, meta, lane->scratch, text, err))
        return false;
    *guid = text[0] ? arena_text(lane->keep, text) : NULL;
    return *guid || !text[0] || fail_memory(err);
}

size_t project_tag_manager(const struct unity_project *project, const char *path)
{
    const char *assets = find_folder(path, "Assets/");
    char settings[PATH_MAX];
    snprintf(settings, sizeof settings, "%.*sProjectSettings/TagManager.asset", assets ? (int)(assets - path) : 0,
             path);
    return source_find(project->source, settings);
}
