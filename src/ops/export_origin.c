#include "ops/export_origin.h"

#include "base/text.h"
#include "codec/document.h"

static bool load_source(struct library *library, struct arena *arena, export_input *input, error *err)
{
    const origin *from = &input->shown.clip->origin;
    if (!text_equal(from->format, "unity-anim") || !from->bytes || !from->imported)
        return true;
    bytes imported;
    if (!library_blob(library, arena, from->bytes, &input->source, err) ||
        !library_blob(library, arena, from->imported, &imported, err))
        return err->kind == ERROR_NOT_FOUND &&
               fail(err, ERROR_CONFLICT,
                    "the file that the clip was imported from is not in this database; import it again, or remove the "
                    "clip's origin to export only what Splitpin models");
    input->imported = parse_clip(arena, imported, err);
    return input->imported != NULL;
}

/* The rig as it was imported tells which parts were renamed since. An export can do without it. */
static bool load_imported_rig(struct library *library, struct arena *arena, export_input *input, error *err)
{
    const struct rig *rig = input->shown.rig;
    bytes imported;
    if (!rig || !rig->origin.imported)
        return true;
    if (!library_blob(library, arena, rig->origin.imported, &imported, err))
        return err->kind == ERROR_NOT_FOUND;
    input->imported_rig = parse_rig(arena, imported, err);
    return input->imported_rig != NULL;
}

bool load_export_origin(struct library *library, struct arena *arena, export_input *input, error *err)
{
    return load_source(library, arena, input, err) && load_imported_rig(library, arena, input, err);
}
