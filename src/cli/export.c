#include "cli/export.h"

#include "base/text.h"
#include "cli/file_options.h"
#include "os/files.h"
#include "os/paths.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

bool output_is_folder(const struct export_job *job)
{
    struct stat status;
    return !job->output || !*last_name(job->output) || (stat(job->output, &status) == 0 && S_ISDIR(status.st_mode));
}

const char *output_path(struct arena *arena, const struct export_job *job, bool in_folder, const char *name, error *err)
{
    if (!in_folder)
        return job->output;
    const char *folder = as_folder(arena, job->output ? job->output : "");
    const char *path =
        folder && name ? arena_format(arena, "%s%s%s", folder, name, export_endings[job->options.format]) : NULL;
    if (!path)
        (void)fail_memory(err);
    else if (!job->output && access(path, F_OK) == 0)
        error_set(err, ERROR_CONFLICT, "%s exists; to replace it, name it or its folder with --output", path);
    else
        return path;
    return NULL;
}

bool save_export(const char *path, bytes content, error *err)
{
    if (text_equal(path, "-"))
        return file_write(path, content, err);
    if (!make_parent_folders(path, err) || !file_write(path, content, err))
        return false;
    printf("%s\n", path);
    return true;
}

static bool settle_format(struct export_job *job, error *err)
{
    export_options *options = &job->options;
    for (size_t i = 0; export_format_names[i] && job->output; i++) {
        if (!text_ends_with(job->output, export_endings[i]))
            continue;
        if (options->has_format && options->format != i)
            return fail(err, ERROR_INVALID, "the format %s writes a %s file, but the output ends with %s",
                        export_format_names[options->format], export_endings[options->format], export_endings[i]);
        options->has_format = true;
        options->format = (export_format)i;
    }
    return options->has_format ||
           fail(err, ERROR_INVALID, "give --format anim, gif, png or sheet, or an --output with such an ending");
}

static bool check_usage(struct export_job *job, error *err)
{
    if (job->files.paths.count && job->clip_id)
        return fail(err, ERROR_INVALID, "--clip names a daemon's clip; to choose among the clips of files, use --name");
    if (!job->files.paths.count && !job->clip_id && !job->files.rig)
        return fail(err, ERROR_INVALID, "name a file or a folder, or a daemon's --clip or --rig");
    if (!settle_format(job, err) || !check_export_options(&job->options, err))
        return false;
    if (text_equal(job->output, "-") && job->options.format != EXPORT_ANIM && isatty(STDOUT_FILENO))
        return fail(err, ERROR_INVALID, "standard output is a terminal; redirect it, or name a file with --output");
    return true;
}

int command_export(struct invocation *invocation)
{
    struct export_job job = {.files = scan_defaults(), .client = client_defaults()};
    const field own[] = {
        {"output", FIELD_TEXT, &job.output, .placeholder = "PATH",
         .help = "also -o: a file, a folder, or - for standard output (default: the working folder)"},
        {"name", FIELD_TEXT, &job.name, .placeholder = "NAME", .help = "only the clip with this tag or file stem"},
        {"clip", FIELD_TEXT, &job.clip_id, .placeholder = "ID",
         .help = "a daemon's clip, in place of a PATH; without a PATH, --rig too is an id"},
        client_server_option(&job.client),
    };
    field options[COUNT(own) + EXPORT_FIELD_COUNT];
    memcpy(options, own, sizeof own);
    export_fields(&job.options, options + COUNT(own));
    int exit_code;
    if (!read_any_file_options(invocation, options, COUNT(options), &job.files, &exit_code))
        return exit_code;
    error err;
    if (!check_usage(&job, &err))
        return report_usage(invocation, "%s", err.message);
    return job.files.paths.count ? export_files(invocation, &job) : export_stored(invocation, &job);
}
