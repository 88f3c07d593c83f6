#include "ops/scan/roots.h"

#include "base/text.h"
#include "formats/catalog.h"
#include "formats/file_kind.h"
#include "formats/images/images.h"
#include "os/files.h"
#include "os/paths.h"

#include <limits.h>
#include <stdlib.h>

/* Where a Unity file has no project, its sprites are looked for this far below its folder, which could be a home. */
#define LOOSE_UNITY_LEVELS 3

struct planning {
    struct arena *arena;
    struct roots *roots;
    const char *forced; /* the folder that --project names, or NULL */
    text_map by_folder;
};

/* The size of the project folder's path within `path`, or 0. The rule is that of projects_split. */
static size_t project_size(const char *path)
{
    size_t nearest = nearest_holding(path, strlen(path), "Assets/");
    while (nearest && memmem(path, nearest, "/Assets/", strlen("/Assets/")) &&
           nearest_holding(path, nearest, "ProjectSettings/ProjectVersion.txt") != nearest)
        nearest = nearest_holding(path, nearest - 1, "Assets/");
    return nearest;
}

/* A path outside any project may be a link into one. */
static const char *path_in_project(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    if (project_size(path) || !realpath(path, real))
        return path;
    const char *resolved = is_folder_path(path) ? as_folder(arena, arena_text(arena, real)) : arena_text(arena, real);
    return !resolved || project_size(resolved) ? resolved : path;
}

static bool add_start(struct arena *arena, struct root *root, folder_start start)
{
    folder_start *added = start.path ? list_add(arena, &root->starts) : NULL;
    if (added)
        *added = start;
    return added;
}

/* The rest of a project's folder holds no asset, and can be huge. */
static bool add_asset_starts(struct arena *arena, struct root *root)
{
    static const char *const folders[] = {"Assets/", "Packages/", "ProjectSettings/"};
    if (root->has_assets_start)
        return true;
    root->has_assets_start = true;
    if (!folder_holds(root->folder, folders[0]))
        return add_start(arena, root,
                         (folder_start){"", .levels = root->top == TOP_UNKNOWN ? LOOSE_UNITY_LEVELS : EVERY_LEVEL});
    for (size_t i = 0; i < COUNT(folders); i++)
        if (folder_holds(root->folder, folders[i]) &&
            !add_start(arena, root, (folder_start){folders[i], .levels = EVERY_LEVEL}))
            return false;
    return true;
}

static bool add_starts(struct arena *arena, struct root *root, const char *path)
{
    if (is_folder_path(path))
        return add_start(arena, root, (folder_start){path, .levels = EVERY_LEVEL}) &&
               (root->top == TOP_UNKNOWN || add_asset_starts(arena, root));
    if (!add_start(arena, root, (folder_start){path, .is_file = true}))
        return false;
    if (file_kind_of(path) == FILE_JSON) /* a document finds its pictures by their hashes */
        return add_start(arena, root, (folder_start){folder_of(arena, path)});
    return !is_unity_document(file_kind_of(path)) ||
           (add_start(arena, root, (folder_start){folder_of(arena, path)}) && add_asset_starts(arena, root));
}

static size_t root_of(struct planning *planning, const char *path)
{
    size_t size = planning->forced ? 0 : project_size(path);
    const char *folder = planning->forced ? planning->forced
                         : size           ? arena_slice(planning->arena, path, size)
                                          : folder_of(planning->arena, path);
    size_t index = folder ? text_map_get(&planning->by_folder, folder) : NOT_FOUND;
    if (!folder || index != NOT_FOUND)
        return index;
    index = planning->roots->list.count;
    struct root *root = list_add(planning->arena, &planning->roots->list);
    if (!root || !text_map_put(planning->arena, &planning->by_folder, folder, index))
        return NOT_FOUND;
    root->folder = folder;
    root->top = planning->forced ? TOP_IS_ONLY_PROJECT : size ? TOP_IS_PROJECT : TOP_UNKNOWN;
    return index;
}

static bool keep_cause(struct arena *arena, struct typed_path *typed, const error *cause)
{
    typed->failure = arena_copy(arena, cause, 1, sizeof *cause);
    return typed->failure && cause->kind != ERROR_OVER_BUDGET;
}

