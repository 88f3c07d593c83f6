/* splitpin landing */
#include "codec/landing.h"
#include "base/text.h"
#include "cli/file_options.h"
#include "cli/landing_rows.h"
#include "render/report.h"

struct landing_job {
    struct landing_query query;
    scan_options files;
    bool json, csv, require;
    const char *report;
};

typedef enum { CLIP_MOVED, CLIP_STILL, CLIP_LACKS_PATH, CLIP_UNRESOLVED, CLIP_FAILED, VERDICT_COUNT } verdict;

struct answer {
    bytes row, messages;
    verdict verdict;
    report_entry report;
};

static bool warns_of(const struct landing *found, const char *code)
{
    for (size_t i = 0; i < found->warnings.count; i++)
        if (text_equal(found->warnings.items[i].code, code))
            return true;
    return false;
}

static verdict verdict_of(const struct landing *found)
{
    if (!found)
        return CLIP_FAILED;
    if (found->moved)
        return CLIP_MOVED;
    if (text_equal(found->code, CODE_UNRESOLVED) ||
        (text_equal(found->code, CODE_NOTHING_DRAWN) && warns_of(found, CODE_DANGLING)))
        return CLIP_UNRESOLVED;
    return text_equal(found->code, CODE_NO_SUCH_PATH) ? CLIP_LACKS_PATH : CLIP_STILL;
}

static bool describe(const struct landing_row *row, struct arena *keep, report_entry *entry, error *err)
{
    const struct scan_item *item = row->item;
    const char *failure = row->failure;
    if (row->found) {
        struct subject subject = subject_of(item);
        motion_plot plot = {item->name, &subject, row->query, row->found};
        if (describe_landing(item->scratch, keep, item->path, &plot, NULL, entry, err))
            return true;
        failure = err->message; /* one plot that cannot be drawn must not cost the others */
    }
    *entry = (report_entry){item->path, item->name, arena_text(keep, failure)};
    return entry->failure || fail_memory(err);
}

static bool keep_answer(const struct landing_job *job, const struct landing_row *row, struct arena *keep,
                        struct answer *answer, error *err)
{
    row_format *add_row = job->json ? add_json_row : job->csv ? add_csv_row : add_text_row;
    buffer out = {0};
    add_row(&out, row);
    if (!buffer_keep(&out, keep, &answer->row, err))
        return false;
    if (row->found && add_row == add_text_row) {
        add_warning_lines(&out, row->item, &row->found->warnings);
    } else if (!row->found && add_row != add_text_row) {
        add_text_row(&out, row); /* the rows are probably going to a file, and the log should still say why */
    }
    answer->verdict = verdict_of(row->found);
    return buffer_keep(&out, keep, &answer->messages, err) &&
           (!job->report || describe(row, keep, &answer->report, err));
}

static bool measure_clip(void *context, const struct scan_item *item, struct arena *keep, void **result, error *err)
{
    const struct landing_job *job = context;
    bool posed = job->query.space == SPACE_WORLD;
    struct landing_row row = {item, &job->files.sheet, &job->query,
                              .failure = posed ? why_no_posed_clip(item) : why_no_clip(item)};
    struct landing found;
    error failure;
    if (!row.failure) {
        struct subject subject = subject_of(item);
        if (find_landing(item->scratch, &subject, &job->query, &found, &failure) &&
            add_file_warnings(item, &found.warnings, &failure) &&
            (!posed || add_rig_warnings(item->scratch, item, &found.warnings, &failure)))
            row.found = &found;
        else
            row.failure = failure.message;
    }
    *result = arena_new(keep, struct answer);
    return (*result || fail_memory(err)) && keep_answer(job, &row, keep, *result, err);
}

