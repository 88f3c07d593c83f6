#include "formats/aseprite/painter.h"

#include "formats/aseprite/blend.h"
#include "formats/aseprite/chunks.h"

#include <zlib.h>

/* A cel made ready to draw. */
typedef struct {
    const ase_cel *cel;
    const ase_layer *layer;
    const uint8_t *cells; /* pixels, or tile numbers */
    const ase_tileset *tileset;
    const uint8_t *tiles;
    size_t width, height; /* pixels */
} brush;

static bool inflate_exactly(bytes packed, uint8_t *into, size_t size)
{
    uLongf unpacked = size;
    return uncompress(into, &unpacked, (const Bytef *)packed.data, packed.size) == Z_OK && unpacked == size;
}

static bool unpack_cells(ase_painter *painter, brush *with, error *err)
{
    const ase_content *content = &with->cel->content;
    if (content->type == CEL_RAW) {
        with->cells = (const uint8_t *)content->data.data;
        return true;
    }
    size_t size =
        content->width * content->height * (with->tileset ? content->tile_bytes : painter->document->pixel_bytes);
    if (size > painter->unpacked_room) {
        painter->unpacked_room = size > 2 * painter->unpacked_room ? size : 2 * painter->unpacked_room;
        painter->unpacked = arena_raw(painter->scratch, painter->unpacked_room, 1);
    }
    with->cells = painter->unpacked;
    if (!with->cells)
        return fail_memory(err);
    return inflate_exactly(content->data, painter->unpacked, size) ||
           ase_damaged(err, "a cel of layer '%s' does not unpack", with->layer->name);
}

static bool unpack_tiles(ase_painter *painter, brush *with, error *err)
{
    const ase_document *document = painter->document;
    size_t id = with->layer->tileset;
    if (id >= document->tilesets.count || document->tilesets.items[id].width == 0)
        return ase_damaged(err, "layer '%s' has no tileset", with->layer->name);
    const ase_tileset *tileset = with->tileset = &document->tilesets.items[id];
    if (tileset->data.size == 0)
        return fail(err, ERROR_UNREADABLE, "the tiles of layer '%s' are in another file; export the sprite as a sheet",
                    with->layer->name);
    if (!painter->tiles)
        painter->tiles = arena_array(painter->scratch, document->tilesets.count, sizeof *painter->tiles);
    if (!painter->tiles)
        return fail_memory(err);
    if (!painter->tiles[id]) {
        size_t size = tileset->count * tileset->width * tileset->height * document->pixel_bytes;
        uint8_t *tiles = arena_raw(painter->scratch, size, 1);
        if (!tiles)
            return fail_memory(err);
        if (!inflate_exactly(tileset->data, tiles, size))
            return ase_damaged(err, "the tiles of layer '%s' do not unpack", with->layer->name);
        painter->tiles[id] = tiles;
    }
    with->tiles = painter->tiles[id];
    with->width *= tileset->width;
    with->height *= tileset->height;
    return true;
}

/* The stored pixel at a place in a tilemap, or NULL where there is none. */
static const uint8_t *tile_pixel(const brush *with, size_t x, size_t y, size_t pixel_bytes)
{
    const ase_content *map = &with->cel->content;
    const ase_tileset *set = with->tileset;
    const uint8_t *cell = with->cells + (y / set->height * map->width + x / set->width) * map->tile_bytes;
    uint32_t tile = little_endian((bytes){(const char *)cell, map->tile_bytes});
    size_t id = tile & map->id_mask;
    size_t across = tile & map->flip_x_mask ? set->width - 1 - x % set->width : x % set->width;
    size_t down = tile & map->flip_y_mask ? set->height - 1 - y % set->height : y % set->height;
    size_t column = tile & map->flip_diagonal_mask ? down : across,
           row = tile & map->flip_diagonal_mask ? across : down;
    if (id >= set->count || (id == 0 && set->zero_is_empty) || column >= set->width || row >= set->height)
        return NULL;
    return with->tiles + ((id * set->height + row) * set->width + column) * pixel_bytes;
}

