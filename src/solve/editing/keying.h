/* Putting a key into one track while changing its curve as little as can be. */
#pragma once

#include "model/clip.h"

/* Times this close are one moment: Unity's 0.083333336 and an editor's 1/12 name the same key. */
bool same_moment(double a, double b);

typedef struct {
    size_t first, count;
} key_range;

/* The keys at a moment; with none, `first` is where one would go. */
key_range keys_at(const struct track *track, double time);

/* The track must own its keys. Each gives the index of the key, or NOT_FOUND without memory. */

/* A key at that moment takes the value and keeps all else. A new one takes the ease or the slope of its span. */
size_t track_set_value(struct arena *arena, struct track *track, double time, value to);
size_t track_insert(struct arena *arena, struct track *track, size_t index, struct key key);
void track_remove(struct track *track, key_range range);

/* Also drops the slopes and weights of the span after the key, which would overrule the ease. */
void track_set_ease(struct track *track, size_t index, ease to);
