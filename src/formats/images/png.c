#include "base/text.h"
#include "formats/images/codecs.h"

#include <png.h>
#include <zlib.h>

/* The signature, then the first chunk's size, type, 13 bytes of data and checksum. */
enum { HEADER_TYPE = 12, HEADER_WIDTH = 16, HEADER_HEIGHT = 20, HEADER_CRC = 29, HEADER_END = 33 };

#define CUT_SHORT "the file is cut short"

static bool damaged(error *err, const char *cause)
{
    return fail(err, ERROR_UNREADABLE, "the PNG is damaged (%s); restore it or export it again", cause);
}

bool png_file_size(bytes file, size_t *width, size_t *height, error *err)
{
    png_const_bytep head = (png_const_bytep)file.data;
    if (file.size < HEADER_END)
        return damaged(err, CUT_SHORT);
    if (memcmp(head + HEADER_TYPE, "CgBI", 4) == 0)
        return fail(err, ERROR_UNREADABLE, "the PNG was rewritten by Xcode for iOS (CgBI); use the original");
    if (memcmp(head + HEADER_TYPE, "IHDR", 4) != 0 ||
        crc32(0, head + HEADER_TYPE, HEADER_CRC - HEADER_TYPE) != png_get_uint_32(head + HEADER_CRC))
        return damaged(err, "its header fails its checksum");
    *width = png_get_uint_32(head + HEADER_WIDTH);
    *height = png_get_uint_32(head + HEADER_HEIGHT);
    if (*width == 0 || *height == 0 || *width > PNG_UINT_31_MAX || *height > PNG_UINT_31_MAX)
        return damaged(err, "its header gives an impossible size");
    return true;
}

static void on_read_error(png_structp png, png_const_charp message)
{
    damaged(png_get_error_ptr(png), message);
    png_longjmp(png, 1);
}

/* libpng drops a damaged optional chunk. Unless it is plainly another, it may have held the transparency. */
static void on_read_warning(png_structp png, png_const_charp message)
{
    static const char *const harmless[] = {"iCCP", "sRGB", "gAMA", "cHRM", "pHYs",
                                           "tEXt", "zTXt", "iTXt", "eXIf", "tIME"};
    for (size_t i = 0; i < COUNT(harmless); i++)
        if (text_starts_with(message, harmless[i]))
            return;
    if (strstr(message, "CRC error"))
        png_error(png, message);
}

static void read_more(png_structp png, png_bytep into, size_t size)
{
    bytes *rest = png_get_io_ptr(png);
    if (size > rest->size)
        png_error(png, CUT_SHORT);
    memcpy(into, rest->data, size);
    *rest = (bytes){rest->data + size, rest->size - size};
}

static void read_rows(png_structp png, png_infop info, const struct image *into)
{
    /* -1 skips every chunk that does not bear on the pixels, so compressed text and profiles cost nothing. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (png_get_rowbytes(png, info) != into->width * 4 || png_get_image_height(png, info) != into->height)
        png_error(png, "its rows do not match its header");
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < into->height; y++)
            png_read_row(png, into->rgba + y * into->width * 4, NULL);
    png_read_end(png, NULL);
}

static bool try_reading(png_structp png, png_infop info, const struct image *into)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    read_rows(png, info, into);
    return true;
}

bool png_file_decode(bytes file, struct image *into, error *err)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, err, on_read_error, on_read_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, read_more);
    bool done = info ? try_reading(png, info, into) : fail_memory(err);
    png_destroy_read_struct(&png, &info, NULL);
    return done;
}

static void on_write_error(png_structp png, png_const_charp message)
{
    error_set(png_get_error_ptr(png), ERROR_INVALID, "the picture cannot be written as a PNG (%s)", message);
    png_longjmp(png, 1);
}

/* A warning while writing is always followed by the error that it explains. */
static void on_write_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void write_more(png_structp png, png_bytep data, size_t size)
{
    buffer_add(png_get_io_ptr(png), data, size);
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static bool try_writing(png_structp png, png_infop info, const struct image *image)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height, 8, PNG_COLOR_TYPE_RGBA,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* Flat art gains little from trying every filter on every row. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_level(png, 5);
    png_write_info(png, info);
    for (size_t y = 0; y < image->height; y++)
        png_write_row(png, image->rgba + y * image->width * 4);
    png_write_end(png, NULL);
    return true;
}

bool image_encode_png(const struct image *image, buffer *out, error *err)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, err, on_write_error, on_write_warning);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, out, write_more, flush_nothing);
    bool done = info ? try_writing(png, info, image) : fail_memory(err);
    png_destroy_write_struct(&png, &info);
    return done && (!out->failed || fail_memory(err));
}
