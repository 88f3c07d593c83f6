/* One line on a terminal's standard error that follows an upload or a render and is then wiped. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* All zeroes shows nothing. */
struct progress {
    const char *label;
    double shown_at; /* by clock_seconds */
    bool all_sent;
};

/* False, and nothing is shown, when standard error is no terminal. */
bool progress_start(struct progress *progress, const char *label);
void progress_show(struct progress *progress, size_t sent, size_t size);
/* Shows `state` after the label, unless the line was drawn a moment ago. */
void progress_say(struct progress *progress, const char *state);
void progress_finish(struct progress *progress);
