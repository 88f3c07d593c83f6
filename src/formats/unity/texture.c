#include "formats/unity/texture.h"

#include "base/bounds.h"
#include "formats/unity/tree.h"

enum { ALIGNMENT_CUSTOM = 9 };
enum { SPRITE_MODE_NONE = 0, SPRITE_MODE_MULTIPLE = 2 };
enum { TEXTURE_TYPE_ADVANCED = 5, TEXTURE_TYPE_SPRITE = 8 }; /* before Unity 5.5, Advanced could hold sprites too */

static const unity_wanted wanted[] = {
    {0,
     (const char *const[]){"spriteMode", "alignment", "spritePivot", "spritePixelsToUnits", "textureType",
                           "spriteSheet", "fileIDToRecycleName", "internalIDToNameTable", NULL},
     (const char *const[]){"border", "outline", "physicsShape", "tessellationDetail", "bones", "spriteID", "vertices",
                           "indices", "edges", "weights", "customData", "secondaryTextures", "spriteCustomMetadata",
                           NULL}},
    {0},
};

/* The stored pivot counts only under custom alignment: otherwise it is usually stale. */
static bool read_pivot(const struct node *owner, const char *key, vec2 *pivot, error *err)
{
    static const vec2 aligned[] = {{0.5, 0.5}, {0, 1}, {0.5, 1}, {1, 1}, {0, 0.5}, {1, 0.5}, {0, 0}, {0.5, 0}, {1, 0}};
    double alignment = 0;
    if (!node_number(owner, "alignment", &alignment, err))
        return false;
    if (alignment < 0 || alignment > ALIGNMENT_CUSTOM)
        return fail(err, ERROR_INVALID, "line %u: alignment %g is not one of Unity's; set the sprite's Pivot again",
                    node_get(owner, "alignment")->line, alignment);
    if (alignment < ALIGNMENT_CUSTOM) {
        *pivot = aligned[(size_t)alignment];
        return true;
    }
    const struct node *stored = node_get(owner, key);
    *pivot = aligned[0];
    return node_number(stored, "x", &pivot->x, err) && node_number(stored, "y", &pivot->y, err);
}

static bool read_slice(struct arena *arena, const struct node *node, texture_slice *slice, error *err)
{
    static const char *const fields[] = {"x", "y", "width", "height"};
    const struct node *rect = node_get(node, "rect");
    for (size_t i = 0; i < COUNT(fields); i++) {
        slice->rect[i] = NAN;
        if (!node_number(rect, fields[i], &slice->rect[i], err))
            return false;
        if (isnan(slice->rect[i]))
            return fail(err, ERROR_INVALID, "line %u: a slice has no %s; restore the file from version control",
                        node->line, fields[i]);
    }
    if (slice->rect[2] < 0 || slice->rect[3] < 0)
        return fail(err, ERROR_INVALID, "line %u: a slice has a negative size; slice the sheet again in Unity",
                    node->line);
    const char *name = node_text(node, "name");
    slice->name = arena_text(arena, name ? name : "");
    return slice->name ? read_pivot(node, "pivot", &slice->pivot, err) : fail_memory(err);
}

struct naming {
    struct arena *arena;
    struct texture *texture;
    text_map by_name;
};

/* The tables keep the names of deleted slices, and those of objects that are not sprites. */
static bool name_id(struct naming *naming, const char *id_text, const char *name)
{
    int64_t id = 0;
    size_t slice = name ? text_map_get(&naming->by_name, name) : NOT_FOUND;
    return slice == NOT_FOUND || !unity_integer(id_text, &id) ||
           id_table_add(naming->arena, &naming->texture->ids, id, slice);
}

/* Newest first, since the first entry for an id wins. */
static bool read_name_tables(struct naming *naming, const struct node *importer)
{
    each_child (entry, node_at(importer, "spriteSheet.nameFileIdTable"))
        if (!name_id(naming, entry->text, entry->key))
            return false;
    each_child (entry, node_get(importer, "internalIDToNameTable"))
        if (!name_id(naming, node_text(node_get(entry, "first"), "213"), node_text(entry, "second")))
            return false;
    each_child (entry, node_get(importer, "fileIDToRecycleName"))
        if (!name_id(naming, entry->key, entry->text))
            return false;
    return true;
}

static bool read_slices(struct arena *arena, struct arena *scratch, const struct node *importer,
                        struct texture *texture, error *err)
{
    struct naming naming = {.arena = arena, .texture = texture};
    each_child (node, node_at(importer, "spriteSheet.sprites")) {
        size_t index = texture->slices.count;
        texture_slice *slice = list_add(arena, &texture->slices);
        if (!slice)
            return fail_memory(err);
        if (!read_slice(arena, node, slice, err))
            return false;
        int64_t id = 0;
        if (unity_integer(node_text(node, "internalID"), &id) && id && !id_table_add(arena, &texture->ids, id, index))
            return fail_memory(err);
        if (text_map_get(&naming.by_name, slice->name) == NOT_FOUND &&
            !text_map_put(scratch, &naming.by_name, slice->name, index))
            return fail_memory(err);
    }
    return (read_name_tables(&naming, importer) && id_table_sort(scratch, &texture->ids)) || fail_memory(err);
}

static bool read_importer(struct arena *arena, struct arena *scratch, const struct node *importer,
                          struct texture *texture, error *err)
{
    double mode = NAN, type = TEXTURE_TYPE_SPRITE;
    /* Unity writes the type after the unit, so without either the file is cut short. */
    texture->pixels_per_unit = node_get(importer, "textureType") ? sprite_defaults().pixels_per_unit : NAN;
    if (!node_number(importer, "spriteMode", &mode, err) || !node_number(importer, "textureType", &type, err) ||
        !node_number(importer, "spritePixelsToUnits", &texture->pixels_per_unit, err))
        return false;
    if (mode == SPRITE_MODE_NONE || (type != TEXTURE_TYPE_SPRITE && type != TEXTURE_TYPE_ADVANCED && type >= 0)) {
        texture->mode = TEXTURE_NO_SPRITES;
        return true;
    }
    if (isnan(mode) || isnan(texture->pixels_per_unit))
        return fail(err, ERROR_INVALID, "it has no %s; restore it from version control",
                    isnan(mode) ? "spriteMode" : "spritePixelsToUnits");
    if (texture->pixels_per_unit < 1 / MOST_COORDINATE || texture->pixels_per_unit > MOST_COORDINATE)
        return fail(err, ERROR_INVALID, "it has %g pixels per unit; set Pixels Per Unit above 0 in Unity",
                    texture->pixels_per_unit);
    texture->mode = mode == SPRITE_MODE_MULTIPLE ? TEXTURE_SLICED : TEXTURE_SINGLE;
    return texture->mode == TEXTURE_SLICED ? read_slices(arena, scratch, importer, texture, err)
                                           : read_pivot(importer, "spritePivot", &texture->pivot, err);
}

bool texture_read(struct arena *arena, struct arena *scratch, bytes meta, struct texture *texture, error *err)
{
    unity_documents documents;
    *texture = (struct texture){.mode = TEXTURE_FOREIGN};
    if (!unity_parse(scratch, meta, wanted, &documents, err))
        return false;
    const struct node *importer = documents.count ? node_get(documents.items[0].root, "TextureImporter") : NULL;
    return !importer || read_importer(arena, scratch, importer, texture, err);
}
