#include "os/folder.h"

#include "base/text.h"
#include "base/text_map.h"
#include "formats/file_kind.h"
#include "os/paths.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A first read of at most this much is made without asking for the file's size. */
#define SMALL_READ ((size_t)4096)

struct visit {
    const char *path; /* with a final '/' unless it is "" */
    size_t levels;
    bool through_link;
};

typedef LIST(struct visit) visit_list;

struct walk {
    struct arena *arena;
    const char *root;
    struct folder *folder;
    text_list files;
    visit_list plain, linked; /* links wait, so that a folder is known by its own name where it has one */
    text_map levels_listed;   /* by path */
    text_map identities;      /* "device:inode" of each folder listed, and of those above the root */
};

static int open_below(const char *root, const char *path, int flags)
{
    char full[PATH_MAX];
    size_t root_size = strlen(root), size = strlen(path);
    if (root_size + size >= sizeof full) {
        errno = ENAMETOOLONG;
        return -1;
    }
    memcpy(mempcpy(full, root, root_size), path, size + 1);
    return open(full, flags | O_RDONLY | O_CLOEXEC);
}

static bool fail_reading(const char *path, error *err)
{
    error_kind kind = errno == ENOENT || errno == ENOTDIR ? ERROR_NOT_FOUND : ERROR_SYSTEM;
    return fail(err, kind, "cannot read '%s': %m", path);
}

static bool read_open_file(int file, const char *path, size_t most, struct arena *arena, bytes *out, error *err)
{
    if (most > SMALL_READ) {
        struct stat status;
        if (fstat(file, &status) != 0)
            return fail_reading(path, err);
        if ((size_t)status.st_size < most)
            most = (size_t)status.st_size;
    }
    char *data = arena_raw(arena, most + 1, 1);
    if (!data)
        return fail_memory(err);
    size_t size = 0;
    while (size < most) {
        ssize_t count = read(file, data + size, most - size);
        if (count < 0 && errno != EINTR)
            return fail_reading(path, err);
        if (count == 0)
            break;
        size += count > 0 ? (size_t)count : 0;
    }
    data[size] = '\0';
    *out = (bytes){data, size};
    return true;
}

static bool read_by_path(const struct source *source, const char *path, size_t most, struct arena *arena, bytes *out,
                         error *err)
{
    int file = open_below(source->context, path, O_NONBLOCK);
    if (file < 0)
        return fail_reading(path, err);
    bool done = read_open_file(file, path, most, arena, out, err);
    close(file);
    return done;
}

static bool read_listed(const struct source *source, size_t index, size_t most, struct arena *arena, bytes *out,
                        error *err)
{
    return read_by_path(source, source->paths[index], most, arena, out, err);
}

