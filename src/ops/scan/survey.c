#include "ops/scan/survey.h"

#include "base/text.h"
#include "formats/file_kind.h"
#include "ops/scan/roots.h"
#include "os/paths.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>

struct surveying {
    struct arena *arena;
    const scan_options *options;
    struct survey *survey;
    text_map projects, files; /* by absolute path */
};

static bool glob_matches(const char *glob, const char *path)
{
    /* Every glob matches at any depth and takes what lies below, so the marks that say so are dropped. */
    while (text_starts_with(glob, "./") || text_starts_with(glob, "**/"))
        glob = strchr(glob, '/') + 1;
    char plain[PATH_MAX];
    snprintf(plain, sizeof plain, "%s%s", glob, text_ends_with(glob, "/") ? "*" : "");
    for (const char *name = path;; name++) {
        if (fnmatch(plain, name, FNM_LEADING_DIR) == 0)
            return true;
        name = strchr(name, '/');
        if (!name)
            return false;
    }
}

bool path_is_excluded(const text_list *globs, const char *path)
{
    for (size_t i = 0; i < globs->count; i++)
        if (glob_matches(globs->items[i], path))
            return true;
    return false;
}

/* The folders that an absolute path passes on its way to the project are not for a bare name to match. */
static bool is_excluded(const struct surveying *surveying, const char *shown, const char *from_root)
{
    const text_list *globs = &surveying->options->excludes;
    for (size_t i = 0; i < globs->count; i++)
        if ((shown[0] != '/' || strchr(globs->items[i], '/')) && glob_matches(globs->items[i], shown))
            return true;
    return path_is_excluded(globs, from_root);
}

static bool add_failure(struct surveying *surveying, const char *shown, const error *failure)
{
    struct survey_file *file = shown && failure ? list_add(surveying->arena, &surveying->survey->files) : NULL;
    if (file)
        *file = (struct survey_file){.shown = shown, .failure = failure};
    return file;
}

static size_t project_for(struct surveying *surveying, const struct root *root, const struct project *project)
{
    struct arena *arena = surveying->arena;
    const char *folder = text_join(arena, root->folder, project->folder);
    /* Two roots can reach one project, each with a listing of its own. */
    const char *key = folder ? arena_format(arena, "%s%c%s", root->folder, '\n', project->folder) : NULL;
    size_t index = key ? text_map_get(&surveying->projects, key) : NOT_FOUND;
    if (!key || index != NOT_FOUND)
        return index;
    index = surveying->survey->projects.count;
    struct survey_project *added = list_add(arena, &surveying->survey->projects);
    if (!added || !text_map_put(arena, &surveying->projects, key, index))
        return NOT_FOUND;
    *added = (struct survey_project){.project = project, .folder = folder};
    return index;
}

static bool add_file(struct surveying *surveying, const struct root *root, const char *path, const char *shown,
                     bool named)
{
    struct arena *arena = surveying->arena;
    struct survey *survey = surveying->survey;
    const char *absolute = text_join(arena, root->folder, path);
    if (!absolute || !shown)
        return false;
    size_t known = text_map_get(&surveying->files, absolute);
    if (known != NOT_FOUND)
        survey->files.items[known].named |= named;
    if (known != NOT_FOUND || is_excluded(surveying, shown, path))
        return true;

    const struct project *project = &root->projects.list.items[projects_find(&root->projects, path)];
    size_t index = project_for(surveying, root, project);
    struct survey_file *file = index == NOT_FOUND ? NULL : list_add(arena, &survey->files);
    if (!file)
        return false;
    text_list *paths = &survey->projects.items[index].paths;
    *file = (struct survey_file){.shown = shown, .named = named, .project = index, .index = paths->count};
    return text_list_add(arena, paths, path + strlen(project->folder)) &&
           text_map_put(arena, &surveying->files, absolute, survey->files.count - 1);
}

static bool is_below(const char *path, const char *folder)
{
    return text_starts_with(path, folder) && !text_starts_with(path + strlen(folder), "../");
}

static bool add_unreadable_folders(struct surveying *surveying, const struct root *root, const struct typed_path *typed,
                                   const char *prefix)
{
    for (size_t i = 0; i < root->listing->unreadable.count; i++) {
        const unreadable_folder *folder = &root->listing->unreadable.items[i];
        if (!is_below(folder->path, typed->path))
            continue;
        const char *below = folder->path + strlen(typed->path);
        const char *shown = *below ? text_join(surveying->arena, prefix, below) : typed->text;
        if (shown && is_excluded(surveying, shown, folder->path))
            continue;
        error cause;
        error_set(&cause, ERROR_SYSTEM, "the folder cannot be read (%s); allow it, or leave it out with --exclude",
                  strerror(folder->reason));
        if (!add_failure(surveying, shown, arena_copy(surveying->arena, &cause, 1, sizeof cause)))
            return false;
    }
    return true;
}

static bool add_refused_entries(struct surveying *surveying, const struct root *root, const char *prefix)
{
    for (size_t i = 0; i < root->refused.count; i++) {
        const refused_entry *entry = &root->refused.items[i];
        const char *shown = text_join(surveying->arena, prefix, entry->name);
        if (shown && is_excluded(surveying, shown, entry->name))
            continue;
        error cause;
        error_set(&cause, ERROR_UNREADABLE, "%s", entry->reason);
        if (!add_failure(surveying, shown, arena_copy(surveying->arena, &cause, 1, sizeof cause)))
            return false;
    }
    return true;
}

