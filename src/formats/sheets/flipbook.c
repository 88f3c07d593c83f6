#include "formats/sheets/flipbook.h"

#include "base/bounds.h"
#include "base/text.h"

/* Durations with no larger common divisor than this were rounded from a rate, not laid on a grid. */
#define FINEST_GRID_MILLISECONDS 10

char *printable_name(struct arena *arena, bytes name)
{
    char *copy = arena_slice(arena, name.data, name.size);
    for (size_t at = 0; copy && at < name.size;) {
        uint32_t code = 0;
        size_t size = utf8_decode(copy + at, name.size - at, &code);
        if (size == 0 || code < 0x20 || (code >= 0x7f && code < 0xa0))
            copy[at++] = '_';
        else
            at += size;
    }
    return copy;
}

const char *claim_name(struct arena *arena, text_map *taken, const char *name)
{
    if (!name)
        return NULL;
    /* The map remembers the last number tried for each name, so that many namesakes stay cheap. */
    size_t number = text_map_get(taken, name);
    const char *claimed = name;
    while (claimed && text_map_get(taken, claimed) != NOT_FOUND)
        claimed = arena_format(arena, "%s (%zu)", name, ++number);
    if (!claimed || (claimed != name && !text_map_put(arena, taken, name, number)))
        return NULL;
    return text_map_put(arena, taken, claimed, 1) ? claimed : NULL;
}

/* The name is NULL when memory ran out, which flipbook_add_clip reports. */
struct flipbook flipbook_of_file(struct arena *arena, const char *path, const sheet_options *options)
{
    const char *file = last_name(path), *dot = strrchr(file, '.');
    bytes stem = {file, dot && dot != file ? (size_t)(dot - file) : strlen(file)};
    return (struct flipbook){
        .arena = arena, .options = options, .file = {.source = path, .name = printable_name(arena, stem)}};
}

static size_t layer_count(const struct flipbook *book)
{
    return book->layers.count ? book->layers.count : 1;
}

size_t flipbook_length(const struct flipbook *book)
{
    return book->frames.count / layer_count(book);
}

bool flipbook_has_room(const struct flipbook *book, size_t steps, error *err)
{
    if (steps > (MOST_KEYS - book->key_count) / layer_count(book))
        return fail(err, ERROR_TOO_LARGE, "its clips would hold more than %d frames in all; lower the tags' repeats",
                    MOST_KEYS);
    return true;
}

static struct sprite sprite_of(const struct flipbook *book, const sheet_frame *frame)
{
    const sheet_options *options = book->options;
    struct sprite sprite = sprite_defaults();
    sprite.id = frame->id;
    sprite.name = frame->name;
    sprite.pixels_per_unit = book->pixels_per_unit > 0 ? book->pixels_per_unit : options->pixels_per_unit;
    sprite.image = frame->image;
    sprite.unreadable = frame->unreadable;
    if (frame->unreadable)
        return sprite;

    vec2 pivot = frame->pivot;
    if (!frame->has_pivot)
        pivot = (vec2){options->pivot.x * frame->canvas.x, (1 - options->pivot.y) * frame->canvas.y};
    sprite.width = frame->size.x;
    sprite.height = frame->size.y;
    sprite.pivot = (vec2){(pivot.x - frame->offset.x) / frame->size.x,
                          (frame->offset.y + frame->size.y - pivot.y) / frame->size.y};
    if (frame->packed) {
        sprite.has_rect = true;
        sprite.rotated = frame->rotated;
        sprite.rect[0] = frame->corner.x;
        sprite.rect[1] = frame->corner.y;
        sprite.rect[2] = frame->rotated ? frame->size.y : frame->size.x;
        sprite.rect[3] = frame->rotated ? frame->size.x : frame->size.y;
    }
    return sprite;
}

static bool add_sprite(struct flipbook *book, struct asset *asset, sheet_frame *frame)
{
    struct arena *arena = book->arena;
    if (!frame->id) {
        bytes name = bytes_of(*frame->name ? frame->name : "frame");
        frame->id = claim_name(arena, &book->ids, printable_name(arena, name));
    }
    if (!frame->id)
        return false;
    if (sprite_table_find(&asset->clip->sprites, frame->id))
        return true;
    if (!frame->has_pivot)
        asset->assumed |= ASSUMED_PIVOT;
    struct sprite sprite = sprite_of(book, frame);
    return sprite_table_add(arena, &asset->clip->sprites, &sprite) &&
           (!frame->warning.code ||
            notice_add(arena, &asset->warnings, frame->warning.code, "%s", frame->warning.message));
}

