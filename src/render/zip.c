#include "render/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

static la_ssize_t write_bytes(struct archive *zip, void *out, const void *data, size_t size)
{
    (void)zip;
    buffer_add(out, data, size);
    return (la_ssize_t)size;
}

static bool add_file(struct archive *zip, const memory_file *file)
{
    struct archive_entry *entry = archive_entry_new();
    if (!entry)
        return false;
    archive_entry_set_pathname(entry, file->path);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)file->content.size);
    bool added = archive_write_header(zip, entry) >= ARCHIVE_WARN &&
                 archive_write_data(zip, file->content.data, file->content.size) == (la_ssize_t)file->content.size;
    archive_entry_free(entry);
    return added;
}

static bool add_files(struct archive *zip, const memory_file *files, size_t count, buffer *out)
{
    if (archive_write_set_format_zip(zip) != ARCHIVE_OK ||
        archive_write_set_options(zip, "compression-level=1") != ARCHIVE_OK ||
        archive_write_set_bytes_per_block(zip, 0) != ARCHIVE_OK ||
        archive_write_open(zip, out, NULL, write_bytes, NULL) != ARCHIVE_OK)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!add_file(zip, &files[i]))
            return false;
    return archive_write_close(zip) == ARCHIVE_OK;
}

bool write_zip(const memory_file *files, size_t count, buffer *out, error *err)
{
    /* libarchive marks a name as UTF-8 only when the thread's locale is. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    struct archive *zip = archive_write_new();
    bool written = zip && add_files(zip, files, count, out) && !out->failed;
    archive_write_free(zip);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return written || fail_memory(err);
}
