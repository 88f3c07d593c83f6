/* Work spread over the machine's cores. */
#pragma once

#include "base/parallel.h"

/* The cores that this process may run on. */
size_t core_count(void);

parallel_runner run_in_parallel;
/* One after another, on the caller's thread. */
parallel_runner run_in_turn;
/* On at most `threads` threads, the caller's among them. */
void run_on_threads(size_t threads, size_t count, parallel_task *task, void *context);
