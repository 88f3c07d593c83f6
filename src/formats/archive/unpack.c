/* Two passes: the first lists the entries, so that limits are held and names are settled before anything is kept. */
#include "formats/archive/archive.h"

#include "base/text.h"
#include "base/text_map.h"
#include "formats/archive/entry_name.h"
#include "formats/archive/stream.h"
#include "formats/file_kind.h"
#include "formats/images/images.h"

#define PACKAGE_GUID_SIZE 32

struct entry {
    const char *name; /* NULL for one that is left out */
    entry_type type;
    size_t holder; /* the entry with its content: itself, unless it is a hard link */
    uint64_t size;
    size_t wanted; /* bytes to keep */
    bytes content;
};

struct unpacking {
    struct arena *arena;
    LIST(struct entry) entries;
    text_map by_stored_name;
    refused_entries *refused;

    /* A .unitypackage has a folder for each guid, holding "asset", "asset.meta" and the real name in "pathname". */
    text_map package_folders;
    text_list package_names;
};

static bool refuse(struct unpacking *unpacking, const char *name, const char *reason, error *err)
{
    refused_entry *refused = list_add(unpacking->arena, unpacking->refused);
    if (!refused)
        return fail_memory(err);
    *refused = (refused_entry){name, reason};
    return true;
}

/* What follows "GUID/", or NULL. */
static const char *package_member(const char *name)
{
    bool in_guid = strspn(name, "0123456789abcdefABCDEF") == PACKAGE_GUID_SIZE && name[PACKAGE_GUID_SIZE] == '/';
    return in_guid ? name + PACKAGE_GUID_SIZE + 1 : NULL;
}

static bool read_package_name(struct unpacking *unpacking, struct archive_stream *stream, const char *name, error *err)
{
    struct arena *arena = unpacking->arena;
    bytes text;
    if (!entry_content(stream, arena, MOST_ARCHIVE_NAME, &text, err))
        return false;
    text = without_bom(text);
    text.size = strcspn(text.data, "\r\n");
    const char *folder = arena_slice(arena, name, PACKAGE_GUID_SIZE);
    return (folder && text_map_put(arena, &unpacking->package_folders, folder, unpacking->package_names.count) &&
            text_list_add(arena, &unpacking->package_names, entry_name_clean(arena, text, false))) ||
           fail_memory(err);
}

static bool find_holder(struct unpacking *unpacking, const entry_header *header, struct entry *entry, error *err)
{
    if (strlen(header->target) > MOST_ARCHIVE_NAME)
        return true;
    const char *target = entry_name_clean(unpacking->arena, bytes_of(header->target), false);
    if (!target)
        return fail_memory(err);
    size_t found = text_map_get(&unpacking->by_stored_name, target);
    if (found != NOT_FOUND) {
        entry->type = unpacking->entries.items[found].type;
        entry->holder = unpacking->entries.items[found].holder;
    }
    return true;
}

static bool list_entry(struct archive_stream *stream, const entry_header *header, size_t index, void *context,
                       error *err)
{
    struct unpacking *unpacking = context;
    struct entry *entry = list_add(unpacking->arena, &unpacking->entries);
    if (!entry)
        return fail_memory(err);
    *entry = (struct entry){.type = header->type, .holder = index, .size = header->size};
    if (header->type == ENTRY_OTHER)
        return true;
    if (!header->name)
        return refuse(unpacking, "", "an entry's name is not the UTF-8 that the archive says it is; rename it", err);
    if (strlen(header->name) > MOST_ARCHIVE_NAME)
        return fail(err, ERROR_TOO_LARGE, "the name of entry %zu is longer than %zu bytes; shorten it", index + 1,
                    MOST_ARCHIVE_NAME);
    if (header->type == ENTRY_HARD_LINK && !find_holder(unpacking, header, entry, err))
        return false;
    entry->name = entry_name_clean(unpacking->arena, bytes_of(header->name), header->from_zip);
    if (!entry->name || !text_map_put(unpacking->arena, &unpacking->by_stored_name, entry->name, index))
        return fail_memory(err);
    bool names_an_asset = header->type == ENTRY_FILE && text_equal(package_member(entry->name), "pathname");
    return !names_an_asset || read_package_name(unpacking, stream, entry->name, err);
}

static bool apply_package_name(struct unpacking *unpacking, struct entry *entry, error *err)
{
    const char *member = entry->name ? package_member(entry->name) : NULL;
    if (!member)
        return true;
    bytes folder = {entry->name, PACKAGE_GUID_SIZE};
    size_t found = text_map_find(&unpacking->package_folders, folder, text_hash(folder.data, folder.size));
    if (found == NOT_FOUND)
        return true;
    const char *name = unpacking->package_names.items[found];
    entry->name = text_equal(member, "asset") ? name : NULL;
    if (!text_equal(member, "asset.meta"))
        return true;
    entry->name = arena_format(unpacking->arena, "%s.meta", name);
    return entry->name || fail_memory(err);
}

