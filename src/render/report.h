/* One self-contained HTML page of motion plots. */
#pragma once

#include "render/plot.h"

/* One clip on the page. */
typedef struct {
    const char *source, *name;
    const char *failure; /* why it has no answer, or NULL */
    const char *answer;  /* in words */
    bool moved;
    bytes details; /* markup: its plot and its warnings */
} report_entry;

/* Fills `entry` from a clip that was answered; safe beside other calls with other arenas. What it makes is in `keep`;
 * `source` and the plot's title, which becomes the name, are borrowed. `warnings` are those of reading the file, and
 * may be NULL. For a clip that failed, set `source`, `name` and `failure` instead. */
bool describe_landing(struct arena *scratch, struct arena *keep, const char *source, const motion_plot *plot,
                      const notice_list *warnings, report_entry *entry, error *err);

void write_report(const struct landing_query *query, const report_entry *entries, size_t count, buffer *out);
