#include "formats/images/images.h"

#include "base/bounds.h"
#include "base/text.h"
#include "formats/images/codecs.h"

#define SIGNATURE(text) text, sizeof(text) - 1
#define LFS_POINTER "version https://git-lfs"

static bool has_at(bytes file, size_t offset, const char *signature, size_t size)
{
    return file.size >= offset + size && memcmp(file.data + offset, signature, size) == 0;
}

static bool is_png(bytes file)
{
    return has_at(file, 0, SIGNATURE("\x89PNG\r\n\x1a\n"));
}

static bool is_jpeg(bytes file)
{
    return has_at(file, 0, SIGNATURE("\xff\xd8\xff"));
}

bool is_lfs_pointer(bytes file)
{
    return has_at(without_bom(file), 0, SIGNATURE(LFS_POINTER));
}

/* TGA has no signature, but few values are allowed in its header. */
static bool looks_like_tga(bytes file)
{
    const uint8_t *head = (const uint8_t *)file.data;
    if (file.size < 18)
        return false;
    unsigned kind = head[2] & ~8U, depth = head[16];
    return head[1] <= 1 && kind >= 1 && kind <= 3 && depth >= 8 && depth <= 32 && (depth % 8 == 0 || depth == 15);
}

static const char *other_format(bytes file)
{
    static const struct {
        size_t offset;
        const char *signature;
        size_t size;
        const char *name;
    } formats[] = {
        {0, SIGNATURE("8BPS"), "a Photoshop file (PSD or PSB)"},
        {0, SIGNATURE("GIF8"), "a GIF"},
        {0, SIGNATURE("BM"), "a BMP"},
        {0, SIGNATURE("II*\0"), "a TIFF"},
        {0, SIGNATURE("MM\0*"), "a TIFF"},
        {8, SIGNATURE("WEBP"), "a WebP"},
        {4, SIGNATURE("ftyp"), "an AVIF or HEIF"},
        {0, SIGNATURE("v/1\x01"), "an OpenEXR"},
        {0, SIGNATURE("DDS "), "a DDS texture"},
        {1, SIGNATURE("KTX "), "a KTX texture"},
        {0, SIGNATURE("PVR\x03"), "a PVR texture"},
        {0, SIGNATURE("gimp xcf"), "a GIMP file (XCF)"},
        {4, SIGNATURE("\xe0\xa5"), "an Aseprite file"},
        {0, SIGNATURE("<svg"), "an SVG"},
    };
    for (size_t i = 0; i < COUNT(formats); i++)
        if (has_at(file, formats[i].offset, formats[i].signature, formats[i].size))
            return formats[i].name;
    return looks_like_tga(file) ? "a TGA" : NULL;
}

static bool refuse(bytes file, error *err)
{
    if (file.size == 0)
        return fail(err, ERROR_UNREADABLE, "the image is an empty file");
    if (is_lfs_pointer(file))
        return fail(err, ERROR_UNREADABLE, "the image is a Git LFS pointer, not pixels; run 'git lfs pull'");
    if (has_at(file, 1, SIGNATURE("PNG")) || has_at(file, 3, SIGNATURE("PNG")))
        return fail(err, ERROR_UNREADABLE,
                    "the PNG's signature is damaged, as when a file is cut short or converted as text; restore it, "
                    "and mark *.png as binary in .gitattributes");
    const char *format = other_format(file);
    if (format)
        return fail(err, ERROR_UNREADABLE, "the image is %s, but only PNG and JPEG are read; save it as PNG", format);
    return fail(err, ERROR_UNREADABLE, "the image is neither a PNG nor a JPEG; save it as PNG");
}

const char *image_media_type(bytes file)
{
    return is_png(file) ? "image/png" : is_jpeg(file) ? "image/jpeg" : NULL;
}

bool image_size(bytes file, size_t *width, size_t *height, error *err)
{
    if (is_png(file))
        return png_file_size(file, width, height, err);
    if (is_jpeg(file))
        return jpeg_file_size(file, width, height, err);
    return refuse(file, err);
}

static bool decode(struct arena *arena, bytes file, struct image *image, error *err)
{
    if (!image_size(file, &image->width, &image->height, err))
        return false;
    if (image->width > MOST_IMAGE_PIXELS / image->height)
        return fail(err, ERROR_TOO_LARGE, "the image is %zu x %zu pixels, and the limit is %zu in all; split it",
                    image->width, image->height, MOST_IMAGE_PIXELS);
    image->rgba = arena_raw(arena, image->width * image->height, 4);
    if (!image->rgba)
        return fail_memory(err);
    return is_png(file) ? png_file_decode(file, image, err) : jpeg_file_decode(file, image, err);
}

struct image *image_decode(struct arena *arena, bytes file, error *err)
{
    struct image *image = arena_new(arena, struct image);
    if (image ? decode(arena, file, image, err) : fail_memory(err))
        return image;
    return NULL;
}
