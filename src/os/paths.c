#include "os/paths.h"

#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

char *text_join(struct arena *arena, const char *first, const char *second)
{
    if (!first || !second)
        return NULL;
    size_t first_size = strlen(first), second_size = strlen(second);
    char *joined = arena_raw(arena, first_size + second_size + 1, 1);
    if (joined)
        memcpy(mempcpy(joined, first, first_size), second, second_size + 1);
    return joined;
}

const char *as_folder(struct arena *arena, const char *path)
{
    return !path || !*path || text_ends_with(path, "/") ? path : text_join(arena, path, "/");
}

const char *folder_of(struct arena *arena, const char *path)
{
    return path ? arena_slice(arena, path, (size_t)(last_name(path) - path)) : NULL;
}

const char *folder_name(struct arena *arena, const char *folder)
{
    if (!folder)
        return NULL;
    size_t size = strlen(folder);
    while (size && folder[size - 1] == '/')
        size--;
    const char *trimmed = arena_slice(arena, folder, size);
    return trimmed ? last_name(trimmed) : NULL;
}

/* Adds each name of `path` to `full`, where "" is the top. Only ".." asks the disk, since it undoes no link. */
static bool follow(char full[PATH_MAX], const char *path)
{
    for (const char *at = path + strspn(path, "/"); *at; at += strspn(at, "/")) {
        size_t size = strcspn(at, "/"), used = strlen(full);
        bool stays = size == 1 && at[0] == '.', climbs = size == 2 && at[0] == '.' && at[1] == '.';
        if (used + size + 3 > PATH_MAX) {
            errno = ENAMETOOLONG;
            return false;
        }
        if (!stays)
            snprintf(full + used, PATH_MAX - used, "/%.*s", (int)size, at);
        char resolved[PATH_MAX];
        if (climbs && !realpath(full, resolved))
            return false;
        if (climbs)
            snprintf(full, PATH_MAX, "%s", text_equal(resolved, "/") ? "" : resolved);
        at += size;
    }
    return true;
}

const char *absolute_path(struct arena *arena, const char *path, error *err)
{
    char full[PATH_MAX] = "", here[PATH_MAX];
    struct stat status;
    bool found = stat(path, &status) == 0 && (path[0] == '/' || (getcwd(here, sizeof here) && follow(full, here))) &&
                 follow(full, path);
    if (!found) {
        if (errno == ENOENT)
            error_set(err, ERROR_NOT_FOUND, "there is no such file or folder");
        else
            error_set(err, ERROR_SYSTEM, "it cannot be read: %m");
        return NULL;
    }
    if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode)) {
        error_set(err, ERROR_INVALID, "it is neither a file nor a folder; save it as a file first");
        return NULL;
    }
    const char *kept = text_join(arena, full, S_ISDIR(status.st_mode) ? "/" : "");
    if (!kept)
        (void)fail_memory(err);
    return kept;
}

const char *relative_path(struct arena *arena, const char *folder, const char *path)
{
    if (!folder || !path)
        return NULL;
    size_t shared = 0;
    for (size_t i = 0; folder[i] && folder[i] == path[i]; i++)
        if (folder[i] == '/')
            shared = i + 1;
    const char *way = path + shared;
    for (const char *at = folder + shared; *at; at++)
        if (*at == '/')
            way = text_join(arena, "../", way);
    return way;
}

static bool holds(const char *folder, size_t size, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%.*s%s", (int)size, folder, name) < (int)sizeof path && access(path, F_OK) == 0;
}

bool folder_holds(const char *folder, const char *name)
{
    return holds(folder, strlen(folder), name);
}

size_t nearest_holding(const char *folder, size_t size, const char *name)
{
    while (size && (folder[size - 1] != '/' || !holds(folder, size, name)))
        size--;
    return size;
}
