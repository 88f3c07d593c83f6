#include "formats/native/documents.h"

#include "base/bounds.h"
#include "base/text.h"
#include "codec/document.h"
#include "formats/file_kind.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>

#define HASH_DIGITS BASE16_ENCODE_LENGTH(SHA256_DIGEST_SIZE)

typedef enum { NEITHER, A_RIG, A_CLIP } document_shape;

/* The hashes that a document wants, and the paths found for them so far. */
typedef struct {
    struct arena *arena;
    const struct source *source;
    const char *folder;
    text_map by_hash;
    text_list paths; /* a path that was not found is the hash itself */
    size_t missing;
} picture_search;

static bool offer_picture(picture_search *search, struct arena *scratch, const char *path)
{
    bytes file;
    error ignored;
    if (!source_read(search->source, path, WHOLE_FILE, scratch, &file, &ignored))
        return false;
    struct sha256_ctx state;
    uint8_t digest[SHA256_DIGEST_SIZE];
    char hash[HASH_DIGITS + 1] = {0};
    sha256_init(&state);
    sha256_update(&state, file.size, (const uint8_t *)file.data);
    sha256_digest(&state, sizeof digest, digest);
    base16_encode_update(hash, sizeof digest, digest);
    size_t wanted = text_map_get(&search->by_hash, hash);
    if (wanted == NOT_FOUND || !text_equal(search->paths.items[wanted], hash))
        return false;
    search->paths.items[wanted] = path;
    return true;
}

static bool hash_pictures(picture_search *search)
{
    const struct source *source = search->source;
    struct arena *scratch = arena_create(MOST_REQUEST_MEMORY);
    if (!scratch)
        return false;
    for (size_t i = source_first_from(source, search->folder); search->missing && i < source->path_count; i++) {
        const char *path = source->paths[i];
        if (!text_starts_with(path, search->folder))
            break;
        if (file_kind_of(path) == FILE_PICTURE && !strchr(path + strlen(search->folder), '/'))
            search->missing -= offer_picture(search, scratch, path);
        arena_reset(scratch);
    }
    arena_destroy(scratch);
    return true;
}

/* A picture that is named after its hash is found without reading the others. */
static bool want_picture(picture_search *search, const char *hash)
{
    if (!hash || text_map_get(&search->by_hash, hash) != NOT_FOUND)
        return true;
    const char *named = arena_format(search->arena, "%s%s.png", search->folder, hash);
    bool present = named && source_find(search->source, named) != SIZE_MAX;
    search->missing += !present;
    return named && text_map_put(search->arena, &search->by_hash, hash, search->paths.count) &&
           text_list_add(search->arena, &search->paths, present ? named : hash);
}

static const char *folder_part(struct arena *arena, const char *path)
{
    return arena_slice(arena, path, (size_t)(last_name(path) - path));
}

static bool locate_pictures(struct arena *arena, const struct source *source, const char *path, sprite_table *sprites,
                            error *err)
{
    picture_search search = {arena, source, folder_part(arena, path)};
    if (!search.folder)
        return fail_memory(err);
    for (size_t i = 0; i < sprites->list.count; i++)
        if (!want_picture(&search, sprites->list.items[i].image))
            return fail_memory(err);
    if (!search.paths.items)
        return true;
    if (!hash_pictures(&search))
        return fail_memory(err);
    for (size_t i = 0; i < sprites->list.count; i++) {
        struct sprite *sprite = &sprites->list.items[i];
        if (sprite->image)
            sprite->image = search.paths.items[text_map_get(&search.by_hash, sprite->image)];
    }
    return true;
}

static bool holds_property_tracks(const json_t *tracks)
{
    const char *path;
    const json_t *properties;
    each_member (tracks, path, properties)
        for (size_t i = 0; i < PROPERTY_COUNT; i++)
            if (json_is_array(json_object_get(properties, property_names[i])))
                return true;
    return false;
}

static bool mentions(bytes text, const char *word)
{
    return memmem(text.data, text.size, word, strlen(word)) != NULL;
}

