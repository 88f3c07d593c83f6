/* Tags count the sprite's frames, but an export may leave out the empty ones, or list them layer by layer or tag by
 * tag. Aseprite's default names, such as "hero (Body) #Run 3.aseprite", tell where each belongs. */
#pragma once

#include "formats/aseprite/timeline.h"

/* Moves each frame to its number and layer. Frames that are named in any other way stay in the order listed. */
bool line_up_frames(struct flipbook *book, const ase_timeline *timeline, error *err);
