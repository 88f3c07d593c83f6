/* splitpin check */
#include "base/text.h"
#include "cli/check_rows.h"
#include "cli/file_options.h"
#include "cli/project_settings.h"

struct check_job {
    struct project_settings project;
    struct check_options options;
    scan_options files;
    bool json, verbose;
    const char *junit, *config;
};

struct clip_outcome {
    bytes row, messages, test_case;
    check_totals totals;
    bool has_unshown_warnings, has_path;
    unsigned assumed;
    section_list sections; /* those of splitpin.json that matched */
};

static bool junit_is_stdout(const struct check_job *job)
{
    return text_equal(job->junit, "-");
}

static bool keep_outcome(const struct check_job *job, const struct check_row *row, struct arena *keep,
                         struct clip_outcome *outcome, error *err)
{
    const struct check_report *report = row->report;
    outcome->totals = report ? (check_totals){1, report->error_count > 0, 0, report->error_count,
                                              report->findings.count - report->error_count}
                             : (check_totals){.rows = 1, .unchecked = 1};
    outcome->assumed = report ? row->item->asset->assumed : 0;
    buffer out = {0};
    (job->json ? add_findings_json : add_finding_lines)(&out, row);
    if (!buffer_keep(&out, keep, &outcome->row, err))
        return false;
    if (report && !job->json)
        add_warning_lines(&out, row->item, &report->warnings);
    if (!buffer_keep(&out, keep, &outcome->messages, err))
        return false;
    if (job->junit)
        add_test_case(&out, row);
    return buffer_keep(&out, keep, &outcome->test_case, err);
}

static bool settings_for(const struct check_job *job, const struct scan_item *item, struct arena *keep,
                         struct check_settings *settings, section_list *sections, error *err)
{
    *settings = job->options.settings;
    if (!job->project.config.sections.count)
        return true;
    const char *path = path_in_project(item->scratch, &job->project, item->path, err);
    return path && apply_sections(keep, &job->project.config, path, item->asset ? item->asset->tag : NULL, settings,
                                  sections, err);
}

/* A healthy project has many, such as curves that are not read, and a gate must not bury its findings in them. */
static bool add_reading_warnings(const struct check_job *job, const struct scan_item *item, struct check_report *report,
                                 struct clip_outcome *outcome, error *err)
{
    if (job->verbose || report->findings.count)
        return add_file_warnings(item, &report->warnings, err) &&
               add_rig_warnings(item->scratch, item, &report->warnings, err);
    notice_list of_rig = {0};
    bool listed = add_rig_warnings(item->scratch, item, &of_rig, err);
    outcome->has_unshown_warnings = item->asset->warnings.count + of_rig.count > 0;
    return listed;
}

static bool has_path(const struct scan_item *item, const char *path)
{
    const struct clip *clip = item->asset->clip;
    size_t size = strlen(path);
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const char *own = clip->tracks.items[i].path;
        if (text_starts_with(own, path) && (size == 0 || own[size] == '\0' || own[size] == '/'))
            return true;
    }
    const char *in_rig = item->asset->rig ? path_join(item->scratch, clip->root, path) : NULL;
    return in_rig && rig_find(item->asset->rig, in_rig) != NO_PART;
}

static bool check_item(void *context, const struct scan_item *item, struct arena *keep, void **result, error *err)
{
    const struct check_job *job = context;
    struct clip_outcome *outcome = *result = arena_new(keep, struct clip_outcome);
    if (!outcome)
        return fail_memory(err);
    struct check_row row = {item, &job->files.sheet, .failure = why_no_posed_clip(item)};
    struct check_settings settings;
    struct check_report report;
    error failure;
    bool has_settings = settings_for(job, item, keep, &settings, &outcome->sections, &failure);
    if (!row.failure) {
        struct subject subject = subject_of(item);
        const char *path = job->options.settings.landing.path;
        outcome->has_path = !path || has_path(item, path);
        if (has_settings && check_clip(item->scratch, &subject, &settings, &report, &failure) &&
            add_reading_warnings(job, item, &report, outcome, &failure))
            row.report = &report;
        else
            row.failure = failure.message;
    }
    return keep_outcome(job, &row, keep, outcome, err);
}

