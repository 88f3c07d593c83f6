/* The times that events and expectations are held against. */
#pragma once

#include "solve/check/inspection.h"

typedef struct {
    double start, end; /* `end` is when an edge that eased in has stopped; else the same */
    const char *part;
    const char *how;
} landing_time;

/* Unless the settings say how to measure, a clip can have several times that are fairly called its landing. */
typedef struct {
    LIST(landing_time) times; /* the one to report first */
    const char *reason;       /* why there is none */
} landings;

bool measure_landings(struct inspection *inspection, landings *all);
/* Of `parts`, or when that is NULL or empty, of those that the settings name. */
bool measure_contacts(struct inspection *inspection, const text_list *parts, struct contacts *found);

/* How far from `time` another may lie and agree with it. */
double time_tolerance(const struct inspection *inspection, double time);
double distance_to(const landing_time *landing, double time);
bool is_near_a_landing(const struct inspection *inspection, const landings *all, double time);
