#include "formats/unity/sprites.h"

#include "base/bounds.h"
#include "base/text.h"
#include "formats/images/images.h"
#include "formats/unity/anim.h"
#include "formats/unity/texture.h"

#define MOST_SPRITE_WARNINGS 50 /* for one file */
#define BUILT_IN_PREFIX "0000000000000000"

struct picture {
    const struct project_asset *asset;
    const char *stem;
    struct texture texture;
    const char *no_sprites; /* why none of its sprites can be measured, or NULL */
    const char *no_pixels;  /* why its image cannot be used, or NULL */
    size_t width, height;   /* 0 when the image was not opened */
};

bool sprites_want(struct sprite_library *library, const char *id, const char *from, error *err)
{
    struct unity_project *project = library->project;
    unity_ref ref;
    if (!unity_sprite_ref(id, &ref) || text_starts_with(ref.guid, BUILT_IN_PREFIX))
        return true;
    if (!project_index(project, KIND_PICTURE, err) ||
        (!project_find(project, ref.guid, from) && !project_index(project, KIND_FOREIGN, err)))
        return false;
    if (!library->by_meta)
        library->by_meta = arena_array(project->arena, project->source->path_count, sizeof(struct picture *));
    if (!library->by_meta)
        return fail_memory(err);
    const struct project_asset *asset = project_find(project, ref.guid, from);
    if (!asset || library->by_meta[asset->meta])
        return true;
    struct picture *picture = arena_new(project->arena, struct picture);
    struct picture **slot = picture ? list_add(project->arena, &library->wanted) : NULL;
    if (!slot)
        return fail_memory(err);
    picture->asset = asset;
    *slot = library->by_meta[asset->meta] = picture;
    return true;
}

static bool measure_image(const struct source *source, struct picture *picture, struct arena *scratch, error *err)
{
    size_t file = picture->asset->file;
    bytes head;
    if (file == NOT_FOUND)
        return fail(err, ERROR_NOT_FOUND, "it is missing, though its .meta is there; add the picture");
    if (!source->read(source, file, IMAGE_HEAD, scratch, &head, err))
        return false;
    if (text_equal(image_media_type(head), "image/jpeg") &&
        !source->read(source, file, WHOLE_FILE, scratch, &head, err))
        return false;
    return image_size(head, &picture->width, &picture->height, err);
}

/* Keeps a failure as a reason. Only a lack of memory stays a failure. */
static bool explain(const struct lane *lane, const char *path, const char **reason, error *err)
{
    const error *kept = keep_failure(lane->keep, path, err);
    *reason = kept->message;
    return kept->kind != ERROR_OVER_BUDGET || fail_memory(err);
}

static bool load_picture(void *context, size_t index, const struct lane *lane, error *err)
{
    const struct sprite_library *library = context;
    const struct source *source = library->project->source;
    struct picture *picture = library->wanted.items[index];
    const char *path = picture->asset->path, *name = last_name(path);
    bytes meta;
    picture->stem = arena_slice(lane->keep, name, (size_t)(strrchr(name, '.') - name));
    if (!picture->stem)
        return fail_memory(err);
    if (!project_read(library->project, picture->asset->meta, lane->scratch, &meta, err) ||
        !texture_read(lane->keep, lane->scratch, meta, &picture->texture, err))
        return explain(lane, source->paths[picture->asset->meta], &picture->no_sprites, err);
    texture_mode mode = picture->texture.mode;
    if (mode == TEXTURE_FOREIGN) {
        error_set(err, ERROR_UNREADABLE,
                  "its sprites are not made by Unity's texture importer, so their sizes are not "
                  "in its .meta; export the art as PNG and use that");
        return explain(lane, path, &picture->no_sprites, err);
    }
    if (mode == TEXTURE_NO_SPRITES || (mode == TEXTURE_SLICED && library->bounds_only) ||
        measure_image(source, picture, lane->scratch, err))
        return true;
    picture->width = picture->height = 0;
    return explain(lane, path, mode == TEXTURE_SLICED ? &picture->no_pixels : &picture->no_sprites, err);
}

