#include "os/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#define MOST_THREADS 64

size_t core_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed) : 1;
}

struct shared_work {
    atomic_size_t next;
    size_t count;
    parallel_task *task;
    void *context;
};

static void *take_tasks(void *argument)
{
    struct shared_work *work = argument;
    for (size_t index; (index = atomic_fetch_add(&work->next, 1)) < work->count;)
        work->task(work->context, index);
    return NULL;
}

void run_on_threads(size_t threads, size_t count, parallel_task *task, void *context)
{
    struct shared_work work = {.count = count, .task = task, .context = context};
    pthread_t others[MOST_THREADS - 1];
    size_t started = 0;
    /* A thread that cannot start only leaves more for the rest. */
    while (started + 1 < threads && started + 1 < count && started < MOST_THREADS - 1 &&
           pthread_create(&others[started], NULL, take_tasks, &work) == 0)
        started++;
    take_tasks(&work);
    while (started > 0)
        pthread_join(others[--started], NULL);
}

void run_in_parallel(size_t count, parallel_task *task, void *context)
{
    run_on_threads(core_count(), count, task, context);
}

void run_in_turn(size_t count, parallel_task *task, void *context)
{
    run_on_threads(1, count, task, context);
}
