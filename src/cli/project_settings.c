#include "cli/project_settings.h"

#include "base/bounds.h"
#include "base/text.h"
#include "formats/file_kind.h"
#include "os/files.h"
#include "os/paths.h"

#define FILE_NAME "splitpin.json"
#define MOST_SETTINGS_BYTES (16 * MIB)

/* NULL when there is none, and when `path` is missing, which the scan reports. */
static const char *nearest_file(struct arena *arena, const char *path, const char *working_folder)
{
    error missing;
    const char *folder = folder_of(arena, absolute_path(arena, path, &missing));
    size_t size = folder ? nearest_holding(folder, strlen(folder), FILE_NAME) : 0;
    const char *file = size ? text_join(arena, arena_slice(arena, folder, size), FILE_NAME) : NULL;
    return path[0] == '/' || !file ? file : relative_path(arena, working_folder, file);
}

bool load_project_settings(struct arena *arena, const char *chosen, const char *path, struct project_settings *project,
                           error *err)
{
    const char *here = absolute_path(arena, ".", err);
    *project = (struct project_settings){chosen, here, check_config_defaults()};
    if (!here)
        return false;
    if (!project->file)
        project->file = nearest_file(arena, path, here);
    if (!project->file)
        project->file = nearest_file(arena, ".", here);
    if (!project->file)
        return true;

    bytes text;
    if (!file_read(arena, project->file, MOST_SETTINGS_BYTES + 1, &text, err))
        return false;
    if (text.size > MOST_SETTINGS_BYTES)
        return fail(err, ERROR_TOO_LARGE, "%s is larger than %zu MiB", project->file, MOST_SETTINGS_BYTES / MIB);
    if (!parse_check_config(arena, text, &project->config, err))
        return fail(err, err->kind, "%s: %s%s%s", project->file, err->message, *err->pointer ? ", at " : "",
                    err->pointer);
    /* Settings from a pipe have no folder, so their paths start at the working one. */
    const char *folder = folder_of(arena, absolute_path(arena, project->file, err));
    if (folder && !text_starts_with(folder, "/dev/"))
        project->folder = folder;
    return true;
}

scan_options project_scan_options(const struct project_settings *project)
{
    const sheet_choices *chosen = &project->config.sheet;
    scan_options files = scan_defaults();
    files.excludes = project->config.excludes;
    files.join_rigs = files.no_originals = true;
    if (!isnan(chosen->frame_rate))
        files.sheet.frame_rate = chosen->frame_rate;
    if (!isnan(chosen->pixels_per_unit))
        files.sheet.pixels_per_unit = chosen->pixels_per_unit;
    if (!isnan(chosen->pivot.x))
        files.sheet.pivot = chosen->pivot;
    return files;
}

/* A file in an archive is not on disk, so it is placed by the archive. */
static const char *locate(struct arena *arena, const char *path, error *err)
{
    const char *absolute = absolute_path(arena, path, err);
    for (const char *slash = path; !absolute && (slash = strchr(slash, '/')); slash++) {
        const char *above = arena_slice(arena, path, (size_t)(slash - path));
        if (above && is_archive_name(above))
            absolute = text_join(arena, absolute_path(arena, above, err), slash);
    }
    return absolute;
}

const char *path_in_project(struct arena *arena, const struct project_settings *project, const char *path, error *err)
{
    const char *absolute = locate(arena, path, err);
    if (!absolute)
        return NULL;
    const char *relative = relative_path(arena, project->folder, absolute);
    size_t size = relative ? strlen(relative) : 0;
    relative = relative ? arena_slice(arena, relative, size - text_ends_with(relative, "/")) : NULL;
    if (!relative)
        (void)fail_memory(err);
    return relative;
}

bool list_scanned(struct arena *arena, const struct project_settings *project, const text_list *paths,
                  text_map *scanned)
{
    for (size_t i = 0; i < paths->count; i++) {
        error missing;
        const char *path = path_in_project(arena, project, paths->items[i], &missing);
        bool holds_project = path && strspn(path, "./") == strlen(path);
        if (path && !text_map_put(arena, scanned, holds_project ? "" : path, i))
            return false;
    }
    return true;
}

bool scan_covers(const text_map *scanned, const char *pattern)
{
    for (size_t size = 0; pattern[size]; size++)
        if ((size == 0 || pattern[size] == '/' || pattern[size] == '#') &&
            text_map_find(scanned, (bytes){pattern, size}, text_hash(pattern, size)) != NOT_FOUND)
            return true;
    return false;
}