bool sprites_load(struct sprite_library *library, error *err)
{
    return project_spread(library->project, library->wanted.count, load_picture, library, err);
}

static bool report_unknown_guid(const struct sprite_library *library, const reporter *out, const char *guid)
{
    const char *broken = library->project->broken_meta;
    if (text_starts_with(guid, BUILT_IN_PREFIX))
        return report(out, "dangling-sprite",
                      "it uses a sprite that is built into Unity (guid %s), which counts as "
                      "none; use a picture of the project's own",
                      guid);
    return report(out, "dangling-sprite",
                  "no picture has the guid %s, so its sprites count as none; add the picture with its .meta, or set "
                  "the sprite again in Unity%s%s",
                  guid, broken ? ". No guid could be read from " : "", broken ? broken : "");
}

static bool report_unknown_sprite(const reporter *out, const struct picture *picture, const char *file_id)
{
    if (picture->texture.mode == TEXTURE_NO_SPRITES)
        return report(out, "dangling-sprite",
                      "%s is not imported as a sprite, so it counts as none; in Unity set its Texture Type to Sprite",
                      picture->asset->path);
    return report(out, "dangling-sprite",
                  "%s has no sprite with the fileID %s, so that counts as none; it was probably sliced anew, so set "
                  "the sprite again in Unity",
                  picture->asset->path, file_id);
}

static void take_slice(const struct picture *picture, const texture_slice *slice, struct sprite *sprite)
{
    sprite->name = slice->name;
    sprite->width = slice->rect[2];
    sprite->height = slice->rect[3];
    sprite->pivot = slice->pivot;
    sprite->has_rect = sprite->image != NULL;
    if (sprite->has_rect) {
        memcpy(sprite->rect, slice->rect, sizeof sprite->rect);
        sprite->rect[1] = (double)picture->height - slice->rect[1] - slice->rect[3];
    }
}

/* False when the picture has no such sprite. */
static bool describe(const struct picture *picture, int64_t file_id, struct sprite *sprite)
{
    const struct texture *texture = &picture->texture;
    sprite->name = picture->stem;
    sprite->unreadable = picture->no_sprites;
    if (sprite->unreadable)
        return true;
    sprite->pixels_per_unit = texture->pixels_per_unit;
    sprite->image = picture->height ? picture->asset->path : NULL;
    size_t slice = id_table_find(&texture->ids, file_id);
    if (slice != NOT_FOUND) {
        take_slice(picture, &texture->slices.items[slice], sprite);
        return true;
    }
    sprite->width = (double)picture->width;
    sprite->height = (double)picture->height;
    sprite->pivot = texture->pivot;
    return texture->mode == TEXTURE_SINGLE && file_id == SINGLE_SPRITE_ID;
}

bool sprites_resolve(const struct sprite_library *library, const reporter *out, const char *id, sprite_table *table)
{
    unity_ref ref;
    if (sprite_table_find(table, id) || !unity_sprite_ref(id, &ref))
        return true;
    const struct project_asset *asset = project_find(library->project, ref.guid, out->file);
    const struct picture *picture = asset && library->by_meta ? library->by_meta[asset->meta] : NULL;
    bool quiet = out->list->count >= MOST_SPRITE_WARNINGS;
    if (!picture)
        return quiet || report_unknown_guid(library, out, ref.guid);
    struct sprite sprite = sprite_defaults();
    sprite.id = id;
    sprite.guid = asset->guid;
    sprite.file_id = id + GUID_SIZE + 1;
    if (!describe(picture, ref.file_id, &sprite))
        return quiet || report_unknown_sprite(out, picture, sprite.file_id);
    if (!quiet && picture->no_sprites && !report(out, "unreadable-sprite", "%s", picture->no_sprites))
        return false;
    if (!quiet && picture->no_pixels && !report(out, "unreadable-image", "%s", picture->no_pixels))
        return false;
    return sprite_table_add(out->arena, table, &sprite);
}
