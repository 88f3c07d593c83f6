#include "base/bounds.h"
#include "base/text.h"
#include "cli/command.h"

#include <stdio.h>

static const struct command commands[] = {
    {"serve", "", "Run the daemon and its editor.", command_serve},
    {"landing", "PATH...", "Tell when each clip lands, with no daemon.", command_landing},
    {"check", "PATH...", "Fail when a clip's picture and its data disagree, with no daemon.", command_check},
    {"import", "PATH...", "Send files, and what they refer to, to a daemon.", command_import},
    {"export", "[PATH]...", "Write a clip as a Unity clip, a picture, a GIF or a sheet.", command_export},
    {"backup", "FILE", "Copy the database, even while a daemon uses it.", command_backup},
    {"health", "", "Exit 0 if the daemon answers.", command_health},
};

static void print_commands(FILE *to)
{
    fputs("Usage: splitpin COMMAND [OPTION]...\nPoses 2D cut-out rigs and tells when a clip lands.\n\n", to);
    for (size_t i = 0; i < COUNT(commands); i++)
        fprintf(to, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\n'splitpin COMMAND --help' lists a command's options, and 'splitpin --version' prints the version.\n", to);
}

static int run_command(const char *name, char **arguments, size_t count)
{
    nearest_word search = {.typed = name};
    for (size_t i = 0; i < COUNT(commands); i++) {
        nearest_offer(&search, commands[i].name);
        if (strcmp(name, commands[i].name) != 0)
            continue;
        struct invocation invocation = {&commands[i], arena_create(4 * MOST_REQUEST_MEMORY), arguments, count};
        int exit_code = invocation.arena ? commands[i].run(&invocation) : EXIT_FAILED;
        arena_destroy(invocation.arena);
        return exit_code;
    }
    fprintf(stderr, "splitpin: unknown command '%s'; the nearest is '%s' (see 'splitpin --help')\n", name, search.best);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    int exit_code = EXIT_DONE;
    if (argc < 2) {
        print_commands(stderr);
        exit_code = EXIT_USAGE;
    } else if (argc == 3 && strcmp(argv[1], "help") == 0) {
        exit_code = run_command(argv[2], (char *[]){(char[]){"--help"}}, 1);
    } else if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0) {
        print_commands(stdout);
    } else if (strcmp(argv[1], "--version") == 0) {
        puts("splitpin " SPLITPIN_VERSION);
    } else {
        exit_code = run_command(argv[1], argv + 2, (size_t)argc - 2);
    }
    /* A pipeline must not take a cut-off report for a whole one. */
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("splitpin: the results could not be written to stdout\n", stderr);
        exit_code = EXIT_FAILED;
    }
    return exit_code;
}