static bool note_identity(struct walk *walk, const struct stat *status, bool *known)
{
    const char *key = arena_format(walk->arena, "%jx:%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
    *known = key && text_map_get(&walk->identities, key) != NOT_FOUND;
    return key && text_map_put(walk->arena, &walk->identities, key, 0);
}

static bool note_ancestors(struct walk *walk)
{
    char path[PATH_MAX];
    if (!realpath(walk->root, path))
        return true;
    for (char *slash; (slash = strrchr(path, '/')); *slash = '\0') {
        struct stat status;
        bool known;
        if (stat(path, &status) == 0 && !note_identity(walk, &status, &known))
            return false;
    }
    struct stat top;
    bool known;
    return stat("/", &top) != 0 || note_identity(walk, &top, &known);
}

static bool plan_visit(struct walk *walk, struct visit visit)
{
    struct visit *added = visit.path ? list_add(walk->arena, visit.through_link ? &walk->linked : &walk->plain) : NULL;
    if (added)
        *added = visit;
    return added;
}

static bool is_passed_over(int folder, const char *name)
{
    struct stat assets;
    return is_ignored_folder(bytes_of(name)) ||
           (is_generated_folder(bytes_of(name)) && fstatat(folder, "Assets", &assets, 0) == 0);
}

static bool add_entry(struct walk *walk, const struct visit *visit, int folder, const struct dirent *entry)
{
    const char *name = entry->d_name;
    struct stat status;
    unsigned type = entry->d_type;
    if (type == DT_UNKNOWN && fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        type = IFTODT(status.st_mode);
    bool is_link = type == DT_LNK;
    /* A broken link counts as a file, so that whoever needs it is told. */
    if (is_link)
        type = fstatat(folder, name, &status, 0) == 0 ? IFTODT(status.st_mode) : DT_REG;
    if (type == DT_REG)
        return text_list_add(walk->arena, &walk->files, text_join(walk->arena, visit->path, name));
    if (type != DT_DIR || visit->levels == 0 || is_passed_over(folder, name))
        return true;
    return plan_visit(walk, (struct visit){arena_format(walk->arena, "%s%s/", visit->path, name),
                                           visit->levels == EVERY_LEVEL ? EVERY_LEVEL : visit->levels - 1,
                                           visit->through_link || is_link});
}

static bool note_unreadable(struct walk *walk, const char *path, int reason)
{
    unreadable_folder *added = list_add(walk->arena, &walk->folder->unreadable);
    if (added)
        *added = (unreadable_folder){path, reason};
    return added;
}

static bool list_entries(struct walk *walk, const struct visit *visit, DIR *entries)
{
    struct stat status;
    bool known;
    if (fstat(dirfd(entries), &status) != 0)
        return note_unreadable(walk, visit->path, errno);
    if (!note_identity(walk, &status, &known))
        return false;
    if (known && visit->through_link)
        return true;
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(entries);
        if (!entry)
            return errno == 0 || note_unreadable(walk, visit->path, errno);
        if (entry->d_name[0] != '.' && !add_entry(walk, visit, dirfd(entries), entry))
            return false;
    }
}

static bool list_folder(struct walk *walk, struct visit visit)
{
    size_t levels = visit.levels == EVERY_LEVEL ? INT_MAX : visit.levels;
    size_t listed = text_map_get(&walk->levels_listed, visit.path);
    if (listed != NOT_FOUND && listed >= levels)
        return true;
    if (!text_map_put(walk->arena, &walk->levels_listed, visit.path, levels))
        return false;
    int folder = open_below(walk->root, visit.path, O_DIRECTORY);
    DIR *entries = folder < 0 ? NULL : fdopendir(folder);
    if (!entries) {
        int reason = errno;
        if (folder >= 0)
            close(folder);
        return note_unreadable(walk, visit.path, reason);
    }
    bool done = list_entries(walk, &visit, entries);
    closedir(entries);
    return done;
}

static bool add_start(struct walk *walk, const folder_start *start)
{
    if (start->is_file)
        return text_list_add(walk->arena, &walk->files, start->path);
    return plan_visit(walk, (struct visit){as_folder(walk->arena, start->path), start->levels});
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int compare_visits(const void *a, const void *b)
{
    return strcmp(((const struct visit *)a)->path, ((const struct visit *)b)->path);
}

static bool walk_all(struct walk *walk, error *err)
{
    /* Links are taken a round at a time, by name, so which of two is followed does not hang on the disk's order. */
    for (visit_list *round = &walk->plain; round->count; round = walk->plain.count ? &walk->plain : &walk->linked) {
        visit_list visits = *round;
        *round = (visit_list){0};
        qsort(visits.items, visits.count, sizeof *visits.items, compare_visits);
        for (size_t i = 0; i < visits.count; i++) {
            if (!list_folder(walk, visits.items[i]))
                return fail_memory(err);
            if (walk->files.count > MOST_FOLDER_FILES)
                return fail(err, ERROR_TOO_LARGE, "%s holds more than %zu files; name a folder within it", walk->root,
                            MOST_FOLDER_FILES);
        }
    }
    return true;
}

static void sort_without_repeats(text_list *files)
{
    if (!files->count)
        return;
    qsort(files->items, files->count, sizeof *files->items, compare_paths);
    size_t kept = 1;
    for (size_t i = 1; i < files->count; i++)
        if (strcmp(files->items[i], files->items[kept - 1]) != 0)
            files->items[kept++] = files->items[i];
    files->count = kept;
}

struct folder *folder_open(struct arena *arena, const char *root, const folder_start *starts, size_t count, error *err)
{
    struct walk walk = {.arena = arena, .root = root, .folder = arena_new(arena, struct folder)};
    bool planned = walk.folder && note_ancestors(&walk);
    for (size_t i = 0; planned && i < count; i++)
        planned = add_start(&walk, &starts[i]);
    if (!(planned || fail_memory(err)) || !walk_all(&walk, err))
        return NULL;
    sort_without_repeats(&walk.files);
    walk.folder->source = (struct source){.paths = walk.files.items,
                                          .path_count = walk.files.count,
                                          .read = read_listed,
                                          .read_unlisted = read_by_path,
                                          .context = (void *)root};
    return walk.folder;
}
