/* Entry names, however the packer spelt them. */
#pragma once

#include "base/arena.h"

/* UTF-8 with single slashes, and no "." or leading '/'. A name that is not UTF-8 is taken for code page 437 in a zip,
 * as its specification says, and for Windows-1252 elsewhere. NULL when out of memory. */
char *entry_name_clean(struct arena *arena, bytes name, bool from_zip);
/* True when a clean name has a ".." in it. */
bool entry_name_climbs(const char *name);
