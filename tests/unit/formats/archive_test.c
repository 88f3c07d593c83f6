#include "formats/archive/archive.h"
#include "formats/archive/entry_name.h"
#include "formats/projects.h"
#include "support/support.h"

static const char *const samples[] = {"archives/small.zip", "archives/small.tar", "archives/small.unitypackage"};

/* An archive that is accepted at all must be whole. */
static bool unpack_sample(struct arena *arena, bytes body, error *err)
{
    refused_entries refused = {0};
    project_set projects;
    bytes clip;
    const struct source *source = archive_unpack(arena, body, &refused, err);
    if (!source || !(projects_split(arena, source, TOP_UNKNOWN, &projects) || fail_memory(err)))
        return false;
    cr_assert(source_read(source, "Assets/Tête.anim", WHOLE_FILE, arena, &clip, err));
    cr_assert_str_eq(clip.data, "clip\n");
    cr_assert(source_has(source, "Assets/Tête.anim.meta", arena) && projects.list.items[0].is_unity);
    return true;
}

Test(archive, survives_every_cut_and_every_failed_allocation)
{
    for (size_t i = 0; i < COUNT(samples); i++) {
        sweep_allocations(unpack_sample, fixture(samples[i]));
        sweep_truncations(unpack_sample, fixture(samples[i]), rounds(4, 1));
    }
}

Test(archive, names_are_cleaned)
{
    static const struct {
        const char *stored, *clean;
        bool from_zip, climbs;
    } cases[] = {
        {"./a//b/./c", "a/b/c"},      {"\\a\\b\\", "a/b"},
        {"t\x88te", "tête", true},    {"t\xeate\x80", "tête€"},
        {"\x81\xe9", "\xc2\x81é"},    {"a..b/...", "a..b/..."},
        {"..", "..", .climbs = true}, {"a\\..\\b", "a/../b", .climbs = true},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *clean = entry_name_clean(test_arena(), bytes_of(cases[i].stored), cases[i].from_zip);
        cr_expect_str_eq(clean, cases[i].clean);
        cr_expect_eq(entry_name_climbs(clean), cases[i].climbs, "%s", clean);
    }
}

Test(archive, keeps_only_what_a_reader_needs)
{
    static const char filling[4096] = "8BPS";
    const bytes large = {filling, sizeof filling};
    const char *long_name = arena_format(test_arena(), "%0300d/é.png", 0);
    const memory_file files[] = {{long_name, large}, {"a.psd", large}, {"song.ogg", large}};
    const size_t kept[] = {sizeof filling, 256, 0};
    buffer packed = {0};
    refused_entries refused = {0};
    error err;
    cr_assert(archive_pack(files, COUNT(files), &packed, &err));
    const struct source *source = archive_unpack(test_arena(), buffer_bytes(&packed), &refused, &err);
    for (size_t i = 0; i < COUNT(files); i++) {
        bytes content;
        cr_assert(source_read(source, files[i].path, WHOLE_FILE, test_arena(), &content, &err));
        cr_expect_eq(content.size, kept[i]);
    }
    buffer_free(&packed);
}
