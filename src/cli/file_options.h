/* The options of every command that reads animation files. */
#pragma once

#include "cli/command.h"
#include "ops/scan.h"

/* As read_options, for the command's `own` options and also PATH..., --exclude, --project, --rig, --frame-rate,
 * --pivot and --pixels-per-unit, which go to `files`. Start that from scan_defaults(). No PATH is a usage error. */
bool read_file_options(struct invocation *invocation, const field *own, size_t own_count, scan_options *files,
                       int *exit_code);
/* The same for a command that can do without a PATH. */
bool read_any_file_options(struct invocation *invocation, const field *own, size_t own_count, scan_options *files,
                           int *exit_code);
