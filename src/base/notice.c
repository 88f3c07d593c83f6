#include "base/notice.h"

#define REMEMBERED 64

bool notice_add(struct arena *arena, notice_list *list, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(arena, format, arguments);
    va_end(arguments);
    if (!message)
        return false;
    for (size_t i = list->count > REMEMBERED ? list->count - REMEMBERED : 0; i < list->count; i++)
        if (strcmp(list->items[i].message, message) == 0)
            return true;
    notice *added = list_add(arena, list);
    if (added)
        *added = (notice){code, message};
    return added != NULL;
}
