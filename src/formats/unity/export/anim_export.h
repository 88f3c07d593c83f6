/* Writes a Unity text clip (.anim). */
#pragma once

#include "base/buffer.h"
#include "base/notice.h"
#include "model/clip.h"

/* Keys in the tracks that were made or edited here. With its editor curves, each takes about a kilobyte. */
#define MOST_ANIM_KEYS 250000

typedef struct {
    const struct clip *clip;
    const struct rig *rig;          /* or NULL; gives sprites, and what a new curve needs beyond its track */
    const struct rig *imported_rig; /* that rig as its import made it, or NULL; tells which parts were renamed */
    const char *name;               /* m_Name, for a clip without a source; Unity expects the file's stem */

    /* For a clip that was imported from a .anim; all zeroes otherwise. */
    bytes source;                /* that file */
    const struct clip *imported; /* the clip as the import made it: what still equals this goes out as it came */
} anim_export;

/* Appends the file to `out`, and to `notices` whatever Unity will not show as the clip has it. The same input gives
 * the same bytes. */
bool export_anim(struct arena *arena, const anim_export *input, buffer *out, notice_list *notices, error *err);
