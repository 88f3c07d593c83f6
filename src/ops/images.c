/* Uploading and fetching images. */
#include "formats/images/images.h"
#include "codec/writer.h"
#include "ops/operations.h"
#include "ops/storage/internals.h"
#include "store/blobs.h"

typedef struct {
    bytes file;
    char sha256[SHA256_TEXT];
    blob_record known;
} upload;

static bool store_upload(struct change *change, void *context, error *err)
{
    upload *image = context;
    sha256_text(image->file, image->sha256);
    return blobs_find(change->database, image->sha256, &image->known, err) &&
           change_put_blob(change, image->file, image->sha256, err);
}

bool op_put_image(struct call *call, error *err)
{
    if (!call_query(call, NULL, 0, err) || !call_needs_worker(call, err))
        return false;
    /* Decoded now, so that a file that was cut short is refused while its sender is still there to hear. */
    const struct image *pixels = image_decode(call->arena, call->body, err);
    upload image = {call->body};
    int64_t revision;
    if (!pixels || !library_change(call->library, call->arena, (change_label){"image", call->author}, store_upload,
                                   &image, &revision, err))
        return false;
    call->kind = image.known.number ? REPLY_OK : REPLY_CREATED;
    writer json = {.out = &call->reply};
    open_object(&json, NULL);
    write_text(&json, "sha256", image.sha256);
    write_numbers(&json, "size", (double[]){(double)pixels->width, (double)pixels->height}, 2);
    close_object(&json);
    return true;
}

bool op_get_image(struct call *call, error *err)
{
    bytes file;
    if (!call_query(call, NULL, 0, err) || !call_needs_worker(call, err) ||
        !library_blob(call->library, call->arena, call->id, &file, err))
        return false;
    const char *media_type = image_media_type(file);
    if (!media_type)
        return fail(err, ERROR_NOT_FOUND, "'%s' is the source file of an import, not an image", call->id);
    call->media_type = media_type;
    call->immutable = true;
    buffer_add(&call->reply, file.data, file.size);
    return true;
}
