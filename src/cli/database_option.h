/* Which database a command works on. */
#pragma once

#include "codec/fields.h"

field database_option(const char **path);
/* Replaces a NULL path with the default one, under the XDG data folder. */
bool choose_database(struct arena *arena, const char **path, error *err);
