/* One clip's findings as lines of text, a JSON object or a JUnit test case. */
#pragma once

#include "cli/listing.h"
#include "solve/check/check.h"

struct check_row {
    const struct scan_item *item;
    const sheet_options *sheet;
    const struct check_report *report; /* NULL when the clip could not be checked */
    const char *failure;
};

void add_finding_lines(buffer *out, const struct check_row *row);
void add_findings_json(buffer *out, const struct check_row *row);
void add_test_case(buffer *out, const struct check_row *row);

typedef struct {
    size_t rows;
    size_t failed;           /* with a finding that is an error */
    size_t unchecked;        /* with a failure */
    size_t errors, warnings; /* findings */
} check_totals;

/* What comes before and after the test cases. */
void open_junit(buffer *out, const check_totals *totals);
void close_junit(buffer *out);
