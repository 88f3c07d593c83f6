/* A sparse pose: some properties of some parts, known by path. */
#pragma once

#include "base/arena.h"
#include "model/property.h"

typedef struct {
    const char *path;
    property_set given;
    part_state state; /* only the given properties mean anything */
} pose_entry;

typedef LIST(pose_entry) sparse_pose;