static void print_answers(const struct landing_job *job, const scan_results *answers)
{
    fputs(job->json ? "[\n" : job->csv ? CSV_HEADER : "", stdout);
    for (size_t i = 0; i < answers->count; i++) {
        const struct answer *answer = answers->items[i];
        if (job->json)
            print_json_row(answer->row, i, answers->count);
        else
            print_bytes(answer->row, stdout);
    }
    fputs(job->json ? "]\n" : "", stdout);
    fflush(stdout);
    for (size_t i = 0; i < answers->count; i++)
        print_bytes(((const struct answer *)answers->items[i])->messages, stderr);
}

static bool save_report(struct arena *arena, const struct landing_job *job, const scan_results *answers, error *err)
{
    report_entry *entries = arena_raw(arena, answers->count, sizeof *entries);
    if (!entries)
        return fail_memory(err);
    for (size_t i = 0; i < answers->count; i++)
        entries[i] = ((const struct answer *)answers->items[i])->report;
    buffer page = {0};
    write_report(&job->query, entries, answers->count, &page);
    return save_output(job->report, &page, err);
}

static bool complain(size_t count, size_t total, const char *what)
{
    if (count)
        fprintf(stderr, "splitpin: %zu of %zu clip%s %s\n", count, total, total == 1 ? "" : "s", what);
    return count > 0;
}

static int judge(const struct landing_job *job, const scan_results *answers)
{
    size_t counts[VERDICT_COUNT] = {0}, total = answers->count;
    if (!total)
        return report_no_clips();
    for (size_t i = 0; i < total; i++)
        counts[((const struct answer *)answers->items[i])->verdict]++;
    bool path_unmatched = counts[CLIP_LACKS_PATH] && counts[CLIP_LACKS_PATH] + counts[CLIP_FAILED] == total;
    size_t unlanded = counts[CLIP_STILL] + counts[CLIP_LACKS_PATH];

    bool bad = complain(counts[CLIP_FAILED], total, "could not be measured");
    bad |= complain(counts[CLIP_UNRESOLVED], total, "had no sprite that resolves");
    bad |=
        complain(path_unmatched ? counts[CLIP_LACKS_PATH] : 0, total, "had nothing at --path, and no other clip did");
    bad |= complain(job->require ? unlanded : 0, total, "had no landing, which --require asks for");
    return bad ? EXIT_FAILED : EXIT_DONE;
}

static void read_only_what_is_needed(struct landing_job *job)
{
    job->files.no_originals = true;
    job->files.join_rigs = job->query.space == SPACE_WORLD;
    /* With a path, the other curves tell one that is mistyped from one that has no sprite keys. */
    job->files.sprite_keys_only = job->query.space == SPACE_LOCAL && !job->query.path;
    job->files.bounds_only = job->query.measure == MEASURE_BOUNDS && !job->report;
}

int command_landing(struct invocation *invocation)
{
    struct landing_job job = {.query = landing_defaults(), .files = scan_defaults()};
    field options[] = {
        [LANDING_FIELD_COUNT] = {"json", FIELD_FLAG, &job.json, .help = "print a JSON array, one object a clip"},
        {"csv", FIELD_FLAG, &job.csv, .help = "print CSV, one record a clip"},
        {"require", FIELD_FLAG, &job.require, .help = "exit 1 when a clip has no landing"},
        {"report", FIELD_TEXT, &job.report, .placeholder = "FILE.html", .help = "also write a page of motion plots"},
    };
    landing_fields(&job.query, options);
    int exit_code;
    if (!read_file_options(invocation, options, COUNT(options), &job.files, &exit_code))
        return exit_code;
    if (job.json && job.csv)
        return report_usage(invocation, "choose one of --json and --csv");
    read_only_what_is_needed(&job);

    scan_results answers = {0};
    error err;
    if (!scan_each(invocation->arena, &job.files, measure_clip, &job, &answers, &err))
        return report_failure(&err);
    print_answers(&job, &answers);
    exit_code = judge(&job, &answers);
    return !job.report || save_report(invocation->arena, &job, &answers, &err) ? exit_code : report_failure(&err);
}
