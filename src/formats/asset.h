/* What a reader makes of a file. */
#pragma once

#include "base/notice.h"
#include "codec/writer.h"
#include "model/clip.h"

/* For formats that do not say. */
typedef struct {
    double frame_rate;
    vec2 pivot; /* a fraction of the untrimmed frame, from the bottom left */
    double pixels_per_unit;
} sheet_options;

static inline sheet_options sheet_defaults(void)
{
    return (sheet_options){.frame_rate = 12, .pivot = {0.5, 0.5}, .pixels_per_unit = 100};
}

enum { ASSUMED_FRAME_RATE = 1, ASSUMED_PIVOT = 2, ASSUMED_PIXELS_PER_UNIT = 4 };

/* The member "assumed", with the values that were used; nothing when none was. */
void write_assumptions(writer *json, unsigned assumed, const sheet_options *sheet);

/* One clip or one rig. */
struct asset {
    const char *source; /* the file's path in its source; the folder's, for numbered pictures */
    const char *name;   /* the tag, else the file's stem */
    const char *tag;    /* or NULL; unique within its file */
    const char *guid;   /* or NULL */
    const char *format; /* "unity-anim", "unity-prefab", "aseprite", "aseprite-json", "texturepacker", "png-folder" */
    bytes original;     /* the file as it was; empty for a folder */

    struct clip *clip;      /* NULL for a rig */
    struct rig *rig;        /* the rig itself; for a clip, the one it was joined to, or NULL */
    const char *rig_source; /* the file of a clip's rig, or NULL */
    unsigned assumed;       /* ASSUMED_*: which sheet_options were used */
    notice_list warnings;

    /* For a Unity clip. */
    notice_list rig_warnings; /* those of reading its prefab */
    const error *rig_damage;  /* of a prefab that is part of its rig or, if it got none, may be its rig; or NULL */
};

typedef LIST(struct asset) asset_list;
