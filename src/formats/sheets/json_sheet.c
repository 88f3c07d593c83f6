/* Tells which program wrote a JSON file, if it is a sheet at all. */
#include "codec/json.h"
#include "formats/aseprite/aseprite_json.h"
#include "formats/file_kind.h"
#include "formats/images/images.h"
#include "formats/sheets/picture.h"
#include "formats/sheets/sheets.h"
#include "formats/texturepacker/texturepacker.h"

/* Whether `word` comes next. Blanks and bytes outside ASCII do not count, which covers UTF-16 and byte-order marks. */
static bool spells(const char *at, const char *end, const char *word)
{
    for (; at < end && *word; at++)
        if (*at == *word)
            word++;
        else if ((signed char)*at > ' ')
            return false;
    return *word == '\0';
}

static bool has_member(bytes text, const char *quoted_name)
{
    const char *end = text.data + text.size;
    for (const char *at = text.data; (at = memchr(at, '"', (size_t)(end - at))); at++)
        if (spells(at, end, quoted_name))
            return true;
    return false;
}

/* For text that does not parse. */
static bool was_a_sheet(bytes text)
{
    return spells(text.data, text.data + text.size, "{\"frames\"") || has_member(text, "\"frame\":{");
}

static bool is_frame(const json_t *json)
{
    return json_is_object(json_object_get(json, "frame")) || json_object_get(json, "spriteSourceSize");
}

static bool holds_frames(const json_t *owner)
{
    const json_t *frames = json_object_get(owner, "frames"), *member;
    const char *name;
    each_member (frames, name, member)
        if (is_frame(member))
            return true;
    for (size_t i = 0; i < json_array_size(frames); i++)
        if (is_frame(json_array_get(frames, i)))
            return true;
    return false;
}

static bool written_by(const json_t *root, const char *program)
{
    const char *app = json_string_value(json_object_get(json_object_get(root, "meta"), "app"));
    return app && strcasestr(app, program);
}

static bool is_sheet(const json_t *root)
{
    if (holds_frames(root) || holds_frames(json_array_get(json_object_get(root, "textures"), 0)))
        return true;
    return json_object_get(root, "frames") && (written_by(root, "aseprite") || written_by(root, "texturepacker"));
}

/* Other programs write Aseprite's layout under their own names; timing is what sets it apart. */
static bool has_aseprite_layout(const json_t *root)
{
    json_t *frames = json_object_get(root, "frames");
    const json_t *first =
        json_is_array(frames) ? json_array_get(frames, 0) : json_object_iter_value(json_object_iter(frames));
    if (written_by(root, "aseprite") || json_array_size(json_object_get(json_object_get(root, "meta"), "frameTags")))
        return true;
    return json_object_get(first, "duration") && !json_object_get(root, "animations");
}

static sheet_outcome not_a_sheet(bytes text, error *err)
{
    if (is_lfs_pointer(text))
        error_set(err, ERROR_UNREADABLE, "it is a Git LFS pointer; run 'git lfs pull'");
    else if (text.size == 0)
        error_set(err, ERROR_UNREADABLE, "it is an empty file; export it again, or restore it");
    else
        error_set(err, ERROR_UNREADABLE, "it is not an Aseprite or TexturePacker sheet: it lists no frames");
    return SHEET_OTHER;
}

/* JSON whose content is lost was a sheet if a picture has its name. */
static bool is_lost_sheet(struct arena *arena, const struct source *source, const char *path, bytes text)
{
    const char *picture = text.size == 0 || is_lfs_pointer(text) ? find_picture(arena, source, path, NULL) : NULL;
    return picture && file_kind_of(picture) == FILE_PICTURE && source_has(source, picture, arena);
}

static bool read_sheet(struct flipbook *book, const struct source *source, const json_t *root, error *err)
{
    bool aseprite = has_aseprite_layout(root);
    book->file.format = aseprite ? "aseprite-json" : "texturepacker";
    if (!(aseprite ? read_aseprite_json : read_texturepacker)(book, source, root, err))
        return *err->pointer && fail(err, err->kind, "at %s: %s", err->pointer, err->message);
    return book->clips.count > 0 || fail(err, ERROR_INVALID, "the sheet has no frames; export it again");
}

sheet_outcome read_json_sheet(struct arena *arena, const struct source *source, const char *path,
                              const sheet_options *options, asset_list *assets, error *err)
{
    bytes text;
    if (!source_read(source, path, WHOLE_FILE, arena, &text, err))
        return SHEET_BROKEN;
    if (is_lost_sheet(arena, source, path, text)) {
        not_a_sheet(text, err);
        return SHEET_BROKEN;
    }
    if (!has_member(text, "\"frames\"")) /* spares parsing the rest of a project's JSON */
        return not_a_sheet(text, err);
    const json_t *root = parse_foreign_json(arena, text, err);
    if (!root)
        return was_a_sheet(text) ? SHEET_BROKEN : SHEET_OTHER;
    if (!is_sheet(root))
        return not_a_sheet(text, err);

    struct flipbook book = flipbook_of_file(arena, path, options);
    book.file.original = text;
    return read_sheet(&book, source, root, err) && flipbook_deliver(&book, assets, err) ? SHEET_READ : SHEET_BROKEN;
}
