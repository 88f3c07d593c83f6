#include "formats/archive/archive.h"

#include <archive.h>
#include <archive_entry.h>

static la_ssize_t append(struct archive *archive, void *context, const void *data, size_t size)
{
    (void)archive;
    buffer *out = context;
    buffer_add(out, data, size);
    return out->failed ? -1 : (la_ssize_t)size;
}

static bool add_file(struct archive *archive, struct archive_entry *entry, const memory_file *file)
{
    archive_entry_clear(entry);
    archive_entry_copy_pathname(entry, file->path);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)file->content.size);
    return archive_write_header(archive, entry) == ARCHIVE_OK &&
           archive_write_data(archive, file->content.data, file->content.size) == (la_ssize_t)file->content.size;
}

bool archive_pack(const memory_file *files, size_t count, buffer *out, error *err)
{
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    /* GNU's tar takes a name of any length as the bytes that it is, whatever the locale. */
    bool packed = archive && entry && archive_write_set_format_gnutar(archive) == ARCHIVE_OK &&
                  archive_write_open(archive, out, NULL, append, NULL) == ARCHIVE_OK;
    for (size_t i = 0; packed && i < count; i++)
        packed = add_file(archive, entry, &files[i]);
    packed = packed && archive_write_close(archive) == ARCHIVE_OK;
    archive_entry_free(entry);
    archive_write_free(archive);
    return packed || fail_memory(err);
}
