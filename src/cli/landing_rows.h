/* One clip's landing as a line of text, a JSON object or a CSV record. */
#pragma once

#include "cli/listing.h"

struct landing_row {
    const struct scan_item *item;
    const sheet_options *sheet;
    const struct landing_query *query;
    const struct landing *found; /* NULL when the clip failed */
    const char *failure;
};

typedef void row_format(buffer *out, const struct landing_row *row);

row_format add_text_row, add_json_row, add_csv_row;

#define CSV_HEADER "source,name,index,time,normalizedTime,path,delta,code,reason,error,warnings,assumed\n"
