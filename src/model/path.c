#include "base/bounds.h"
#include "model/rig.h"

bool check_path(const char *path, error *err)
{
    size_t depth = 0;
    for (const char *name = path; *path; name++) {
        size_t size = strcspn(name, "/");
        if (size == 0)
            return fail(err, ERROR_INVALID,
                        "the path '%s' has an empty name: join names with single slashes, and "
                        "put none at either end",
                        path);
        if (++depth > MOST_PATH_DEPTH)
            return fail(err, ERROR_TOO_LARGE, "a path is at most %d names deep, and '%.60s...' is deeper",
                        MOST_PATH_DEPTH, path);
        name += size;
        if (!*name)
            break;
    }
    return true;
}

const char *path_join(struct arena *arena, const char *root, const char *below)
{
    return !*root ? below : !*below ? root : arena_format(arena, "%s/%s", root, below);
}

const char *path_below(const char *root, const char *path)
{
    size_t size = strlen(root);
    if (size == 0)
        return path;
    if (strncmp(path, root, size) != 0)
        return NULL;
    return path[size] == '/' ? path + size + 1 : path[size] ? NULL : path + size;
}
