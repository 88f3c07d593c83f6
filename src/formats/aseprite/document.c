#include "base/bounds.h"
#include "formats/aseprite/chunks.h"
#include "formats/images/images.h"

#include <stdarg.h>
#include <stdio.h>

enum { FILE_HEADER_SIZE = 128, FRAME_HEADER_SIZE = 16, CHUNK_HEADER_SIZE = 6 };
enum { FILE_MAGIC = 0xA5E0, FRAME_MAGIC = 0xF1FA };

void ase_set_damaged(error *err, const char *format, ...)
{
    char cause[sizeof err->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(err, ERROR_UNREADABLE, "the Aseprite file is damaged (%s); restore it or save it again", cause);
}

static int compare_layers(const void *left, const void *right)
{
    const ase_cel *a = left, *b = right;
    return (a->layer > b->layer) - (a->layer < b->layer);
}

static bool read_chunks(ase_parser *parser, cursor *in, size_t count, error *err)
{
    size_t number = parser->document->frames.count; /* from 1, as the editor shows it */
    for (size_t i = 0; i < count; i++) {
        uint32_t size = take(in, 4), type = take(in, 2);
        cursor chunk = {take_bytes(in, (size_t)size - CHUNK_HEADER_SIZE), false};
        if (in->overrun)
            return ase_damaged(err, "a chunk of frame %zu does not fit in it", number);
        if (!ase_read_chunk(parser, type, &chunk, err))
            return false;
        if (chunk.overrun)
            return ase_damaged(err, "chunk 0x%04X of frame %zu is cut short", type, number);
    }
    ase_frame *frame = parser->frame;
    return sort_stable(parser->arena, frame->cels.items, frame->cels.count, sizeof(ase_cel), compare_layers) ||
           fail_memory(err);
}

static bool read_frame(ase_parser *parser, cursor *in, unsigned default_milliseconds, error *err)
{
    static const ase_palette no_colours;
    const ase_palette *palette = parser->frame ? parser->frame->palette : &no_colours;
    parser->palette = NULL;
    parser->frame = list_add(parser->arena, &parser->document->frames);
    if (!parser->frame)
        return fail_memory(err);

    uint32_t size = take(in, 4), magic = take(in, 2), old_count = take(in, 2), milliseconds = take(in, 2);
    take_bytes(in, 2);
    uint32_t count = take(in, 4);
    size_t number = parser->document->frames.count;
    if (!in->overrun && (magic != FRAME_MAGIC || size < FRAME_HEADER_SIZE))
        return ase_damaged(err, "frame %zu has no header", number);
    cursor chunks = {take_bytes(in, size - FRAME_HEADER_SIZE), false};
    if (in->overrun)
        return ase_damaged(err, "it is cut short in frame %zu", number);
    *parser->frame = (ase_frame){milliseconds ? milliseconds : default_milliseconds, palette};
    return read_chunks(parser, &chunks, count ? count : old_count, err);
}

/* Links and compression let a small file ask for a great deal of drawing. */
static bool measure_work(ase_document *document, error *err)
{
    uint64_t canvas = (uint64_t)document->width * document->height;
    const ase_layer *layers = document->layers.items;
    for (const ase_frame *frame = document->frames.items; frame < document->frames.items + document->frames.count;
         frame++) {
        document->work += canvas;
        for (size_t i = 0; i < frame->cels.count; i++) {
            const ase_cel *cel = &frame->cels.items[i];
            if (!layers[cel->layer].visible)
                continue;
            document->work += cel->content.width * cel->content.height + cel->content.data.size;
            document->work += cel->content.type == CEL_TILEMAP ? canvas : 0;
            for (size_t group = layers[cel->layer].apart; group != NO_LAYER; group = layers[group].apart)
                document->work += canvas;
        }
    }
    for (size_t i = 0; i < document->tilesets.count; i++) {
        const ase_tileset *tileset = &document->tilesets.items[i];
        document->work += tileset->count * tileset->width * tileset->height;
    }
    return document->work <= MOST_ASEPRITE_WORK ||
           fail(err, ERROR_TOO_LARGE, "its layers hold more than %llu pixels over all frames; export it as a sheet",
                (unsigned long long)MOST_ASEPRITE_WORK);
}

static bool check_canvas(const ase_document *document, size_t frame_count, uint32_t depth, error *err)
{
    uint64_t canvas = (uint64_t)document->width * document->height;
    if (depth != 8 && depth != 16 && depth != 32)
        return ase_damaged(err, "it has %u bits a pixel", depth);
    if (canvas == 0 || frame_count == 0)
        return ase_damaged(err, "it has no canvas or no frames");
    if (canvas > MOST_IMAGE_PIXELS || canvas * frame_count > MOST_ASEPRITE_PIXELS)
        return fail(err, ERROR_TOO_LARGE,
                    "it has %zu frames of %zu x %zu pixels, and the limits are %zu a frame and %llu in all; export it "
                    "as a trimmed sheet",
                    frame_count, document->width, document->height, MOST_IMAGE_PIXELS,
                    (unsigned long long)MOST_ASEPRITE_PIXELS);
    return true;
}

bool ase_parse(struct arena *arena, bytes file, ase_document *document, error *err)
{
    if (is_lfs_pointer(file))
        return fail(err, ERROR_UNREADABLE, "it is a Git LFS pointer, not a sprite; run 'git lfs pull'");
    cursor in = {file, false};
    cursor header = {take_bytes(&in, FILE_HEADER_SIZE), false};
    if (in.overrun)
        return ase_damaged(err, "it is cut short in its header");
    take_bytes(&header, 4); /* the file's size, which the frames' own sizes make redundant */
    if (take(&header, 2) != FILE_MAGIC)
        return ase_damaged(err, "it does not start as one should");

    size_t frame_count = take(&header, 2);
    *document = (ase_document){.width = take(&header, 2)};
    document->height = take(&header, 2);
    uint32_t depth = take(&header, 2);
    document->pixel_bytes = depth / 8;
    ase_parser parser = {.arena = arena, .document = document, .header_flags = take(&header, 4)};
    uint32_t default_milliseconds = take(&header, 2);
    take_bytes(&header, 8);
    document->transparent_index = (uint8_t)take(&header, 1);
    if (!check_canvas(document, frame_count, depth, err))
        return false;

    for (size_t i = 0; i < frame_count; i++)
        if (!read_frame(&parser, &in, default_milliseconds, err))
            return false;
    return measure_work(document, err);
}
