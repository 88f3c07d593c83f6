/* Prometheus figures. Labels are route templates, never ids, so their number is fixed. */
#pragma once

#include "http/routes.h"

struct metrics;

struct metrics *metrics_create(void);
void metrics_destroy(struct metrics *metrics);
/* `route` is NULL for a request that matched none. */
void metrics_count(struct metrics *metrics, const struct route *route, unsigned status, double seconds);

operation show_metrics;
