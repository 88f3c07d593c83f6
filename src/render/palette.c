#include "render/palette.h"

#define BIN_COUNT (1 << 15)   /* the histogram: five bits a channel */
#define CACHE_COUNT (1 << 18) /* nearest colours: six bits a channel */
#define EXACT_SLOTS 1024
#define OPAQUE 0xff000000U
#define FAR_OFF (48 * 48) /* a squared distance at which a colour is plainly wrong */

typedef struct {
    uint32_t count, sums[3];
} bin;

typedef struct {
    double channels[3];
    double weight; /* the root of its pixels, so that a small detail is not outvoted by a large flat */
    uint32_t count;
} shade;

/* A run of shades that will become one colour. */
typedef struct {
    size_t first, end;
    size_t axis;   /* its widest channel */
    double middle; /* the mean along that */
    double spread; /* the weighted squared error along that */
} cluster;

typedef struct {
    double error; /* mean squared */
    size_t wrong; /* pixels that are far off, or that an exact palette lacks */
} fit;

struct palette {
    uint32_t colours[PALETTE_COLOURS]; /* opaque pixels */
    size_t count;
    bool exact;
    fit own; /* to the picture that it was chosen for */

    uint8_t slots[EXACT_SLOTS]; /* a hash table of `colours`; CLEAR_INDEX is an empty slot */
    uint8_t cache[CACHE_COUNT]; /* CLEAR_INDEX is not yet known */
    bin bins[BIN_COUNT];
    shade shades[BIN_COUNT];
};

struct palette *palette_create(struct arena *arena)
{
    struct palette *palette = arena_raw(arena, 1, sizeof *palette);
    if (palette)
        palette->count = 0;
    return palette;
}

uint32_t palette_colour(const struct palette *palette, size_t index)
{
    return index < palette->count ? palette->colours[index] & ~OPAQUE : 0;
}

/* An opaque pixel, or 0 for a clear one. */
static inline uint32_t flattened(uint32_t pixel)
{
    return pixel >> 24 < LEAST_ALPHA ? 0 : unpremultiply(pixel) | OPAQUE;
}

static inline int channel_of(uint32_t pixel, size_t which)
{
    return (int)(pixel >> (16 - 8 * which) & 255);
}

static inline size_t coarse(uint32_t pixel, int bits)
{
    size_t key = 0;
    for (size_t i = 0; i < 3; i++)
        key = key << bits | (size_t)channel_of(pixel, i) >> (8 - bits);
    return key;
}

static inline int distance_squared(uint32_t a, uint32_t b)
{
    int sum = 0;
    for (size_t i = 0; i < 3; i++)
        sum += (channel_of(a, i) - channel_of(b, i)) * (channel_of(a, i) - channel_of(b, i));
    return sum;
}

/* The slot that holds a colour, or the empty one where it belongs. */
static uint8_t *exact_slot(struct palette *palette, uint32_t pixel)
{
    size_t at = (pixel * 2654435761U) >> 22;
    while (palette->slots[at] != CLEAR_INDEX && palette->colours[palette->slots[at]] != pixel)
        at = (at + 1) % EXACT_SLOTS;
    return &palette->slots[at];
}

static void count_pixel(struct palette *palette, uint32_t pixel)
{
    bin *into = &palette->bins[coarse(pixel, 5)];
    into->count++;
    for (size_t i = 0; i < 3; i++)
        into->sums[i] += (uint32_t)channel_of(pixel, i);
    uint8_t *slot = palette->exact ? exact_slot(palette, pixel) : NULL;
    if (!slot || *slot != CLEAR_INDEX)
        return;
    palette->exact = palette->count < PALETTE_COLOURS;
    if (palette->exact) {
        *slot = (uint8_t)palette->count;
        palette->colours[palette->count++] = pixel;
    }
}

static cluster cluster_of(const shade *shades, size_t first, size_t end)
{
    cluster made = {first, end};
    for (size_t axis = 0; axis < 3 && end - first > 1; axis++) {
        double weight = 0, sum = 0, squares = 0;
        for (size_t i = first; i < end; i++) {
            weight += shades[i].weight;
            sum += shades[i].weight * shades[i].channels[axis];
            squares += shades[i].weight * shades[i].channels[axis] * shades[i].channels[axis];
        }
        double spread = squares - sum * sum / weight;
        if (spread > made.spread + 1e-3)
            made = (cluster){first, end, axis, sum / weight, spread};
    }
    return made;
}

/* Moves the shades below the cluster's middle to its front, and gives where the others start. */
static size_t partition(shade *shades, cluster whole)
{
    size_t split = whole.first;
    for (size_t i = whole.first; i < whole.end; i++) {
        shade moved = shades[i];
        if (moved.channels[whole.axis] < whole.middle) {
            shades[i] = shades[split];
            shades[split++] = moved;
        }
    }
    return split;
}

