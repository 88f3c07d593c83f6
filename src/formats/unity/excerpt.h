/* The lines of a Unity file that are wanted, as YAML that libyaml accepts. */
#pragma once

#include "formats/unity/tree.h"

typedef struct {
    uint32_t number; /* in the file, from 1 */
    uint32_t start, end;
} excerpt_line;

struct excerpt {
    char *text;
    size_t size;
    LIST(excerpt_line) lines;  /* one for each line that libyaml will count */
    unity_documents documents; /* their headers only */
};

bool excerpt_make(struct arena *arena, bytes file, const unity_wanted *wanted, struct excerpt *excerpt, error *err);
