#include "formats/aseprite/pages.h"

#include "formats/aseprite/painter.h"

#define PAGE_PIXELS ((size_t)4096 * 4096)

/* But never 0. */
static size_t at_most(size_t count, size_t most)
{
    size_t lesser = count < most ? count : most;
    return lesser ? lesser : 1;
}

static size_t frames_a_page(const ase_document *document)
{
    return at_most(PAGE_PIXELS / (document->width * document->height), document->frames.count);
}

/* As near square as may be, since browsers and engines limit a picture's sides. */
static size_t column_count(const ase_document *document)
{
    size_t frames = frames_a_page(document);
    return at_most((size_t)ceil(sqrt((double)(frames * document->height) / (double)document->width)), frames);
}

ase_place ase_place_of(const ase_document *document, size_t frame)
{
    size_t cell = frame % frames_a_page(document), columns = column_count(document);
    return (ase_place){frame / frames_a_page(document), cell % columns * document->width,
                       cell / columns * document->height};
}

static bool draw_page(struct arena *arena, ase_painter *painter, size_t page, struct image *image, error *err)
{
    const ase_document *document = painter->document;
    if (page > ase_place_of(document, document->frames.count - 1).page)
        return fail(err, ERROR_NOT_FOUND, "it has fewer frames than when it was first read");
    size_t first = page * frames_a_page(document);
    size_t end = at_most(first + frames_a_page(document), document->frames.count);
    image->width = at_most(column_count(document), end - first) * document->width;
    image->height = ase_place_of(document, end - 1).y + document->height;
    image->rgba = arena_array(arena, image->width * image->height, 4);
    if (!image->rgba)
        return fail_memory(err);

    for (size_t frame = first; frame < end; frame++) {
        const uint8_t *canvas = ase_paint_frame(painter, frame, err);
        if (!canvas)
            return false;
        ase_place place = ase_place_of(document, frame);
        for (size_t y = 0; y < document->height; y++)
            memcpy(image->rgba + ((place.y + y) * image->width + place.x) * 4, canvas + y * document->width * 4,
                   document->width * 4);
    }
    return true;
}

struct image *ase_draw_page(struct arena *arena, struct arena *scratch, bytes file, size_t page, error *err)
{
    ase_document document;
    if (!ase_parse(scratch, file, &document, err))
        return NULL;
    ase_painter painter = {.scratch = scratch, .document = &document};
    struct image *image = arena_new(arena, struct image);
    if (image ? draw_page(arena, &painter, page, image, err) : fail_memory(err))
        return image;
    return NULL;
}
