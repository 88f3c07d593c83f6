#include "cli/landing_rows.h"

#include "base/number.h"
#include "base/text.h"
#include "codec/landing.h"

static void add_answer(buffer *out, const struct landing_row *row)
{
    const struct landing *found = row->found;
    if (!found->moved) {
        buffer_text(out, "index -1: ");
        add_plain(out, found->reason);
        return;
    }
    const struct landing_entry *entry = &found->entries[found->index];
    buffer_format(out, "index %zu at %.6g s (normalized %.4g), %s edge %+.6g", found->index, entry->time,
                  found->normalized_time, edge_names[row->query->edge], entry->step);
    if (*entry->path) {
        buffer_text(out, " on ");
        add_plain(out, entry->path);
    }
}

static void add_length_column(buffer *out, double length)
{
    if (isnan(length))
        buffer_format(out, " %11s", "-");
    else
        buffer_format(out, " %11.6g", tidy(length));
}

static void add_detail_table(buffer *out, const struct landing *found)
{
    buffer_format(out, "  the same for thresholds from %.6g", tidy(found->lowest_threshold));
    buffer_format(out, found->moved ? " to just below %.6g\n" : " up\n", found->threshold_limit);
    buffer_format(out, "  %6s %11s %11s %11s  path and sprite\n", "index", "time", "edge", "step");
    for (size_t i = 0; i < found->entry_count; i++) {
        const struct landing_entry *entry = &found->entries[i];
        buffer_format(out, "%c %6zu %11.6g", found->moved && i == found->index ? '>' : ' ', i, entry->time);
        add_length_column(out, entry->edge);
        add_length_column(out, entry->step);
        buffer_text(out, "  ");
        add_plain(out, path_label(entry->path));
        if (entry->sprite) {
            buffer_char(out, ' ');
            add_plain(out, sprite_label(entry->sprite));
        }
        buffer_char(out, '\n');
    }
}

void add_text_row(buffer *out, const struct landing_row *row)
{
    if (!row->found) {
        add_failure_line(out, row->item, row->failure);
        return;
    }
    add_title(out, row->item);
    buffer_text(out, ": ");
    add_answer(out, row);
    if (row->item->asset->assumed) {
        buffer_text(out, " [assuming ");
        add_assumptions(out, row->item->asset->assumed, row->sheet);
        buffer_char(out, ']');
    }
    buffer_char(out, '\n');
    if (row->query->detail)
        add_detail_table(out, row->found);
}

void add_json_row(buffer *out, const struct landing_row *row)
{
    writer json = {out};
    open_object(&json, NULL);
    write_source(&json, row->item);
    if (row->found)
        write_landing(&json, row->query, row->found);
    else
        write_text(&json, "error", row->failure);
    if (row->found)
        write_assumptions(&json, row->item->asset->assumed, row->sheet);
    close_object(&json);
}

/* Spreadsheets skip blanks, tabs and line ends before a formula, and some take the full-width signs too. */
static bool starts_formula(const char *text)
{
    static const char *const signs[] = {"=", "+", "-", "@", "\t", "\r", "\n", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"};
    text += strspn(text, " \"");
    for (size_t i = 0; i < COUNT(signs); i++)
        if (text_starts_with(text, signs[i]))
            return true;
    return false;
}

/* Inside quotes. A spreadsheet that splits at semicolons or tabs can start a cell after one, or after a line's end. */
static void add_inert(buffer *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        bool starts_cell = at == text || strchr(";\t\r\n", at[-1]);
        if (starts_cell && starts_formula(at))
            buffer_char(out, '\'');
        if (*at == '"')
            buffer_char(out, '"');
        buffer_char(out, *at);
    }
}

static void add_text_cell(buffer *out, const char *text)
{
    if (text) {
        buffer_char(out, '"');
        add_inert(out, text);
        buffer_char(out, '"');
    }
    buffer_char(out, ',');
}

static void add_number_cell(buffer *out, double number)
{
    char digits[NUMBER_ROOM];
    if (isfinite(number))
        buffer_add(out, digits, format_rounded(digits, number));
    buffer_char(out, ',');
}

void add_csv_row(buffer *out, const struct landing_row *row)
{
    const struct landing unanswered = {.normalized_time = NAN}, *found = row->found ? row->found : &unanswered;
    const struct landing_entry *entry = answer_of(found);
    add_text_cell(out, row->item->path);
    add_text_cell(out, row->item->name);
    add_number_cell(out, !row->found ? NAN : found->moved ? (double)found->index : -1);
    add_number_cell(out, entry->time);
    add_number_cell(out, found->normalized_time);
    add_text_cell(out, entry->path);
    add_number_cell(out, entry->step);
    add_text_cell(out, found->code);
    add_text_cell(out, found->reason);
    add_text_cell(out, row->failure);
    buffer_char(out, '"');
    for (size_t i = 0; i < found->warnings.count; i++) {
        buffer_text(out, i ? " | " : "");
        add_inert(out, found->warnings.items[i].message);
    }
    buffer_text(out, "\",\"");
    add_assumptions(out, row->found ? row->item->asset->assumed : 0, row->sheet);
    buffer_text(out, "\"\n");
}
