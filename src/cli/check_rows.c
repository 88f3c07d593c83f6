#include "cli/check_rows.h"

#include "codec/check.h"

static void add_finding_line(buffer *out, const struct scan_item *item, const struct finding *finding)
{
    add_title(out, item);
    buffer_format(out, ": %s: ", severity_names[finding->severity]);
    add_plain(out, finding->part ? path_label(finding->part) : "the clip");
    buffer_format(out, " at %.6g s: ", finding->time);
    add_plain(out, finding->message);
    buffer_format(out, " [%s]\n", check_rule_names[finding->rule]);
}

void add_finding_lines(buffer *out, const struct check_row *row)
{
    if (!row->report)
        add_failure_line(out, row->item, row->failure);
    for (size_t i = 0; row->report && i < row->report->findings.count; i++)
        add_finding_line(out, row->item, &row->report->findings.items[i]);
}

void add_findings_json(buffer *out, const struct check_row *row)
{
    writer json = {out};
    open_object(&json, NULL);
    write_source(&json, row->item);
    if (row->report) {
        write_check_report(&json, row->report);
        write_assumptions(&json, row->item->asset->assumed, row->sheet);
    } else {
        write_flag(&json, "passed", false);
        write_text(&json, "error", row->failure);
    }
    close_object(&json);
}

static void add_attribute(buffer *out, const char *name, const char *text)
{
    buffer_format(out, " %s=\"", name);
    buffer_markup(out, text);
    buffer_char(out, '"');
}

/* Ends a start tag that is open, and adds the row's lines and the end tag. */
static void add_lines_element(buffer *out, const char *element, const struct check_row *row)
{
    buffer lines = {0};
    add_finding_lines(&lines, row);
    if (row->report)
        add_warning_lines(&lines, row->item, &row->report->warnings);
    buffer_char(&lines, '\0');
    buffer_char(out, '>');
    out->failed |= lines.failed;
    if (!lines.failed)
        buffer_markup(out, lines.data);
    buffer_format(out, "</%s>", element);
    buffer_free(&lines);
}

static const struct finding *first_error(const struct check_report *report)
{
    const struct finding *finding = report->findings.items;
    while (finding->severity != SEVERITY_ERROR)
        finding++;
    return finding;
}

/* One <failure> holds all of a clip's findings, because most readers of JUnit show only the first. */
void add_test_case(buffer *out, const struct check_row *row)
{
    buffer_text(out, "    <testcase");
    add_attribute(out, "classname", row->item->path);
    add_attribute(out, "name", row->item->name);
    add_attribute(out, "file", row->item->path);
    buffer_char(out, '>');
    if (!row->report) {
        buffer_text(out, "<error");
        add_attribute(out, "message", row->failure);
        add_lines_element(out, "error", row);
    } else if (row->report->error_count) {
        buffer_text(out, "<failure");
        add_attribute(out, "type", check_rule_names[first_error(row->report)->rule]);
        add_attribute(out, "message", first_error(row->report)->message);
        add_lines_element(out, "failure", row);
    } else if (row->report->findings.count || row->report->warnings.count) {
        buffer_text(out, "<system-out");
        add_lines_element(out, "system-out", row);
    }
    buffer_text(out, "</testcase>\n");
}

void open_junit(buffer *out, const check_totals *totals)
{
    buffer_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    for (int inner = 0; inner < 2; inner++)
        buffer_format(out, "%s name=\"splitpin check\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
                      inner ? "  <testsuite" : "<testsuites", totals->rows, totals->failed, totals->unchecked);
}

void close_junit(buffer *out)
{
    buffer_text(out, "  </testsuite>\n</testsuites>\n");
}
