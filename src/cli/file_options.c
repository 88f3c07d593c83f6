#include "cli/file_options.h"

bool read_any_file_options(struct invocation *invocation, const field *own, size_t own_count, scan_options *files,
                           int *exit_code)
{
    const field shared[] = {
        {"exclude", FIELD_TEXTS, &files->excludes, .placeholder = "GLOB",
         .help = "leave out the files and folders that match; may be repeated"},
        {"project", FIELD_TEXT, &files->project, .placeholder = "FOLDER",
         .help = "the Unity project (default: the nearest folder above that holds Assets)"},
        {"rig", FIELD_TEXT, &files->rig, .placeholder = "FILE",
         .help = "the prefab, or the JSON rig, that the clips animate"},
        {"frameRate", FIELD_NUMBER, &files->sheet.frame_rate, .positive = true, .placeholder = "N",
         .help = "frames a second, where a format has none (default 12)"},
        {"pivot", FIELD_POINT, &files->sheet.pivot, .placeholder = "X,Y",
         .help = "a fraction of the frame from its bottom left, where a format has none (default 0.5,0.5)"},
        {"pixelsPerUnit", FIELD_NUMBER, &files->sheet.pixels_per_unit, .positive = true, .placeholder = "N",
         .help = "where a format has none (default 100)"},
    };
    field *all = arena_raw(invocation->arena, own_count + COUNT(shared), sizeof *all);
    if (!all) {
        error err;
        (void)fail_memory(&err);
        *exit_code = report_failure(&err);
        return false;
    }
    if (own_count)
        memcpy(all, own, own_count * sizeof *all);
    memcpy(all + own_count, shared, sizeof shared);

    return read_options(invocation, all, own_count + COUNT(shared), &files->paths, exit_code);
}

bool read_file_options(struct invocation *invocation, const field *own, size_t own_count, scan_options *files,
                       int *exit_code)
{
    if (!read_any_file_options(invocation, own, own_count, files, exit_code))
        return false;
    if (files->paths.count == 0) {
        *exit_code = report_usage(invocation, "name at least one file or folder");
        return false;
    }
    return true;
}
