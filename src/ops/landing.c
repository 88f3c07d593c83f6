/* The routes that measure a clip. */
#include "codec/landing.h"
#include "codec/document.h"
#include "ops/operations.h"
#include "ops/subject.h"

#define NO_INDEX "\"index\":-1"
#define MOST_QUICK_KEYS 2000 /* what an HTTP thread measures itself */

static bool is_slow(const struct landing_query *query, const struct clip *clip)
{
    return query->measure == MEASURE_PIXELS || query->space == SPACE_WORLD || clip->key_count > MOST_QUICK_KEYS;
}

/* The stored clip, once the call is on a thread that may answer `query` about it. */
static bool open_for_query(struct call *call, const struct landing_query *query, const char *rig_id,
                           struct stored_subject *stored, error *err)
{
    return call_subject(call, rig_id, stored, err) &&
           (!is_slow(query, stored->subject.clip) || call_subject_images(call, stored, err));
}

bool op_keyframes(struct call *call, error *err)
{
    struct landing_query query = landing_defaults();
    const char *rig_id = NULL;
    field all[LANDING_FIELD_COUNT];
    landing_fields(&query, all);
    const field fields[] = {
        all[LANDING_FIELD_PATH], all[LANDING_FIELD_MEASURE], all[LANDING_FIELD_ALPHA], {"rig", FIELD_TEXT, &rig_id}};
    struct stored_subject stored;
    struct keyframes list;
    if (!call_query(call, fields, COUNT(fields), err) || !open_for_query(call, &query, rig_id, &stored, err) ||
        !list_keyframes(call->arena, &stored.subject, &query, &list, err))
        return false;
    writer json = open_reply(call);
    write_keyframes(&json, &list);
    return close_reply(&json, &stored);
}

bool op_last_moving_frame(struct call *call, error *err)
{
    call->problem_members = NO_INDEX;
    struct landing_query query = landing_defaults();
    const char *rig_id = NULL;
    field fields[LANDING_FIELD_COUNT + 1];
    landing_fields(&query, fields);
    fields[LANDING_FIELD_COUNT] = (field){"rig", FIELD_TEXT, &rig_id};
    struct stored_subject stored;
    struct landing found;
    if (!call_query(call, fields, COUNT(fields), err) || !open_for_query(call, &query, rig_id, &stored, err) ||
        !find_landing(call->arena, &stored.subject, &query, &found, err))
        return false;
    writer json = open_reply(call);
    write_landing(&json, &query, &found);
    return close_reply(&json, &stored);
}

static bool read_inline(struct call *call, struct landing_query *query, struct subject *subject, error *err)
{
    const json_t *body = call_json(call, err), *clip = NULL, *rig = NULL;
    field fields[LANDING_FIELD_COUNT + 2];
    landing_fields(query, fields);
    fields[LANDING_FIELD_COUNT] = (field){"clip", FIELD_OBJECT, &clip, .required = true};
    fields[LANDING_FIELD_COUNT + 1] = (field){"rig", FIELD_OBJECT, &rig};
    if (!body || !read_fields(call->arena, body, fields, COUNT(fields), err))
        return false;
    subject->clip = read_clip(call->arena, clip, err);
    if (!subject->clip)
        return fail_within(err, "clip");
    subject->rig = rig ? read_rig(call->arena, rig, err) : NULL;
    return !rig || subject->rig || fail_within(err, "rig");
}

bool op_last_moving_frame_inline(struct call *call, error *err)
{
    call->problem_members = NO_INDEX;
    struct landing_query query = landing_defaults();
    struct stored_subject given = {0};
    struct landing found;
    if (!call_query(call, NULL, 0, err) || !read_inline(call, &query, &given.subject, err) ||
        (is_slow(&query, given.subject.clip) && !call_subject_images(call, &given, err)) ||
        !find_landing(call->arena, &given.subject, &query, &found, err))
        return false;
    writer json = open_reply(call);
    write_landing(&json, &query, &found);
    return close_reply(&json, &given);
}

bool op_contacts(struct call *call, error *err)
{
    struct contact_query query = {.measure = MEASURE_BOUNDS};
    const char *rig_id = NULL;
    const field fields[] = {
        {"part", FIELD_TEXTS, &query.parts},
        {"ground", FIELD_NUMBER, &query.ground, &query.has_ground},
        {"tolerance", FIELD_NUMBER, &query.tolerance, &query.has_tolerance, .not_negative = true},
        {"measure", FIELD_WORD, &query.measure, .words = measure_names},
        {"alpha", FIELD_NUMBER, &query.alpha, .max = MOST_ALPHA},
        {"rig", FIELD_TEXT, &rig_id},
    };
    struct stored_subject stored;
    struct contacts found;
    if (!call_query(call, fields, COUNT(fields), err) || !call_subject(call, rig_id, &stored, err) ||
        !call_subject_images(call, &stored, err) || !find_contacts(call->arena, &stored.subject, &query, &found, err))
        return false;
    writer json = open_reply(call);
    write_contacts(&json, &found);
    return close_reply(&json, &stored);
}
