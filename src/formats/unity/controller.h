/* Which clips an Animator's controller plays. */
#pragma once

#include "formats/unity/records.h"
#include "formats/unity/workspace.h"

#define MOST_CONTROLLER_NESTING 16

typedef LIST(size_t) file_list;
bool file_list_add(struct arena *arena, file_list *list, size_t file);

struct controller {
    size_t file;
    const error *failure;
    size_t base;     /* the file of the controller that it overrides, or NOT_FOUND */
    file_list clips; /* their files; for an override controller, pairs of an original and its replacement */
    bool overrides;
};

struct controller_set {
    struct unity_project *project;
    struct controller **by_file;
    LIST(struct controller *) list;
};

/* The parts of a controller that are read. */
extern const unity_wanted controller_wanted[];

/* The file of the asset of this kind that `ref` means in the file at the path `from`, or NOT_FOUND. */
size_t referred_file(const struct unity_project *project, const unity_ref *ref, asset_kind kind, const char *from);

/* Clips and controllers must be indexed. `file` may be NOT_FOUND, which adds nothing. */
bool controllers_add(struct controller_set *set, size_t file);
/* Reads those that were added, and those that they override. One that cannot be read gets a `failure`. */
bool controllers_load(struct controller_set *set, error *err);
/* The files of the clips that it plays, overrides applied. */
bool controller_clips(const struct controller_set *set, const struct controller *controller, struct arena *arena,
                      file_list *clips);
