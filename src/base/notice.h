/* Things that a person should know but that do not stop the work. */
#pragma once

#include "base/arena.h"

typedef struct {
    const char *code;    /* stable, such as "dangling-sprite" */
    const char *message; /* complete on its own: names the file or part, the cause and the cure */
} notice;

typedef LIST(notice) notice_list;

/* `code` is kept, not copied. A message that is already among the latest is not added twice. */
bool notice_add(struct arena *arena, notice_list *list, const char *code, const char *format, ...) PRINTF_LIKE(4);
