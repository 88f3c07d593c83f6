/* `splitpin export --clip ID`: the daemon does the work. */
#include "base/text.h"
#include "cli/export.h"
#include "cli/listing.h"
#include "client/progress.h"

/* A field's value as a query parameter; nothing for one that was left at its default of zero. */
static void write_field(buffer *text, const field *option)
{
    if (option->given && !*option->given)
        return;
    const double *numbers = option->into;
    const char *const *words = option->into;
    if (option->type == FIELD_NUMBERS)
        for (size_t i = 0; i < option->count; i++)
            buffer_format(text, "%s%.17g", i ? "," : "", numbers[i]);
    else if (option->type == FIELD_NUMBER && *numbers != 0)
        buffer_format(text, "%.17g", *numbers);
    else if (option->type == FIELD_INTEGER && *(const int64_t *)option->into)
        buffer_format(text, "%lld", (long long)*(const int64_t *)option->into);
    else if (option->type == FIELD_FLAG && (option->given || *(const bool *)option->into))
        buffer_text(text, *(const bool *)option->into ? "true" : "false");
    else if (option->type == FIELD_WORD)
        buffer_text(text, option->words[*(const int *)option->into]);
    else if (option->type == FIELD_TEXT && *words)
        buffer_text(text, *words);
}

static bool make_query(struct arena *arena, struct export_job *job, parameter query[EXPORT_FIELD_COUNT + 1], error *err)
{
    field fields[EXPORT_FIELD_COUNT];
    export_fields(&job->options, fields);
    for (size_t i = 0; i < EXPORT_FIELD_COUNT; i++) {
        buffer text = {0};
        bytes kept;
        write_field(&text, &fields[i]);
        if (!buffer_keep(&text, arena, &kept, err))
            return false;
        query[i] = (parameter){fields[i].name, kept.size ? kept.data : NULL};
    }
    query[EXPORT_FIELD_COUNT] = (parameter){"rig", job->clip_id ? job->files.rig : NULL};
    return true;
}

static void print_warnings(const char *id, const text_list *warnings)
{
    buffer lines = {0};
    for (size_t i = 0; i < warnings->count; i++) {
        add_plain(&lines, id);
        buffer_text(&lines, ": warning: ");
        add_plain(&lines, warnings->items[i]);
        buffer_char(&lines, '\n');
    }
    print_bytes(buffer_bytes(&lines), stderr);
    buffer_free(&lines);
}

static bool fetch(struct arena *arena, struct export_job *job, const char *id, bytes *content, error *err)
{
    parameter query[EXPORT_FIELD_COUNT + 1];
    text_list warnings = {0};
    const client_request request = {.path =
                                        client_path(arena, job->clip_id ? "/v1/clips/" : "/v1/rigs/", id, "/export"),
                                    .query = query,
                                    .query_count = COUNT(query),
                                    .warnings = &warnings};
    if (!make_query(arena, job, query, err))
        return false;
    struct progress progress;
    progress_start(&progress, id);
    progress_say(&progress, "waiting for the daemon");
    bool fetched = client_send(arena, &job->client, &request, content, err);
    progress_finish(&progress);
    print_warnings(id, &warnings);
    return fetched;
}

int export_stored(struct invocation *invocation, struct export_job *job)
{
    struct arena *arena = invocation->arena;
    const char *id = job->clip_id ? job->clip_id : job->files.rig;
    bytes content;
    error err;
    const char *path = output_path(arena, job, output_is_folder(job), name_for_id(arena, id), &err);
    bool saved = path && fetch(arena, job, id, &content, &err) && save_export(path, content, &err);
    return saved ? EXIT_DONE : report_failure(&err);
}
