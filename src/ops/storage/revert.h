/* Undo and redo: choosing a change, and staging its reverse. */
#pragma once

#include "ops/storage/internals.h"

typedef enum { TRAVEL_UNDO, TRAVEL_REDO } travel;

/* Sets the change's action and what it reverts. With a `revision` of 0 it takes the document's latest, or the latest by
 * the change's author. Having nothing to revert is ERROR_CONFLICT. */
bool choose_reverted(struct change *change, const document_record *document, travel way, int64_t revision,
                     change_record *chosen, error *err);
/* In every document that `undone` touched. Later work in the way is ERROR_CONFLICT. */
bool stage_reverse(struct change *change, const change_record *undone, error *err);
