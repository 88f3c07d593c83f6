/* The inside of a project: its files by guid, and work spread over its runner. */
#pragma once

#include "formats/unity/project.h"
#include "formats/unity/tree.h"

#include <stdatomic.h>

#define MOST_LANES 32
#define MOST_PROJECT_MEMORY (2048 * MIB) /* what all lanes keep */

/* What one thread works with. `scratch` is emptied after each job. */
struct lane {
    struct arena *keep, *scratch;
};

typedef enum {
    KIND_NONE = 0,
    KIND_PICTURE = 1,
    KIND_FOREIGN = 2, /* may hold sprites or objects, in a form that is not read */
    KIND_CLIP = 4,
    KIND_PREFAB = 8,
    KIND_CONTROLLER = 16,
} asset_kind;

/* An asset that has a .meta. */
struct project_asset {
    char guid[GUID_SIZE + 1];
    asset_kind kind;
    const char *path;
    size_t file; /* its index in the source, or NOT_FOUND when only the .meta is there */
    size_t meta;
    struct project_asset *twin; /* the next with the same guid */
};

struct unity_project {
    struct arena *arena;
    const struct source *source;
    parallel_runner *runner;
    struct arena *(*new_arena)(size_t budget);
    struct lane lanes[MOST_LANES];
    atomic_size_t kept;

    unsigned indexed; /* asset_kind bits */
    LIST(struct project_asset *) assets;
    text_map by_guid;
    const char *broken_meta; /* the first that gave no guid, or NULL */
};

typedef bool project_job(void *context, size_t index, const struct lane *lane, error *err);

/* Runs `job` for each index, on several threads if it can. A job that fails ends the run. */
bool project_spread(struct unity_project *project, size_t count, project_job *job, void *context, error *err);

/* False within Unity's Library cache, which some people commit, and for the "._" files that macOS adds. */
bool project_can_use(const char *path);
/* Makes the assets of these kinds known to project_find. Not from within a job. */
bool project_index(struct unity_project *project, unsigned kinds, error *err);
/* The asset that the file at the path `from` means by `guid`, or NULL. */
const struct project_asset *project_find(const struct unity_project *project, const char *guid, const char *from);
/* Gives the guid in the .meta beside `path`, in `lane->keep`; NULL when there is none. */
bool project_guid_of(const struct unity_project *project, const char *path, const struct lane *lane, const char **guid,
                     error *err);
/* The index of ProjectSettings/TagManager.asset for the asset at `path`, or NOT_FOUND. */
size_t project_tag_manager(const struct unity_project *project, const char *path);

static inline bool project_read(const struct unity_project *project, size_t file, struct arena *arena, bytes *out,
                                error *err)
{
    return project->source->read(project->source, file, WHOLE_FILE, arena, out, err);
}

/* A lasting copy of `err` whose message starts with `path`. Never NULL. */
const error *keep_failure(struct arena *arena, const char *path, const error *err);
