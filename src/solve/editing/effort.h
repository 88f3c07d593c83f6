/* Bounds the work of one batch of edits, since each may visit a whole document while other writers wait. */
#pragma once

#include "base/error.h"

#define MOST_EDIT_STEPS 200000000 /* keys, tracks or parts visited */

static inline bool spend_effort(size_t *spent, size_t steps, error *err)
{
    *spent += steps;
    return *spent <= MOST_EDIT_STEPS ||
           fail(err, ERROR_TOO_LARGE, "these edits are too much work for one request: send them in several");
}
