/* The solver's own time. Usage: bench-solver FILE, where FILE is {"rig", "clip", "drags": [...]}.
 * It prints the mean microseconds of a solve. */
#include "base/bounds.h"
#include "codec/document.h"
#include "codec/gesture.h"
#include "os/clock.h"
#include "os/files.h"
#include "solve/sample.h"

#include <stdio.h>

#define REPEATS 20

/* Adds the seconds of one solve. They include putting the base pose back, which is a few dozen nanoseconds. */
static bool time_drag(struct arena *arena, const struct rig *rig, const struct clip *clip, const json_t *drag,
                      double *seconds, error *err)
{
    size_t count = rig->parts.count;
    struct posing_request request;
    part_state *base = arena_array(arena, 2 * count, sizeof *base);
    property_set *changed = arena_array(arena, count, sizeof *changed);
    if (!base || !changed || !read_posing_request(arena, drag, false, &request, err) ||
        !rig_resolve(rig, request.part, &request.gesture.part, err))
        return false;
    request.gesture.op = SOLVER_DRAG;
    sample_pose(rig, clip, request.time, base);
    struct arena *scratch = arena_create(MOST_REQUEST_MEMORY);
    bool solved = scratch != NULL;
    double start = clock_seconds();
    for (int i = 0; solved && i < REPEATS; i++) {
        part_state *local = memcpy(base + count, base, count * sizeof *base);
        solved = apply_gesture(scratch, rig, &request.gesture, local, changed, &(struct outcome){0}, err);
        arena_reset(scratch);
    }
    *seconds += (clock_seconds() - start) / REPEATS;
    arena_destroy(scratch);
    return solved;
}

int main(int argc, char **argv)
{
    struct arena *arena = arena_create(MOST_REQUEST_MEMORY);
    error err = {0};
    bytes text;
    const json_t *job =
        argc == 2 && file_read(arena, argv[1], SIZE_MAX, &text, &err) ? parse_json(arena, text, &err) : NULL;
    const struct rig *rig = job ? read_rig(arena, json_object_get(job, "rig"), &err) : NULL;
    const struct clip *clip = rig ? read_clip(arena, json_object_get(job, "clip"), &err) : NULL;
    const json_t *drags = json_object_get(job, "drags");
    double seconds = 0;
    size_t done = 0;
    while (clip && done < json_array_size(drags) &&
           time_drag(arena, rig, clip, json_array_get(drags, done), &seconds, &err))
        done++;
    if (done == 0 || done < json_array_size(drags)) {
        fprintf(stderr, "bench-solver: %s\n", err.message);
        return 1;
    }
    printf("%.3f\n", seconds / (double)done * 1e6);
    return 0;
}