/* Weighing by pixels squared lets a flat colour stay itself among the blends at its edges. */
static uint32_t colour_of(const shade *shades, cluster group)
{
    uint32_t pixel = 255;
    for (size_t axis = 0; axis < 3; axis++) {
        double sum = 0, weight = 0;
        for (size_t i = group.first; i < group.end; i++) {
            double pull = (double)shades[i].count * shades[i].count;
            sum += shades[i].channels[axis] * pull;
            weight += pull;
        }
        pixel = pixel << 8 | (uint32_t)lround(sum / weight);
    }
    return pixel;
}

/* Splits the cluster with the greatest error at its mean, until there are enough. */
static void split_colours(struct palette *palette)
{
    size_t shade_count = 0;
    for (const bin *from = palette->bins; from < palette->bins + BIN_COUNT; from++) {
        double count = from->count;
        if (from->count)
            palette->shades[shade_count++] = (shade){
                {from->sums[0] / count, from->sums[1] / count, from->sums[2] / count}, sqrt(count), from->count};
    }
    cluster clusters[PALETTE_COLOURS] = {cluster_of(palette->shades, 0, shade_count)};
    for (palette->count = 1; palette->count < PALETTE_COLOURS; palette->count++) {
        cluster *worst = clusters;
        for (size_t i = 1; i < palette->count; i++)
            worst = clusters[i].spread > worst->spread ? &clusters[i] : worst;
        size_t split = partition(palette->shades, *worst);
        if (split == worst->first || split == worst->end)
            break;
        clusters[palette->count] = cluster_of(palette->shades, split, worst->end);
        *worst = cluster_of(palette->shades, worst->first, split);
    }
    for (size_t i = 0; i < palette->count; i++)
        palette->colours[i] = colour_of(palette->shades, clusters[i]);
    memset(palette->cache, CLEAR_INDEX, sizeof palette->cache);
}

/* The nearest colour; for an exact palette, the same colour or CLEAR_INDEX. */
static uint8_t index_of(struct palette *palette, uint32_t pixel)
{
    if (palette->exact)
        return *exact_slot(palette, pixel);
    uint8_t *known = &palette->cache[coarse(pixel, 6)];
    if (*known != CLEAR_INDEX)
        return *known;
    int least = INT32_MAX;
    for (size_t i = 0; i < palette->count; i++) {
        int distance = distance_squared(pixel, palette->colours[i]);
        if (distance < least) {
            least = distance;
            *known = (uint8_t)i;
        }
    }
    return *known;
}

static fit map_pixels(struct palette *palette, const canvas *picture, pixel_box area, uint8_t *indices)
{
    uint64_t squares = 0, opaque = 0;
    size_t wrong = 0;
    for (int y = 0; y < area.height; y++) {
        const uint32_t *row = canvas_row(picture, area.y + y) + area.x;
        uint8_t index = CLEAR_INDEX;
        int distance = 0;
        for (int x = 0; x < area.width; x++) {
            if (x == 0 || row[x] != row[x - 1]) {
                uint32_t pixel = flattened(row[x]);
                index = pixel ? index_of(palette, pixel) : CLEAR_INDEX;
                distance = index != CLEAR_INDEX ? distance_squared(pixel, palette->colours[index])
                           : pixel              ? FAR_OFF
                                                : 0;
            }
            *indices++ = index;
            opaque += index != CLEAR_INDEX;
            squares += (uint64_t)distance;
            wrong += distance >= FAR_OFF;
        }
    }
    return (fit){opaque ? (double)squares / (double)opaque : 0, wrong};
}

void palette_choose(struct palette *palette, const canvas *picture, pixel_box area, uint8_t *indices)
{
    palette->count = 0;
    palette->exact = true;
    memset(palette->slots, CLEAR_INDEX, sizeof palette->slots);
    memset(palette->bins, 0, sizeof palette->bins);
    for (int y = 0; y < area.height; y++) {
        const uint32_t *row = canvas_row(picture, area.y + y) + area.x;
        for (int x = 0; x < area.width; x++)
            if (flattened(row[x]))
                count_pixel(palette, flattened(row[x]));
    }
    if (!palette->exact)
        split_colours(palette);
    palette->own = map_pixels(palette, picture, area, indices);
}

bool palette_reuse(struct palette *palette, const canvas *picture, pixel_box area, uint8_t *indices)
{
    fit other = map_pixels(palette, picture, area, indices);
    if (palette->exact)
        return !other.wrong;
    return other.error <= 2 * palette->own.error + 2 && other.wrong <= 2 * palette->own.wrong + 8;
}
