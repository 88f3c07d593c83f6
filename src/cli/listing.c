#include "cli/listing.h"

#include "base/text.h"
#include "cli/command.h"
#include "os/files.h"

const char *why_no_clip(const struct scan_item *item)
{
    if (!item->asset)
        return item->failure->message;
    return item->asset->clip ? NULL : "this is a rig, not a clip; name its clips, and give it as --rig";
}

const char *why_no_posed_clip(const struct scan_item *item)
{
    if (!item->asset || !item->asset->rig_damage)
        return why_no_clip(item);
    const char *message =
        arena_format(item->scratch,
                     item->asset->rig ? "a part of its rig cannot be read: %s"
                                      : "it has no rig, and a prefab that may be its rig cannot be read: %s",
                     item->asset->rig_damage->message);
    return message ? message : item->asset->rig_damage->message;
}

static bool append_notice(struct arena *arena, notice_list *list, notice item)
{
    notice *added = list_add(arena, list);
    if (added)
        *added = item;
    return added != NULL;
}

bool add_file_warnings(const struct scan_item *item, notice_list *warnings, error *err)
{
    const notice_list *of_file = &item->asset->warnings;
    notice_list all = {0};
    bool names_dangling = false; /* a reader knows why a reference dangles, so its warning is the better one */
    for (size_t i = 0; i < of_file->count; i++) {
        names_dangling |= text_equal(of_file->items[i].code, CODE_DANGLING);
        if (!append_notice(item->scratch, &all, of_file->items[i]))
            return fail_memory(err);
    }
    for (size_t i = 0; i < warnings->count; i++)
        if (!(names_dangling && text_equal(warnings->items[i].code, CODE_DANGLING)) &&
            !append_notice(item->scratch, &all, warnings->items[i]))
            return fail_memory(err);
    *warnings = all;
    return true;
}

bool add_rig_warnings(struct arena *arena, const struct scan_item *item, notice_list *warnings, error *err)
{
    static const char *const codes[] = {
        CODE_DANGLING,      "dangling-prefab",        "missing-object",         "out-of-plane",
        "ik-not-evaluated", "skinning-not-evaluated", "draw-mode-not-evaluated"};
    const notice_list *of_rig = &item->asset->rig_warnings;
    for (size_t i = 0; i < of_rig->count; i++)
        for (size_t k = 0; k < COUNT(codes); k++)
            if (text_equal(of_rig->items[i].code, codes[k]) && !append_notice(arena, warnings, of_rig->items[i]))
                return fail_memory(err);
    return true;
}

void add_plain(buffer *out, const char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        uint32_t code = 0;
        size_t size = utf8_decode(text, left, &code);
        bool printable = size > 0 && code >= 0x20 && (code < 0x7F || code > 0x9F);
        if (printable)
            buffer_add(out, text, size);
        else
            buffer_format(out, "\\x%02x", (unsigned char)*text);
        text += printable ? size : 1;
        left -= printable ? size : 1;
    }
}

void add_title(buffer *out, const struct scan_item *item)
{
    add_plain(out, item->path);
    if (item->asset && item->asset->tag) {
        buffer_char(out, '#');
        add_plain(out, item->asset->tag);
    }
}

void add_failure_line(buffer *out, const struct scan_item *item, const char *failure)
{
    add_title(out, item);
    buffer_text(out, ": error: ");
    add_plain(out, failure);
    buffer_char(out, '\n');
}

/* A reader's message starts with its file, which the line has named already. */
static const char *without_source(const struct scan_item *item, const char *message)
{
    size_t size = strlen(item->asset->source);
    bool repeats = text_starts_with(message, item->asset->source) && text_starts_with(message + size, ": ");
    return repeats ? message + size + 2 : message;
}

void add_warning_lines(buffer *out, const struct scan_item *item, const notice_list *warnings)
{
    for (size_t i = 0; i < warnings->count; i++) {
        add_title(out, item);
        buffer_text(out, ": warning: ");
        add_plain(out, without_source(item, warnings->items[i].message));
        buffer_char(out, '\n');
    }
}

void add_assumptions(buffer *out, unsigned assumed, const sheet_options *sheet)
{
    if (assumed & ASSUMED_FRAME_RATE)
        buffer_format(out, "%g frames a second%s", sheet->frame_rate, assumed > ASSUMED_FRAME_RATE ? ", " : "");
    if (assumed & ASSUMED_PIVOT)
        buffer_format(out, "pivot %g,%g%s", sheet->pivot.x, sheet->pivot.y,
                      assumed & ASSUMED_PIXELS_PER_UNIT ? ", " : "");
    if (assumed & ASSUMED_PIXELS_PER_UNIT)
        buffer_format(out, "%g pixels a unit", sheet->pixels_per_unit);
}

void write_source(writer *json, const struct scan_item *item)
{
    write_text(json, "source", item->path);
    write_text(json, "name", item->name);
}

void print_bytes(bytes text, FILE *to)
{
    if (text.size)
        fwrite(text.data, 1, text.size, to);
}

void print_json_row(bytes row, size_t index, size_t count)
{
    print_bytes(row, stdout);
    fputs(index + 1 < count ? ",\n" : "\n", stdout);
}

bool save_output(const char *path, buffer *content, error *err)
{
    bool saved = content->failed ? fail_memory(err)
                                 : make_parent_folders(path, err) && file_write(path, buffer_bytes(content), err);
    buffer_free(content);
    return saved;
}

int report_no_clips(void)
{
    fputs("splitpin: no clips were found; name Unity .anim files, Aseprite files, sheets' JSON, a folder that holds "
          "some, or a folder of numbered PNGs\n",
          stderr);
    return EXIT_FAILED;
}
