/* From one part's heights to its contacts. */
#pragma once

#include "solve/landing/contacts.h"
#include "solve/landing/frames.h"

/* World y; NAN while the part is not shown. */
typedef struct {
    double now;
    double just_before; /* differs where a stepped key makes the part jump */
} height;

/* Appends the contacts of `foot`, which has one height a moment. False without memory. */
bool add_footfalls(struct arena *arena, const struct clip *clip, const moment_list *moments, const height *heights,
                   const struct foot *foot, struct contacts *found);
