#include "ops/call.h"

#include "base/bounds.h"
#include "base/text.h"
#include "formats/images/images.h"

/* Parsing this much takes about a millisecond. */
#define LARGEST_QUICK_BODY (32 * KIB)
#define MOST_AUTHOR_BYTES 256

bool call_query(struct call *call, const field *fields, size_t count, error *err)
{
    return read_parameters(call->arena, call->query, call->query_count, fields, count, err);
}

bool call_needs_worker(const struct call *call, error *err)
{
    return call->may_block || fail(err, ERROR_WOULD_BLOCK, "this call needs a worker");
}

const json_t *call_json(struct call *call, error *err)
{
    if (call->body.size > LARGEST_QUICK_BODY && !call_needs_worker(call, err))
        return NULL;
    return parse_json(call->arena, call->body.size ? call->body : bytes_of("{}"), err);
}

bool call_set_author(struct call *call, const char *author, error *err)
{
    if (!author)
        return true;
    call->author = *author ? author : NULL;
    return strlen(author) <= MOST_AUTHOR_BYTES ||
           fail(err, ERROR_INVALID, "an author has at most %d bytes", MOST_AUTHOR_BYTES);
}

bool call_write_fields(struct call *call, const field *fields, size_t count, error *err)
{
    const json_t *body = call_query(call, NULL, 0, err) ? call_json(call, err) : NULL;
    if (!body)
        return false;
    field *all = arena_raw(call->arena, count + 1, sizeof *all);
    if (!all)
        return fail_memory(err);
    const char *author = NULL;
    memcpy(all, fields, count * sizeof *all);
    all[count] = (field){"author", FIELD_TEXT, &author};
    return read_fields(call->arena, body, all, count + 1, err) &&
           (call_set_author(call, author, err) || fail_within(err, "author"));
}

const struct document *call_document(struct call *call, document_kind kind, const char *id, error *err)
{
    return library_view(call->library, call->arena, kind, id, call->may_block, &call->view, err);
}

bool call_rig_of(struct call *call, const struct clip *clip, const char *rig_id, const struct rig **rig, error *err)
{
    const char *id = rig_id ? rig_id : clip->rig;
    const struct document *document = id ? call_document(call, DOCUMENT_RIG, id, err) : NULL;
    *rig = document ? document->rig : NULL;
    return !id || document;
}

struct stored_images {
    struct call *call;
    text_map index;
    LIST(const struct image *) decoded;
};

static const struct image *load_stored_image(void *context, const char *key, error *err)
{
    struct stored_images *images = context;
    struct arena *arena = images->call->arena;
    size_t known = text_map_get(&images->index, key);
    if (known != NOT_FOUND)
        return images->decoded.items[known];
    bytes file;
    if (!call_needs_worker(images->call, err))
        return NULL;
    if (!library_blob(images->call->library, arena, key, &file, err)) {
        if (err->kind == ERROR_NOT_FOUND)
            error_set(err, ERROR_INVALID, "the image %s is not stored; upload it to /v1/images", key);
        return NULL;
    }
    const struct image *image = image_decode(arena, file, err);
    if (!image)
        return NULL;
    const char *kept_key = arena_text(arena, key);
    const struct image **slot = list_add(arena, &images->decoded);
    if (!slot || !kept_key || !text_map_put(arena, &images->index, kept_key, images->decoded.count - 1))
        return (void)fail_memory(err), NULL;
    return *slot = image;
}

bool call_images(struct call *call, image_source *images, error *err)
{
    struct stored_images *stored = arena_new(call->arena, struct stored_images);
    if (!stored)
        return fail_memory(err);
    stored->call = call;
    *images = (image_source){load_stored_image, stored};
    return true;
}
