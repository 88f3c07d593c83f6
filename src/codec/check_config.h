/* splitpin.json: a repository's rules, tolerances and expected times. schema/json/splitpin.json describes it. */
#pragma once

#include "codec/check.h"

#define MOST_CLIP_PATTERNS 1000 /* entries of "clips" with wildcards; those without are not limited */

/* An entry of "clips". */
struct clip_section {
    const char *pattern; /* a path from the file's folder, or a glob; either may end with "#TAG" */
    const json_t *json;
};

/* For formats that do not say; each is NAN when not given. */
typedef struct {
    double frame_rate, pixels_per_unit;
    vec2 pivot;
} sheet_choices;

struct check_config {
    struct check_settings settings;
    text_list excludes;
    sheet_choices sheet;
    LIST(struct clip_section) sections;
    text_map by_pattern;
    LIST(size_t) globs; /* the sections with wildcards */
};

typedef LIST(size_t) section_list;

struct check_config check_config_defaults(void);
/* Checks all of it, the sections too. */
bool parse_check_config(struct arena *arena, bytes text, struct check_config *config, error *err);

/* Lays over `settings` the sections that match a clip, and lists them: globs as written, then the file's own, then its
 * tag's. `tag` may be NULL. Safe beside other calls with other arenas. */
bool apply_sections(struct arena *arena, const struct check_config *config, const char *path, const char *tag,
                    struct check_settings *settings, section_list *applied, error *err);
