/* The routes that draw or export what is stored. */
#include "base/text.h"
#include "codec/landing.h"
#include "ops/export_origin.h"
#include "ops/operations.h"
#include "ops/subject.h"
#include "render/plot.h"

#define MOST_WARNING_BYTES 3000 /* proxies refuse a reply whose headers pass 4 KB */

typedef struct {
    export_options options;
    const char *rig_id;
    bool warnings_only;
} export_query;

/* Percent-encodes only what a header cannot hold, so that a person can still read it. */
static void add_header_text(buffer *header, bytes text)
{
    for (size_t i = 0; i < text.size; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte < ' ' || byte > '~' || byte == '%')
            buffer_format(header, "%%%02X", byte);
        else
            buffer_char(header, (char)byte);
    }
}

/* A JSON array of as many messages as fit, then one that counts the rest. */
static bool set_warnings_header(struct call *call, const notice_list *notices, error *err)
{
    buffer header = {0}, message = {0};
    size_t shown = 0;
    for (; shown < notices->count; shown++) {
        size_t before = header.size;
        message.size = 0;
        write_text(&(writer){&message}, NULL, notices->items[shown].message);
        buffer_char(&header, shown ? ',' : '[');
        add_header_text(&header, buffer_bytes(&message));
        if (header.size > MOST_WARNING_BYTES) {
            header.size = before;
            break;
        }
    }
    if (shown < notices->count)
        buffer_format(&header, "%c\"%zu more; the same export with warnings=true lists them all\"", shown ? ',' : '[',
                      notices->count - shown);
    buffer_char(&header, ']');
    header.failed |= message.failed;
    buffer_free(&message);
    bytes kept;
    if (!buffer_keep(&header, call->arena, &kept, err))
        return false;
    call->warnings = kept.data;
    return true;
}

static void reply_with_warnings(struct call *call, const notice_list *notices)
{
    call->reply.size = 0;
    writer json = {&call->reply};
    open_object(&json, NULL);
    write_notices(&json, "warnings", notices);
    close_object(&json);
}

static bool reply_with_export(struct call *call, export_input *input, const export_query *query, error *err)
{
    export_format format = query->options.format;
    notice_list notices = {0};
    input->shown.name = name_for_id(call->arena, call->id);
    if (!input->shown.name)
        return fail_memory(err);
    if (!export_document(call->arena, input, &query->options, &call->reply, &notices, err))
        return false;
    if (query->warnings_only) {
        reply_with_warnings(call, &notices);
        return true;
    }
    call->media_type = export_media_types[format];
    call->file_name = arena_format(call->arena, "%s%s", input->shown.name, export_endings[format]);
    if (!call->file_name)
        return fail_memory(err);
    return !notices.count || set_warnings_header(call, &notices, err);
}

static bool read_query(struct call *call, document_kind kind, export_query *query, error *err)
{
    *query = (export_query){.options.format = EXPORT_PNG};
    field fields[EXPORT_FIELD_COUNT + 2];
    export_fields(&query->options, fields);
    fields[0].required = kind == DOCUMENT_CLIP;
    fields[EXPORT_FIELD_COUNT] = (field){"warnings", FIELD_FLAG, &query->warnings_only};
    fields[EXPORT_FIELD_COUNT + 1] = (field){"rig", FIELD_TEXT, &query->rig_id};
    return call_query(call, fields, COUNT(fields) - (kind == DOCUMENT_RIG), err) &&
           check_export_options(&query->options, err) && call_needs_worker(call, err);
}

bool op_export_clip(struct call *call, error *err)
{
    export_query query;
    struct stored_subject stored;
    if (!read_query(call, DOCUMENT_CLIP, &query, err) || !call_subject(call, query.rig_id, &stored, err) ||
        !call_subject_images(call, &stored, err))
        return false;
    export_input input = {{stored.subject.clip, stored.subject.rig, stored.subject.images}};
    return (query.options.format != EXPORT_ANIM || load_export_origin(call->library, call->arena, &input, err)) &&
           reply_with_export(call, &input, &query, err);
}

bool op_export_rig(struct call *call, error *err)
{
    export_query query;
    image_source images;
    if (!read_query(call, DOCUMENT_RIG, &query, err) || !call_images(call, &images, err))
        return false;
    const struct document *document = call_document(call, DOCUMENT_RIG, call->id, err);
    return document && reply_with_export(call, &(export_input){{NULL, document->rig, &images}}, &query, err);
}

bool op_plot(struct call *call, error *err)
{
    struct landing_query query = landing_defaults();
    struct stored_subject stored;
    struct landing found;
    motion_plot plot = {call->id, &stored.subject, &query, &found};
    const char *rig_id = NULL;
    field fields[LANDING_FIELD_COUNT + 2];
    landing_fields(&query, fields);
    fields[LANDING_FIELD_COUNT] = (field){"rig", FIELD_TEXT, &rig_id};
    fields[LANDING_FIELD_COUNT + 1] = (field){"theme", FIELD_WORD, &plot.theme, .words = plot_theme_names};
    if (!call_query(call, fields, COUNT(fields), err) || !call_subject(call, rig_id, &stored, err) ||
        !call_subject_images(call, &stored, err) || !find_landing(call->arena, &stored.subject, &query, &found, err) ||
        !write_plot(call->arena, &plot, &call->reply, err))
        return false;
    call->media_type = "image/svg+xml";
    return true;
}
