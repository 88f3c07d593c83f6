/* The change feed as server-sent events. Each listener reads the feed at its own pace, so none holds up a write. */
#pragma once

#include "ops/call.h"

#define MOST_LISTENERS 256

struct events;
struct listener_stream;

struct events *events_create(struct feed *feed);
void events_destroy(struct events *events);
/* A suspended connection hides its client's death; writing to it is what finds out. */
void events_heartbeat(struct events *events);
/* Ends every stream. None is suspended afterwards. */
void events_end(struct events *events);
size_t events_listeners(struct events *events);

operation open_events;
struct MHD_Response *events_response(struct listener_stream *stream);
void events_close(struct listener_stream *stream);