static void draw(const ase_document *document, const ase_palette *palette, const brush *with, uint8_t *canvas)
{
    const ase_cel *cel = with->cel;
    uint8_t opacity = ase_scale(cel->opacity, with->layer->opacity);
    size_t pixel_bytes = document->pixel_bytes;
    for (long y = cel->y > 0 ? cel->y : 0; y < (long)document->height && y < cel->y + (long)with->height; y++) {
        for (long x = cel->x > 0 ? cel->x : 0; x < (long)document->width && x < cel->x + (long)with->width; x++) {
            size_t column = (size_t)(x - cel->x), row = (size_t)(y - cel->y);
            const uint8_t *pixel = with->tileset ? tile_pixel(with, column, row, pixel_bytes)
                                                 : with->cells + (row * with->width + column) * pixel_bytes;
            if (!pixel || (pixel_bytes == 1 && *pixel == document->transparent_index && !with->layer->background))
                continue;
            uint8_t *below = canvas + ((size_t)y * document->width + (size_t)x) * 4;
            if (pixel_bytes == 2)
                ase_blend(below, (uint8_t[]){pixel[0], pixel[0], pixel[0], pixel[1]}, opacity, with->layer->blend);
            else
                ase_blend(below, pixel_bytes == 1 ? palette->colours[*pixel] : pixel, opacity, with->layer->blend);
        }
    }
}

static bool clear_canvas(ase_painter *painter, size_t depth, error *err)
{
    size_t size = painter->document->width * painter->document->height * 4;
    if (!painter->canvases[depth])
        painter->canvases[depth] = arena_raw(painter->scratch, size, 1);
    if (!painter->canvases[depth])
        return fail_memory(err);
    memset(painter->canvases[depth], 0, size);
    return true;
}

static void close_groups(ase_painter *painter, size_t kept)
{
    size_t size = painter->document->width * painter->document->height * 4;
    while (painter->open_count > kept) {
        size_t depth = --painter->open_count;
        const ase_layer *group = &painter->document->layers.items[painter->open_groups[depth]];
        for (size_t at = 0; at < size; at += 4)
            ase_blend(painter->canvases[depth] + at, painter->canvases[depth + 1] + at, group->opacity, group->blend);
    }
}

/* Leaves open just the groups that `layer` is drawn within. */
static bool enter_groups(ase_painter *painter, const ase_layer *layer, error *err)
{
    size_t outwards[MOST_ASEPRITE_DEPTH], count = 0, shared = 0;
    for (size_t group = layer->apart; group != NO_LAYER; group = painter->document->layers.items[group].apart)
        outwards[count++] = group;
    while (count > 0 && shared < painter->open_count && painter->open_groups[shared] == outwards[count - 1]) {
        shared++;
        count--;
    }
    close_groups(painter, shared);
    while (count > 0) {
        painter->open_groups[painter->open_count++] = outwards[--count];
        if (!clear_canvas(painter, painter->open_count, err))
            return false;
    }
    return true;
}

static bool paint_cel(ase_painter *painter, const ase_frame *frame, const ase_cel *cel, error *err)
{
    brush with = {.cel = cel,
                  .layer = &painter->document->layers.items[cel->layer],
                  .width = cel->content.width,
                  .height = cel->content.height};
    if (!with.layer->visible || with.width == 0 || with.height == 0)
        return true;
    if (cel->content.type == CEL_TILEMAP && !unpack_tiles(painter, &with, err))
        return false;
    if (!unpack_cells(painter, &with, err) || !enter_groups(painter, with.layer, err))
        return false;
    draw(painter->document, frame->palette, &with, painter->canvases[painter->open_count]);
    return true;
}

/* A z-index moves a cel by that many layers, and past the one that it lands on. */
static int compare_depth(const void *left, const void *right)
{
    const ase_cel *a = left, *b = right;
    long apart = ((long)a->layer + a->z) - ((long)b->layer + b->z);
    return (int)(apart ? apart : a->z - b->z);
}

static bool paint(ase_painter *painter, const ase_frame *frame, error *err)
{
    ase_cel *cels = arena_copy(painter->scratch, frame->cels.items, frame->cels.count, sizeof *cels);
    if (!cels || !sort_stable(painter->scratch, cels, frame->cels.count, sizeof *cels, compare_depth))
        return fail_memory(err);
    if (!clear_canvas(painter, 0, err))
        return false;
    for (size_t i = 0; i < frame->cels.count; i++)
        if (!paint_cel(painter, frame, &cels[i], err))
            return false;
    close_groups(painter, 0);
    return true;
}

const uint8_t *ase_paint_frame(ase_painter *painter, size_t number, error *err)
{
    return paint(painter, &painter->document->frames.items[number], err) ? painter->canvases[0] : NULL;
}
