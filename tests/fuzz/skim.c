/* The short cut for drags accepts nothing that jansson refuses, and reads the same from what it accepts. */
#include "base/bounds.h"
#include "base/text.h"
#include "codec/gesture.h"

#include <stdlib.h>

static bool same_point(vec2 a, vec2 b)
{
    return a.x == b.x && a.y == b.y && signbit(a.x) == signbit(b.x) && signbit(a.y) == signbit(b.y);
}

static bool same_request(const struct posing_request *a, const struct posing_request *b)
{
    const struct gesture *g = &a->gesture, *h = &b->gesture;
    return text_equal(a->part, b->part) && text_equal(a->clip_id, b->clip_id) && a->time == b->time &&
           a->world == b->world && a->draw == b->draw && a->pose.count == b->pose.count && g->has_to == h->has_to &&
           same_point(g->to, h->to) && g->has_grab == h->has_grab && same_point(g->grab, h->grab) &&
           g->has_rotate == h->has_rotate && g->rotate == h->rotate && g->has_chain == h->has_chain &&
           g->chain == h->chain && g->softness == h->softness && g->bend == h->bend && g->has_switch == h->has_switch &&
           g->has_pins == h->has_pins;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_create(64 * MIB);
    bytes text = {(const char *)data, size};
    struct posing_request skimmed, parsed;
    error err;
    if (skim_posing_request(arena, text, &skimmed)) {
        const json_t *json = parse_json(arena, text, &err);
        if (!json || !read_posing_request(arena, json, false, &parsed, &err) || !same_request(&skimmed, &parsed))
            abort();
    }
    arena_destroy(arena);
    return 0;
}
