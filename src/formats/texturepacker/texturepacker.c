#include "formats/texturepacker/texturepacker.h"

#include "formats/sheets/series.h"

static bool read_page(struct flipbook *book, const struct source *source, const json_t *page, const json_t *image,
                      error *err)
{
    return read_json_frames(book, source, json_object_get(page, "frames"), json_string_value(image), err) ||
           fail_within(err, "frames");
}

/* Phaser's flavour spreads the frames over several pictures. */
static bool read_pages(struct flipbook *book, const struct source *source, const json_t *root, error *err)
{
    const json_t *textures = json_object_get(root, "textures");
    if (json_object_get(root, "frames"))
        return read_page(book, source, root, json_object_get(json_object_get(root, "meta"), "image"), err);
    for (size_t i = 0; i < json_array_size(textures); i++) {
        const json_t *page = json_array_get(textures, i);
        if (!read_page(book, source, page, json_object_get(page, "image"), err)) {
            error_nest_index(err, i);
            return fail_within(err, "textures");
        }
    }
    return true;
}

static bool add_animation(struct flipbook *book, const char *name, const json_t *json, const text_map *by_name,
                          bool *used, error *err)
{
    text_list names = {0};
    if (!read_field(book->arena, json, &(field){name, FIELD_TEXTS, &names}, err))
        return false;
    frame_order order = {arena_array(book->arena, names.count, sizeof(size_t)), names.count, names.count};
    if (!order.items)
        return fail_memory(err);
    for (size_t i = 0; i < names.count; i++) {
        order.items[i] = text_map_get(by_name, names.items[i]);
        if (order.items[i] == NOT_FOUND)
            return fail(err, ERROR_INVALID, "the sheet has no frame '%s'; pack each animation into one sheet",
                        names.items[i]);
        used[order.items[i]] = true;
    }
    return order.count == 0 || flipbook_add_clip(book, *name ? name : "animation", &order, false, err);
}

static bool add_animations(struct flipbook *book, const json_t *animations, bool *used, error *err)
{
    text_map by_name = {0};
    for (size_t i = 0; animations && i < book->frames.count; i++)
        if (!text_map_put(book->arena, &by_name, book->frames.items[i].name, i))
            return fail_memory(err);
    const char *name;
    const json_t *names;
    each_member (animations, name, names)
        if (!add_animation(book, name, names, &by_name, used, err))
            return fail_within(err, name);
    return true;
}

bool read_texturepacker(struct flipbook *book, const struct source *source, const json_t *root, error *err)
{
    if (!read_pages(book, source, root, err))
        return false;
    bool *used = arena_array(book->arena, book->frames.count, sizeof *used);
    if (!used)
        return fail_memory(err);
    if (!add_animations(book, json_object_get(root, "animations"), used, err))
        return fail_within(err, "animations");

    series_list groups = {0};
    if (!group_into_series(book->arena, &book->frames, used, &groups))
        return fail_memory(err);
    for (const series *group = groups.items; group && group < groups.items + groups.count; group++)
        if (!flipbook_add_clip(book, *group->name ? group->name : NULL, &group->order, false, err))
            return false;
    return true;
}
