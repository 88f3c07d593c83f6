#include "formats/archive/stream.h"

#include "formats/archive/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

#define GZIP_WINDOW (MAX_WBITS + 16)

struct archive_stream {
    struct archive *archive;
    struct archive_entry *entry;
    bool is_zip, is_gzip;
    uint64_t declared; /* the sizes of the entries so far */

    /* We inflate a tar.gz ourselves, as libarchive neither checks its CRC nor bounds its size. */
    z_stream gzip;
    bool gzip_ended;
    uint64_t inflated;
    unsigned char block[64 * KIB];
};

static bool has_signature(bytes body, const char *signature)
{
    return body.size >= strlen(signature) && memcmp(body.data, signature, strlen(signature)) == 0;
}

static la_ssize_t inflate_block(struct archive *archive, void *context, const void **block)
{
    struct archive_stream *stream = context;
    z_stream *gzip = &stream->gzip;
    gzip->next_out = stream->block;
    gzip->avail_out = sizeof stream->block;
    while (gzip->avail_out && !stream->gzip_ended) {
        int status = inflate(gzip, Z_NO_FLUSH);
        if (status == Z_STREAM_END) {
            bool another_member = has_signature((bytes){(const char *)gzip->next_in, gzip->avail_in}, "\x1f\x8b");
            stream->gzip_ended = !another_member;
            inflateReset(gzip);
        } else if (status != Z_OK) {
            archive_set_error(archive, EIO, "gzip: %s", gzip->msg ? gzip->msg : "the data stops early");
            return -1;
        }
    }
    size_t size = sizeof stream->block - gzip->avail_out;
    stream->inflated += size;
    *block = stream->block;
    return stream->inflated > MOST_ARCHIVE_CONTENT ? -1 : (la_ssize_t)size;
}

static bool fail_entries(error *err)
{
    return fail(err, ERROR_TOO_LARGE,
                "the archive has more than %zu entries; leave out Library, or send it in parts with 'splitpin import'",
                MOST_ARCHIVE_ENTRIES);
}

static bool fail_content(error *err)
{
    return fail(err, ERROR_TOO_LARGE,
                "the archive unpacks to more than %zu MiB; 'splitpin import' sends only the files that are needed",
                (size_t)(MOST_ARCHIVE_CONTENT / MIB));
}

static bool fail_damaged(const struct archive_stream *stream, error *err)
{
    if (stream->inflated > MOST_ARCHIVE_CONTENT)
        return fail_content(err);
    const char *reason = archive_error_string(stream->archive);
    return fail(err, ERROR_UNREADABLE, "the archive is damaged or cut short (%s); pack and send it again",
                reason ? reason : "it stops early");
}

/* libarchive loads a zip's whole directory before it gives the first entry, so its records are counted beforehand. */
static bool has_too_many_records(bytes zip)
{
    const char *end = zip.data + zip.size;
    size_t count = 0;
    for (const char *at = zip.data; (at = memmem(at, (size_t)(end - at), "PK\1\2", 4)); at += 4)
        if (++count > MOST_ARCHIVE_ENTRIES)
            return true;
    return false;
}

static bool open_stream(struct archive_stream *stream, bytes body, error *err)
{
    stream->is_zip = has_signature(body, "PK\3\4") || has_signature(body, "PK\5\6");
    stream->is_gzip = has_signature(body, "\x1f\x8b");
    if (body.size > UINT_MAX)
        return fail_content(err);
    if (stream->is_zip && has_too_many_records(body))
        return fail_entries(err);
    stream->gzip = (z_stream){.next_in = (const Bytef *)body.data, .avail_in = (uInt)body.size};
    stream->archive = archive_read_new();
    if (!stream->archive || (stream->is_gzip && inflateInit2(&stream->gzip, GZIP_WINDOW) != Z_OK))
        return fail_memory(err);

    /* The zip reader that streams would take a cut archive for a shorter one. */
    if (stream->is_zip)
        archive_read_support_format_zip_seekable(stream->archive);
    else
        archive_read_support_format_tar(stream->archive);
    int status = stream->is_gzip ? archive_read_open(stream->archive, stream, NULL, inflate_block, NULL)
                                 : archive_read_open_memory(stream->archive, body.data, body.size);
    if (status == ARCHIVE_OK)
        return true;
    if (has_signature(body, "PK\5\6"))
        return fail(err, ERROR_UNREADABLE, "the zip holds no files; check what was packed");
    if (stream->is_zip)
        return fail(err, ERROR_UNREADABLE, "the zip is cut short: its directory is missing; pack and send it again");
    if (stream->is_gzip && archive_errno(stream->archive) == EIO)
        return fail_damaged(stream, err);
    return fail(err, ERROR_UNREADABLE,
                "the body is not a zip, tar, tar.gz or .unitypackage; send one as it is (curl --data-binary @FILE), "
                "or give a lone file's name with ?name=");
}

