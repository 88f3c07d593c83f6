/* splitpin.json: reads it, lays its sections over each other, and checks a clip with the result.
 * Seeds: tests/fixtures/check */
#include "codec/check_config.h"
#include "base/bounds.h"
#include "codec/document.h"

#include <stdlib.h>

static const char clip_text[] =
    "{\"frameRate\": 4, \"events\": [{\"time\": 0.5, \"name\": \"land\"}, {\"time\": 1, "
    "\"name\": \"dust\"}], \"tracks\": {\"LeftFoot\": {\"y\": [{\"time\": 0, \"value\": 1}, "
    "{\"time\": 1, \"value\": 0}]}, \"RightFoot\": {\"y\": [{\"time\": 0, \"value\": 0}]}}}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    json_setup();
    struct arena *arena = arena_create(64 * MIB);
    struct check_config config;
    error err;
    if (parse_check_config(arena, (bytes){(const char *)data, size}, &config, &err)) {
        struct subject subject = {parse_clip(arena, bytes_of(clip_text), &err)};
        section_list applied;
        struct check_report report;
        /* Every section was checked as the file was read. */
        if (!subject.clip ||
            !apply_sections(arena, &config, "Boss/hero.aseprite", "drop", &config.settings, &applied, &err))
            abort();
        check_clip(arena, &subject, &config.settings, &report, &err);
    }
    arena_destroy(arena);
    return 0;
}
