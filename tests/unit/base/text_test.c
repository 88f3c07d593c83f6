#include "base/buffer.h"
#include "base/text.h"
#include "codec/writer.h"
#include "support/support.h"

Test(text, orders)
{
    cr_expect_lt(compare_ordinal("\xF0\x9F\xA6\x92", "\xEF\xBD\x81"), 0, "a surrogate pair comes before U+FF41");
    cr_expect_lt(compare_ordinal("Z", "a"), 0);
    const char *natural[] = {"run", "run_002", "run_2", "run_2b", "run_10", "run_99999999999999999999", "walk_1"};
    for (size_t i = 1; i < COUNT(natural); i++)
        cr_expect(compare_natural(natural[i - 1], natural[i]) < 0 && compare_natural(natural[i], natural[i - 1]) > 0);
}

Test(text, only_true_utf8_is_valid)
{
    const char *broken[] = {"\x80", "\xC0\xAF", "\xE0\x80\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"};
    for (size_t i = 0; i < COUNT(broken); i++)
        cr_expect_not(utf8_is_valid(bytes_of(broken[i])), "row %zu", i);
    cr_expect(utf8_is_valid(bytes_of("\xC3\xAA\xE2\x82\xAC\xF0\x9F\xA6\x92")));
}

Test(text, markup_stays_text)
{
    buffer out = {0};
    bytes kept = {0};
    buffer_markup(&out, "<a b=\"c\">&'\x01\xFF");
    cr_assert(buffer_keep(&out, test_arena(), &kept, &(error){0}));
    cr_expect_str_eq(kept.data, "&lt;a b=&quot;c&quot;&gt;&amp;&#39;" REPLACEMENT_CHARACTER REPLACEMENT_CHARACTER);
}

/* The writer tests several bytes at once, so each awkward byte is tried at each place in texts of each size. */
Test(text, json_is_escaped_wherever_the_awkward_byte_is)
{
    size_t wrong = 0;
    for (size_t size = 1; size < 40; size++) {
        for (size_t at = 0; at < size; at++) {
            for (const char *awkward = "\"\\\x1F\xFF"; *awkward; awkward++) {
                char text[41] = {0};
                memset(text, '~', size);
                text[at] = *awkward;
                buffer out = {0};
                write_text(&(writer){.out = &out}, NULL, text);
                wrong += out.size <= size + 2;
                buffer_free(&out);
            }
        }
    }
    cr_expect_eq(wrong, 0);
}
