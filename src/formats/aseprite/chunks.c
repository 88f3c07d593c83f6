#include "formats/aseprite/chunks.h"

#include "base/bounds.h"

#include <stdlib.h>

enum {
    CHUNK_OLD_PALETTE = 0x0004,
    CHUNK_OLD_PALETTE_6_BIT = 0x0011,
    CHUNK_LAYER = 0x2004,
    CHUNK_CEL = 0x2005,
    CHUNK_TAGS = 0x2018,
    CHUNK_PALETTE = 0x2019,
    CHUNK_SLICE = 0x2022,
    CHUNK_TILESET = 0x2023,
};
enum { LAYER_VISIBLE = 1, LAYER_BACKGROUND = 8, LAYER_REFERENCE = 64 };
enum { LAYER_IMAGE, LAYER_GROUP, LAYER_TILEMAP };
enum { SLICE_HAS_CENTRE = 1, SLICE_HAS_PIVOT = 2 };
enum { TILES_ARE_LINKED = 1, TILES_ARE_INCLUDED = 2, TILE_ZERO_IS_EMPTY = 4 };
enum { COLOUR_HAS_NAME = 1 };

static bytes take_string(cursor *in)
{
    return take_bytes(in, take(in, 2));
}

static vec2 take_pair(cursor *in)
{
    double x = (int32_t)take(in, 4);
    return (vec2){x, (int32_t)take(in, 4)};
}

/* A layer's group is the last one before it that is less deep. */
static void join_group(const ase_document *document, ase_layer *layer, size_t level)
{
    const ase_layer *layers = document->layers.items;
    layer->parent = layer == layers ? NO_LAYER : (size_t)(layer - layers) - 1;
    while (layer->parent != NO_LAYER && layers[layer->parent].level >= level)
        layer->parent = layers[layer->parent].parent;
    layer->level = level;
    layer->apart = NO_LAYER;
    if (layer->parent != NO_LAYER) {
        const ase_layer *group = &layers[layer->parent];
        layer->visible = layer->visible && group->visible;
        layer->apart = group->opacity < 255 || group->blend ? layer->parent : group->apart;
    }
}

static bool read_layer(ase_parser *parser, cursor *in, error *err)
{
    ase_layer *layer = list_add(parser->arena, &parser->document->layers);
    if (!layer)
        return fail_memory(err);
    uint32_t flags = take(in, 2), type = take(in, 2), level = take(in, 2);
    take_bytes(in, 4); /* a size that was never used */
    layer->blend = take(in, 2);
    layer->opacity = (uint8_t)take(in, 1);
    take_bytes(in, 3);
    layer->name = printable_name(parser->arena, take_string(in));
    layer->tileset = type == LAYER_TILEMAP ? take(in, 4) : SIZE_MAX;
    layer->visible = (flags & LAYER_VISIBLE) && !(flags & LAYER_REFERENCE);
    layer->background = flags & LAYER_BACKGROUND;

    bool plain = layer->background || (type == LAYER_GROUP && !(parser->header_flags & GROUPS_ARE_BLENDED));
    if (plain)
        layer->blend = 0;
    if (plain || !(parser->header_flags & LAYERS_HAVE_OPACITY))
        layer->opacity = 255;
    if (level > MOST_ASEPRITE_DEPTH)
        return fail(err, ERROR_TOO_LARGE, "its groups of layers are more than %d deep", MOST_ASEPRITE_DEPTH);
    join_group(parser->document, layer, level);
    return layer->name || fail_memory(err);
}

static int compare_with_layer(const void *layer, const void *cel)
{
    size_t wanted = *(const size_t *)layer, found = ((const ase_cel *)cel)->layer;
    return (wanted > found) - (wanted < found);
}

static bool follow_link(const ase_document *document, size_t number, ase_cel *cel, error *err)
{
    const ase_frame *frame = number + 1 < document->frames.count ? &document->frames.items[number] : NULL;
    const ase_cel *target = NULL;
    if (frame && frame->cels.count > 0)
        target = bsearch(&cel->layer, frame->cels.items, frame->cels.count, sizeof *cel, compare_with_layer);
    if (!target)
        return ase_damaged(err, "a cel is linked to frame %zu, which has none to share", number + 1);
    cel->content = target->content;
    return true;
}

