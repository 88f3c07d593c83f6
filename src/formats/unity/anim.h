/* An AnimationClip's curves as tracks. The exporter converts a clip's kept bytes again to see what was edited. */
#pragma once

#include "base/notice.h"
#include "formats/unity/tree.h"
#include "model/clip.h"

enum { CLASS_GAME_OBJECT = 1, CLASS_TRANSFORM = 4, CLASS_CLIP = 74, CLASS_SPRITE_RENDERER = 212 };

/* The id of an imported sprite: "GUID:FILEID". */
const char *unity_sprite_id(struct arena *arena, const unity_ref *ref);
/* The inverse, which serves for a dangling sprite too. False for an id of another form. */
bool unity_sprite_ref(const char *id, unity_ref *ref);

/* Stands for an empty name, of an object or of an event. */
#define UNITY_UNNAMED "(unnamed)"

/* The track path of a curve's `path`: the same text, unless a name in it is empty or holds a control character. */
const char *unity_track_path(struct arena *arena, const char *path);

/* A finished clip from a whole .anim file, exactly as an import makes it, but with an empty sprite table. `rig` may be
 * NULL; `root` is the part at which its paths start.
 *
 * A half turn about Y negates `scaleX` and `rotation`, and one about X `scaleY` and `rotation`. The turn comes from
 * the clip's rotation curve if the path has one, else from the part's origin. So a rotation curve whose half turns
 * differ from the part's also gives scale tracks, and a scale curve is negated on a part that rests half turned. */
struct clip *unity_clip_from_bytes(struct arena *arena, bytes file, const struct rig *rig, const char *root,
                                   error *err);

/* -1 when a turn of so many degrees about X or Y shows the back of the plane, else +1. */
static inline double unity_mirror_sign(double degrees)
{
    return cos(to_radians(degrees)) < -1e-6 ? -1 : 1;
}
