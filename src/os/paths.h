/* Paths on disk. Those that take an arena are NULL when it runs out, or when they are given NULL. */
#pragma once

#include "base/arena.h"

char *text_join(struct arena *arena, const char *first, const char *second);
/* With one final '/'; "" stays "". */
const char *as_folder(struct arena *arena, const char *path);
/* Up to and with the last '/'. */
const char *folder_of(struct arena *arena, const char *path);
/* The last name of a path that may end with '/'. */
const char *folder_name(struct arena *arena, const char *folder);

/* Of something that exists: from "/", with no "." or "..", and a final '/' for a folder. Symbolic links keep their
 * names where they can, so a folder that is linked into a project is in that project. The error omits the path. */
const char *absolute_path(struct arena *arena, const char *path, error *err);
/* The way from an absolute folder to an absolute path, with "../" if need be. */
const char *relative_path(struct arena *arena, const char *folder, const char *path);

/* `folder` ends with '/'. */
bool folder_holds(const char *folder, const char *name);
/* The nearest folder at or above an absolute one that holds `name`, as the size of its path; 0 when there is none. */
size_t nearest_holding(const char *folder, size_t size, const char *name);
