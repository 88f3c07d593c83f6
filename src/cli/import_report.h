/* What `splitpin import` prints: documents on stdout and messages on stderr, as each upload is answered. */
#pragma once

#include "base/buffer.h"

enum { REPORT_RIGS, REPORT_CLIPS, REPORT_CONFLICTS, REPORT_WARNINGS, REPORT_ERRORS, REPORT_LISTS };

struct import_report {
    struct arena *arena;
    bool as_json;                  /* stdout gets the replies' lists, joined, at the end */
    text_list items[REPORT_LISTS]; /* each as JSON */
    size_t changed;
    bool assumed_frame_rate, assumed_pivot, assumed_pixels_per_unit;
};

bool import_report_reply(struct import_report *report, bytes reply, error *err);
/* For a file that failed before it was sent. */
bool import_report_unread(struct import_report *report, const char *path, const error *cause, error *err);
/* Gives the exit code. `complete` says that every upload was answered. */
int import_report_finish(const struct import_report *report, bool complete);
