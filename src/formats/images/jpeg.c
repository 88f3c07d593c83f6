#include "formats/images/codecs.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

/* Each scan of a progressive file passes over the whole picture, however few bytes it has. Encoders write about 10. */
#define MOST_JPEG_SCANS 100

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    error *err;
} decoder;

static void on_error(j_common_ptr jpeg)
{
    decoder *self = jpeg->client_data;
    char message[JMSG_LENGTH_MAX] = "the file is cut short";
    if (jpeg->err->msg_code != JWRN_JPEG_EOF)
        jpeg->err->format_message(jpeg, message);
    error_set(self->err, ERROR_UNREADABLE, "the JPEG is damaged (%s); restore it or export it again", message);
    longjmp(self->escape, 1);
}

/* After these warnings libjpeg would make up the missing pixels. The others are harmless quirks of encoders. */
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 &&
        (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg)
{
    decoder *self = jpeg->client_data;
    if (self->jpeg.input_scan_number > MOST_JPEG_SCANS) {
        error_set(self->err, ERROR_TOO_LARGE, "the JPEG has more than %d scans; save it again", MOST_JPEG_SCANS);
        longjmp(self->escape, 1);
    }
}

/* Samples are the paper left showing, not the ink: Adobe's inverted convention, which every writer follows. */
static void cmyk_to_rgba(uint8_t *row, size_t width)
{
    for (uint8_t *pixel = row; pixel < row + width * 4; pixel += 4) {
        for (size_t channel = 0; channel < 3; channel++)
            pixel[channel] = (uint8_t)((pixel[channel] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

static void read_rows(struct jpeg_decompress_struct *jpeg, const struct image *into)
{
    bool cmyk = jpeg->out_color_space == JCS_CMYK;
    if (!cmyk)
        jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    for (size_t y = 0; y < into->height; y++) {
        JSAMPROW row = into->rgba + y * into->width * 4;
        jpeg_read_scanlines(jpeg, &row, 1);
        if (cmyk)
            cmyk_to_rgba(row, into->width);
    }
    jpeg_finish_decompress(jpeg);
}

static bool try_reading(decoder *self, bytes file, struct image *into)
{
    if (setjmp(self->escape))
        return false;
    jpeg_create_decompress(&self->jpeg);
    self->jpeg.progress = &self->progress;
    jpeg_mem_src(&self->jpeg, (const unsigned char *)file.data, file.size);
    jpeg_read_header(&self->jpeg, TRUE);
    into->width = self->jpeg.image_width;
    into->height = self->jpeg.image_height;
    if (into->rgba)
        read_rows(&self->jpeg, into);
    return true;
}

/* Reads only the size when `into` has no room for pixels. */
bool jpeg_file_decode(bytes file, struct image *into, error *err)
{
    decoder self = {.progress.progress_monitor = on_progress, .err = err};
    self.jpeg.err = jpeg_std_error(&self.errors);
    self.jpeg.client_data = &self;
    self.errors.error_exit = on_error;
    self.errors.emit_message = on_message;
    bool done = try_reading(&self, file, into);
    jpeg_destroy_decompress(&self.jpeg);
    return done;
}

bool jpeg_file_size(bytes file, size_t *width, size_t *height, error *err)
{
    struct image header = {0};
    bool done = jpeg_file_decode(file, &header, err);
    *width = header.width;
    *height = header.height;
    return done;
}
