#include "ops/import/import.h"

#include "base/text.h"
#include "formats/archive/archive.h"
#include "formats/archive/entry_name.h"
#include "formats/file_kind.h"
#include "ops/arena_pool.h"
#include "ops/operations.h"
#include "os/threads.h"

#define NAMING_DIGITS 8
#define MOST_IMPORT_THREADS 4 /* each has a memory budget of its own */

void run_beside_drags(size_t count, parallel_task *task, void *context)
{
    size_t cores = core_count();
    run_on_threads(cores < MOST_IMPORT_THREADS ? cores : MOST_IMPORT_THREADS, count, task, context);
}

static bool read_query(struct call *call, import_options *options, const char **name, error *err)
{
    const field fields[] = {
        {"project", FIELD_TEXT, &options->project},
        {"overwrite", FIELD_FLAG, &options->overwrite},
        {"rig", FIELD_TEXT, &options->rig},
        {"name", FIELD_TEXT, name},
        {"frameRate", FIELD_NUMBER, &options->sheet.frame_rate, .positive = true},
        {"pivot", FIELD_POINT, &options->sheet.pivot},
        {"pixelsPerUnit", FIELD_NUMBER, &options->sheet.pixels_per_unit, .positive = true},
    };
    if (!call_query(call, fields, COUNT(fields), err))
        return false;
    return !options->project || check_id(options->project, err) ||
           fail(err, ERROR_INVALID, "'project' starts every id, and %s", err->message);
}

static bool is_aseprite_file(bytes body)
{
    return body.size >= 6 && memcmp(body.data + 4, "\xE0\xA5", 2) == 0 && memcmp(body.data, "PK\3\4", 4) != 0 &&
           memcmp(body.data, "\x1f\x8b\x08", 3) != 0;
}

/* A file with no name is called after its content, so that it never passes for a new version of another. */
static const struct source *lone_file(struct arena *arena, const char *name, bytes body, error *err)
{
    char sha256[SHA256_TEXT];
    if (!name)
        sha256_text(body, sha256);
    const char *path = name ? entry_name_clean(arena, bytes_of(name), false)
                            : arena_format(arena, "%.*s.aseprite", NAMING_DIGITS, sha256);
    if (path && (!may_hold_assets(file_kind_of(path)) || entry_name_climbs(path) || strlen(path) > MOST_ARCHIVE_NAME)) {
        error_set(err, ERROR_INVALID,
                  "'name' is for a body that is one .aseprite, .anim, .prefab or .json file, and "
                  "is its path, without '..'; an archive needs none");
        return NULL;
    }
    const struct source *source = path ? source_of_files(arena, &(memory_file){path, body}, 1) : NULL;
    if (!source)
        (void)fail_memory(err);
    return source;
}

static const struct source *open_upload(struct import *import, const char *name, bytes body, error *err)
{
    if (body.size == 0) {
        error_set(err, ERROR_UNREADABLE, "the body is empty; send a zip, tar, tar.gz or .unitypackage");
        return NULL;
    }
    if (name || is_aseprite_file(body))
        return lone_file(import->arena, name, body, err);
    refused_entries refused = {0};
    const struct source *source = archive_unpack(import->arena, body, &refused, err);
    for (size_t i = 0; source && i < refused.count; i++) {
        const remark skipped = {refused.items[i].name, "entry-refused", refused.items[i].reason};
        if (!add_remark(import, &import->errors, skipped, err))
            return NULL;
    }
    return source;
}

bool op_import(struct call *call, error *err)
{
    struct import import = {.arena = call->arena, .library = call->library, .options.sheet = sheet_defaults()};
    const char *name = NULL;
    if (!read_query(call, &import.options, &name, err) || !call_needs_worker(call, err))
        return false;
    import.arenas = arena_pool_create(call->arena, MOST_REQUEST_MEMORY);
    if (!import.arenas)
        return fail_memory(err);
    const struct source *upload = open_upload(&import, name, call->body, err);
    int64_t revision;
    return upload && import_read(&import, upload, err) && import_pictures(&import, err) &&
           import_identify(&import, err) && import_commit(&import, call->author, &revision, err) &&
           import_reply(&import, revision, &call->reply, err);
}