static entry_header header_of(const struct archive_stream *stream)
{
    struct archive_entry *entry = stream->entry;
    la_int64_t size = archive_entry_size(entry);
    entry_header header = {.name = archive_entry_pathname(entry),
                           .target = archive_entry_hardlink(entry),
                           .size = size > 0 ? (uint64_t)size : 0,
                           .from_zip = stream->is_zip};
    if (header.target)
        header.type = ENTRY_HARD_LINK;
    else if (archive_entry_filetype(entry) == AE_IFLNK)
        header.type = ENTRY_SYMBOLIC_LINK;
    else
        header.type = archive_entry_filetype(entry) == AE_IFREG ? ENTRY_FILE : ENTRY_OTHER;
    return header;
}

static bool check_ending(struct archive_stream *stream, error *err)
{
    const void *block;
    while (stream->is_gzip && !stream->gzip_ended)
        if (inflate_block(stream->archive, stream, &block) < 0)
            return fail_damaged(stream, err);
    bool has_end_marker = archive_filter_bytes(stream->archive, 0) > archive_read_header_position(stream->archive);
    return stream->is_zip || has_end_marker || fail_damaged(stream, err);
}

static bool visit_entries(struct archive_stream *stream, entry_visit *visit, void *context, error *err)
{
    for (size_t index = 0;; index++) {
        int status = archive_read_next_header(stream->archive, &stream->entry);
        if (status == ARCHIVE_EOF)
            return check_ending(stream, err);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return fail_damaged(stream, err);
        if (index == MOST_ARCHIVE_ENTRIES)
            return fail_entries(err);
        entry_header header = header_of(stream);
        if (header.size > MOST_ARCHIVE_CONTENT - stream->declared)
            return fail_content(err);
        stream->declared += header.size;
        if (archive_entry_is_encrypted(stream->entry))
            return fail(err, ERROR_UNREADABLE, "the zip is encrypted; pack it again without a password");
        if (!visit(stream, &header, index, context, err))
            return false;
    }
}

bool archive_each(bytes body, entry_visit *visit, void *context, error *err)
{
    struct archive_stream *stream = calloc(1, sizeof *stream);
    if (!stream)
        return fail_memory(err);
    /* In the C locale, libarchive has no name for an entry whose name is not ASCII. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t previous = uselocale(utf8);
    bool done = open_stream(stream, body, err) && visit_entries(stream, visit, context, err);
    archive_read_free(stream->archive);
    inflateEnd(&stream->gzip);
    free(stream);
    uselocale(previous);
    if (utf8)
        freelocale(utf8);
    return done;
}

bool entry_content(struct archive_stream *stream, struct arena *arena, size_t most, bytes *out, error *err)
{
    uint64_t whole = header_of(stream).size;
    size_t size = whole < most ? (size_t)whole : most;
    char *data = arena_raw(arena, size + 1, 1);
    if (!data)
        return fail_memory(err);
    for (size_t filled = 0; filled < size;) {
        la_ssize_t count = archive_read_data(stream->archive, data + filled, size - filled);
        if (count <= 0)
            return fail_damaged(stream, err);
        filled += (size_t)count;
    }
    /* Only the read that finds the end checks a zip entry's CRC. */
    if (size == whole && archive_read_data(stream->archive, data + size, 1) != 0)
        return fail_damaged(stream, err);
    data[size] = '\0';
    *out = (bytes){data, size};
    return true;
}
