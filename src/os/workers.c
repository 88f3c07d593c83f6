#include "os/workers.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define BACKGROUND_NICENESS 10

struct workers {
    workers_options options;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct job *first, *last;
    size_t waiting, running;
    bool stopping;
    size_t started;
    pthread_t threads[];
};

/* Niceness alone is not enough: when its turn does come, a thread keeps the core until the scheduler's next tick,
 * milliseconds later. So one core is left to the others altogether. Threads that this one starts inherit both. */
static void give_way(void)
{
    setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + BACKGROUND_NICENESS);
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) < 2)
        return;
    int first = 0;
    while (!CPU_ISSET(first, &cores))
        first++;
    CPU_CLR(first, &cores);
    sched_setaffinity(0, sizeof cores, &cores);
}

static void *work(void *argument)
{
    struct workers *workers = argument;
    pthread_setname_np(pthread_self(), workers->options.name);
    if (workers->options.background)
        give_way();
    pthread_mutex_lock(&workers->lock);
    while (workers->first || !workers->stopping) {
        if (!workers->first) {
            pthread_cond_wait(&workers->changed, &workers->lock);
            continue;
        }
        struct job job = *workers->first;
        workers->first = job.next;
        workers->waiting--;
        workers->running++;
        pthread_mutex_unlock(&workers->lock);
        job.run(job.context);
        pthread_mutex_lock(&workers->lock);
        workers->running--;
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

struct workers *workers_start(const workers_options *options)
{
    struct workers *workers = calloc(1, sizeof *workers + options->threads * sizeof(pthread_t));
    if (!workers)
        return NULL;
    workers->options = *options;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->changed, NULL);
    for (; workers->started < options->threads; workers->started++) {
        if (pthread_create(&workers->threads[workers->started], NULL, work, workers) != 0) {
            workers_stop(workers);
            return NULL;
        }
    }
    return workers;
}

bool workers_submit(struct workers *workers, struct job *job)
{
    pthread_mutex_lock(&workers->lock);
    bool has_room = workers->waiting < workers->options.most_waiting;
    if (has_room) {
        job->next = NULL;
        *(workers->first ? &workers->last->next : &workers->first) = job;
        workers->last = job;
        workers->waiting++;
    }
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_signal(&workers->changed);
    return has_room;
}

size_t workers_load(struct workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    size_t load = workers->waiting + workers->running;
    pthread_mutex_unlock(&workers->lock);
    return load;
}

void workers_stop(struct workers *workers)
{
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_cond_broadcast(&workers->changed);
    pthread_mutex_unlock(&workers->lock);
    for (size_t i = 0; i < workers->started; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->changed);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}
