#include "render/atlas.h"

#include <inttypes.h>

#define GAP 2 /* so that an engine's filtering does not reach a neighbour */

static bool fail_too_large(error *err)
{
    return fail(err, ERROR_TOO_LARGE,
                "the frames do not fit in a sheet of %d x %d pixels: lower 'size', 'zoom' or 'fps'", MOST_SHEET_SIDE,
                MOST_SHEET_SIDE);
}

static bool holds(const canvas *kept, const canvas *source, pixel_box area)
{
    for (int y = 0; y < area.height; y++)
        if (memcmp(canvas_row(kept, y), canvas_row(source, area.y + y) + area.x, (size_t)area.width * 4) != 0)
            return false;
    return true;
}

/* The size is part of it, so pictures with one fingerprint can be compared row by row. */
static const char *fingerprint(struct arena *arena, const canvas *source, pixel_box area)
{
    uint64_t hash = 0;
    for (int y = 0; y < area.height; y++)
        hash = hash * 31 + text_hash((const char *)(canvas_row(source, area.y + y) + area.x), (size_t)area.width * 4);
    return arena_format(arena, "%d %d %" PRIx64, area.width, area.height, hash);
}

bool atlas_add(atlas *sheet, const canvas *source, pixel_box area, size_t *cell, error *err)
{
    const char *key = fingerprint(sheet->arena, source, area);
    if (!key)
        return fail_memory(err);
    *cell = text_map_get(&sheet->by_hash, key);
    if (*cell != NOT_FOUND && holds(&sheet->cells.items[*cell].picture, source, area))
        return true;
    sheet->area += (double)(area.width + GAP) * (area.height + GAP);
    if (sheet->area > (double)MOST_SHEET_SIDE * MOST_SHEET_SIDE)
        return fail_too_large(err);
    *cell = sheet->cells.count;
    atlas_cell *added = list_add(sheet->arena, &sheet->cells);
    size_t width = (size_t)area.width;
    uint32_t *pixels = arena_raw(sheet->arena, width * (size_t)area.height, sizeof *pixels);
    if (!added || !pixels || !text_map_put(sheet->arena, &sheet->by_hash, key, *cell))
        return fail_memory(err);
    for (int y = 0; y < area.height; y++)
        memcpy(pixels + (size_t)y * width, canvas_row(source, area.y + y) + area.x, width * sizeof *pixels);
    added->picture = (canvas){area.width, area.height, pixels};
    return true;
}

typedef struct {
    atlas_cell *cell;
} queued;

static int taller_first(const void *a, const void *b)
{
    return ((const queued *)b)->cell->picture.height - ((const queued *)a)->cell->picture.height;
}

/* Fills rows no wider than `most`, and gives the size of the whole. */
static pixel_box fill_rows(const queued *queue, size_t count, int most)
{
    pixel_box all = {0};
    int x = 0, y = 0;
    for (size_t i = 0; i < count; i++) {
        atlas_cell *cell = queue[i].cell;
        if (x > 0 && x + cell->picture.width > most) {
            x = 0;
            y = all.height + GAP;
        }
        cell->x = x;
        cell->y = y;
        all.width = x + cell->picture.width > all.width ? x + cell->picture.width : all.width;
        all.height = y + cell->picture.height > all.height ? y + cell->picture.height : all.height;
        x += cell->picture.width + GAP;
    }
    return all;
}

/* Tries widths round that of a square, for the sheet whose longer side is shortest. */
static int best_width(const queued *queue, size_t count, double area)
{
    int best = MOST_SHEET_SIDE, shortest = INT32_MAX;
    for (int percent = 90; percent <= 150; percent += 4) {
        int width = (int)fmin(sqrt(area) * percent / 100, MOST_SHEET_SIDE);
        pixel_box all = fill_rows(queue, count, width);
        int longer = all.width > all.height ? all.width : all.height;
        if (longer < shortest) {
            shortest = longer;
            best = width;
        }
    }
    return best;
}

bool atlas_pack(atlas *sheet, struct image *packed, error *err)
{
    size_t count = sheet->cells.count;
    queued *queue = arena_array(sheet->arena, count, sizeof *queue);
    if (!queue)
        return fail_memory(err);
    for (size_t i = 0; i < count; i++)
        queue[i].cell = &sheet->cells.items[i];
    if (!sort_stable(sheet->arena, queue, count, sizeof *queue, taller_first))
        return fail_memory(err);
    pixel_box all = fill_rows(queue, count, best_width(queue, count, sheet->area));
    if (all.height > MOST_SHEET_SIDE)
        return fail_too_large(err);
    if (!image_create(sheet->arena, all.width, all.height, packed))
        return fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        const atlas_cell *cell = &sheet->cells.items[i];
        canvas_store(&cell->picture, (pixel_box){0, 0, cell->picture.width, cell->picture.height}, packed, cell->x,
                     cell->y);
    }
    return true;
}
