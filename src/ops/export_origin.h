/* What an import kept of a Unity clip, so that all that was not edited goes out as it came. */
#pragma once

#include "ops/export.h"
#include "ops/library.h"

/* Fills the rest of `input` for the stored clip and rig that it shows. Reads the disk, so it is for a worker. */
bool load_export_origin(struct library *library, struct arena *arena, export_input *input, error *err);