static bool read_content(const ase_document *document, cursor *in, ase_content *content, error *err)
{
    content->width = take(in, 2);
    content->height = take(in, 2);
    if (content->type == CEL_TILEMAP) {
        uint32_t bits = take(in, 2);
        if (bits != 8 && bits != 16 && bits != 32 && !in->overrun)
            return ase_damaged(err, "a tilemap has %u bits a tile", bits);
        content->tile_bytes = bits / 8;
        content->id_mask = take(in, 4);
        content->flip_x_mask = take(in, 4);
        content->flip_y_mask = take(in, 4);
        content->flip_diagonal_mask = take(in, 4);
        take_bytes(in, 10);
    }
    size_t cells = content->width * content->height;
    if (cells > MOST_IMAGE_PIXELS)
        return fail(err, ERROR_TOO_LARGE, "a cel is %zu x %zu, and the limit is %zu pixels", content->width,
                    content->height, MOST_IMAGE_PIXELS);
    content->data = take_bytes(in, content->type == CEL_RAW ? cells * document->pixel_bytes : in->rest.size);
    return true;
}

static bool read_cel(ase_parser *parser, cursor *in, error *err)
{
    ase_cel *cel = list_add(parser->arena, &parser->frame->cels);
    if (!cel)
        return fail_memory(err);
    cel->layer = take(in, 2);
    cel->x = (int16_t)take(in, 2);
    cel->y = (int16_t)take(in, 2);
    cel->opacity = (uint8_t)take(in, 1);
    uint32_t type = take(in, 2);
    cel->z = (int16_t)take(in, 2);
    take_bytes(in, 5);
    if (cel->layer >= parser->document->layers.count)
        return ase_damaged(err, "a cel is on layer %zu, which does not exist", cel->layer + 1);
    if (type > CEL_TILEMAP)
        return fail(err, ERROR_UNREADABLE, "a cel is of the unknown type %u; export the sprite as a sheet", type);
    if (type == CEL_LINKED)
        return follow_link(parser->document, take(in, 2), cel, err);
    cel->content.type = (ase_cel_type)type;
    return read_content(parser->document, in, &cel->content, err);
}

static bool read_tags(ase_parser *parser, cursor *in, error *err)
{
    size_t count = take(in, 2);
    take_bytes(in, 8);
    for (size_t i = 0; i < count && !in->overrun; i++) {
        ase_tag *tag = list_add(parser->arena, &parser->document->timeline.tags);
        if (!tag)
            return fail_memory(err);
        tag->from = take(in, 2);
        tag->to = take(in, 2);
        uint32_t direction = take(in, 1);
        tag->repeat = take(in, 2);
        take_bytes(in, 10); /* spare, and a colour */
        tag->name = printable_name(parser->arena, take_string(in));
        if (!tag->name)
            return fail_memory(err);
        if (direction > PLAY_PINGPONG_REVERSE)
            return ase_damaged(err, "tag '%s' has the unknown direction %u", tag->name, direction);
        tag->direction = (ase_direction)direction;
    }
    return true;
}

static bool read_slice(ase_parser *parser, cursor *in, error *err)
{
    uint32_t count = take(in, 4), flags = take(in, 4);
    if (!(flags & SLICE_HAS_PIVOT))
        return true;
    take_bytes(in, 4);
    const char *name = printable_name(parser->arena, take_string(in));
    ase_slice *slice = list_add(parser->arena, &parser->document->timeline.slices);
    if (!name || !slice)
        return fail_memory(err);
    slice->name = name;
    for (size_t i = 0; i < count && !in->overrun; i++) {
        size_t frame = take(in, 4);
        vec2 corner = take_pair(in), size = take_pair(in);
        take_bytes(in, flags & SLICE_HAS_CENTRE ? 16 : 0);
        if (!add_pivot_key(parser->arena, slice, frame, corner, size, take_pair(in)))
            return fail_memory(err);
    }
    return true;
}

