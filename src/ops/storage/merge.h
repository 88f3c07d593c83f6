/* Taking one old change out of a document that may have moved on since. */
#pragma once

#include "ops/storage/delta.h"

/* `current` without `undone`. Later work stays, down to a key's value or one setting of a part. Where it changed the
 * same thing, the error is ERROR_CONFLICT and its message names that thing. */
bool merge_reverse(struct arena *arena, const struct snapshot *current, const delta *undone, struct document *result,
                   error *err);
