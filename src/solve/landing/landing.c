#include "solve/landing/landing.h"

#include "solve/landing/series.h"

const char *const edge_names[] = {"left", "right", "bottom", "top", NULL};
const char *const measure_names[] = {"bounds", "pixels", NULL};
const char *const space_names[] = {"local", "world", NULL};
const char *const landing_rule_names[] = {"step", "settle", NULL};

struct landing_query landing_defaults(void)
{
    return (struct landing_query){.edge = EDGE_BOTTOM, .measure = MEASURE_BOUNDS, .space = SPACE_LOCAL};
}

/* Walks back from the end to the answer. Gives the last close call on the way, or NULL. */
static const struct landing_entry *search(double threshold, struct landing *found)
{
    const struct landing_entry *close_call = NULL;
    for (size_t i = found->entry_count; i-- > 0;) {
        const struct landing_entry *entry = &found->entries[i];
        if (entry->close_call && !close_call)
            close_call = entry;
        if (entry->motion > threshold + EQUAL_WITHIN) {
            found->moved = true;
            found->index = i;
            found->threshold_limit = entry->motion;
            break;
        }
        if (entry->motion > found->lowest_threshold)
            found->lowest_threshold = entry->motion;
    }
    return close_call;
}

static bool warn_of_rounding(struct arena *arena, const struct landing_entry *entry, double threshold,
                             struct landing *found)
{
    return notice_add(arena, &found->warnings, "float32",
                      "the step of %.6g at index %zu is within rounding of the threshold %g, so float32 arithmetic "
                      "(Unity's) could answer otherwise; choose a threshold between two step sizes",
                      entry->motion, (size_t)(entry - found->entries), threshold);
}

bool find_landing(struct arena *arena, const struct subject *subject, const struct landing_query *query,
                  struct landing *found, error *err)
{
    struct landing_query asked = *query;
    if (!asked.has_rule)
        asked.rule = asked.space == SPACE_WORLD ? RULE_SETTLE : RULE_STEP;
    *found = (struct landing){.normalized_time = NAN, .rule = asked.rule, .threshold_limit = INFINITY};

    struct gauge gauge = {arena, subject, asked.measure, asked.alpha, &found->warnings};
    struct series series;
    if (!list_series(&gauge, &asked, &series, err))
        return false;
    found->entries = series.entries;
    found->entry_count = series.count;

    const struct landing_entry *close_call = search(asked.threshold, found);
    if (close_call && !warn_of_rounding(arena, close_call, asked.threshold, found))
        return fail_memory(err);
    if (!found->moved)
        return explain_stillness(&gauge, &asked, &series, found) || fail_memory(err);
    double length = subject->clip->length;
    found->normalized_time = length > 0 ? found->entries[found->index].time / length : 0;
    return true;
}

const struct landing_entry *answer_of(const struct landing *found)
{
    static const struct landing_entry none = {.time = NAN, .edge = NAN, .step = NAN, .motion = NAN};
    return found->moved ? &found->entries[found->index] : &none;
}

bool list_keyframes(struct arena *arena, const struct subject *subject, const struct landing_query *query,
                    struct keyframes *list, error *err)
{
    *list = (struct keyframes){0};
    struct gauge gauge = {arena, subject, query->measure, query->alpha, &list->warnings};
    const struct landing_query keys = {.path = query->path, .measure = query->measure, .space = SPACE_LOCAL};
    struct series series;
    if (!list_series(&gauge, &keys, &series, err))
        return false;
    list->entries = series.entries;
    list->count = series.count;
    list->bounds = arena_raw(arena, series.count, sizeof(box));
    if (!list->bounds)
        return fail_memory(err);
    for (size_t i = 0; i < series.count; i++)
        if (!gauge_box(&gauge, series.entries[i].sprite, NULL, &list->bounds[i], err))
            return false;
    return true;
}
