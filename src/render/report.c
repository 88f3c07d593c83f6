#include "render/report.h"

/* The policy forbids every script and every request, so the page is the same wherever it is opened. */
static const char page_head[] =
    "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src "
    "'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>Landing report</title>\n<style>\n"
    "body { max-width: 840px; margin: 2em auto; padding: 0 1em; font: 15px/1.45 system-ui, sans-serif;\n"
    "  color: #26232b; background: #f5f3ee; overflow-wrap: anywhere }\n"
    "table, section { width: 100%; box-sizing: border-box; margin: 1.2em 0; padding: 12px 20px; background: #fff;\n"
    "  border: 1px solid #e2ded4; border-radius: 8px }\n"
    "section { content-visibility: auto; contain-intrinsic-size: auto 540px }\n"
    "td:nth-child(-n+2) { min-width: 12em }\n"
    "th, td { padding: 2px 12px 2px 0; text-align: left; vertical-align: top }\n"
    "h2 { margin: 0; font-size: 13px; font-weight: 400; color: #77727d }\n"
    "svg { max-width: 100%; height: auto } a { color: #1f7f8c } ul { color: #8a5800 }\n"
    ".still { color: #77727d } .failed { color: #d63a20 }\n"
    "</style>\n</head>\n<body>\n<h1>Landing report</h1>\n";

static void write_element(buffer *out, const char *before, const char *text, const char *after)
{
    buffer_text(out, before);
    buffer_markup(out, text);
    buffer_text(out, after);
}

static void write_warnings(buffer *out, const notice_list *warnings)
{
    if (!warnings || !warnings->count)
        return;
    buffer_text(out, "<ul>\n");
    for (size_t i = 0; i < warnings->count; i++)
        write_element(out, "<li>", warnings->items[i].message, "</li>\n");
    buffer_text(out, "</ul>\n");
}

bool describe_landing(struct arena *scratch, struct arena *keep, const char *source, const motion_plot *plot,
                      const notice_list *warnings, report_entry *entry, error *err)
{
    *entry = (report_entry){source, plot->title, NULL, answer_in_words(keep, plot->found), plot->found->moved};
    if (!entry->answer)
        return fail_memory(err);
    buffer details = {0};
    error why;
    if (!write_plot(scratch, plot, &details, &why)) {
        details.size = 0;
        write_element(&details, "<p class=\"failed\">No plot: ", why.message, "</p>\n");
    }
    write_warnings(&details, warnings);
    write_warnings(&details, &plot->found->warnings);
    return buffer_keep(&details, keep, &entry->details, err);
}

static void write_summary(const struct landing_query *query, const report_entry *entries, size_t count, buffer *out)
{
    size_t moved = 0, broken = 0;
    for (size_t i = 0; i < count; i++) {
        moved += entries[i].moved;
        broken += entries[i].failure != NULL;
    }
    buffer_format(
        out, "<p>%zu with a landing, %zu without, %zu failed.<br>Threshold %g on the %s edge of the %s, in %s space",
        moved, count - moved - broken, broken, query->threshold, edge_names[query->edge], measure_names[query->measure],
        space_names[query->space]);
    if (query->path)
        write_element(out, ", for the path “", query->path, "”");
    buffer_text(out, ".</p>\n");
}

static void write_contents(const report_entry *entries, size_t count, buffer *out)
{
    buffer_text(out, "<table>\n<tr><th>Clip</th><th>Answer</th><th>File</th></tr>\n");
    for (size_t i = 0; i < count; i++) {
        const report_entry *entry = &entries[i];
        buffer_format(out, "<tr><td><a href=\"#clip-%zu\">", i);
        write_element(out, "", entry->name, "</a></td>");
        buffer_format(out, "<td class=\"%s\">", entry->failure ? "failed" : entry->moved ? "moved" : "still");
        write_element(out, "", entry->failure ? "failed" : entry->answer, "</td>");
        write_element(out, "<td>", entry->source, "</td></tr>\n");
    }
    buffer_text(out, "</table>\n");
}

void write_report(const struct landing_query *query, const report_entry *entries, size_t count, buffer *out)
{
    buffer_text(out, page_head);
    write_summary(query, entries, count, out);
    write_contents(entries, count, out);
    for (size_t i = 0; i < count; i++) {
        buffer_format(out, "<section id=\"clip-%zu\">\n", i);
        write_element(out, "<h2>", entries[i].source, "</h2>\n");
        if (entries[i].failure)
            write_element(out, "<p class=\"failed\">", entries[i].failure, "</p>\n");
        buffer_add(out, entries[i].details.data, entries[i].details.size);
        buffer_text(out, "</section>\n");
    }
    buffer_text(out, "</body>\n</html>\n");
}
