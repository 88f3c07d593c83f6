/* A clip or a rig as a file for a game or for a person, whether it is stored or was just read. */
#pragma once

#include "formats/unity/export/anim_export.h"
#include "render/render.h"

typedef enum { EXPORT_ANIM, EXPORT_GIF, EXPORT_PNG, EXPORT_SHEET } export_format;

/* By format. The names end with NULL. */
extern const char *const export_format_names[], *const export_endings[], *const export_media_types[];

typedef struct {
    bool has_format;
    export_format format;
    picture_options picture;
} export_options;

#define EXPORT_FIELD_COUNT (1 + PICTURE_FIELD_COUNT)

/* Fills the start of a field table: `format`, then the picture's. Start `options` from zeroes. */
void export_fields(export_options *options, field fields[EXPORT_FIELD_COUNT]);
/* Refuses an option that the format would ignore. */
bool check_export_options(const export_options *options, error *err);

typedef struct {
    scene shown;
    bytes source; /* these three as in anim_export */
    const struct clip *imported;
    const struct rig *imported_rig;
} export_input;

bool export_document(struct arena *arena, const export_input *input, const export_options *options, buffer *out,
                     notice_list *notices, error *err);

/* `name` with whatever a file system would refuse replaced; NULL when memory runs out. */
const char *safe_file_name(struct arena *arena, const char *name);
/* The same for the last name of an id, less the ending of the file that it was imported from. */
const char *name_for_id(struct arena *arena, const char *id);
