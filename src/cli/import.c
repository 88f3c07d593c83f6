/* splitpin import: one upload for each project among the paths. */
#include "base/bounds.h"
#include "base/text.h"
#include "cli/file_options.h"
#include "cli/import_report.h"
#include "client/client.h"
#include "client/parcel.h"
#include "ops/change.h"
#include "os/paths.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define NAMING_DIGITS 6

struct importing {
    struct arena *arena;
    scan_options files;
    client_options client;
    const char *name, *author;
    bool overwrite;
    struct survey survey;
    struct import_report report;
};

/* Where a project's files go on the daemon. */
typedef struct {
    const char *name, *prefix;
    const char *folder; /* the one on disk that `name` stands for */
} destination;

/* Many folders are called "sprites", so one that no project or checkout holds is told apart by a hash of its place. */
static const char *loose_name(struct arena *arena, const char *folder)
{
    char real[PATH_MAX], sha256[SHA256_TEXT];
    sha256_text(bytes_of(realpath(folder, real) ? real : folder), sha256);
    const char *name = folder_name(arena, folder);
    return name ? arena_format(arena, "%s-%.*s", name, NAMING_DIGITS, sha256) : NULL;
}

static destination own_destination(struct arena *arena, const struct survey_project *project)
{
    const char *folder = project->folder;
    size_t checkout = project->project->is_unity ? strlen(folder) : nearest_holding(folder, strlen(folder), ".git");
    if (checkout <= 1)
        return (destination){project->project->is_unity ? "default" : loose_name(arena, folder), "", folder};
    const char *top = arena_slice(arena, folder, checkout);
    return (destination){folder_name(arena, top), folder + checkout, top};
}

/* Two folders of one name get their parents' names as well. */
static bool part_namesakes(struct arena *arena, destination *all, size_t count)
{
    text_map first = {0}, shared = {0};
    for (size_t i = 0; i < count; i++) {
        size_t known = text_map_get(&first, all[i].name);
        bool differs = known != NOT_FOUND && !text_equal(all[known].folder, all[i].folder);
        if (!text_map_put(arena, differs ? &shared : &first, all[i].name, i))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (text_map_get(&shared, all[i].name) == NOT_FOUND)
            continue;
        size_t above = strlen(all[i].folder) - strlen(all[i].name) - 1;
        const char *parent = folder_name(arena, arena_slice(arena, all[i].folder, above));
        if (!parent || !(all[i].name = arena_format(arena, "%s/%s", parent, all[i].name)))
            return false;
    }
    return true;
}

/* --name stands for a folder's name, or goes in front of it when there are several. Loose files beside one Unity
 * project share its name, as they do in an archive. */
static bool apply_name(const struct importing *importing, destination *all)
{
    const struct survey *survey = &importing->survey;
    const char *first[2] = {NULL, NULL};
    bool several[2] = {false, false};
    for (size_t i = 0; i < survey->projects.count; i++) {
        bool is_unity = survey->projects.items[i].project->is_unity;
        first[is_unity] = first[is_unity] ? first[is_unity] : all[i].name;
        several[is_unity] |= !text_equal(first[is_unity], all[i].name);
    }
    for (size_t i = 0; i < survey->projects.count; i++) {
        all[i].name = several[survey->projects.items[i].project->is_unity]
                          ? arena_format(importing->arena, "%s/%s", importing->name, all[i].name)
                          : importing->name;
        if (!all[i].name)
            return false;
    }
    return true;
}

static destination *find_destinations(const struct importing *importing)
{
    struct arena *arena = importing->arena;
    size_t count = importing->survey.projects.count;
    destination *all = arena_array(arena, count, sizeof *all);
    for (size_t i = 0; all && i < count; i++) {
        all[i] = own_destination(arena, &importing->survey.projects.items[i]);
        if (!all[i].name)
            return NULL;
    }
    return all && part_namesakes(arena, all, count) && (!importing->name || apply_name(importing, all)) ? all : NULL;
}

