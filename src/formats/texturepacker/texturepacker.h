/* TexturePacker's JSON: hash, array, and the flavours for Pixi and Phaser. */
#pragma once

#include "formats/sheets/json_frames.h"

/* Adds a clip for each listed animation, then one for each series among the other frames. */
bool read_texturepacker(struct flipbook *book, const struct source *source, const json_t *root, error *err);