static bool unpack_root(struct arena *arena, const char *path, struct root *root, error *err)
{
    bytes body;
    if (!file_read(arena, path, MOST_UPLOAD_BODY + 1, &body, err))
        return false;
    if (body.size > MOST_UPLOAD_BODY)
        return fail(err, ERROR_TOO_LARGE, "it is over %zu MiB; unpack it and name the folder", MOST_UPLOAD_BODY / MIB);
    if (is_lfs_pointer(body))
        return fail(err, ERROR_UNREADABLE, "it is a Git LFS pointer; run 'git lfs pull'");
    const struct source *source = archive_unpack(arena, body, &root->refused, err);
    if (!source)
        return false;
    root->listing = arena_copy(arena, &(struct folder){*source}, 1, sizeof *root->listing);
    return (root->listing && projects_split(arena, &root->listing->source, TOP_UNKNOWN, &root->projects)) ||
           fail_memory(err);
}

static bool plan_archive(struct planning *planning, struct typed_path *typed, const char *path)
{
    struct arena *arena = planning->arena;
    struct root opened = {.folder = as_folder(arena, path)};
    error cause;
    if (!opened.folder)
        return false;
    typed->path = "";
    typed->root = text_map_get(&planning->by_folder, opened.folder);
    if (typed->root != NOT_FOUND)
        return true;
    if (!unpack_root(arena, path, &opened, &cause))
        return keep_cause(arena, typed, &cause);
    typed->root = planning->roots->list.count;
    struct root *root = list_add(arena, &planning->roots->list);
    if (root)
        *root = opened;
    return root && text_map_put(arena, &planning->by_folder, opened.folder, typed->root);
}

static bool plan_path(struct planning *planning, struct typed_path *typed)
{
    struct arena *arena = planning->arena;
    error cause;
    const char *path = absolute_path(arena, typed->text, &cause);
    if (!path)
        return keep_cause(arena, typed, &cause);
    if (is_archive_name(path))
        return plan_archive(planning, typed, path);
    if (!planning->forced)
        path = path_in_project(arena, path);
    typed->root = path ? root_of(planning, path) : NOT_FOUND;
    if (typed->root == NOT_FOUND)
        return false;
    struct root *root = &planning->roots->list.items[typed->root];
    typed->path = relative_path(arena, root->folder, path);
    return typed->path && add_starts(arena, root, typed->path);
}

static bool find_forced(struct planning *planning, const char *project, error *err)
{
    planning->forced = absolute_path(planning->arena, project, err);
    if (!planning->forced)
        return fail(err, err->kind, "--project %s: %s", project, err->message);
    return is_folder_path(planning->forced) ||
           fail(err, ERROR_INVALID, "--project %s: it is a file; name the folder that holds Assets", project);
}

static bool open_root(struct arena *arena, struct root *root, const char *rig, error *err)
{
    error absent;
    const char *prefab = rig ? absolute_path(arena, rig, &absent) : NULL;
    if (prefab && !is_folder_path(prefab) &&
        !add_start(arena, root, (folder_start){folder_of(arena, relative_path(arena, root->folder, prefab))}))
        return fail_memory(err);
    root->listing = folder_open(arena, root->folder, root->starts.items, root->starts.count, err);
    return root->listing &&
           (projects_split(arena, &root->listing->source, root->top, &root->projects) || fail_memory(err));
}

bool roots_open(struct arena *arena, const scan_options *options, struct roots *roots, error *err)
{
    *roots = (struct roots){.typed = arena_array(arena, options->paths.count, sizeof *roots->typed)};
    struct planning planning = {.arena = arena, .roots = roots};
    if (!roots->typed)
        return fail_memory(err);
    if (options->project && !find_forced(&planning, options->project, err))
        return false;
    for (size_t i = 0; i < options->paths.count; i++) {
        roots->typed[i].text = options->paths.items[i];
        if (!plan_path(&planning, &roots->typed[i]))
            return fail_memory(err);
    }
    for (size_t i = 0; i < roots->list.count; i++)
        if (!roots->list.items[i].listing && !open_root(arena, &roots->list.items[i], options->rig, err))
            return false;
    return true;
}
