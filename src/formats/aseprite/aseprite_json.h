/* The JSON that Aseprite exports beside a sheet. */
#pragma once

#include "formats/sheets/json_frames.h"

bool read_aseprite_json(struct flipbook *book, const struct source *source, const json_t *root, error *err);
