/* Seeds: tests/fixtures/archives */
#include "formats/archive/archive.h"
#include "base/text.h"
#include "formats/archive/entry_name.h"
#include "formats/projects.h"

#include <stdlib.h>

static void check_paths(const struct source *source)
{
    for (size_t i = 0; i < source->path_count; i++) {
        const char *path = source->paths[i];
        if (*path == '/' || entry_name_climbs(path) || strchr(path, '\\') || !utf8_is_valid(bytes_of(path)) ||
            (i > 0 && strcmp(source->paths[i - 1], path) >= 0))
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_create(16 * MIB);
    refused_entries refused = {0};
    project_set projects;
    error err = {0};
    const struct source *source = archive_unpack(arena, (bytes){(const char *)data, size}, &refused, &err);
    if (!source && !*err.message)
        abort();
    if (source && projects_split(arena, source, TOP_UNKNOWN, &projects))
        for (size_t i = 0; i < projects.list.count; i++)
            check_paths(&projects.list.items[i].source);
    arena_destroy(arena);
    return 0;
}
