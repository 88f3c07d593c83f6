/* What a file or a folder is for, judged by its name. */
#pragma once

#include "base/bytes.h"

#include <stdbool.h>

typedef enum {
    FILE_OTHER,
    FILE_UNITY_CLIP,
    FILE_UNITY_PREFAB,
    FILE_UNITY_SUPPORT, /* what clips and prefabs are read with: a .meta, a controller, the sorting layers */
    FILE_ASEPRITE,
    FILE_JSON, /* perhaps a sheet; only its content tells */
    FILE_PICTURE,
    FILE_FOREIGN_PICTURE, /* Unity takes it, and we read only enough to say what it is */
} file_kind;

file_kind file_kind_of(const char *path);

static inline bool is_unity_document(file_kind kind)
{
    return kind == FILE_UNITY_CLIP || kind == FILE_UNITY_PREFAB;
}

/* True for a kind that can give a clip or a rig. */
static inline bool may_hold_assets(file_kind kind)
{
    return is_unity_document(kind) || kind == FILE_ASEPRITE || kind == FILE_JSON;
}

/* A zip, tar, tar.gz or .unitypackage. */
bool is_archive_name(const char *path);

/* Hidden folders, and those that Unity, macOS and npm keep for themselves. */
bool is_ignored_folder(bytes name);
/* What Unity makes for itself beside Assets, such as Library. Elsewhere these are ordinary names. */
bool is_generated_folder(bytes name);
