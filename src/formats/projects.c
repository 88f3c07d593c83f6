#include "formats/projects.h"

#include "base/text.h"

/* What a project's source reads through. */
struct window {
    const struct source *whole;
    const char *folder;
    text_list paths;
    LIST(size_t) indices;
};

static bool read_listed(const struct source *source, size_t index, size_t most, struct arena *arena, bytes *out,
                        error *err)
{
    const struct window *window = source->context;
    return window->whole->read(window->whole, window->indices.items[index], most, arena, out, err);
}

static bool read_unlisted(const struct source *source, const char *path, size_t most, struct arena *arena, bytes *out,
                          error *err)
{
    const struct window *window = source->context;
    char *whole_path = arena_format(arena, "%s%s", window->folder, path);
    return whole_path ? source_read(window->whole, path_normalise(whole_path), most, arena, out, err)
                      : fail_memory(err);
}

static size_t find_folder(const project_set *projects, const char *path, size_t size)
{
    return text_map_find(&projects->by_folder, (bytes){path, size}, text_hash(path, size));
}

static bool add_project(struct arena *arena, project_set *projects, const char *path, size_t size)
{
    size_t found = find_folder(projects, path, size);
    if (found != NOT_FOUND) {
        projects->list.items[found].is_unity = true;
        return true;
    }
    const char *folder = arena_slice(arena, path, size);
    struct project *project = folder ? list_add(arena, &projects->list) : NULL;
    if (project)
        *project = (struct project){.folder = folder, .is_unity = true};
    return project && text_map_put(arena, &projects->by_folder, folder, projects->list.count - 1);
}

/* The first of the path's folders that is called `name`, which ends with '/'; or NULL. */
static const char *folder_called(const char *path, const char *name)
{
    for (const char *at = path; (at = strstr(at, name)); at++)
        if (at == path || at[-1] == '/')
            return at;
    return NULL;
}

static bool note_projects(struct arena *arena, project_set *projects, const char *path)
{
    const char *assets = folder_called(path, "Assets/");
    const char *settings = assets ? folder_called(assets, "ProjectSettings/") : NULL;
    bool is_nested = settings && text_equal(last_name(path), "ProjectVersion.txt");
    return (!assets || add_project(arena, projects, path, (size_t)(assets - path))) &&
           (!is_nested || add_project(arena, projects, path, (size_t)(settings - path)));
}

size_t projects_find(const project_set *projects, const char *path)
{
    for (size_t size = strlen(path); size > 0 && projects->list.count > 1; size--) {
        size_t found = path[size - 1] == '/' ? find_folder(projects, path, size) : NOT_FOUND;
        if (found != NOT_FOUND)
            return found;
    }
    return 0;
}

static bool in_same_folder(const char *a, const char *b)
{
    size_t size = (size_t)(last_name(a) - a);
    return (size_t)(last_name(b) - b) == size && memcmp(a, b, size) == 0;
}

static bool share_files(struct arena *arena, const struct source *source, project_set *projects)
{
    struct window *windows = arena_array(arena, projects->list.count, sizeof *windows);
    if (!windows)
        return false;
    for (size_t i = 0, owner = 0; i < source->path_count; i++) {
        const char *path = source->paths[i];
        if (i == 0 || !in_same_folder(path, source->paths[i - 1]))
            owner = projects_find(projects, path);
        size_t *index = list_add(arena, &windows[owner].indices);
        if (!index || !text_list_add(arena, &windows[owner].paths, path + strlen(projects->list.items[owner].folder)))
            return false;
        *index = i;
    }
    for (size_t i = 0; i < projects->list.count; i++) {
        struct window *window = &windows[i];
        window->whole = source;
        window->folder = projects->list.items[i].folder;
        projects->list.items[i].source =
            (struct source){window->paths.items, window->paths.count, read_listed, window, read_unlisted};
    }
    return true;
}

bool projects_split(struct arena *arena, const struct source *source, top_folder top, project_set *projects)
{
    *projects = (project_set){0};
    if (!add_project(arena, projects, "", 0))
        return false;
    projects->list.items[0].is_unity = top != TOP_UNKNOWN;
    projects->list.items[0].source = *source;
    for (size_t i = 0; top != TOP_IS_ONLY_PROJECT && i < source->path_count; i++)
        if (!note_projects(arena, projects, source->paths[i]))
            return false;
    return projects->list.count == 1 || share_files(arena, source, projects);
}
