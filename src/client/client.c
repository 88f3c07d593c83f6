#include "client/client.h"

#include "base/buffer.h"
#include "base/text.h"
#include "client/progress.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <strings.h>

#define CONNECT_SECONDS 15L
#define MOST_REPLY_BYTES ((size_t)1 << 30)

struct transfer {
    CURL *curl;
    CURLU *url;
    struct curl_slist *headers;
    buffer reply, warnings;
    struct progress progress;
    char reason[CURL_ERROR_SIZE];
};

client_options client_defaults(void)
{
    return (client_options){.server = DEFAULT_SERVER, .token = getenv("SPLITPIN_TOKEN")};
}

field client_server_option(client_options *options)
{
    return (field){"server",
                   FIELD_TEXT,
                   &options->server,
                   .placeholder = "URL",
                   .help = "the daemon (default " DEFAULT_SERVER "); SPLITPIN_TOKEN holds its token",
                   .variable = "SPLITPIN_SERVER"};
}

const char *client_path(struct arena *arena, const char *before, const char *id, const char *after)
{
    buffer path = {0};
    buffer_text(&path, before);
    buffer_percent(&path, id);
    buffer_text(&path, after);
    bytes kept;
    error err;
    return buffer_keep(&path, arena, &kept, &err) ? kept.data : NULL;
}

static bool set_url(struct arena *arena, CURLU *url, const char *server, const client_request *request, error *err)
{
    size_t size = strlen(server);
    while (size && server[size - 1] == '/')
        size--;
    buffer text = {0};
    buffer_text(&text, strstr(server, "://") ? "" : "http://");
    buffer_add(&text, server, size);
    buffer_text(&text, request->path);
    char separator = '?';
    for (size_t i = 0; i < request->query_count; i++) {
        if (!request->query[i].value)
            continue;
        buffer_format(&text, "%c%s=", separator, request->query[i].name);
        buffer_percent(&text, request->query[i].value);
        separator = '&';
    }
    bytes kept;
    if (!buffer_keep(&text, arena, &kept, err))
        return false;
    bool is_http = strncasecmp(kept.data, "http://", 7) == 0 || strncasecmp(kept.data, "https://", 8) == 0;
    if (!size || !is_http || strpbrk(server, "?#") || curl_url_set(url, CURLUPART_URL, kept.data, 0) != CURLUE_OK)
        return fail(err, ERROR_INVALID, "'%s' is not a server's address; write it as in " DEFAULT_SERVER, server);
    return true;
}

static bool is_loopback(CURLU *url)
{
    char *host = NULL;
    if (curl_url_get(url, CURLUPART_HOST, &host, 0) != CURLUE_OK)
        return false;
    bool numeric = host[strspn(host, "0123456789.")] == '\0';
    bool loopback = strcasecmp(host, "localhost") == 0 || text_ends_with(host, ".localhost") ||
                    text_equal(host, "[::1]") ||
                    (numeric && (text_starts_with(host, "127.") || text_equal(host, "0.0.0.0")));
    curl_free(host);
    return loopback;
}

static bool add_header(struct transfer *transfer, const char *line, error *err)
{
    struct curl_slist *longer = line ? curl_slist_append(transfer->headers, line) : NULL;
    if (!longer)
        return fail_memory(err);
    transfer->headers = longer;
    return true;
}

/* A token read from a file often ends with a line break. */
static bool add_token(struct arena *arena, struct transfer *transfer, const char *token, error *err)
{
    static const char blanks[] = " \t\r\n";
    token += strspn(token, blanks);
    size_t size = strcspn(token, blanks);
    if (token[size + strspn(token + size, blanks)])
        return fail(err, ERROR_INVALID, "SPLITPIN_TOKEN holds more than one word; set it to the token alone");
    return !size || add_header(transfer, arena_format(arena, "Authorization: Bearer %.*s", (int)size, token), err);
}

static size_t collect(char *data, size_t size, size_t count, void *context)
{
    buffer *reply = context;
    if (reply->size > MOST_REPLY_BYTES)
        return 0;
    buffer_add(reply, data, size * count);
    return reply->failed ? 0 : size * count;
}

static size_t collect_warnings(char *line, size_t size, size_t count, void *context)
{
    static const char name[] = "Splitpin-Warnings:";
    size_t length = size * count;
    if (length < sizeof name || strncasecmp(line, name, strlen(name)) != 0)
        return length;
    for (size_t i = strlen(name); i < length; i++) {
        bool escaped = line[i] == '%' && i + 2 < length && hex_value(line[i + 1]) >= 0 && hex_value(line[i + 2]) >= 0;
        buffer_char(context, (char)(escaped ? hex_value(line[i + 1]) * 16 + hex_value(line[i + 2]) : line[i]));
        i += escaped ? 2 : 0;
    }
    return length;
}

