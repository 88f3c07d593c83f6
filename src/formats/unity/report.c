#include "formats/unity/report.h"

#include <stdio.h>

#define MOST_NAMES_SHOWN 8
#define ROOM_FOR_THE_REST 40

void name_list_add(name_list *list, const char *name)
{
    size_t used = strlen(list->text);
    list->count++;
    if (list->shown == MOST_NAMES_SHOWN || used + strlen(name) + ROOM_FOR_THE_REST > sizeof list->text)
        return;
    snprintf(list->text + used, sizeof list->text - used, *name ? "%s'%s'" : "%sthe root%s", list->shown ? ", " : "",
             name);
    list->shown++;
}

const char *name_list_text(name_list *list)
{
    size_t used = strlen(list->text);
    if (list->count > list->shown)
        snprintf(list->text + used, sizeof list->text - used, list->shown ? " and %zu more" : "%zu with long names",
                 list->count - list->shown);
    list->shown = list->count;
    return list->text;
}
