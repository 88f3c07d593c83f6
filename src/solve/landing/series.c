#include "solve/landing/series.h"

#include "base/text.h"
#include "solve/landing/frames.h"
#include "solve/landing/stage.h"

#include <float.h>

static inline unsigned edges_that_differ(box a, box b)
{
    return (unsigned)(fabs(a.left - b.left) > EQUAL_WITHIN) << EDGE_LEFT |
           (unsigned)(fabs(a.right - b.right) > EQUAL_WITHIN) << EDGE_RIGHT |
           (unsigned)(fabs(a.bottom - b.bottom) > EQUAL_WITHIN) << EDGE_BOTTOM |
           (unsigned)(fabs(a.top - b.top) > EQUAL_WITHIN) << EDGE_TOP;
}

/* `before` is the entry before it on its path, and is empty for the first. */
static inline void append(struct series *series, landing_edge edge, struct landing_entry entry, box now, box before)
{
    entry.edge = entry.step = NAN;
    if (!box_is_empty(now)) {
        entry.edge = edge_of(now, edge);
        if (!box_is_empty(before)) {
            entry.step = entry.edge - edge_of(before, edge);
            series->moving_edges |= edges_that_differ(now, before);
        }
    }
    entry.motion = fabs(entry.step);
    series->entries[series->count++] = entry;
}

/* For the entries of one path. No movement spans a gap, so each unbroken run has a final value of its own. */
static void measure_settling(struct landing_entry *entries, size_t count)
{
    double final = NAN;
    for (size_t i = count; i-- > 1;) {
        if (isnan(entries[i].step)) {
            final = NAN;
            continue;
        }
        if (isnan(final))
            final = entries[i].edge;
        entries[i].motion = fabs(entries[i - 1].edge - final);
    }
}

static bool is_float32(double number)
{
    return fabs(number) <= FLT_MAX && (double)(float)number == number;
}

static bool same_along(landing_edge edge, const struct sprite *a, const struct sprite *b)
{
    bool across = edge == EDGE_LEFT || edge == EDGE_RIGHT;
    return a->pixels_per_unit == b->pixels_per_unit && (across ? a->width == b->width && a->pivot.x == b->pivot.x
                                                               : a->height == b->height && a->pivot.y == b->pivot.y);
}

/* Rounding cannot part two edges that come from the same numbers, nor touch numbers that float32 holds exactly. */
static bool is_close_call(const struct landing_query *query, const struct landing_entry *entry)
{
    const struct landing_entry *before = entry - 1;
    double margin = EQUAL_WITHIN + 2 * FLT_EPSILON * (fabs(entry->edge) + fabs(before->edge));
    if (!(fabs(entry->motion - query->threshold) <= margin) || same_along(query->edge, entry->sprite, before->sprite))
        return false;
    return !(entry->motion == query->threshold && is_float32(entry->edge) && is_float32(before->edge));
}

static bool add_track(struct gauge *gauge, const struct landing_query *query, const struct track *track,
                      struct series *series, error *err)
{
    struct landing_entry *entries = series->entries + series->count;
    bool as_unity_asks = query->rule == RULE_STEP && query->measure == MEASURE_BOUNDS;
    box before = BOX_EMPTY, measured;
    for (size_t k = 0; k < track->keys.count; k++) {
        const struct key *key = &track->keys.items[k];
        const struct sprite *sprite;
        if (!gauge_resolve(gauge, key->value.sprite, track->path, &sprite, err))
            return false;
        bool plain = gauge_is_plain(gauge, sprite); /* the usual case, kept free of calls */
        if (!plain && !gauge_box(gauge, sprite, NULL, &measured, err))
            return false;
        box now = plain ? finite_or_empty(sprite_bounds(sprite)) : measured;
        append(series, query->edge, (struct landing_entry){key->time, track->path, sprite}, now, before);
        entries[k].close_call = as_unity_asks && k > 0 && is_close_call(query, &entries[k]);
        before = now;
    }
    if (query->rule == RULE_SETTLE)
        measure_settling(entries, track->keys.count);
    series->path_count++;
    return true;
}

static int compare_entries(const void *a, const void *b)
{
    const struct landing_entry *first = a, *second = b;
    if (first->time != second->time)
        return first->time < second->time ? -1 : 1;
    return compare_ordinal(first->path, second->path);
}

static bool is_wanted(const struct track *track, const char *path)
{
    return track->property == PROPERTY_SPRITE && (!path || text_equal(track->path, path));
}

static bool list_sprite_keys(struct gauge *gauge, const struct landing_query *query, struct series *series, error *err)
{
    const struct track *tracks = gauge->subject->clip->tracks.items;
    size_t track_count = gauge->subject->clip->tracks.count, key_count = 0;
    for (size_t i = 0; i < track_count; i++)
        key_count += is_wanted(&tracks[i], query->path) ? tracks[i].keys.count : 0;
    series->entries = arena_raw(gauge->arena, key_count, sizeof *series->entries);
    if (!series->entries)
        return fail_memory(err);
    for (size_t i = 0; i < track_count; i++)
        if (is_wanted(&tracks[i], query->path) && !add_track(gauge, query, &tracks[i], series, err))
            return false;
    return series->path_count < 2 ||
           sort_stable(gauge->arena, series->entries, series->count, sizeof *series->entries, compare_entries) ||
           fail_memory(err);
}

static bool list_samples(struct gauge *gauge, const struct landing_query *query, struct series *series, error *err)
{
    struct stage stage;
    size_t part;
    if (!stage_open(&stage, gauge, err) || !stage_find(&stage, query->path, &part, err))
        return false;
    series->rig = stage.rig;
    if (part == NO_PART)
        return true;
    series->path_count = 1;
    stage.watched[part] = true;

    moment_list moments;
    if (!list_moments(gauge->arena, gauge->subject->clip, stage.rig, false, &moments, err) ||
        !stage_prepare(&stage, err))
        return false;
    series->entries = arena_raw(gauge->arena, moments.count, sizeof *series->entries);
    if (!series->entries)
        return fail_memory(err);
    box before = BOX_EMPTY;
    for (size_t i = 0; i < moments.count; i++) {
        if (!stage_pose(&stage, moments.items[i].at, err))
            return false;
        struct landing_entry sample = {moments.items[i].time, query->path ? query->path : ""};
        append(series, query->edge, sample, stage.outlines[part], before);
        before = stage.outlines[part];
    }
    if (query->rule == RULE_SETTLE)
        measure_settling(series->entries, series->count);
    return true;
}

bool list_series(struct gauge *gauge, const struct landing_query *query, struct series *series, error *err)
{
    *series = (struct series){0};
    return query->space == SPACE_WORLD ? list_samples(gauge, query, series, err)
                                       : list_sprite_keys(gauge, query, series, err);
}
