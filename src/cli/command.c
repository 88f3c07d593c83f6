#include "cli/command.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

#define HELP_COLUMN 28

int report_usage(const struct invocation *invocation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("splitpin: ", stderr);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, " (see 'splitpin %s --help')\n", invocation->command->name);
    va_end(arguments);
    return EXIT_USAGE;
}

int report_failure(const error *err)
{
    fprintf(stderr, "splitpin: %s%s%s\n", err->message, *err->pointer ? ", at " : "", err->pointer);
    return EXIT_FAILED;
}

/* "frameRate" as "--frame-rate". */
static const char *spell_option(struct arena *arena, const char *name)
{
    char *spelt = arena_array(arena, 2 * strlen(name) + 3, 1);
    if (!spelt)
        return NULL;
    char *end = stpcpy(spelt, "--");
    for (; *name; name++) {
        bool capital = *name >= 'A' && *name <= 'Z';
        if (capital)
            *end++ = '-';
        *end++ = (char)(capital ? *name | 0x20 : *name);
    }
    return spelt;
}

struct option_table {
    struct invocation *invocation;
    const field *fields;
    const char **spellings;
    bool *seen;
    size_t count;
};

static void print_help(const struct option_table *table)
{
    const struct command *command = table->invocation->command;
    printf("Usage: splitpin %s %s%s[OPTION]...\n%s\n\n", command->name, command->operands,
           *command->operands ? " " : "", command->summary);
    for (size_t i = 0; i < table->count; i++) {
        const field *option = &table->fields[i];
        int width = printf("  %s", table->spellings[i]);
        if (option->type != FIELD_FLAG)
            width += printf(" %s", option->placeholder ? option->placeholder : "VALUE");
        printf("%*s%s", width < HELP_COLUMN ? HELP_COLUMN - width : 2, "", option->help ? option->help : "");
        if (option->variable)
            printf(" [%s]", option->variable);
        putchar('\n');
    }
    printf("  %-*sshow this help\n", HELP_COLUMN - 2, "--help");
}

/* Reads the option at `*at`, and moves `*at` onto its value if that is an argument of its own. */
static bool read_option(struct option_table *table, size_t *at, error *err)
{
    struct invocation *invocation = table->invocation;
    const char *argument = invocation->arguments[*at], *equals = strchr(argument, '=');
    const char *name = equals ? arena_slice(invocation->arena, argument, (size_t)(equals - argument)) : argument;
    if (!name)
        return fail_memory(err);
    nearest_word search = {.typed = strcmp(name, "-o") == 0 ? "--output" : name};
    for (size_t i = 0; i < table->count; i++) {
        const field *option = &table->fields[i];
        nearest_offer(&search, table->spellings[i]);
        if (strcmp(search.typed, table->spellings[i]) != 0)
            continue;
        const char *text = equals ? equals + 1 : "";
        if (!equals && option->type != FIELD_FLAG) {
            if (++*at == invocation->argument_count)
                return fail(err, ERROR_INVALID, "'%s' needs a value", name);
            text = invocation->arguments[*at];
        }
        table->seen[i] = true;
        return read_field_text(invocation->arena, text, option, name, err);
    }
    return fail(err, ERROR_INVALID, "unknown option '%s'; the nearest is '%s'", name,
                search.best ? search.best : "--help");
}

/* A variable that stands for a repeated option holds its values with commas between. */
static bool read_variable(struct arena *arena, const field *option, const char *text, error *err)
{
    while (option->type == FIELD_TEXTS && *text) {
        size_t size = strcspn(text, ", ");
        if (size > 0 && !text_list_add(arena, option->into, arena_slice(arena, text, size)))
            return fail_memory(err);
        text += size ? size : 1;
    }
    return !*text || read_field_text(arena, text, option, option->variable, err);
}

static bool read_unseen(const struct option_table *table, error *err)
{
    for (size_t i = 0; i < table->count; i++) {
        const field *option = &table->fields[i];
        const char *text = option->variable ? getenv(option->variable) : NULL;
        if (table->seen[i])
            continue;
        if (text && *text && !read_variable(table->invocation->arena, option, text, err))
            return false;
        if (option->required && !(text && *text))
            return fail(err, ERROR_INVALID, "'%s' is required", table->spellings[i]);
    }
    return true;
}

static bool read_arguments(struct option_table *table, text_list *operands, bool *wants_help, error *err)
{
    struct invocation *invocation = table->invocation;
    bool options_ended = false;
    for (size_t at = 0; at < invocation->argument_count; at++) {
        const char *argument = invocation->arguments[at];
        if (options_ended || argument[0] != '-' || !argument[1]) {
            if (!operands)
                return fail(err, ERROR_INVALID, "unexpected argument '%s'", argument);
            if (!text_list_add(invocation->arena, operands, argument))
                return fail_memory(err);
        } else if (strcmp(argument, "--") == 0) {
            options_ended = true;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            *wants_help = true;
            return false;
        } else if (!read_option(table, &at, err)) {
            return false;
        }
    }
    return read_unseen(table, err);
}

static bool spell_options(struct option_table *table, error *err)
{
    struct arena *arena = table->invocation->arena;
    table->spellings = arena_array(arena, table->count, sizeof *table->spellings);
    table->seen = arena_array(arena, table->count, sizeof *table->seen);
    if (!table->spellings || !table->seen)
        return fail_memory(err);
    for (size_t i = 0; i < table->count; i++) {
        table->spellings[i] = spell_option(arena, table->fields[i].name);
        if (!table->spellings[i])
            return fail_memory(err);
    }
    return true;
}

bool read_options(struct invocation *invocation, const field *options, size_t count, text_list *operands,
                  int *exit_code)
{
    struct option_table table = {.invocation = invocation, .fields = options, .count = count};
    bool wants_help = false;
    error err;
    if (spell_options(&table, &err) && read_arguments(&table, operands, &wants_help, &err))
        return true;
    if (wants_help)
        print_help(&table);
    *exit_code = wants_help ? EXIT_DONE : report_usage(invocation, "%s", err.message);
    return false;
}
