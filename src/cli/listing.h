/* What `landing` and `check` share: each clip's output is made on the thread that read it, and printed in order. */
#pragma once

#include "codec/writer.h"
#include "ops/scan.h"
#include "solve/landing/landing.h"

#include <stdio.h>

/* Why the item has no clip to measure, or NULL. */
const char *why_no_clip(const struct scan_item *item);
/* The same where its rig counts too, so that a damaged prefab is not taken for a clip that moves less. */
const char *why_no_posed_clip(const struct scan_item *item);

static inline struct subject subject_of(const struct scan_item *item)
{
    return (struct subject){item->asset->clip, item->asset->rig, &item->images};
}

/* Puts the warnings of reading the file in front of those of measuring it. */
bool add_file_warnings(const struct scan_item *item, notice_list *warnings, error *err);
/* Appends those warnings of reading its prefab that make the posed picture differ from Unity's. */
bool add_rig_warnings(struct arena *arena, const struct scan_item *item, notice_list *warnings, error *err);

/* Text for a terminal: control characters are spelt out, so that a name cannot start a line or an escape sequence. */
void add_plain(buffer *out, const char *text);
/* The file, and after a '#' the tag if there is one. */
void add_title(buffer *out, const struct scan_item *item);
void add_failure_line(buffer *out, const struct scan_item *item, const char *failure);
/* Lines for stderr. */
void add_warning_lines(buffer *out, const struct scan_item *item, const notice_list *warnings);

/* The sheet options that stood in for what a file lacks, in words; nothing for none. */
void add_assumptions(buffer *out, unsigned assumed, const sheet_options *sheet);

/* `source` and `name`, as members of the object that is open. */
void write_source(writer *json, const struct scan_item *item);

/* One item of a JSON array, on a line of its own. */
void print_json_row(bytes row, size_t index, size_t count);
void print_bytes(bytes text, FILE *to);
/* Writes a report, making its folder if need be, and frees the buffer. */
bool save_output(const char *path, buffer *content, error *err);
/* The exit code of a scan that found nothing. */
int report_no_clips(void);
