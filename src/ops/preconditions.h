/* If-Match and If-None-Match. Writes use check_preconditions of change.h. */
#pragma once

#include "ops/call.h"

/* For a read of `revision`: sets the ETag, and the reply's kind if the client has it already. */
bool check_read_preconditions(struct call *call, int64_t revision, error *err);
