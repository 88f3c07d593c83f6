/* An AnimationClip as its file has it: curves gathered by object, before a rig says what they mean. */
#pragma once

#include "formats/unity/curve.h"
#include "formats/unity/report.h"

typedef enum {
    CHANNEL_POSITION, /* x, y */
    CHANNEL_SCALE = CHANNEL_POSITION + 2,
    CHANNEL_EULER = CHANNEL_SCALE + 2,
    CHANNEL_QUATERNION = CHANNEL_EULER + 3,
    CHANNEL_COLOR = CHANNEL_QUATERNION + 4,
    CHANNEL_SPRITE = CHANNEL_COLOR + 4, /* its keys hold sprite ids */
    CHANNEL_FLIP_X,
    CHANNEL_FLIP_Y,
    CHANNEL_ENABLED,
    CHANNEL_ACTIVE,
    CHANNEL_COUNT,
} channel;

struct animated_object {
    const char *path;
    curve channels[CHANNEL_COUNT]; /* empty where there is no curve */
};

struct animation {
    struct clip clip; /* length, frame rate, loop and events; no tracks yet */
    LIST(struct animated_object) objects;
};

/* The result lies in the reporter's arena; nothing in `scratch` is needed afterwards. */
bool animation_read(const reporter *out, struct arena *scratch, bytes file, bool sprite_keys_only,
                    struct animation *animation, error *err);
/* A finished clip with no sprite table. It takes over the animation's keys, so it is called once. */
struct clip *animation_to_clip(const reporter *out, struct animation *animation, const struct rig *rig,
                               const char *root, error *err);