static bool read_warnings(struct arena *arena, const buffer *header, text_list *warnings, error *err)
{
    if (!warnings || !header->size)
        return true;
    const json_t *messages = parse_json(arena, buffer_bytes(header), err);
    return messages && read_field(arena, messages, &(field){"warnings", FIELD_TEXTS, warnings}, err);
}

static int show_progress(void *context, curl_off_t reply_size, curl_off_t received, curl_off_t size, curl_off_t sent)
{
    (void)reply_size, (void)received;
    progress_show(context, (size_t)sent, (size_t)size);
    return 0;
}

static bool prepare(struct arena *arena, struct transfer *transfer, const client_options *options,
                    const client_request *request, error *err)
{
    CURL *curl = transfer->curl;
    if (!curl || !transfer->url || !request->path)
        return fail_memory(err);
    if (!set_url(arena, transfer->url, options->server, request, err) ||
        (options->token && !add_token(arena, transfer, options->token, err)) ||
        (request->media_type &&
         !add_header(transfer, arena_format(arena, "Content-Type: %s", request->media_type), err)))
        return false;

    curl_easy_setopt(curl, CURLOPT_CURLU, transfer->url);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, transfer->headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "splitpin");
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, transfer->reason);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)(options->timeout * 1000));
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer->reply);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, collect_warnings);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &transfer->warnings);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    if (is_loopback(transfer->url))
        curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    if (request->body.data) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.size);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body.data);
    }
    if (request->progress && progress_start(&transfer->progress, request->progress)) {
        curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, show_progress);
        curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer->progress);
        curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    }
    return true;
}

static error_kind kind_of_status(long status)
{
    static const struct {
        long status;
        error_kind kind;
    } kinds[] = {
        {400, ERROR_UNREADABLE}, {401, ERROR_UNAUTHORIZED}, {403, ERROR_FORBIDDEN}, {404, ERROR_NOT_FOUND},
        {405, ERROR_METHOD},     {409, ERROR_CONFLICT},     {412, ERROR_STALE},     {413, ERROR_TOO_LARGE},
        {422, ERROR_INVALID},    {503, ERROR_BUSY},         {507, ERROR_DISK_FULL},
    };
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (kinds[i].status == status)
            return kinds[i].kind;
    return ERROR_SYSTEM;
}

static bool fail_as_refused(struct arena *arena, const char *server, long status, bytes body, error *err)
{
    error_kind kind = kind_of_status(status);
    const char *detail = json_string_value(json_object_get(parse_foreign_json(arena, body, err), "detail"));
    if (status == 401)
        return fail(err, kind, "%s needs a valid token; put one in SPLITPIN_TOKEN", server);
    if (detail)
        return fail(err, kind, "%s", detail);
    if (status == 413)
        return fail(err, kind, "a proxy at %s refused the upload's size (HTTP 413); raise its limit", server);
    return fail(err, kind, "%s answered HTTP %ld, and not as Splitpin does; check --server", server, status);
}

static bool perform(struct arena *arena, struct transfer *transfer, const char *server, bytes *reply, error *err)
{
    CURLcode code = curl_easy_perform(transfer->curl);
    progress_finish(&transfer->progress);
    long status = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
    if (code == CURLE_COULDNT_CONNECT)
        return fail(err, ERROR_SYSTEM, "cannot connect to %s; start 'splitpin serve', or name a daemon with --server",
                    server);
    /* A refusal that cut an upload short says more than the broken pipe does. */
    if (code != CURLE_OK && status < 300)
        return fail(err, ERROR_SYSTEM, "no reply from %s: %s", server,
                    *transfer->reason ? transfer->reason : curl_easy_strerror(code));
    if (!buffer_keep(&transfer->reply, arena, reply, err))
        return false;
    return status / 100 == 2 || fail_as_refused(arena, server, status, *reply, err);
}

bool client_send(struct arena *arena, const client_options *options, const client_request *request, bytes *reply,
                 error *err)
{
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return fail(err, ERROR_SYSTEM, "libcurl could not start");
    struct transfer transfer = {.curl = curl_easy_init(), .url = curl_url()};
    bool done = prepare(arena, &transfer, options, request, err) &&
                perform(arena, &transfer, options->server, reply, err) &&
                read_warnings(arena, &transfer.warnings, request->warnings, err);
    curl_easy_cleanup(transfer.curl);
    curl_url_cleanup(transfer.url);
    curl_slist_free_all(transfer.headers);
    buffer_free(&transfer.reply);
    buffer_free(&transfer.warnings);
    curl_global_cleanup();
    return done;
}
