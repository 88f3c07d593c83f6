/* Lets a layer without threads use its caller's. */
#pragma once

#include <stddef.h>

typedef void parallel_task(void *context, size_t index);
/* Calls `task` once for each index below `count`, in any order and perhaps at once, and returns when all are done. */
typedef void parallel_runner(size_t count, parallel_task *task, void *context);
