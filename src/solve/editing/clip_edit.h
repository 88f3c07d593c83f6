/* Edits to a copy of a clip. Paths are the clip's own, from its root. Texts are borrowed. After a failure the copy is
 * of no use, and the original is as it was. */
#pragma once

#include "base/notice.h"
#include "model/clip.h"

typedef struct {
    size_t track[PROPERTY_COUNT]; /* 1 + the index, or 0 */
} track_places;

typedef struct {
    struct arena *arena;
    struct clip *clip;     /* its settings may be changed directly */
    const struct rig *rig; /* gives rest values; may be NULL */
    notice_list warnings;

    text_map by_path;
    LIST(track_places) places;
    size_t effort;
} clip_edit;

bool clip_edit_start(clip_edit *edit, struct arena *arena, const struct clip *clip, const struct rig *rig, error *err);
bool clip_edit_finish(clip_edit *edit, error *err);

/* Sets the value at `key->time`, then the ease if `has_ease`, then whichever slopes and weights are given. A track that
 * starts after 0 gets the rest value there. This and the others lengthen the clip to hold what they place. */
bool edit_set_key(clip_edit *edit, const char *path, property which, const struct key *key, bool has_ease, error *err);

/* False without memory. Only the first few warnings are kept. */
bool warn_if_unbound(struct arena *arena, const struct rig *rig, const char *rig_path, notice_list *warnings);

/* The keys at one moment. That there are none is an error. */
typedef struct {
    double time;
    const char *path; /* NULL for all */
    property_set properties;
} key_choice;

/* They replace the keys of their tracks that are at `to`. */
bool edit_move_keys(clip_edit *edit, key_choice chosen, double to, error *err);
bool edit_delete_keys(clip_edit *edit, key_choice chosen, error *err);
bool edit_ease_keys(clip_edit *edit, key_choice chosen, ease to, error *err);

/* One with that name at that moment is replaced, so a request that is sent again adds no twin. */
bool edit_add_event(clip_edit *edit, const struct event *event, error *err);
bool edit_remove_event(clip_edit *edit, double time, const char *name, error *err);

double edit_length(const clip_edit *edit);
/* Every time t becomes t * scale + offset, the length too. Slopes follow, so curves keep their shape. */
bool edit_retime(clip_edit *edit, double scale, double offset, error *err);
