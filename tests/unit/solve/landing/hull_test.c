#include "solve/landing/gauge.h"

#include "solve/world.h"
#include "support/support.h"

#include <stdlib.h>

#define SIDE 16

typedef struct {
    uint8_t rgba[SIDE * SIDE * 4];
    struct image image;
    size_t loads;
} sheet;

static const struct image *load(void *context, const char *key, error *err)
{
    (void)key, (void)err;
    sheet *pixels = context;
    pixels->loads++;
    pixels->image = (struct image){SIDE, SIDE, pixels->rgba};
    return &pixels->image;
}

/* The box round every opaque pixel's own square, found from the upright picture's side. */
static box by_brute_force(const sheet *pixels, const struct sprite *sprite, double alpha, affine matrix)
{
    box all = BOX_EMPTY, whole = sprite_bounds(sprite);
    for (int row = 0; row < (int)sprite->height; row++) {
        for (int column = 0; column < (int)sprite->width; column++) {
            int x = (int)sprite->rect[0] + (sprite->rotated ? (int)sprite->height - 1 - row : column);
            int y = (int)sprite->rect[1] + (sprite->rotated ? column : row);
            double unit = 1 / sprite->pixels_per_unit, left = whole.left + column * unit, top = whole.top - row * unit;
            if (pixels->rgba[(y * SIDE + x) * 4 + 3] > alpha)
                all = box_union(all, box_transform(matrix, (box){left, left + unit, top - unit, top}));
        }
    }
    return all;
}

Test(hull, a_turned_sprite_has_the_box_of_its_opaque_pixels)
{
    unsigned short seed[3] = {1, 2, 3};
    for (size_t round = 0; round < rounds(400, 40000); round++) {
        sheet pixels = {0};
        double density = erand48(seed) * erand48(seed) * erand48(seed);
        for (size_t i = 3; i < sizeof pixels.rgba; i += 4)
            pixels.rgba[i] = erand48(seed) < density ? (uint8_t)nrand48(seed) : 0;
        bool rotated = round % 2;
        struct sprite sprite = {"s",
                                NULL,
                                7,
                                11,
                                {erand48(seed), erand48(seed)},
                                8,
                                "image",
                                true,
                                {3, 2, rotated ? 11 : 7, rotated ? 7 : 11},
                                rotated};
        part_state state = {1, 2, 360 * erand48(seed), erand48(seed) - 0.5, 2};
        struct arena *arena = arena_create(1 << 20);
        struct subject subject = {.images = &(image_source){load, &pixels}};
        struct gauge gauge = {arena, &subject, MEASURE_PIXELS, round % 3 ? 0 : 128};
        for (int turned = 0; turned < 2; turned++) {
            affine matrix = turned ? affine_of(&state) : AFFINE_IDENTITY;
            box found, right = by_brute_force(&pixels, &sprite, gauge.alpha, matrix);
            error err;
            cr_assert(gauge_box(&gauge, &sprite, turned ? &matrix : NULL, &found, &err) &&
                      box_is_empty(found) == box_is_empty(right));
            for (landing_edge edge = EDGE_LEFT; !box_is_empty(right) && edge <= EDGE_TOP; edge++)
                cr_assert_float_eq(edge_of(found, edge), edge_of(right, edge), 1e-12, "round %zu", round);
        }
        cr_assert_eq(pixels.loads, 1);
        arena_destroy(arena);
    }
}

Test(hull, pixels_that_are_not_there_are_an_error)
{
    sheet pixels = {0};
    struct subject subject = {.images = &(image_source){load, &pixels}};
    const struct sprite sprites[] = {
        {"no image", NULL, 8, 8, {0, 0}, 1},
        {"outside", NULL, 8, 8, {0, 0}, 1, "image", true, {12, 0, 8, 8}},
        {"outside", NULL, 8, 8, {0, 0}, 1, "image", true, {0, -1e9, 8, 8}},
    };
    for (size_t i = 0; i < COUNT(sprites); i++) {
        struct gauge gauge = {test_arena(), &subject, MEASURE_PIXELS};
        box found;
        error err;
        cr_assert_not(gauge_box(&gauge, &sprites[i], NULL, &found, &err));
        cr_expect_not_null(strstr(err.message + strlen("the sprite '") + 1, sprites[i].id), "%s", err.message);
    }
}