/* A row that is no clip's, so that a JSON or JUnit report fails as the command does. */
static bool add_fault(struct arena *arena, const struct check_job *job, struct scan_item item, const char *failure,
                      scan_results *outcomes, error *err)
{
    struct check_row row = {&item, .failure = failure};
    struct clip_outcome *outcome = arena_new(arena, struct clip_outcome);
    void **added = list_add(arena, outcomes);
    if (!row.failure || !outcome || !added)
        return fail_memory(err);
    *added = outcome;
    return keep_outcome(job, &row, arena, outcome, err);
}

static bool add_unmatched(struct arena *arena, const struct check_job *job, const char *pattern, scan_results *outcomes,
                          error *err)
{
    const char *failure = arena_format(
        arena, "no clip matches the entry '%s'; if the clip was moved or renamed, mend the entry", pattern);
    return add_fault(arena, job, (struct scan_item){job->project.file, pattern}, failure, outcomes, err);
}

/* Else a mistyped path would leave every landing unchecked. */
static bool report_unmatched_path(struct arena *arena, const struct check_job *job, scan_results *outcomes, error *err)
{
    const char *path = job->options.settings.landing.path;
    if (path == job->project.config.settings.landing.path)
        return true; /* not typed: the file's path may be for clips outside these PATHs */
    bool any_read = false;
    for (size_t i = 0; i < outcomes->count; i++) {
        const struct clip_outcome *outcome = outcomes->items[i];
        if (outcome->has_path)
            return true;
        any_read |= !outcome->totals.unchecked;
    }
    return !any_read ||
           add_fault(
               arena, job, (struct scan_item){job->files.paths.items[0], path},
               arena_format(arena, "no clip has the landing's path '%s'; a path is exact and case-sensitive", path),
               outcomes, err);
}

/* Else a clip that was renamed would lose its expected time, and pass for ever. */
static bool report_unmatched(struct arena *arena, const struct check_job *job, scan_results *outcomes, error *err)
{
    const struct check_config *config = &job->project.config;
    bool *matched = arena_array(arena, config->sections.count, sizeof *matched);
    text_map scanned = {0};
    if (!matched || !list_scanned(arena, &job->project, &job->files.paths, &scanned))
        return fail_memory(err);
    for (size_t i = 0; i < outcomes->count; i++) {
        const section_list *sections = &((const struct clip_outcome *)outcomes->items[i])->sections;
        for (size_t k = 0; k < sections->count; k++)
            matched[sections->items[k]] = true;
    }
    bool whole = job->files.excludes.count == config->excludes.count; /* --exclude may have hidden any clip */
    for (size_t i = 0; whole && i < config->sections.count; i++) {
        const char *pattern = config->sections.items[i].pattern;
        if (!matched[i] && scan_covers(&scanned, pattern) && !add_unmatched(arena, job, pattern, outcomes, err))
            return false;
    }
    return true;
}

static check_totals print_outcomes(const struct check_job *job, const scan_results *outcomes)
{
    check_totals sum = {0};
    for (size_t i = 0; i < outcomes->count; i++)
        print_bytes(((const struct clip_outcome *)outcomes->items[i])->messages, stderr);
    fputs(job->json ? "[\n" : "", stdout);
    for (size_t i = 0; i < outcomes->count; i++) {
        const struct clip_outcome *outcome = outcomes->items[i];
        const check_totals *own = &outcome->totals;
        sum = (check_totals){sum.rows + own->rows, sum.failed + own->failed, sum.unchecked + own->unchecked,
                             sum.errors + own->errors, sum.warnings + own->warnings};
        if (job->json)
            print_json_row(outcome->row, i, outcomes->count);
        else
            print_bytes(outcome->row, junit_is_stdout(job) ? stderr : stdout);
    }
    fputs(job->json ? "]\n" : "", stdout);
    fflush(stdout);
    return sum;
}

static bool save_junit(const char *path, const scan_results *outcomes, const check_totals *totals, error *err)
{
    buffer xml = {0};
    open_junit(&xml, totals);
    for (size_t i = 0; i < outcomes->count; i++) {
        bytes test_case = ((const struct clip_outcome *)outcomes->items[i])->test_case;
        buffer_add(&xml, test_case.data, test_case.size);
    }
    close_junit(&xml);
    return save_output(path, &xml, err);
}

