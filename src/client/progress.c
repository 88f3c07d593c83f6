#include "client/progress.h"

#include "os/clock.h"

#include <stdio.h>
#include <unistd.h>

#define REDRAW_SECONDS 0.1
#define WIPE_LINE "\r\033[K"

bool progress_start(struct progress *progress, const char *label)
{
    *progress = (struct progress){.label = isatty(STDERR_FILENO) ? label : NULL};
    return progress->label;
}

void progress_show(struct progress *progress, size_t sent, size_t size)
{
    double now = clock_seconds();
    if (!progress->label || !size || progress->all_sent || (sent < size && now - progress->shown_at < REDRAW_SECONDS))
        return;
    progress->shown_at = now;
    progress->all_sent = sent >= size;
    bool large = size >= 1000000;
    fprintf(stderr, WIPE_LINE "%s: %zu%% of %.1f %s%s", progress->label, sent * 100 / size,
            (double)size / (large ? 1e6 : 1e3), large ? "MB" : "kB",
            progress->all_sent ? "; waiting for the daemon" : "");
}

void progress_say(struct progress *progress, const char *state)
{
    double now = clock_seconds();
    if (!progress->label || now - progress->shown_at < REDRAW_SECONDS)
        return;
    progress->shown_at = now;
    fprintf(stderr, WIPE_LINE "%s: %s", progress->label, state);
}

void progress_finish(struct progress *progress)
{
    if (progress->label)
        fputs(WIPE_LINE, stderr);
    progress->label = NULL;
}