static bool send_parcel(struct importing *importing, struct arena *arena, const struct parcel *parcel,
                        const destination *to, error *err)
{
    const sheet_options *sheet = &importing->files.sheet;
    const parameter query[] = {
        {"project", to->name},
        {"author", importing->author},
        {"overwrite", importing->overwrite ? "true" : NULL},
        {"rig", parcel->rig},
        {"frameRate", arena_format(arena, "%.17g", sheet->frame_rate)},
        {"pivot", arena_format(arena, "%.17g,%.17g", sheet->pivot.x, sheet->pivot.y)},
        {"pixelsPerUnit", arena_format(arena, "%.17g", sheet->pixels_per_unit)},
    };
    const client_request request = {
        .method = "POST",
        .path = "/v1/imports",
        .query = query,
        .query_count = COUNT(query),
        .body = parcel->archive,
        .media_type = "application/x-tar",
        .progress = arena_format(arena, "Sending %zu file%s", parcel->file_count, parcel->file_count == 1 ? "" : "s")};
    if (!query[4].value || !query[5].value || !query[6].value)
        return fail_memory(err);
    bytes reply;
    return client_send(arena, &importing->client, &request, &reply, err) &&
           import_report_reply(&importing->report, reply, err);
}

typedef LIST(const struct survey_file *) file_list;

static bool import_project(struct importing *importing, struct arena *arena, size_t index, const destination *to,
                           const file_list *files, error *err)
{
    const parcel_options options = {to->prefix, &importing->files};
    struct parcel parcel;
    if (!parcel_pack(arena, &importing->survey.projects.items[index], &options, &parcel, err))
        return false;
    for (size_t i = 0; i < files->count; i++) {
        const struct survey_file *file = files->items[i];
        const error *failure = parcel.failures[file->index];
        if (failure && (file->named || !parcel.other[file->index]) &&
            !import_report_unread(&importing->report, file->shown, failure, err))
            return false;
    }
    return parcel.archive.size == 0 || send_parcel(importing, arena, &parcel, to, err);
}

static bool import_all(struct importing *importing, error *err)
{
    const struct survey *survey = &importing->survey;
    if (!survey_paths(importing->arena, &importing->files, &importing->survey, err))
        return false;
    const destination *destinations = find_destinations(importing);
    file_list *by_project = arena_array(importing->arena, survey->projects.count, sizeof *by_project);
    if (!destinations || !by_project)
        return fail_memory(err);
    for (size_t i = 0; i < survey->files.count; i++) {
        const struct survey_file *file = &survey->files.items[i];
        if (file->failure && !import_report_unread(&importing->report, file->shown, file->failure, err))
            return false;
        const struct survey_file **slot =
            file->failure ? &file : list_add(importing->arena, &by_project[file->project]);
        if (!slot)
            return fail_memory(err);
        *slot = file;
    }
    for (size_t i = 0; i < survey->projects.count; i++) {
        struct arena *arena = arena_create(2 * MOST_REQUEST_MEMORY);
        bool done =
            (arena || fail_memory(err)) && import_project(importing, arena, i, &destinations[i], &by_project[i], err);
        arena_destroy(arena);
        if (!done)
            return false;
    }
    return true;
}

int command_import(struct invocation *invocation)
{
    struct importing importing = {.arena = invocation->arena,
                                  .files = scan_defaults(),
                                  .client = client_defaults(),
                                  .report = {.arena = invocation->arena}};
    const field options[] = {
        client_server_option(&importing.client),
        {"name", FIELD_TEXT, &importing.name, .placeholder = "NAME",
         .help = "the project's name, which starts every id (default: its folder's)"},
        {"overwrite", FIELD_FLAG, &importing.overwrite,
         .help = "take a changed file even where its document was edited on the daemon"},
        {"author", FIELD_TEXT, &importing.author, .placeholder = "NAME", .help = "for the history",
         .variable = "SPLITPIN_AUTHOR"},
        {"json", FIELD_FLAG, &importing.report.as_json, .help = "print the result as JSON"},
    };
    int exit_code;
    if (!read_file_options(invocation, options, COUNT(options), &importing.files, &exit_code))
        return exit_code;
    importing.files.list_rigs = true;

    /* The API calls the name `project`, so a word that is no folder is taken that way here too. */
    const char *project = importing.files.project;
    if (project && !importing.name && !strchr(project, '/') && access(project, F_OK) != 0) {
        importing.name = project;
        importing.files.project = NULL;
    }
    error err;
    bool done = import_all(&importing, &err);
    exit_code = import_report_finish(&importing.report, done);
    return done ? exit_code : report_failure(&err);
}
