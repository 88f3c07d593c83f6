#include "cli/database_option.h"

#include <stdlib.h>

field database_option(const char **path)
{
    return (field){"db",
                   FIELD_TEXT,
                   path,
                   .placeholder = "FILE",
                   .variable = "SPLITPIN_DB",
                   .help = "default $XDG_DATA_HOME/splitpin/splitpin.db"};
}

bool choose_database(struct arena *arena, const char **path, error *err)
{
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    if (*path)
        return **path || fail(err, ERROR_INVALID, "--db is empty; give the database's file");
    if (data && *data == '/') /* the XDG specification says to ignore a relative one */
        *path = arena_format(arena, "%s/splitpin/splitpin.db", data);
    else if (home && *home)
        *path = arena_format(arena, "%s/.local/share/splitpin/splitpin.db", home);
    else
        return fail(err, ERROR_INVALID, "neither XDG_DATA_HOME nor HOME is set; name the database with --db");
    return *path || fail_memory(err);
}
