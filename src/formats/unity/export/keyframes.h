/* Number tracks as Unity's keyframes, which give every slope and which the components of a vector share. */
#pragma once

#include "base/buffer.h"
#include "formats/unity/curve.h"

/* The "- curve:" that opens an item, with the keys of one curve or of x, y and z. Each keeps its shape. The wrap modes
 * and rotation order come from `old`, the item that this replaces, or NULL. A failure is left in `out`. */
void write_unity_curve(struct arena *arena, buffer *out, const curve *components, size_t count, const struct node *old);
