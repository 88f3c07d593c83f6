/* A document apart from its keys: its canonical JSON, cut into the pieces that history tells apart. Only text that the
 * codec wrote comes here, so it is compact and sound, and cutting it needs no parser. */
#pragma once

#include "ops/library.h"
#include "ops/storage/roster.h"

/* These numbers are stored. */
typedef enum {
    SECTION_SETTINGS, /* every other member of the document */
    SECTION_SPRITES,
    SECTION_PARTS,
    SECTION_EVENTS,
    SECTION_PATHS, /* the order of a clip's track paths; not in the JSON */
    SECTION_COUNT,
} section;

typedef struct {
    roster sections[SECTION_COUNT];
} outline;

/* Fills all sections but the paths, borrowing from `text`. */
bool outline_split(struct arena *arena, bytes text, outline *into);
/* JSON that the codec reads. */
bool outline_join(struct arena *arena, document_kind kind, const outline *pieces, bytes *text, error *err);

/* The same for one object. Names stay as JSON spells them. */
bool object_split(struct arena *arena, bytes object, roster *members);
bool object_join(struct arena *arena, const roster *members, bytes *object, error *err);
