#include "ops/import/import.h"

#include "base/text.h"
#include "codec/writer.h"

static const char *const fate_names[] = {"created", "updated", "unchanged"};

bool add_remark(struct import *import, remark_list *list, remark made, error *err)
{
    if (*made.source && !text_starts_with(made.message, made.source))
        made.message = arena_format(import->arena, "%s: %s", made.source, made.message);
    remark *added = made.message ? list_add(import->arena, list) : NULL;
    if (added)
        *added = made;
    return added || fail_memory(err);
}

static bool is_stored(const struct arrival *arrival)
{
    return arrival->verdict.fate != FATE_CONFLICT && arrival->verdict.fate != FATE_FAILED;
}

static bool add_notices(struct import *import, const struct arrival *arrival, const notice_list *notices, error *err)
{
    for (size_t i = 0; i < notices->count; i++) {
        const notice *told = &notices->items[i];
        if (arrival->kind == DOCUMENT_CLIP && text_equal(told->code, "unreadable-sprite"))
            continue;
        /* Readers name the file by its path in the project, which ends the path in the upload. */
        const char *message = told->message;
        size_t named = strlen(arrival->origin.source);
        if (text_starts_with(message, arrival->origin.source) && text_starts_with(message + named, ": "))
            message += named + 2;
        if (!add_remark(import, &import->warnings, (remark){arrival->source, told->code, message, arrival->id}, err))
            return false;
    }
    return true;
}

/* Such a clip is stored, since its curves are sound, but a checkout without its pictures must not look healthy. */
static bool add_unreadable_sprite(struct import *import, const struct arrival *arrival, error *err)
{
    const sprite_table *sprites = &arrival->asset.clip->sprites;
    for (size_t i = 0; i < sprites->list.count; i++) {
        const char *why = sprites->list.items[i].unreadable;
        if (why)
            return add_remark(import, &import->errors, (remark){arrival->source, "unreadable-sprite", why, arrival->id},
                              err);
    }
    return true;
}

static bool add_remarks(struct import *import, const struct arrival *arrival, remark_list *conflicts, error *err)
{
    const struct verdict *verdict = &arrival->verdict;
    if (verdict->fate == FATE_FAILED)
        return add_remark(import, &import->errors, (remark){arrival->source, "invalid", verdict->reason}, err);
    if (verdict->fate == FATE_CONFLICT)
        return add_remark(import, conflicts, (remark){arrival->source, "edited", verdict->reason, arrival->id}, err);
    return add_notices(import, arrival, &arrival->asset.warnings, err) &&
           add_notices(import, arrival, &verdict->warnings, err) &&
           (arrival->kind == DOCUMENT_RIG || add_unreadable_sprite(import, arrival, err));
}

static void write_documents(writer *json, const char *name, const struct import *import, document_kind kind)
{
    open_array(json, name);
    for (size_t i = 0; i < import->arrivals.count; i++) {
        const struct arrival *arrival = &import->arrivals.items[i];
        if (arrival->kind != kind || !is_stored(arrival))
            continue;
        open_object(json, NULL);
        write_text(json, "id", arrival->id);
        write_text(json, "source", arrival->source);
        write_text(json, "name", arrival->asset.name);
        write_optional_text(json, "tag", arrival->asset.tag);
        write_text(json, "status", fate_names[arrival->verdict.fate]);
        write_assumptions(json, arrival->asset.assumed, &import->options.sheet);
        close_object(json);
    }
    close_array(json);
}

static void write_remarks(writer *json, const char *name, const remark_list *remarks)
{
    open_array(json, name);
    for (size_t i = 0; i < remarks->count; i++) {
        open_object(json, NULL);
        write_optional_text(json, "id", remarks->items[i].id);
        write_text(json, "source", remarks->items[i].source);
        write_text(json, "code", remarks->items[i].code);
        write_text(json, "message", remarks->items[i].message);
        close_object(json);
    }
    close_array(json);
}

bool import_reply(struct import *import, int64_t revision, buffer *out, error *err)
{
    remark_list conflicts = {0};
    for (size_t i = 0; i < import->arrivals.count; i++)
        if (!add_remarks(import, &import->arrivals.items[i], &conflicts, err))
            return false;
    const remark nothing = {"", "nothing-to-import",
                            "the upload holds no .anim, .prefab, Aseprite file, sheet or numbered PNGs"};
    if (import->arrivals.count == 0 && import->errors.count == 0 && !add_remark(import, &import->errors, nothing, err))
        return false;

    writer json = {.out = out};
    open_object(&json, NULL);
    write_integer(&json, "revision", revision ? revision : library_measure(import->library).revision);
    write_flag(&json, "changed", revision != 0);
    write_documents(&json, "rigs", import, DOCUMENT_RIG);
    write_documents(&json, "clips", import, DOCUMENT_CLIP);
    write_remarks(&json, "conflicts", &conflicts);
    write_remarks(&json, "warnings", &import->warnings);
    write_remarks(&json, "errors", &import->errors);
    close_object(&json);
    return true;
}
