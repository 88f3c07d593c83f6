#include "ops/export.h"

#include "base/text.h"
#include "formats/file_kind.h"

#define LONGEST_FILE_STEM 200 /* bytes */

const char *const export_format_names[] = {"anim", "gif", "png", "sheet", NULL};
const char *const export_endings[] = {".anim", ".gif", ".png", ".zip"};
const char *const export_media_types[] = {"text/plain; charset=utf-8", "image/gif", "image/png", "application/zip"};

void export_fields(export_options *options, field fields[EXPORT_FIELD_COUNT])
{
    fields[0] = (field){"format",
                        FIELD_WORD,
                        &options->format,
                        &options->has_format,
                        .words = export_format_names,
                        .placeholder = "FORMAT",
                        .help = "anim, gif, png or sheet (default: from the output's ending)"};
    picture_fields(&options->picture, fields + 1);
}

bool check_export_options(const export_options *options, error *err)
{
    const picture_options *picture = &options->picture;
    bool still = options->format == EXPORT_PNG, drawn = options->format != EXPORT_ANIM;
    const struct {
        const char *name;
        bool given, used;
    } uses[] = {
        {"zoom", picture->zoom > 0, drawn},
        {"size", picture->size > 0, drawn},
        {"view", picture->has_view, drawn},
        {"filter", picture->filter != FILTER_SMOOTH, drawn},
        {"background", picture->background != NULL, drawn},
        {"skeleton", picture->skeleton, drawn},
        {"time", picture->has_time, still},
        {"onion", picture->onion > 0, still},
        {"crop", picture->crop, still},
        {"fps", picture->fps > 0, drawn && !still},
        {"loop", picture->has_loop, drawn && !still},
    };
    for (size_t i = 0; i < COUNT(uses); i++)
        if (uses[i].given && !uses[i].used)
            return fail(err, ERROR_INVALID, "'%s' means nothing for the format %s; leave it out", uses[i].name,
                        export_format_names[options->format]);
    return check_picture_options(picture, err);
}

bool export_document(struct arena *arena, const export_input *input, const export_options *options, buffer *out,
                     notice_list *notices, error *err)
{
    static renderer *const renderers[] = {
        [EXPORT_GIF] = render_gif, [EXPORT_PNG] = render_png, [EXPORT_SHEET] = render_sheet};
    const scene *shown = &input->shown;
    if (!shown->clip && options->format != EXPORT_PNG)
        return fail(err, ERROR_INVALID, "a rig exports only as png; for %s, export one of its clips",
                    export_format_names[options->format]);
    if (options->format != EXPORT_ANIM)
        return renderers[options->format](arena, shown, &options->picture, out, notices, err);
    const anim_export anim = {.clip = shown->clip,
                              .rig = shown->rig,
                              .imported_rig = input->imported_rig,
                              .name = shown->name,
                              .source = input->source,
                              .imported = input->imported};
    return export_anim(arena, &anim, out, notices, err) && (!out->failed || fail_memory(err));
}

const char *safe_file_name(struct arena *arena, const char *name)
{
    size_t size = strnlen(name, LONGEST_FILE_STEM);
    while (size && (name[size] & 0xc0) == 0x80)
        size--;
    char *safe = size ? arena_slice(arena, name, size) : arena_text(arena, "clip");
    for (char *at = safe; at && *at; at++)
        if ((unsigned char)*at < ' ' || strchr("/\\:*?\"<>|", *at) || (at == safe && *at == '.'))
            *at = '_';
    return safe;
}

const char *name_for_id(struct arena *arena, const char *id)
{
    const char *name = last_name(id), *dot = strrchr(name, '.');
    if (dot && may_hold_assets(file_kind_of(name)))
        name = arena_slice(arena, name, (size_t)(dot - name));
    return name ? safe_file_name(arena, name) : NULL;
}
