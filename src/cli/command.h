/* What every command shares: its options, its help and its exit codes. */
#pragma once

#include "codec/fields.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

struct invocation {
    const struct command *command;
    struct arena *arena;
    char **arguments; /* those after the command's name */
    size_t argument_count;
};

/* Gives the exit code. */
typedef int command_fn(struct invocation *invocation);

struct command {
    const char *name;
    const char *operands; /* for the usage line: "PATH..." */
    const char *summary;
    command_fn *run;
};

/* Reads `--name value`, `--name=value` and each field's environment variable. The rest go to `operands`, which is NULL
 * for a command that takes none. False means stop with `*exit_code`: help or a usage error has been printed. */
bool read_options(struct invocation *invocation, const field *options, size_t count, text_list *operands,
                  int *exit_code);

/* Each prints one line on stderr and gives the exit code. */
int report_usage(const struct invocation *invocation, const char *format, ...) PRINTF_LIKE(2);
int report_failure(const error *err);

command_fn command_serve, command_landing, command_check, command_import, command_export, command_backup,
    command_health;
