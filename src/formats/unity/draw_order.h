/* Unity's draw order as one number a part: by sorting layer, then order in the layer, then depth, with the members of
 * a sorting group kept together. */
#pragma once

#include "formats/unity/prefab.h"

/* Sets the `order` of `parts`, one for each object of the prefab. The layers are ranked as the project's settings list
 * them, else by the rank that each renderer last saved. */
bool order_parts(const struct unity_project *project, const struct prefab *prefab, struct arena *scratch,
                 struct part *parts, error *err);