static void print_notes(const struct check_job *job, const scan_results *outcomes)
{
    size_t count = 0;
    unsigned assumed = 0;
    for (size_t i = 0; i < outcomes->count; i++) {
        const struct clip_outcome *outcome = outcomes->items[i];
        count += outcome->has_unshown_warnings;
        assumed |= outcome->assumed;
    }
    buffer words = {0};
    add_assumptions(&words, assumed, &job->files.sheet);
    if (words.size)
        fprintf(stderr, "splitpin: where a sheet does not say, assuming %.*s\n", (int)words.size, words.data);
    buffer_free(&words);
    if (count)
        fprintf(stderr, "splitpin: --verbose adds notes on reading %zu clip%s, such as a rig that was not found\n",
                count, count == 1 ? "" : "s");
}

static void print_summary(const struct check_job *job, size_t clips, const check_totals *totals)
{
    size_t errors = totals->errors + totals->unchecked;
    fprintf(stderr, "splitpin: checked %zu clip%s with %s: %zu error%s", clips, clips == 1 ? "" : "s",
            job->project.file ? job->project.file : "the default rules", errors, errors == 1 ? "" : "s");
    if (totals->warnings)
        fprintf(stderr, ", and %zu finding%s at warning level", totals->warnings, totals->warnings == 1 ? "" : "s");
    fputc('\n', stderr);
}

static bool read_check_options(struct invocation *invocation, struct check_job *job, int *exit_code)
{
    field options[4 + CHECK_FIELD_COUNT] = {
        {"config", FIELD_TEXT, &job->config, .placeholder = "FILE",
         .help = "the settings (default: the nearest splitpin.json above the first PATH)"},
        {"json", FIELD_FLAG, &job->json, .help = "print a JSON array, one object a clip"},
        {"junit", FIELD_TEXT, &job->junit, .placeholder = "FILE", .help = "also write a JUnit report; - is stdout"},
        {"verbose", FIELD_FLAG, &job->verbose, .help = "also warn of what was passed over in reading clips that pass"},
    };
    job->options = (struct check_options){.settings = job->project.config.settings};
    job->files = project_scan_options(&job->project);
    check_fields(&job->options, options + COUNT(options) - CHECK_FIELD_COUNT);
    if (!read_file_options(invocation, options, COUNT(options), &job->files, exit_code))
        return false;
    error err;
    if (job->json && junit_is_stdout(job))
        *exit_code = report_usage(invocation, "--json and --junit - cannot both have stdout");
    else if (!apply_check_options(invocation->arena, &job->options, &err))
        *exit_code = report_usage(invocation, "%s", err.message);
    else
        return true;
    return false;
}

int command_check(struct invocation *invocation)
{
    struct arena *arena = invocation->arena;
    struct check_job job = {.project.config = check_config_defaults()};
    int exit_code;
    error err;
    /* The options say where the settings are, and are then read again to lie over them. */
    if (!read_check_options(invocation, &job, &exit_code))
        return exit_code;
    if (!load_project_settings(arena, job.config, job.files.paths.items[0], &job.project, &err)) {
        report_failure(&err);
        return EXIT_USAGE;
    }
    if (!read_check_options(invocation, &job, &exit_code))
        return exit_code;

    scan_results outcomes = {0};
    if (!scan_each(arena, &job.files, check_item, &job, &outcomes, &err))
        return report_failure(&err);
    size_t clips = outcomes.count;
    if (!report_unmatched_path(arena, &job, &outcomes, &err) || !report_unmatched(arena, &job, &outcomes, &err))
        return report_failure(&err);
    check_totals totals = print_outcomes(&job, &outcomes);
    if (job.junit && !save_junit(job.junit, &outcomes, &totals, &err))
        return report_failure(&err);
    if (!clips)
        return report_no_clips();
    print_notes(&job, &outcomes);
    print_summary(&job, clips, &totals);
    return totals.failed || totals.unchecked ? EXIT_FAILED : EXIT_DONE;
}
