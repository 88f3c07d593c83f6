/* An edge over time: what the landing rules judge. */
#pragma once

#include "solve/landing/gauge.h"

struct series {
    struct landing_entry *entries;
    size_t count;
    size_t path_count;     /* that the query matched */
    unsigned moving_edges; /* a bit for each landing_edge that differs between two neighbours on a path */
    const struct rig *rig; /* in world space, where the path was looked for */
};

/* `query` has its rule decided. */
bool list_series(struct gauge *gauge, const struct landing_query *query, struct series *series, error *err);

/* Gives the code and the reason of a series in which no motion passes the threshold. */
bool explain_stillness(const struct gauge *gauge, const struct landing_query *query, const struct series *series,
                       struct landing *found);
