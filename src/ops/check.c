#include "codec/check.h"
#include "ops/operations.h"
#include "ops/subject.h"

bool op_check(struct call *call, error *err)
{
    struct check_options options = {.settings = check_defaults()};
    const char *rig_id = NULL;
    field fields[] = {[CHECK_FIELD_COUNT] = {"rig", FIELD_TEXT, &rig_id}};
    check_fields(&options, fields);
    struct stored_subject stored;
    struct check_report report;
    if (!call_query(call, fields, COUNT(fields), err) || !apply_check_options(call->arena, &options, err) ||
        !call_subject(call, rig_id, &stored, err) || !call_subject_images(call, &stored, err) ||
        !check_clip(call->arena, &stored.subject, &options.settings, &report, err))
        return false;
    writer json = open_reply(call);
    write_check_report(&json, &report);
    return close_reply(&json, &stored);
}
