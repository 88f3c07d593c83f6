/* Where the trunk can stand: the shift nearest to a wanted one at which every leg still holds its pin. */
#pragma once

#include "solve/posing/pins.h"

struct stance_search;

/* NULL without memory. One search can be run many times. */
struct stance_search *stance_search_create(struct arena *arena, leg_list *legs, long *effort);

typedef struct {
    bool found;
    vec2 shift;          /* in the world */
    const leg *edges[2]; /* legs known to be at the edge of their reach there, or NULL */
} stance;

/* Searches with the legs as they are now carried. `known` is a stance that holds, with each leg's `stance` set for
 * it, if there is one; they are changed only for a better one. False without memory. */
bool find_stance(struct stance_search *search, vec2 wanted, stance *known);
