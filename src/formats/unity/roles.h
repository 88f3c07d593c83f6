/* Unity's files carry no roles, so they are guessed from names, IK components and shape. */
#pragma once

#include "formats/unity/records.h"
#include "formats/unity/report.h"
#include "model/rig.h"

/* Sets the roles, chains and pins of a finished rig, and reports them. `objects` has one item for each part. */
bool guess_roles(const reporter *out, struct arena *scratch, const struct object *objects, struct rig *rig);
