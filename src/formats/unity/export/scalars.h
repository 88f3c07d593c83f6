/* Single values, spelt as Unity spells them. */
#pragma once

#include "base/buffer.h"
#include "formats/unity/tree.h"

/* The fewest digits that read back as the same float32, with no exponent. */
void yaml_float(buffer *out, double number);
/* Quoted only if it has to be. */
void yaml_text(buffer *out, const char *text);
/* "{fileID: N, guid: G, type: T}" and a line break. `column` is where it starts, and `indent` where it goes on if it is
 * too long for one line. */
void yaml_reference(buffer *out, const unity_ref *ref, int64_t type, size_t column, int indent);
