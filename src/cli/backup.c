/* splitpin backup */
#include "cli/command.h"
#include "cli/database_option.h"
#include "store/database.h"

#include <stdio.h>

int command_backup(struct invocation *invocation)
{
    const char *path = NULL;
    bool overwrite = false;
    const field options[] = {
        database_option(&path),
        {"overwrite", FIELD_FLAG, &overwrite, .help = "replace FILE if it exists"},
    };
    text_list files = {0};
    int exit_code;
    if (!read_options(invocation, options, COUNT(options), &files, &exit_code))
        return exit_code;
    if (files.count != 1 || !*files.items[0] || strcmp(files.items[0], "-") == 0)
        return report_usage(invocation, "name one file to write the copy to");
    error err = {0};
    if (!choose_database(invocation->arena, &path, &err) || !database_backup(path, files.items[0], overwrite, &err))
        return report_failure(&err);
    fprintf(stderr, "Copied %s to %s\n", path, files.items[0]);
    return EXIT_DONE;
}