static bool add_track(struct flipbook *book, struct asset *asset, size_t layer, const frame_order *order)
{
    struct track *track = list_add(book->arena, &asset->clip->tracks);
    struct key *keys = arena_array(book->arena, order->count, sizeof *keys);
    if (!track || !keys)
        return false;
    *track = (struct track){.path = book->layers.count ? book->layers.items[layer] : "",
                            .property = PROPERTY_SPRITE,
                            .keys = {keys, order->count, order->count}};
    /* Whole milliseconds and whole frames are summed apart, so that no rounding builds up. */
    double milliseconds = 0, untimed = 0, time = 0;
    for (size_t step = 0; step < order->count; step++) {
        sheet_frame *frame = &book->frames.items[layer * flipbook_length(book) + order->items[step]];
        if (frame->shown && !add_sprite(book, asset, frame))
            return false;
        keys[step] = (struct key){.time = time, .value.sprite = frame->id};
        if (frame->timed)
            milliseconds += frame->milliseconds;
        else
            untimed++;
        time = milliseconds / 1000 + untimed / book->options->frame_rate;
    }
    if (untimed > 0)
        asset->assumed |= ASSUMED_FRAME_RATE;
    asset->clip->length = fmax(asset->clip->length, time);
    return true;
}

static double common_divisor(double a, double b)
{
    while (b > 0) {
        double rest = fmod(a, b);
        a = b;
        b = rest;
    }
    return a;
}

/* The whole rate that the durations are a rounding of, as 42, 41, 42 are of 24 frames a second; else 0. */
static double rounded_rate_of(const struct flipbook *book, const frame_order *order)
{
    double total = 0, elapsed = 0;
    for (size_t step = 0; step < order->count; step++)
        total += book->frames.items[order->items[step]].milliseconds;
    double rate = round(1000 * (double)order->count / total);
    for (size_t step = 0; step < order->count; step++) {
        elapsed += book->frames.items[order->items[step]].milliseconds;
        if (!(fabs(elapsed - 1000 * (double)(step + 1) / rate) < 0.501))
            return 0;
    }
    return rate;
}

/* A rate at which stepping through the clip meets every one of its frames. */
static double frame_rate_of(const struct flipbook *book, const frame_order *order)
{
    double grid = 0, shortest = INFINITY;
    for (size_t step = 0; step < order->count; step++) {
        const sheet_frame *frame = &book->frames.items[order->items[step]];
        if (frame->timed && frame->milliseconds >= 1) {
            grid = common_divisor(frame->milliseconds, grid);
            shortest = fmin(shortest, frame->milliseconds);
        }
    }
    if (grid == 0)
        return book->options->frame_rate;
    if (grid >= FINEST_GRID_MILLISECONDS)
        return 1000 / grid;
    double rounded = rounded_rate_of(book, order);
    return rounded > 0 ? rounded : 1000 / shortest;
}

static bool build_clip(struct flipbook *book, struct asset *asset, const char *tag, const frame_order *order)
{
    struct arena *arena = book->arena;
    *asset = book->file;
    asset->assumed = book->pixels_per_unit > 0 ? 0 : ASSUMED_PIXELS_PER_UNIT;
    asset->warnings.capacity = asset->warnings.count; /* shared until it grows */
    if (tag)
        asset->name = asset->tag = claim_name(arena, &book->tags, printable_name(arena, bytes_of(tag)));
    asset->clip = arena_new(arena, struct clip);
    if (!asset->name || !asset->clip)
        return false;
    *asset->clip = clip_defaults();
    asset->clip->has_length = true;
    asset->clip->frame_rate = frame_rate_of(book, order);
    for (size_t layer = 0; layer < layer_count(book); layer++)
        if (!add_track(book, asset, layer, order))
            return false;
    return true;
}

bool flipbook_add_clip(struct flipbook *book, const char *tag, const frame_order *order, bool loop, error *err)
{
    if (!flipbook_has_room(book, order->count, err))
        return false;
    book->key_count += order->count * layer_count(book);
    struct asset *asset = list_add(book->arena, &book->clips);
    if (!asset || !build_clip(book, asset, tag, order))
        return fail_memory(err);
    asset->clip->loop = loop;
    return clip_finish(book->arena, asset->clip, err);
}

bool flipbook_deliver(const struct flipbook *book, asset_list *assets, error *err)
{
    size_t before = assets->count;
    for (size_t i = 0; i < book->clips.count; i++) {
        struct asset *asset = list_add(book->arena, assets);
        if (!asset) {
            assets->count = before;
            return fail_memory(err);
        }
        *asset = book->clips.items[i];
    }
    return true;
}
