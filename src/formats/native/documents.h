/* Splitpin's own rig and clip documents, as files. */
#pragma once

#include "formats/sheets/sheets.h"

/* Reads a rig or a clip; any other JSON is SHEET_OTHER, and leaves `err` as it was. A clip is joined to the rig in the
 * file `rig_path`, or when that is NULL to the one beside it that is named after its `rig`: ID.rig.json or ID.json.
 * An `image` becomes the path of the picture beside the document that has that SHA-256. */
sheet_outcome read_native_document(struct arena *arena, const struct source *source, const char *path,
                                   const char *rig_path, asset_list *assets, error *err);