/* Notes the folder that holds the name's first Assets, with its final '/'. */
static bool note_project(struct arena *arena, text_map *projects, const char *name)
{
    const char *inner = strstr(name, "/Assets/");
    if (!inner && !text_starts_with(name, "Assets/"))
        return true;
    size_t size = text_starts_with(name, "Assets/") ? 0 : (size_t)(inner + 1 - name);
    if (text_map_find(projects, (bytes){name, size}, text_hash(name, size)) != NOT_FOUND)
        return true;
    const char *folder = arena_slice(arena, name, size);
    return folder && text_map_put(arena, projects, folder, 0);
}

static bool is_passed_over(const char *name, const text_map *projects)
{
    const char *at = name;
    for (const char *slash; (slash = strchr(at, '/')); at = slash + 1) {
        bytes folder = {at, (size_t)(slash - at)};
        bytes above = {name, (size_t)(at - name)};
        if (is_ignored_folder(folder) ||
            (is_generated_folder(folder) && text_map_find(projects, above, text_hash(name, above.size)) != NOT_FOUND))
            return true;
    }
    return *at == '.' || *at == '\0';
}

static size_t bytes_wanted(const char *name)
{
    file_kind kind = file_kind_of(name);
    return kind == FILE_OTHER ? 0 : kind == FILE_FOREIGN_PICTURE ? IMAGE_HEAD : WHOLE_FILE;
}

static bool choose_entry(struct unpacking *unpacking, struct entry *entry, const text_map *projects, error *err)
{
    const char *name = entry->name;
    entry->name = NULL;
    if (entry_name_climbs(name))
        return refuse(unpacking, name, "its path leads out of the archive; pack from a folder that holds it", err);
    if (projects && is_passed_over(name, projects))
        return true;
    size_t wanted = bytes_wanted(name);
    if (entry->type != ENTRY_FILE)
        return !wanted || refuse(unpacking, name, "it is a link; pack the file itself (tar --dereference)", err);
    entry->name = name;
    struct entry *holder = &unpacking->entries.items[entry->holder];
    if (wanted > holder->wanted)
        holder->wanted = wanted < holder->size ? wanted : (size_t)holder->size;
    return true;
}

static bool choose_entries(struct unpacking *unpacking, error *err)
{
    struct entry *entries = unpacking->entries.items;
    size_t count = unpacking->entries.count;
    text_map projects = {0};
    for (size_t i = 0; i < count; i++) {
        if (!apply_package_name(unpacking, &entries[i], err))
            return false;
        if (entries[i].name && !note_project(unpacking->arena, &projects, entries[i].name))
            return fail_memory(err);
    }
    bool packed_for_us = text_map_get(&unpacking->by_stored_name, UPLOAD_MANIFEST) != NOT_FOUND;
    for (size_t i = 0; i < count; i++)
        if (entries[i].name && !choose_entry(unpacking, &entries[i], packed_for_us ? NULL : &projects, err))
            return false;

    /* A hard link counts in full: each name is read on its own. */
    uint64_t kept = 0;
    for (size_t i = 0; i < count; i++)
        kept += entries[entries[i].holder].wanted;
    return kept <= MOST_ARCHIVE_KEPT ||
           fail(err, ERROR_TOO_LARGE,
                "the archive's animation files and pictures unpack to more than %zu MiB; send fewer at a time",
                MOST_ARCHIVE_KEPT / MIB);
}

static bool keep_entry(struct archive_stream *stream, const entry_header *header, size_t index, void *context,
                       error *err)
{
    (void)header;
    struct unpacking *unpacking = context;
    struct entry *entry = &unpacking->entries.items[index];
    entry->content = bytes_of("");
    return !entry->wanted || entry_content(stream, unpacking->arena, entry->wanted, &entry->content, err);
}

static struct source *source_of_entries(const struct unpacking *unpacking)
{
    const struct entry *entries = unpacking->entries.items;
    memory_file *files = arena_raw(unpacking->arena, unpacking->entries.count, sizeof *files);
    if (!files)
        return NULL;
    text_map taken = {0};
    size_t count = 0;
    for (size_t i = unpacking->entries.count; i-- > 0;) {
        if (!entries[i].name || text_map_get(&taken, entries[i].name) != NOT_FOUND)
            continue;
        if (!text_map_put(unpacking->arena, &taken, entries[i].name, i))
            return NULL;
        files[count++] = (memory_file){entries[i].name, entries[entries[i].holder].content};
    }
    return source_of_files(unpacking->arena, files, count);
}

struct source *archive_unpack(struct arena *arena, bytes body, refused_entries *refused, error *err)
{
    struct unpacking unpacking = {.arena = arena, .refused = refused};
    if (!archive_each(body, list_entry, &unpacking, err) || !choose_entries(&unpacking, err) ||
        !archive_each(body, keep_entry, &unpacking, err))
        return NULL;
    struct source *source = source_of_entries(&unpacking);
    if (!source)
        (void)fail_memory(err);
    return source;
}
