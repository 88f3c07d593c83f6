#include "http/pages.h"

#include "base/text.h"
#include "codec/writer.h"
#include "editor/files.h"
#include "http/request.h"

extern const embedded_file api_files[], schema_files[];

static bool show_file(struct call *call, const embedded_file *table, const char *name, error *err)
{
    static const char *const media_types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    const embedded_file *file = embedded_find(table, name);
    if (!file)
        return fail(err, ERROR_NOT_FOUND, "there is no file '%s'", name);
    for (size_t i = 0; i < COUNT(media_types); i++)
        if (text_ends_with(name, media_types[i][0]))
            call->media_type = media_types[i][1];
    buffer_add(&call->reply, file->data, embedded_bytes(file).size);
    return true;
}

/* The page's query is its own. */
bool show_editor(struct call *call, error *err)
{
    return show_file(call, editor_files, call->id ? call->id : "index.html", err);
}

bool show_api(struct call *call, error *err)
{
    return call_query(call, NULL, 0, err) && show_file(call, api_files, "openapi.json", err);
}

bool show_schema(struct call *call, error *err)
{
    return call_query(call, NULL, 0, err) && show_file(call, schema_files, call->id, err);
}

bool show_health(struct call *call, error *err)
{
    buffer_text(&call->reply, "{\"status\":\"ok\"}");
    return call_query(call, NULL, 0, err);
}

bool show_access(struct call *call, error *err)
{
    const struct request *request = request_of(call);
    writer json = {.out = &call->reply};
    open_object(&json, NULL);
    write_flag(&json, "write", request->granted == ACCESS_WRITE);
    write_flag(&json, "tokens", request->server->guard.tokens.count > 0);
    write_text(&json, "version", SPLITPIN_VERSION);
    close_object(&json);
    return call_query(call, NULL, 0, err);
}
