#include "http/metrics.h"

#include "http/events.h"
#include "http/request.h"

#include <inttypes.h>
#include <stdlib.h>

static const unsigned statuses[] = {200, 201, 204, 304, 400, 401, 403, 404, 405, 409, 412, 413, 422, 503, 507, 500};
static const double bucket_ends[] = {0.0001, 0.00025, 0.001, 0.004, 0.016, 0.1, 0.5, 2.5, 10};

struct route_figures {
    atomic_uint_least64_t nanoseconds;
    atomic_uint_least64_t by_bucket[COUNT(bucket_ends) + 1];
    atomic_uint_least64_t by_status[COUNT(statuses)];
};

struct metrics {
    struct route_figures unmatched;
    struct route_figures by_route[];
};

struct metrics *metrics_create(void)
{
    return calloc(1, sizeof(struct metrics) + route_count * sizeof(struct route_figures));
}

void metrics_destroy(struct metrics *metrics)
{
    free(metrics);
}

void metrics_count(struct metrics *metrics, const struct route *route, unsigned status, double seconds)
{
    struct route_figures *figures = route ? &metrics->by_route[route - routes] : &metrics->unmatched;
    size_t which = 0, bucket = 0;
    while (which + 1 < COUNT(statuses) && statuses[which] != status)
        which++;
    while (bucket < COUNT(bucket_ends) && seconds > bucket_ends[bucket])
        bucket++;
    figures->by_status[which]++;
    figures->by_bucket[bucket]++;
    figures->nanoseconds += (uint64_t)(seconds * 1e9);
}

static void describe(buffer *out, const char *name, const char *type, const char *help)
{
    buffer_format(out, "# HELP splitpin_%s %s\n# TYPE splitpin_%s %s\n", name, help, name, type);
}

static void write_counts(buffer *out, const char *labels, const struct route_figures *figures)
{
    for (size_t i = 0; i < COUNT(statuses); i++) {
        uint64_t count = figures->by_status[i];
        if (count > 0)
            buffer_format(out, "splitpin_requests_total{%s,status=\"%u\"} %" PRIu64 "\n", labels, statuses[i], count);
    }
}

static void write_durations(buffer *out, const char *labels, const struct route_figures *figures)
{
    const char *name = "splitpin_request_duration_seconds";
    uint64_t count = 0, nanoseconds = figures->nanoseconds;
    if (nanoseconds == 0)
        return;
    for (size_t i = 0; i < COUNT(bucket_ends); i++) {
        count += figures->by_bucket[i];
        buffer_format(out, "%s_bucket{%s,le=\"%g\"} %" PRIu64 "\n", name, labels, bucket_ends[i], count);
    }
    count += figures->by_bucket[COUNT(bucket_ends)];
    buffer_format(out, "%s_bucket{%s,le=\"+Inf\"} %" PRIu64 "\n", name, labels, count);
    buffer_format(out, "%s_sum{%s} %.9f\n", name, labels, (double)nanoseconds / 1e9);
    buffer_format(out, "%s_count{%s} %" PRIu64 "\n", name, labels, count);
}

static void write_each_route(struct call *call, void (*write)(buffer *, const char *, const struct route_figures *))
{
    const struct metrics *metrics = request_of(call)->server->metrics;
    for (size_t i = 0; i < route_count; i++) {
        const char *labels =
            arena_format(call->arena, "method=\"%s\",route=\"%s\"", method_names[routes[i].method], routes[i].path);
        call->reply.failed |= !labels;
        if (labels)
            write(&call->reply, labels, &metrics->by_route[i]);
    }
    write(&call->reply, "method=\"other\",route=\"other\"", &metrics->unmatched);
}

static void write_gauge(buffer *out, const char *name, const char *help, uint64_t figure)
{
    describe(out, name, "gauge", help);
    buffer_format(out, "splitpin_%s %" PRIu64 "\n", name, figure);
}

bool show_metrics(struct call *call, error *err)
{
    struct server *server = request_of(call)->server;
    buffer *out = &call->reply;
    if (!call_query(call, NULL, 0, err))
        return false;
    call->media_type = "text/plain; version=0.0.4; charset=utf-8";
    describe(out, "requests_total", "counter", "Requests answered.");
    write_each_route(call, write_counts);
    describe(out, "request_duration_seconds", "histogram", "From a request's headers to the end of its reply.");
    write_each_route(call, write_durations);
    describe(out, "worker_jobs", "gauge", "Requests waiting for a worker or running on one.");
    for (lane which = 0; which < LANE_COUNT; which++)
        buffer_format(out, "splitpin_worker_jobs{lane=\"%s\"} %zu\n", lane_name(which),
                      workers_load(server->service->lanes[which]));
    library_figures stored = library_measure(call->library);
    write_gauge(out, "connections", "Open connections.", connections_count(server->connections));
    write_gauge(out, "listeners", "Open event streams.", events_listeners(server->events));
    write_gauge(out, "bytes_in_hand", "Bytes claimed by large bodies and replies.", server->bytes_in_hand);
    write_gauge(out, "cached_documents", "Parsed rigs and clips in memory.", stored.cached_documents);
    write_gauge(out, "cached_bytes", "The memory that they take.", stored.cached_bytes);
    write_gauge(out, "revision", "The latest revision.", (uint64_t)stored.revision);
    return true;
}
