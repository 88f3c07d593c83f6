/* What a rig's roles and settings mean for a drag. */
#pragma once

#include "model/rig.h"

typedef LIST(size_t) part_list;

bool part_list_add(struct arena *arena, part_list *parts, size_t part);

/* How many ancestors `part` has, the root included. */
size_t ancestor_count(const struct rig *rig, size_t part);
/* How many ancestors `part` drives: its `chain`, else its unbroken run of limbs or of spines. The chain is its parent,
 * that part's parent and so on. A `chain` that is longer than the part's ancestry stops below the root. */
size_t chain_length(const struct rig *rig, size_t part);
/* True when the part's parent is a spine. */
bool ends_spine(const struct rig *rig, size_t part);
bool keeps_rotation(const struct rig *rig, size_t part);
/* The part itself if it has a role, else its nearest ancestor with one, else the part itself. */
size_t drag_receiver(const struct rig *rig, size_t part);
