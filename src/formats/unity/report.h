/* Warnings about one file. */
#pragma once

#include "base/notice.h"

/* Where a reader's warnings go, and the file that they name. */
typedef struct {
    struct arena *arena;
    notice_list *list;
    const char *file;
} reporter;

#define report(to, code, format, ...) notice_add((to)->arena, (to)->list, code, "%s: " format, (to)->file, __VA_ARGS__)

/* Collects names for one warning about them all. */
typedef struct {
    char text[400]; /* "'a', 'b' and 3 more", once name_list_text has run */
    size_t count, shown;
} name_list;

void name_list_add(name_list *list, const char *name);
const char *name_list_text(name_list *list);
