#include "os/threads.h"
#include "os/workers.h"
#include "support/support.h"

#include <semaphore.h>

struct gate {
    sem_t entered, opened;
    int passed;
};

static void pass_gate(void *context)
{
    struct gate *gate = context;
    sem_post(&gate->entered);
    sem_wait(&gate->opened);
    gate->passed++;
}

Test(workers, a_full_queue_refuses_and_stopping_finishes_the_rest)
{
    struct gate gate = {0};
    sem_init(&gate.entered, 0, 0);
    sem_init(&gate.opened, 0, 0);
    struct job jobs[4];
    for (size_t i = 0; i < COUNT(jobs); i++)
        jobs[i] = (struct job){pass_gate, &gate};
    struct workers *workers = workers_start(&(workers_options){"test", .threads = 1, .most_waiting = 2});
    cr_assert(workers_submit(workers, &jobs[0]));
    sem_wait(&gate.entered);
    cr_expect(workers_submit(workers, &jobs[1]) && workers_submit(workers, &jobs[2]));
    cr_expect(!workers_submit(workers, &jobs[3]) && workers_load(workers) == 3);
    for (int i = 0; i < 3; i++)
        sem_post(&gate.opened);
    workers_stop(workers);
    cr_expect_eq(gate.passed, 3);
}

static void count_cores(void *cores)
{
    *(size_t *)cores = core_count();
}

Test(workers, background_work_leaves_a_core_free)
{
    size_t all = core_count(), used = 0;
    struct workers *workers = workers_start(&(workers_options){"test", 1, 1, .background = true});
    struct job job = {count_cores, &used};
    cr_assert(workers_submit(workers, &job));
    workers_stop(workers);
    cr_expect_eq(used, all > 1 ? all - 1 : 1);
}
