/* When parts come down on the ground and lift off it, in world space. */
#pragma once

#include "solve/landing/landing.h"

#define MOST_CONTACT_HEIGHTS 10000000 /* samples times the parts asked about */

struct contact_query {
    text_list parts; /* paths or unique last names; none means the feet */
    bool has_ground; /* false: each part's own lowest height */
    double ground;
    bool has_tolerance; /* false: a share of each part's rise */
    double tolerance;
    landing_measure measure;
    double alpha;
};

/* A contact that crosses a loop's seam has `up` before `down`. */
struct contact {
    const char *part;
    double down; /* NAN when it is down from the start */
    double up;   /* NAN when it stays down */
    double duration;
};

struct foot {
    const char *path;
    size_t part;
    double ground, tolerance; /* as they were used; the ground is NAN for a part that is never shown */
};

struct contacts {
    LIST(struct contact) list; /* by `down`, then in the order of `feet` */
    LIST(struct foot) feet;
    notice_list warnings;
};

/* A part's height is the bottom of its picture and those below it, or its pivot where there is no picture. The feet are
 * the pinned anchors, else the parts named like feet, else the whole picture. */
bool find_contacts(struct arena *arena, const struct subject *subject, const struct contact_query *query,
                   struct contacts *found, error *err);