static bool add_folder(struct surveying *surveying, const struct root *root, const struct typed_path *typed)
{
    const char *prefix = as_folder(surveying->arena, typed->text);
    if (!prefix || !add_unreadable_folders(surveying, root, typed, prefix) ||
        !add_refused_entries(surveying, root, prefix))
        return false;
    if (root->top == TOP_UNKNOWN && !add_file(surveying, root, typed->path, typed->text, false))
        return false;
    if (text_equal(prefix, "./"))
        prefix = "";

    const struct source *source = &root->listing->source;
    size_t size = strlen(typed->path);
    for (size_t i = source_first_from(source, typed->path); i < source->path_count; i++) {
        const char *path = source->paths[i];
        if (strncmp(path, typed->path, size) != 0)
            break;
        file_kind kind = file_kind_of(path);
        bool wanted = may_hold_assets(kind) && (kind != FILE_UNITY_PREFAB || surveying->options->list_rigs);
        if (wanted && is_below(path, typed->path) &&
            !add_file(surveying, root, path, text_join(surveying->arena, prefix, path + size), false))
            return false;
    }
    return true;
}

static bool add_typed(struct surveying *surveying, const struct roots *roots, const struct typed_path *typed)
{
    if (typed->failure)
        return add_failure(surveying, typed->text, typed->failure);
    const struct root *root = &roots->list.items[typed->root];
    return is_folder_path(typed->path) ? add_folder(surveying, root, typed)
                                       : add_file(surveying, root, typed->path, typed->text, true);
}

static bool holds_kind(const struct survey_project *project, file_kind kind)
{
    for (size_t i = 0; i < project->paths.count; i++)
        if (file_kind_of(project->paths.items[i]) == kind)
            return true;
    return false;
}

/* Else the clips would be measured without the rig that was asked for, and nothing would say so. */
static bool check_rig_is_used(const struct survey *survey, const char *rig, error *err)
{
    if (!rig || file_kind_of(rig) == FILE_JSON || survey->projects.count == 0)
        return true;
    for (size_t i = 0; i < survey->projects.count; i++)
        if (holds_kind(&survey->projects.items[i], FILE_UNITY_CLIP))
            return true;
    return fail(err, ERROR_INVALID,
                "--rig %s: a prefab is for Unity's clips, and these paths hold none; a JSON clip takes a .json rig",
                rig);
}

bool survey_paths(struct arena *arena, const scan_options *options, struct survey *survey, error *err)
{
    *survey = (struct survey){0};
    struct surveying surveying = {.arena = arena, .options = options, .survey = survey};
    struct roots roots;
    if (!roots_open(arena, options, &roots, err))
        return false;
    for (size_t i = 0; i < options->paths.count; i++)
        if (!add_typed(&surveying, &roots, &roots.typed[i]))
            return fail_memory(err);
    return check_rig_is_used(survey, options->rig, err);
}

static bool prefab_is_called(const char *path, const char *name)
{
    const char *own = last_name(path);
    size_t size = strlen(name);
    return file_kind_of(path) == FILE_UNITY_PREFAB &&
           (text_equal(path, name) ||
            (strncmp(own, name, size) == 0 && (!own[size] || own + size == strrchr(own, '.'))));
}

static const char *find_rig_by_name(const struct source *source, const char *rig, error *err)
{
    const char *found = NULL;
    for (size_t i = 0; i < source->path_count; i++) {
        if (!prefab_is_called(source->paths[i], rig))
            continue;
        if (found) {
            error_set(err, ERROR_INVALID, "--rig %s: both %s and %s have that name; give the path", rig, found,
                      source->paths[i]);
            return NULL;
        }
        found = source->paths[i];
    }
    if (!found)
        error_set(err, ERROR_NOT_FOUND, "--rig %s: there is no such file, and no prefab of that name", rig);
    return found;
}

static const char *find_rig(struct arena *arena, const struct survey_project *project, const char *rig, error *err)
{
    const struct source *source = &project->project->source;
    const char *absolute = absolute_path(arena, rig, err);
    if (!absolute || is_folder_path(absolute))
        return find_rig_by_name(source, rig, err);
    const char *path = relative_path(arena, project->folder, absolute);
    if (!path)
        (void)fail_memory(err);
    else if (file_kind_of(path) != FILE_UNITY_PREFAB)
        error_set(err, ERROR_INVALID, "--rig %s: it is not a .prefab", rig);
    else if (source_find(source, path) == SIZE_MAX)
        error_set(err, ERROR_INVALID, "--rig %s: it is not in the project %s; name that project's clips alone", rig,
                  project->folder);
    else
        return path;
    return NULL;
}

bool survey_choose_rig(struct arena *arena, const struct survey_project *project, const char *rig,
                       catalog_options *reading, error *err)
{
    if (!rig)
        return true;
    if (holds_kind(project, FILE_UNITY_CLIP)) {
        reading->unity.join_rigs = true;
        reading->unity.rig = find_rig(arena, project, rig, err);
        return reading->unity.rig;
    }
    if (file_kind_of(rig) != FILE_JSON)
        return true;
    const char *absolute = absolute_path(arena, rig, err);
    if (!absolute)
        return fail(err, err->kind, "--rig %s: %s", rig, err->message);
    reading->json_rig = relative_path(arena, project->folder, absolute);
    return reading->json_rig || fail_memory(err);
}
