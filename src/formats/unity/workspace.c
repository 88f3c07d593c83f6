#include "formats/unity/workspace.h"

#include "base/bounds.h"
#include "base/text.h"

struct spreading {
    struct unity_project *project;
    size_t count;
    project_job *job;
    void *context;
    atomic_size_t next;
    atomic_bool failed;
    error *err;
};

static void release_lanes(void *project)
{
    for (size_t i = 0; i < MOST_LANES; i++)
        arena_destroy(((struct unity_project *)project)->lanes[i].keep);
}

struct unity_project *unity_project_open(struct arena *arena, const struct source *source, parallel_runner *runner,
                                         error *err)
{
    struct unity_project *project = arena_new(arena, struct unity_project);
    if (!project || !arena_defer(arena, release_lanes, project)) {
        (void)fail_memory(err);
        return NULL;
    }
    project->arena = arena;
    project->source = source;
    project->runner = runner;
    project->new_arena = arena_create;
    return project;
}

static bool run_job(struct spreading *spreading, size_t index, struct lane *lane, error *err)
{
    struct unity_project *project = spreading->project;
    lane->keep = lane->keep ? lane->keep : project->new_arena(MOST_PROJECT_MEMORY);
    lane->scratch = lane->scratch ? lane->scratch : project->new_arena(MOST_REQUEST_MEMORY);
    if (!lane->keep || !lane->scratch)
        return fail_memory(err);
    size_t before = arena_size(lane->keep);
    bool done = spreading->job(spreading->context, index, lane, err);
    arena_reset(lane->scratch);
    size_t grown = arena_size(lane->keep) - before;
    if (grown && atomic_fetch_add(&project->kept, grown) + grown > MOST_PROJECT_MEMORY)
        return fail_memory(err);
    return done;
}

/* Each lane takes jobs until none are left, so there are only as many arenas as threads. */
static void run_lane(void *context, size_t number)
{
    struct spreading *spreading = context;
    struct lane *lane = &spreading->project->lanes[number];
    error err;
    for (size_t index; !spreading->failed && (index = atomic_fetch_add(&spreading->next, 1)) < spreading->count;)
        if (!run_job(spreading, index, lane, &err) && !atomic_exchange(&spreading->failed, true))
            *spreading->err = err;
    arena_destroy(lane->scratch);
    lane->scratch = NULL;
}

bool project_spread(struct unity_project *project, size_t count, project_job *job, void *context, error *err)
{
    struct spreading spreading = {.project = project, .count = count, .job = job, .context = context, .err = err};
    if (project->runner && count > 1)
        project->runner(count < MOST_LANES ? count : MOST_LANES, run_lane, &spreading);
    else
        run_lane(&spreading, 0);
    return !spreading.failed;
}

const error *keep_failure(struct arena *arena, const char *path, const error *err)
{
    static const error no_memory = {.kind = ERROR_OVER_BUDGET,
                                    .message = "the project needs more memory than one job may use; split the input"};
    error *kept = arena_new(arena, error);
    if (!kept)
        return &no_memory;
    if (text_starts_with(err->message, path))
        error_set(kept, err->kind, "%s", err->message);
    else
        error_set(kept, err->kind, "%s: %s", path, err->message);
    return kept;
}
