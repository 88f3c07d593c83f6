/* Archives in memory. An entry's name is only ever a key in a table: nothing here opens or makes a file. */
#pragma once

#include "base/bounds.h"
#include "base/buffer.h"
#include "formats/source.h"

#define MOST_ARCHIVE_ENTRIES ((size_t)250000)
#define MOST_ARCHIVE_NAME ((size_t)1024)
#define MOST_ARCHIVE_CONTENT ((uint64_t)4096 * MIB) /* every entry, unpacked */
#define MOST_ARCHIVE_KEPT (768 * MIB)               /* the entries that a reader may need */

/* An archive with this entry at its top was packed for us, so no folder in it is passed over. */
#define UPLOAD_MANIFEST "splitpin-upload.json"

/* An entry that a reader would have wanted. */
typedef struct {
    const char *name, *reason;
} refused_entry;

typedef LIST(refused_entry) refused_entries;

/* The files of a zip, tar, tar.gz or .unitypackage, under UTF-8 names with '/'. Hidden files and Unity's generated
 * folders are left out; files that no reader needs are listed but empty. Of a repeated name, the last counts. */
struct source *archive_unpack(struct arena *arena, bytes body, refused_entries *refused, error *err);

/* Appends a tar of the files. The same files give the same bytes. */
bool archive_pack(const memory_file *files, size_t count, buffer *out, error *err);
