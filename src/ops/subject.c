#include "ops/subject.h"

bool call_subject(struct call *call, const char *rig_id, struct stored_subject *stored, error *err)
{
    const struct document *document = call_document(call, DOCUMENT_CLIP, call->id, err);
    if (!document)
        return false;
    *stored = (struct stored_subject){.subject.clip = document->clip, .revision = document->revision};
    return call_rig_of(call, document->clip, rig_id, &stored->subject.rig, err);
}

bool call_subject_images(struct call *call, struct stored_subject *stored, error *err)
{
    stored->subject.images = &stored->images;
    return call_needs_worker(call, err) && call_images(call, &stored->images, err);
}

writer open_reply(struct call *call)
{
    writer json = {&call->reply};
    open_object(&json, NULL);
    return json;
}

bool close_reply(writer *json, const struct stored_subject *stored)
{
    if (stored->revision)
        write_integer(json, "revision", stored->revision);
    close_object(json);
    return true;
}