static bool read_tileset(ase_parser *parser, cursor *in, error *err)
{
    uint32_t id = take(in, 4), flags = take(in, 4);
    ase_tileset tileset = {.count = take(in, 4), .zero_is_empty = flags & TILE_ZERO_IS_EMPTY};
    tileset.width = take(in, 2);
    tileset.height = take(in, 2);
    take_bytes(in, 16); /* the number that the editor shows for the first tile, and spare */
    take_string(in);
    take_bytes(in, flags & TILES_ARE_LINKED ? 8 : 0);
    tileset.data = take_bytes(in, flags & TILES_ARE_INCLUDED ? take(in, 4) : 0);
    if (id >= MOST_ASEPRITE_TILESETS || (uint64_t)tileset.count * tileset.width * tileset.height > MOST_IMAGE_PIXELS)
        return fail(err, ERROR_TOO_LARGE, "it has more than %d tilesets, or one of more than %zu pixels",
                    MOST_ASEPRITE_TILESETS, MOST_IMAGE_PIXELS);
    while (parser->document->tilesets.count <= id)
        if (!list_add(parser->arena, &parser->document->tilesets))
            return fail_memory(err);
    parser->document->tilesets.items[id] = tileset;
    return true;
}

/* A palette chunk changes the colours from its own frame on. */
static bool own_palette(ase_parser *parser, error *err)
{
    if (!parser->palette)
        parser->palette = arena_copy(parser->arena, parser->frame->palette, 1, sizeof *parser->palette);
    parser->frame->palette = parser->palette;
    return parser->palette || fail_memory(err);
}

static bool read_palette(ase_parser *parser, cursor *in, error *err)
{
    if (!own_palette(parser, err))
        return false;
    parser->has_new_palette = true;
    take_bytes(in, 4); /* the new size */
    uint64_t first = take(in, 4), last = take(in, 4);
    take_bytes(in, 8);
    for (uint64_t index = first; index <= last && !in->overrun; index++) {
        uint32_t flags = take(in, 2);
        bytes colour = take_bytes(in, 4);
        if (index < COUNT(parser->palette->colours))
            memcpy(parser->palette->colours[index], colour.data, colour.size);
        if (flags & COLOUR_HAS_NAME)
            take_string(in);
    }
    return true;
}

static bool read_old_palette(ase_parser *parser, cursor *in, uint32_t brightest, error *err)
{
    if (parser->has_new_palette)
        return true;
    if (!own_palette(parser, err))
        return false;
    size_t index = 0;
    for (size_t packets = take(in, 2); packets > 0 && !in->overrun; packets--) {
        index += take(in, 1);
        size_t count = take(in, 1);
        for (size_t end = index + (count ? count : 256); index < end; index++) {
            uint8_t colour[4] = {0, 0, 0, 255};
            for (size_t channel = 0; channel < 3; channel++)
                colour[channel] = (uint8_t)((take(in, 1) * 255 + brightest / 2) / brightest);
            if (index < COUNT(parser->palette->colours))
                memcpy(parser->palette->colours[index], colour, sizeof colour);
        }
    }
    return true;
}

bool ase_read_chunk(ase_parser *parser, unsigned type, cursor *in, error *err)
{
    switch (type) {
    case CHUNK_OLD_PALETTE:
        return read_old_palette(parser, in, 255, err);
    case CHUNK_OLD_PALETTE_6_BIT:
        return read_old_palette(parser, in, 63, err);
    case CHUNK_PALETTE:
        return read_palette(parser, in, err);
    case CHUNK_LAYER:
        return read_layer(parser, in, err);
    case CHUNK_CEL:
        return read_cel(parser, in, err);
    case CHUNK_TAGS:
        return read_tags(parser, in, err);
    case CHUNK_SLICE:
        return read_slice(parser, in, err);
    case CHUNK_TILESET:
        return read_tileset(parser, in, err);
    default:
        return true;
    }
}
