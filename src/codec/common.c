#include "codec/common.h"

#include "base/bounds.h"

bool keep_texts(struct arena *arena, const char **const *texts, size_t count, error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (!*texts[i])
            continue;
        *texts[i] = arena_text(arena, *texts[i]);
        if (!*texts[i])
            return fail_memory(err);
    }
    return true;
}

bool read_meta(struct arena *arena, const json_t *json, const char **meta, error *err)
{
    *meta = json ? json_to_text(arena, json) : NULL;
    return !json || *meta || fail_memory(err);
}

void write_meta(writer *json, const char *meta)
{
    if (meta)
        write_raw(json, "meta", bytes_of(meta));
}

bool read_origin(struct arena *arena, const json_t *json, origin *out, error *err)
{
    const field fields[] = {
        {"project", FIELD_TEXT, &out->project},   {"source", FIELD_TEXT, &out->source},
        {"guid", FIELD_TEXT, &out->guid},         {"tag", FIELD_TEXT, &out->tag},
        {"format", FIELD_TEXT, &out->format},     {"bytes", FIELD_TEXT, &out->bytes},
        {"imported", FIELD_TEXT, &out->imported},
    };
    if (json && !read_fields(arena, json, fields, COUNT(fields), err))
        return fail_within(err, "origin");
    return KEEP_TEXTS(arena, err, &out->project, &out->source, &out->guid, &out->tag, &out->format, &out->bytes,
                      &out->imported);
}

void write_origin(writer *json, const origin *of)
{
    if (!of->project && !of->source && !of->guid && !of->tag && !of->format && !of->bytes && !of->imported)
        return;
    open_object(json, "origin");
    write_optional_text(json, "project", of->project);
    write_optional_text(json, "source", of->source);
    write_optional_text(json, "guid", of->guid);
    write_optional_text(json, "tag", of->tag);
    write_optional_text(json, "format", of->format);
    write_optional_text(json, "bytes", of->bytes);
    write_optional_text(json, "imported", of->imported);
    close_object(json);
}

bool read_sprite(struct arena *arena, const json_t *json, const char *id, struct sprite *sprite, error *err)
{
    *sprite = sprite_defaults();
    sprite->id = id;
    double size[2] = {0};
    const field fields[] = {
        {"size", FIELD_NUMBERS, size, .required = true, .not_negative = true, .count = 2},
        {"pivot", FIELD_POINT, &sprite->pivot},
        {"pixelsPerUnit", FIELD_NUMBER, &sprite->pixels_per_unit, .positive = true},
        {"name", FIELD_TEXT, &sprite->name},
        {"image", FIELD_TEXT, &sprite->image},
        {"rect", FIELD_NUMBERS, sprite->rect, &sprite->has_rect, .count = 4},
        {"rotated", FIELD_FLAG, &sprite->rotated},
        {"guid", FIELD_TEXT, &sprite->guid},
        {"fileID", FIELD_TEXT, &sprite->file_id},
        {"unreadable", FIELD_TEXT, &sprite->unreadable},
    };
    if (!read_fields(arena, json, fields, COUNT(fields), err))
        return false;
    if (sprite->rect[2] < 0 || sprite->rect[3] < 0)
        return fail_at(err, "rect", ERROR_INVALID, "'rect' is [x, y, width, height], and its size cannot be negative");
    sprite->width = size[0];
    sprite->height = size[1];
    return KEEP_TEXTS(arena, err, &sprite->id, &sprite->name, &sprite->image, &sprite->guid, &sprite->file_id,
                      &sprite->unreadable);
}

bool read_sprites(struct arena *arena, const json_t *json, sprite_table *table, error *err)
{
    const char *id;
    const json_t *member;
    each_member (json, id, member) {
        struct sprite sprite;
        if (!read_sprite(arena, member, id, &sprite, err))
            return fail_within(err, id) || fail_within(err, "sprites");
        if (!sprite_table_add(arena, table, &sprite))
            return fail_memory(err);
    }
    return true;
}

void write_sprite(writer *json, const char *name, const struct sprite *sprite)
{
    const struct sprite usual = sprite_defaults();
    open_object(json, name);
    write_optional_text(json, "name", sprite->name);
    write_exact_numbers(json, "size", (double[]){sprite->width, sprite->height}, 2);
    if (sprite->pivot.x != usual.pivot.x || sprite->pivot.y != usual.pivot.y)
        write_exact_numbers(json, "pivot", (double[]){sprite->pivot.x, sprite->pivot.y}, 2);
    if (sprite->pixels_per_unit != usual.pixels_per_unit)
        write_exact(json, "pixelsPerUnit", sprite->pixels_per_unit);
    write_optional_text(json, "image", sprite->image);
    if (sprite->has_rect)
        write_exact_numbers(json, "rect", sprite->rect, COUNT(sprite->rect));
    if (sprite->rotated)
        write_flag(json, "rotated", true);
    write_optional_text(json, "guid", sprite->guid);
    write_optional_text(json, "fileID", sprite->file_id);
    write_optional_text(json, "unreadable", sprite->unreadable);
    close_object(json);
}

void write_sprites(writer *json, const sprite_table *table)
{
    if (table->list.count == 0)
        return;
    open_object(json, "sprites");
    for (size_t i = 0; i < table->list.count; i++)
        write_sprite(json, table->list.items[i].id, &table->list.items[i]);
    close_object(json);
}

void *parse_document(struct arena *arena, bytes text, void *(*read)(struct arena *, const json_t *, error *),
                     error *err)
{
    struct arena *scratch = arena_create(MOST_JSON_MEMORY);
    const json_t *json = scratch || fail_memory(err) ? parse_json(scratch, text, err) : NULL;
    void *document = json ? read(arena, json, err) : NULL;
    arena_destroy(scratch);
    return document;
}
