/* What an object's name says about the body. */
#pragma once

#include <stdbool.h>

typedef enum {
    BODY_UNKNOWN,
    BODY_HIPS,
    BODY_TORSO,
    BODY_SPINE, /* a neck or a tail too */
    BODY_SHOULDER,
    BODY_ARM,
    BODY_LEG,
    BODY_HAND,
    BODY_FOOT,
    BODY_HEAD,
    BODY_HELPER, /* an IK target, a collider, a sound: never posed as a body part */
} body_part;

typedef struct {
    body_part part;
    bool says_bone; /* "bone_3", "Joint" */
} name_meaning;

/* Words are split at separators, digits and capitals. A helper's word wins, and otherwise the last that is known. */
name_meaning meaning_of_name(const char *name);
