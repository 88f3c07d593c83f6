/* PNG and JPEG. An error names the cause and the cure, a Git LFS pointer or a PSD too; the caller adds the file. */
#pragma once

#include "base/buffer.h"
#include "model/image.h"

/* Enough of a PNG for image_size. A JPEG may need the whole file. */
#define IMAGE_HEAD 256

bool image_size(bytes file, size_t *width, size_t *height, error *err);
/* "image/png", "image/jpeg" or NULL. */
const char *image_media_type(bytes file);
/* What Git leaves in place of any large file that was not pulled. */
bool is_lfs_pointer(bytes file);
/* Samples are taken as stored: gamma, colour profiles and EXIF orientation are not applied. */
struct image *image_decode(struct arena *arena, bytes file, error *err);
/* The same pixels always give the same bytes. */
bool image_encode_png(const struct image *image, buffer *out, error *err);
