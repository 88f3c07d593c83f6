/* Edits any clip that can be imported, and exports it: the result must be a clip again.
 * Seeds: tests/fixtures/anim-export */
#include "formats/unity/export/anim_export.h"
#include "base/bounds.h"
#include "formats/unity/anim.h"

#include <stdlib.h>

/* Delays, drops or keeps each track in turn, and adds one. */
static bool edit(struct arena *arena, struct clip *clip, size_t choice, error *err)
{
    for (size_t i = 0; i < clip->tracks.count; i++, choice++) {
        struct track *track = &clip->tracks.items[i];
        if (!track_own_keys(arena, track))
            return false;
        if (choice % 3 == 0)
            track->keys.items[track->keys.count - 1].time /= 2;
        else if (choice % 3 == 1)
            track->keys.count = 0;
    }
    static struct key key = {.time = 1, .value.number = 2};
    struct track *added = list_add(arena, &clip->tracks);
    struct event *event = list_add(arena, &clip->events);
    if (!added || !event)
        return false;
    *added = (struct track){"New: part", (property)(choice % PROPERTY_SPRITE), {&key, 1, 1}};
    *event = (struct event){1, "land"};
    clip->loop = !clip->loop;
    clip->length /= 2;
    return clip_finish(arena, clip, err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_create(64 * MIB);
    bytes source = {(const char *)data, size};
    error err = {0};
    const struct clip *imported = unity_clip_from_bytes(arena, source, NULL, "", &err);
    struct clip *clip = imported ? clip_draft(arena, imported) : NULL;
    buffer out = {0};
    if (clip && edit(arena, clip, size, &err) &&
        export_anim(arena, &(anim_export){.clip = clip, .source = source, .imported = imported}, &out,
                    &(notice_list){0}, &err) &&
        !unity_clip_from_bytes(arena, buffer_bytes(&out), NULL, "", &err) && err.kind != ERROR_OVER_BUDGET)
        abort();
    buffer_free(&out);
    arena_destroy(arena);
    return 0;
}
