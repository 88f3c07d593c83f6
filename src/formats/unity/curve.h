/* One component of a Unity curve, held as the keys of a number track. */
#pragma once

#include "formats/unity/tree.h"
#include "model/clip.h"

typedef LIST(struct key) curve;

/* `entry` is an item of a curve list; `component` is "x" and so on, or NULL for a float curve. Sorts by time. */
bool curve_read(struct arena *arena, const struct node *entry, const char *component, curve *out, error *err);
bool curve_sort(struct arena *arena, curve *keys);
bool curve_add(struct arena *arena, curve *keys, struct key key);

static inline struct key held_key(double time, double number)
{
    return (struct key){.time = time, .value.number = number, .ease = EASE_STEP};
}

typedef struct {
    double value, slope;
} curve_point;

/* The span of a curve that starts at or covers some time. Outside the keys, both ends are the nearest key. */
typedef struct {
    const struct key *from, *to;
} curve_span;

curve_span curve_span_at(const curve *keys, double time);
/* At the span's end this is the limit from the left, so a step still holds there. */
curve_point span_point(curve_span span, double time);
/* True when the span keeps one value up to its end. */
bool span_is_level(curve_span span);

/* The key times of several curves, in order, each once. */
typedef LIST(double) time_list;
bool curves_times(struct arena *arena, const curve *curves, size_t count, time_list *times);

/* Multiplies by `signs`, held keys of +1 and -1. Where the sign changes, the curve jumps between two keys at one time.
 */
bool curve_apply_signs(struct arena *arena, curve *keys, const curve *signs);
/* Adds a held key unless `sign` is the latest already. */
bool signs_add(struct arena *arena, curve *signs, double time, double sign);