/* The file's name settles it; otherwise the content must be unmistakable, since projects are full of other JSON. */
static document_shape shape_of(struct arena *arena, const char *path, bytes text)
{
    if (text_ends_with(path, ".rig.json"))
        return A_RIG;
    if (text_ends_with(path, ".clip.json"))
        return A_CLIP;
    bool may_be_utf16 = memchr(text.data, 0, text.size) != NULL;
    if (!mentions(text, "\"tracks\"") && !mentions(text, "\"parts\"") && !may_be_utf16)
        return NEITHER;
    error ignored;
    const json_t *root = parse_foreign_json(arena, text, &ignored);
    if (!root && mentions(text, "\"tracks\"") && mentions(text, "\"time\"") && mentions(text, "\"value\""))
        return A_CLIP; /* a damaged one, which must not be passed over */
    if (!root && mentions(text, "\"parts\"") && mentions(text, "\"path\""))
        return A_RIG;
    if (holds_property_tracks(json_object_get(root, "tracks")))
        return A_CLIP;
    return json_is_string(json_object_get(json_array_get(json_object_get(root, "parts"), 0), "path")) ? A_RIG : NEITHER;
}

static bool fail_in_document(error *err)
{
    return *err->pointer && fail(err, err->kind, "at %s: %s", err->pointer, err->message);
}

static bool read_rig_text(struct arena *arena, const struct source *source, const char *path, bytes text,
                          struct asset *asset, error *err)
{
    asset->rig = parse_rig(arena, text, err);
    return asset->rig ? locate_pictures(arena, source, path, &asset->rig->sprites, err) : fail_in_document(err);
}

static bool find_rig_beside(struct arena *arena, const struct source *source, struct asset *asset, error *err)
{
    static const char *const endings[] = {".rig.json", ".json"};
    const char *folder = folder_part(arena, asset->source), *name = last_name(asset->clip->rig);
    for (size_t i = 0; i < COUNT(endings); i++) {
        const char *path = folder ? arena_format(arena, "%s%s%s", folder, name, endings[i]) : NULL;
        if (!path)
            return fail_memory(err);
        if (!text_equal(path, asset->source) && source_has(source, path, arena)) {
            asset->rig_source = path;
            return true;
        }
    }
    return notice_add(arena, &asset->warnings, "no-rig",
                      "its rig '%s' is not beside it as %s.rig.json; put it there, or name it with --rig",
                      asset->clip->rig, name) ||
           fail_memory(err);
}

static bool read_clip_text(struct arena *arena, const struct source *source, const char *rig_path, struct asset *asset,
                           error *err)
{
    asset->clip = parse_clip(arena, asset->original, err);
    if (!asset->clip)
        return fail_in_document(err);
    asset->rig_source = rig_path;
    if (!locate_pictures(arena, source, asset->source, &asset->clip->sprites, err) ||
        (!rig_path && asset->clip->rig && !find_rig_beside(arena, source, asset, err)))
        return false;
    bytes text;
    return !asset->rig_source ||
           (source_read(source, asset->rig_source, WHOLE_FILE, arena, &text, err) &&
            read_rig_text(arena, source, asset->rig_source, text, asset, err)) ||
           fail(err, err->kind, "its rig %s: %s", asset->rig_source, err->message);
}

static const char *stem_of(struct arena *arena, const char *path)
{
    static const char *const endings[] = {".rig.json", ".clip.json", ".json"};
    const char *name = last_name(path);
    for (size_t i = 0; i < COUNT(endings); i++)
        if (text_ends_with(name, endings[i]))
            return arena_slice(arena, name, strlen(name) - strlen(endings[i]));
    return name;
}

sheet_outcome read_native_document(struct arena *arena, const struct source *source, const char *path,
                                   const char *rig_path, asset_list *assets, error *err)
{
    struct asset read = {.source = path, .name = stem_of(arena, path), .format = "splitpin"};
    if (!(read.name || fail_memory(err)) || !source_read(source, path, WHOLE_FILE, arena, &read.original, err))
        return SHEET_BROKEN;
    document_shape shape = shape_of(arena, path, read.original);
    if (shape == NEITHER)
        return SHEET_OTHER;
    if (!(shape == A_RIG ? read_rig_text(arena, source, path, read.original, &read, err)
                         : read_clip_text(arena, source, rig_path, &read, err)))
        return SHEET_BROKEN;
    struct asset *added = list_add(arena, assets);
    if (added)
        *added = read;
    return added || fail_memory(err) ? SHEET_READ : SHEET_BROKEN;
}
