#include "formats/images/images.h"
#include "support/support.h"

static const char *const pictures[] = {"sheets/images/palette.png", "sheets/images/progressive.jpg",
                                       "sheets/images/cmyk.jpg"};

static bool decode(struct arena *arena, bytes input, error *err)
{
    return image_decode(arena, input, err) != NULL;
}

Test(images, every_cut_and_every_failed_allocation_is_an_error)
{
    for (size_t i = 0; i < COUNT(pictures); i++) {
        bytes file = fixture(pictures[i]);
        sweep_allocations(decode, file);
        for (size_t size = 0; size < file.size; size++) {
            error err = {0};
            bytes cut = {arena_copy(test_arena(), file.data, size, 1), size};
            if (decode(test_arena(), cut, &err) || err.kind != ERROR_UNREADABLE)
                cr_assert_fail("%s cut to %zu bytes: '%s'", pictures[i], size, err.message);
        }
    }
}

Test(images, no_changed_byte_silently_changes_a_png)
{
    bytes file = fixture(pictures[0]);
    error err = {0};
    const struct image *sound = image_decode(test_arena(), file, &err);
    for (size_t at = 0; at < file.size; at++) {
        char *changed = arena_copy(test_arena(), file.data, file.size, 1);
        changed[at] = (char)(changed[at] ^ 1);
        const struct image *image = image_decode(test_arena(), (bytes){changed, file.size}, &err);
        if (image && memcmp(image->rgba, sound->rgba, sound->width * sound->height * 4) != 0)
            cr_assert_fail("byte %zu", at);
    }
}

Test(images, another_format_is_named)
{
    static const struct {
        bytes file;
        const char *named;
    } rows[] = {
        {{"", 0}, "empty"},
        {{"version https://git-lfs.github.com/spec/v1\n", 43}, "git lfs pull"},
        {{"8BPS\0\1", 6}, "PSD"},
        {{"GIF89a", 6}, "GIF"},
        {{"RIFF\0\0\0\0WEBP", 12}, "WebP"},
        {{"\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x20\x08", 18}, "TGA"},
        {{"\x89PNG\n\x1a\n\0", 8}, "converted as text"},
        {{"hello", 5}, "neither a PNG nor a JPEG"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        size_t width, height;
        error err = {0};
        bool read = image_size(rows[i].file, &width, &height, &err);
        cr_expect(!read && strstr(err.message, rows[i].named), "%s: %s", rows[i].named, err.message);
    }
}

Test(images, a_png_keeps_every_sample_and_its_head_gives_its_size)
{
    uint8_t samples[30 * 20 * 4];
    for (size_t i = 0; i < sizeof samples; i++)
        samples[i] = (uint8_t)(i * i / 7);
    buffer out = {0};
    error err = {0};
    cr_assert(image_encode_png(&(struct image){30, 20, samples}, &out, &err) && out.size > IMAGE_HEAD);
    size_t width = 0, height = 0;
    cr_expect(image_size((bytes){out.data, IMAGE_HEAD}, &width, &height, &err) && width == 30 && height == 20);
    const struct image *image = image_decode(test_arena(), buffer_bytes(&out), &err);
    cr_expect(image && memcmp(image->rgba, samples, sizeof samples) == 0);
    buffer_free(&out);
}

Test(images, a_picture_past_the_limit_is_refused_from_its_header)
{
    bytes file = fixture(pictures[1]);
    char *huge = arena_copy(test_arena(), file.data, file.size, 1);
    char *frame_header = memmem(huge, file.size, "\xff\xc2", 2);
    frame_header[5] = frame_header[7] = 0x40; /* the high bytes of its height and width */
    error err = {0};
    cr_expect(!decode(test_arena(), (bytes){huge, file.size}, &err) && err.kind == ERROR_TOO_LARGE, "%s", err.message);
}
