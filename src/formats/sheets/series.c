#include "formats/sheets/series.h"

#include "base/text.h"

#define MOST_FRAME_DIGITS 9

static size_t without_extension(const char *name)
{
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tga", ".tif",     ".tiff",
                                             ".psd", ".svg", ".webp", ".swf", ".ase", ".exr", ".aseprite"};
    for (size_t i = 0; i < COUNT(extensions); i++)
        if (text_ends_with(name, extensions[i]))
            return strlen(name) - strlen(extensions[i]);
    return strlen(name);
}

static size_t before_digits(const char *name, size_t end)
{
    while (end > 0 && is_digit(name[end - 1]))
        end--;
    return end;
}

/* Drops the "@2x" of high-resolution art. */
static size_t without_resolution(const char *name, size_t end)
{
    if (end == 0 || name[end - 1] != 'x')
        return end;
    size_t start = before_digits(name, end - 1);
    return start > 0 && start < end - 1 && name[start - 1] == '@' ? start - 1 : end;
}

numbered_name split_number(const char *name)
{
    size_t stem = without_resolution(name, without_extension(name));
    size_t end = stem > 0 && name[stem - 1] == ')' ? stem - 1 : stem; /* "Run (1)", as Windows numbers files */
    size_t start = before_digits(name, end), kept = start;
    if (start == end)
        return (numbered_name){{name, stem}, {name + stem, 0}};
    while (kept > 0 && strchr("_-. /\\(#", name[kept - 1]))
        kept--;
    return (numbered_name){{name, kept}, {name + start, end - start}};
}

size_t number_of(numbered_name name)
{
    if (name.digits.size == 0 || name.digits.size > MOST_FRAME_DIGITS)
        return SIZE_MAX;
    size_t number = 0;
    for (size_t i = 0; i < name.digits.size; i++)
        number = number * 10 + (size_t)(name.digits.data[i] - '0');
    return number;
}

typedef struct {
    const char *series, *digits;
    size_t frame;
} member;

static int compare_members(const void *left, const void *right)
{
    const member *a = left, *b = right;
    if (text_equal(a->series, b->series))
        return compare_natural(a->digits, b->digits);
    int order = compare_natural(a->series, b->series);
    return order ? order : strcmp(a->series, b->series);
}

bool group_into_series(struct arena *arena, const frame_list *frames, const bool *left_out, series_list *groups)
{
    member *members = arena_array(arena, frames->count, sizeof *members);
    size_t *order = arena_array(arena, frames->count, sizeof *order), count = 0;
    if (!members || !order)
        return false;
    for (size_t i = 0; i < frames->count; i++) {
        if (left_out && left_out[i])
            continue;
        numbered_name name = split_number(frames->items[i].name);
        member made = {arena_slice(arena, name.series.data, name.series.size),
                       arena_slice(arena, name.digits.data, name.digits.size), i};
        if (!made.series || !made.digits)
            return false;
        members[count++] = made;
    }
    if (!sort_stable(arena, members, count, sizeof *members, compare_members))
        return false;

    series *group = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!group || !text_equal(group->name, members[i].series)) {
            group = list_add(arena, groups);
            if (!group)
                return false;
            *group = (series){.name = members[i].series, .order.items = order + i};
        }
        order[i] = members[i].frame;
        group->order.capacity = ++group->order.count;
    }
    return true;
}
