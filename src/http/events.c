#include "http/events.h"

#include "http/request.h"
#include "ops/feed.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#define BLOCK_SIZE (4 * KIB)

struct listener_stream {
    struct events *events;
    struct request *request;
    size_t slot;
    int64_t revision;
    buffer pending;
    size_t sent;
    bool is_suspended, owes_heartbeat; /* under the lock */
};

struct events {
    struct feed *feed;
    pthread_mutex_t lock;
    struct listener_stream *streams[MOST_LISTENERS];
    size_t count;
    bool ended;
};

static void resume_all(struct events *events, bool with_heartbeat)
{
    pthread_mutex_lock(&events->lock);
    for (size_t i = 0; i < events->count; i++) {
        struct listener_stream *stream = events->streams[i];
        stream->owes_heartbeat |= with_heartbeat;
        if (stream->is_suspended)
            MHD_resume_connection(stream->request->connection->handle);
        stream->is_suspended = false;
    }
    pthread_mutex_unlock(&events->lock);
}

static void wake(void *events)
{
    resume_all(events, false);
}

struct events *events_create(struct feed *feed)
{
    struct events *events = calloc(1, sizeof *events);
    if (!events)
        return NULL;
    events->feed = feed;
    pthread_mutex_init(&events->lock, NULL);
    feed_watch(feed, wake, events);
    return events;
}

void events_destroy(struct events *events)
{
    if (!events)
        return;
    feed_watch(events->feed, NULL, NULL);
    pthread_mutex_destroy(&events->lock);
    free(events);
}

void events_heartbeat(struct events *events)
{
    resume_all(events, true);
}

void events_end(struct events *events)
{
    pthread_mutex_lock(&events->lock);
    events->ended = true;
    pthread_mutex_unlock(&events->lock);
    wake(events);
}

size_t events_listeners(struct events *events)
{
    pthread_mutex_lock(&events->lock);
    size_t count = events->count;
    pthread_mutex_unlock(&events->lock);
    return count;
}

static bool join(struct events *events, struct listener_stream *stream)
{
    pthread_mutex_lock(&events->lock);
    bool has_room = events->count < MOST_LISTENERS;
    if (has_room) {
        stream->slot = events->count++;
        events->streams[stream->slot] = stream;
    }
    pthread_mutex_unlock(&events->lock);
    return has_room;
}

bool open_events(struct call *call, error *err)
{
    struct request *request = request_of(call);
    struct events *events = request->server->events;
    struct listener_stream *stream = arena_new(call->arena, struct listener_stream);
    if (!stream)
        return fail_memory(err);
    *stream = (struct listener_stream){.events = events, .request = request, .revision = feed_latest(events->feed)};
    const field after = {"after", FIELD_INTEGER, &stream->revision, .not_negative = true};
    const char *last_seen = request->headers.last_event_id;
    if (!call_query(call, &after, 1, err) ||
        (last_seen && *last_seen && !read_field_text(call->arena, last_seen, &after, "Last-Event-ID", err)))
        return false;
    if (!join(events, stream)) {
        events_heartbeat(events);
        return fail(err, ERROR_BUSY, "the daemon has %d listeners, which is its limit", MOST_LISTENERS);
    }
    buffer_format(&stream->pending, ": listening after revision %" PRId64 "\n\n", stream->revision);
    request->stream = stream;
    call->media_type = "text/event-stream";
    return true;
}

void events_close(struct listener_stream *stream)
{
    struct events *events = stream->events;
    pthread_mutex_lock(&events->lock);
    events->streams[stream->slot] = events->streams[--events->count];
    events->streams[stream->slot]->slot = stream->slot;
    pthread_mutex_unlock(&events->lock);
    buffer_free(&stream->pending);
}

static void queue_next_event(struct listener_stream *stream)
{
    buffer data = {0};
    feed_result result = feed_next(stream->events->feed, &stream->revision, &data);
    if (result == FEED_LOST)
        buffer_format(&data, "{\"revision\":%" PRId64 "}", stream->revision);
    if (result != FEED_NOTHING)
        buffer_format(&stream->pending, "id: %" PRId64 "\nevent: %s\ndata: %.*s\n\n", stream->revision,
                      result == FEED_LOST ? "reset" : "change", (int)data.size, buffer_bytes(&data).data);
    else if (stream->owes_heartbeat)
        buffer_text(&stream->pending, ": heartbeat\n\n");
    stream->pending.failed |= data.failed;
    stream->owes_heartbeat = false;
    buffer_free(&data);
}

/* Looking at the feed and suspending are one step under the lock, so no wake-up falls between them. */
static bool refill_or_suspend(struct listener_stream *stream)
{
    struct events *events = stream->events;
    buffer_free(&stream->pending);
    stream->sent = 0;
    pthread_mutex_lock(&events->lock);
    queue_next_event(stream);
    bool is_empty = stream->pending.size == 0, goes_on = !stream->pending.failed && !(is_empty && events->ended);
    if (is_empty && goes_on) {
        stream->is_suspended = true;
        MHD_suspend_connection(stream->request->connection->handle);
    }
    pthread_mutex_unlock(&events->lock);
    return goes_on;
}

static ssize_t read_stream(void *context, uint64_t position, char *out, size_t room)
{
    (void)position;
    struct listener_stream *stream = context;
    if (stream->sent == stream->pending.size && !refill_or_suspend(stream))
        return MHD_CONTENT_READER_END_OF_STREAM;
    size_t size = stream->pending.size - stream->sent < room ? stream->pending.size - stream->sent : room;
    memcpy(out, buffer_bytes(&stream->pending).data + stream->sent, size);
    stream->sent += size;
    return (ssize_t)size;
}

struct MHD_Response *events_response(struct listener_stream *stream)
{
    connection_allow_until(stream->request->connection, NEVER);
    request_let_go(stream->request);
    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE, read_stream, stream, NULL);
    if (response)
        MHD_add_response_header(response, "X-Accel-Buffering", "no"); /* or nginx would hold events back */
    return response;
}
