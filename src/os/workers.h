/* Threads that take jobs from a bounded queue, oldest first. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Its memory is the caller's, and must last until `run` is called. */
struct job {
    void (*run)(void *context);
    void *context;
    struct job *next;
};

typedef struct {
    const char *name; /* of the threads, for ps and debuggers */
    size_t threads;
    size_t most_waiting;
    bool background; /* runs at a low priority, on all cores but one */
} workers_options;

struct workers;

struct workers *workers_start(const workers_options *options);
/* False when the queue is full. */
bool workers_submit(struct workers *workers, struct job *job);
/* Jobs that are waiting or running. */
size_t workers_load(struct workers *workers);
/* Finishes the jobs in hand. NULL is allowed. */
void workers_stop(struct workers *workers);
