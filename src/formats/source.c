#include "formats/source.h"

#include <stdlib.h>

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

size_t source_find(const struct source *source, const char *path)
{
    if (source->path_count == 0)
        return SIZE_MAX;
    const char *const *found = bsearch(&path, source->paths, source->path_count, sizeof path, compare_paths);
    return found ? (size_t)(found - source->paths) : SIZE_MAX;
}

size_t source_first_from(const struct source *source, const char *prefix)
{
    size_t low = 0, high = source->path_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(source->paths[middle], prefix) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool source_has(const struct source *source, const char *path, struct arena *arena)
{
    bytes head;
    error err;
    return source_find(source, path) != SIZE_MAX ||
           (source->read_unlisted && source->read_unlisted(source, path, 1, arena, &head, &err));
}

bool source_read(const struct source *source, const char *path, size_t most, struct arena *arena, bytes *out,
                 error *err)
{
    size_t index = source_find(source, path);
    if (index == SIZE_MAX && source->read_unlisted)
        return source->read_unlisted(source, path, most, arena, out, err);
    if (index == SIZE_MAX)
        return fail(err, ERROR_NOT_FOUND, "the file '%s' is missing", path);
    return source->read(source, index, most, arena, out, err);
}

char *path_normalise(char *path)
{
    char *end = path;
    size_t depth = 0;
    for (const char *name = path, *next; *name; name = next) {
        size_t size = strcspn(name, "/");
        next = name + size + (name[size] == '/');
        bool climbs = size == 2 && name[0] == '.' && name[1] == '.';
        if (climbs && depth > 0) {
            char *slash = memrchr(path, '/', (size_t)(end - path));
            end = slash ? slash : path;
            depth--;
        } else if (size > 1 || (size == 1 && *name != '.')) {
            if (end > path)
                *end++ = '/';
            memmove(end, name, size);
            end += size;
            depth += !climbs;
        }
    }
    *end = '\0';
    return path;
}

static bool read_memory(const struct source *source, size_t index, size_t most, struct arena *arena, bytes *out,
                        error *err)
{
    (void)arena, (void)err;
    *out = ((const memory_file *)source->context)[index].content;
    if (out->size > most)
        out->size = most;
    return true;
}

struct source *source_of_files(struct arena *arena, const memory_file *files, size_t count)
{
    struct source *source = arena_new(arena, struct source);
    memory_file *sorted = arena_copy(arena, files, count, sizeof *files);
    const char **paths = arena_raw(arena, count, sizeof *paths);
    if (!source || !sorted || !paths || !sort_stable(arena, sorted, count, sizeof *sorted, compare_paths))
        return NULL;
    for (size_t i = 0; i < count; i++)
        paths[i] = sorted[i].path;
    *source = (struct source){paths, count, read_memory, sorted};
    return source;
}
