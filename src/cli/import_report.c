#include "cli/import_report.h"

#include "base/text.h"
#include "cli/command.h"
#include "codec/writer.h"

#include <stdio.h>

static const char *const list_names[REPORT_LISTS] = {"rigs", "clips", "conflicts", "warnings", "errors"};
static const char *const item_names[REPORT_LISTS] = {"rig", "clip", "conflict", "warning", "error"};

static const char *text_of(const json_t *item, const char *member)
{
    const char *text = json_string_value(json_object_get(item, member));
    return text ? text : "";
}

/* A file's name must not be able to steer a terminal. */
static void print_line(FILE *to, const char *text)
{
    for (; *text; text++)
        putc((unsigned char)*text < ' ' || *text == 0x7F ? '?' : *text, to);
    putc('\n', to);
}

static void tell_assumed(const json_t *assumed, const char *member, const char *option, bool *told)
{
    const json_t *value = json_object_get(assumed, member);
    if (!value || *told)
        return;
    *told = true;
    fprintf(stderr, "splitpin: note: where a file gives none, %s is ", option);
    if (json_is_array(value))
        fprintf(stderr, "%g,%g\n", json_number_value(json_array_get(value, 0)),
                json_number_value(json_array_get(value, 1)));
    else
        fprintf(stderr, "%g\n", json_number_value(value));
}

static bool add_item(struct import_report *report, size_t list, const json_t *item, error *err)
{
    if (list > REPORT_CLIPS) {
        fflush(stdout);
        fprintf(stderr, "splitpin: %s: ", item_names[list]);
        print_line(stderr, text_of(item, "message"));
    } else if (!report->as_json) {
        printf("%-9s  %-4s  ", text_of(item, "status"), item_names[list]);
        print_line(stdout, text_of(item, "id"));
    }
    report->changed += list <= REPORT_CLIPS && !text_equal(text_of(item, "status"), "unchanged");
    return text_list_add(report->arena, &report->items[list], json_to_text(report->arena, item)) || fail_memory(err);
}

bool import_report_reply(struct import_report *report, bytes reply, error *err)
{
    const json_t *root = parse_json(report->arena, reply, err), *item;
    size_t index;
    for (size_t list = 0; list < REPORT_LISTS; list++) {
        const json_t *items = json_object_get(root, list_names[list]);
        if (!json_is_array(items))
            return fail(err, ERROR_UNREADABLE, "the server did not answer as Splitpin does; check --server");
        json_array_foreach (items, index, item)
            if (!add_item(report, list, item, err))
                return false;
    }
    fflush(stdout);
    json_array_foreach (json_object_get(root, "clips"), index, item) {
        const json_t *assumed = json_object_get(item, "assumed");
        tell_assumed(assumed, "frameRate", "--frame-rate", &report->assumed_frame_rate);
        tell_assumed(assumed, "pivot", "--pivot", &report->assumed_pivot);
        tell_assumed(assumed, "pixelsPerUnit", "--pixels-per-unit", &report->assumed_pixels_per_unit);
    }
    return true;
}

bool import_report_unread(struct import_report *report, const char *path, const error *cause, error *err)
{
    const char *message = arena_format(report->arena, "%s: %s", path, cause->message);
    if (!message)
        return fail_memory(err);
    buffer out = {0};
    writer json = {.out = &out};
    open_object(&json, NULL);
    write_text(&json, "source", path);
    write_text(&json, "code", "unreadable");
    write_text(&json, "message", message);
    close_object(&json);
    bytes text;
    const json_t *item = buffer_keep(&out, report->arena, &text, err) ? parse_json(report->arena, text, err) : NULL;
    return item && add_item(report, REPORT_ERRORS, item, err);
}

static void print_json(const struct import_report *report)
{
    for (size_t list = 0; list < REPORT_LISTS; list++) {
        printf("%s\"%s\": [", list ? ",\n " : "{", list_names[list]);
        for (size_t i = 0; i < report->items[list].count; i++)
            printf("%s\n  %s", i ? "," : "", report->items[list].items[i]);
        putchar(']');
    }
    puts("}");
}

static void print_count(const struct import_report *report, size_t list)
{
    size_t count = report->items[list].count;
    fprintf(stderr, "%zu %s", count, count == 1 ? item_names[list] : list_names[list]);
}

int import_report_finish(const struct import_report *report, bool complete)
{
    size_t documents = report->items[REPORT_RIGS].count + report->items[REPORT_CLIPS].count;
    size_t faults = report->items[REPORT_CONFLICTS].count + report->items[REPORT_ERRORS].count;
    if (report->as_json && (complete || documents))
        print_json(report);
    if (fflush(stdout) != 0 || !complete)
        return EXIT_FAILED;
    if (documents + faults == 0) {
        fputs("splitpin: no clip or rig was found in those paths\n", stderr);
        return EXIT_FAILED;
    }
    fputs("splitpin: ", stderr);
    print_count(report, REPORT_RIGS);
    fputs(" and ", stderr);
    print_count(report, REPORT_CLIPS);
    fprintf(stderr, ", %zu new or changed", report->changed);
    for (size_t list = REPORT_CONFLICTS; list < REPORT_LISTS; list++) {
        if (report->items[list].count == 0)
            continue;
        fputs("; ", stderr);
        print_count(report, list);
    }
    fputc('\n', stderr);
    return faults ? EXIT_FAILED : EXIT_DONE;
}
