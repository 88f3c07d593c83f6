/* The clip that a call measures, and the frame of its reply. */
#pragma once

#include "codec/writer.h"
#include "ops/call.h"
#include "solve/landing/landing.h"

/* It points into itself, so it is not to be copied. */
struct stored_subject {
    struct subject subject;
    image_source images;
    int64_t revision; /* the clip's; 0 for one given inline */
};

/* The route's clip, with the stored rig `rig_id` or else its own. It has no images yet. */
bool call_subject(struct call *call, const char *rig_id, struct stored_subject *stored, error *err);
/* Moves the call to a worker, where the subject can have the stored images. */
bool call_subject_images(struct call *call, struct stored_subject *stored, error *err);

writer open_reply(struct call *call);
/* Names the clip's revision. Always true, so that an operation can return it. */
bool close_reply(writer *json, const struct stored_subject *stored);
