#include "ops/import/import.h"

#include "base/bounds.h"
#include "base/text.h"
#include "formats/images/images.h"
#include "formats/sheets/sheets.h"
#include "ops/arena_pool.h"

#include <stdio.h>

struct picture {
    const struct source *source;
    const char *key;
    blob stored;         /* empty when there are no pixels */
    const char *problem; /* then why */
    size_t last_told;    /* the arrival that was last warned of it, plus one */
};

struct gathering {
    struct import *import;
    LIST(struct picture) pictures;
    text_map by_key;
};

static sprite_table *sprites_of(const struct arrival *arrival)
{
    return arrival->kind == DOCUMENT_CLIP ? &arrival->asset.clip->sprites : &arrival->asset.rig->sprites;
}

/* NULL only when out of memory. */
static struct picture *picture_for(struct gathering *gathering, const struct arrival *arrival, const char *key)
{
    struct arena *arena = gathering->import->arena;
    const struct project *project = arrival->project->project;
    char room[2 * KIB];
    snprintf(room, sizeof room, "%p %s", (const void *)project, key);
    size_t index = text_map_get(&gathering->by_key, room);
    if (index != NOT_FOUND)
        return &gathering->pictures.items[index];
    const char *full_key = arena_text(arena, room);
    struct picture *picture = full_key ? list_add(arena, &gathering->pictures) : NULL;
    if (!picture || !text_map_put(arena, &gathering->by_key, full_key, gathering->pictures.count - 1))
        return NULL;
    *picture = (struct picture){&project->source, key};
    return picture;
}

/* Aseprite's frames are stored as the PNG that it would export. */
static bool draw_page(struct arena *arena, struct picture *picture, error *err)
{
    struct arena *scratch = arena_create(MOST_REQUEST_MEMORY);
    const struct image *image =
        scratch || fail_memory(err) ? sheet_image(scratch, picture->source, picture->key, err) : NULL;
    buffer png = {0};
    bool drawn = image && image_encode_png(image, &png, err) && buffer_keep(&png, arena, &picture->stored.content, err);
    buffer_free(&png);
    arena_destroy(scratch);
    return drawn;
}

static bool read_picture(struct arena *arena, struct library *library, struct picture *picture, error *err)
{
    bytes file;
    size_t width, height;
    /* One of our own documents names a picture by its SHA-256, which may be stored already. */
    if (!source_read(picture->source, picture->key, WHOLE_FILE, arena, &file, err) &&
        !library_blob(library, arena, picture->key, &file, err))
        return err->kind == ERROR_NOT_FOUND &&
               fail(err, ERROR_NOT_FOUND, "the picture '%s' is not in the upload; add it", picture->key);
    if (!image_size(file, &width, &height, err))
        return fail(err, err->kind, "%s: %s", picture->key, err->message);
    picture->stored.content = file;
    return true;
}

static void load_picture(void *context, size_t index)
{
    struct gathering *gathering = context;
    struct picture *picture = &gathering->pictures.items[index];
    struct arena *arena = arena_pool_take(gathering->import->arenas);
    if (!arena)
        return;
    error cause;
    if (is_aseprite_key(picture->key) ? draw_page(arena, picture, &cause)
                                      : read_picture(arena, gathering->import->library, picture, &cause))
        sha256_text(picture->stored.content, picture->stored.sha256);
    else
        picture->problem = arena_text(arena, cause.message);
    arena_pool_return(gathering->import->arenas, arena);
}

static bool list_pictures(struct gathering *gathering)
{
    const struct import *import = gathering->import;
    for (size_t i = 0; i < import->arrivals.count; i++) {
        const sprite_table *sprites = sprites_of(&import->arrivals.items[i]);
        for (size_t k = 0; k < sprites->list.count; k++) {
            const char *key = sprites->list.items[k].image;
            if (key && !picture_for(gathering, &import->arrivals.items[i], key))
                return false;
        }
    }
    return true;
}

static bool index_pictures(struct gathering *gathering)
{
    struct import *import = gathering->import;
    for (size_t i = 0; i < gathering->pictures.count; i++) {
        const struct picture *picture = &gathering->pictures.items[i];
        if (picture->problem)
            continue;
        blob *stored = picture->stored.content.size ? list_add(import->arena, &import->pictures) : NULL;
        if (!stored || !text_map_put(import->arena, &import->picture_by_sha256, picture->stored.sha256,
                                     import->pictures.count - 1))
            return false;
        *stored = picture->stored;
    }
    return true;
}

/* Readers may share a table, or a list of warnings, among the assets of a file. */
static bool own_sprites(struct arena *arena, struct arrival *arrival)
{
    struct asset *asset = &arrival->asset;
    asset->warnings.capacity = 0;
    if (asset->clip)
        asset->clip = arena_copy(arena, asset->clip, 1, sizeof *asset->clip);
    else
        asset->rig = arena_copy(arena, asset->rig, 1, sizeof *asset->rig);
    if (arrival->kind == DOCUMENT_CLIP ? !asset->clip : !asset->rig)
        return false;
    const sprite_table shared = *sprites_of(arrival);
    return sprite_table_copy(arena, &shared, sprites_of(arrival));
}

static bool point_sprites(struct gathering *gathering, size_t index)
{
    struct arena *arena = gathering->import->arena;
    struct arrival *arrival = &gathering->import->arrivals.items[index];
    if (!own_sprites(arena, arrival))
        return false;
    sprite_table *sprites = sprites_of(arrival);
    for (size_t i = 0; i < sprites->list.count; i++) {
        struct sprite *sprite = &sprites->list.items[i];
        if (!sprite->image)
            continue;
        struct picture *picture = picture_for(gathering, arrival, sprite->image);
        if (!picture)
            return false;
        sprite->image = picture->problem ? NULL : picture->stored.sha256;
        if (!picture->problem || sprite->unreadable || picture->last_told == index + 1)
            continue;
        picture->last_told = index + 1;
        if (!notice_add(arena, &arrival->asset.warnings, "missing-picture", "sprites have no pixels: %s",
                        picture->problem))
            return false;
    }
    return true;
}

bool import_pictures(struct import *import, error *err)
{
    struct gathering gathering = {.import = import};
    if (!list_pictures(&gathering))
        return fail_memory(err);
    run_beside_drags(gathering.pictures.count, load_picture, &gathering);
    if (!index_pictures(&gathering))
        return fail_memory(err);
    for (size_t i = 0; i < import->arrivals.count; i++)
        if (!point_sprites(&gathering, i))
            return fail_memory(err);
    return true;
}
