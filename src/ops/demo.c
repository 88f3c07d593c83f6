#include "ops/demo.h"

#include "base/bounds.h"
#include "base/embedded.h"
#include "base/text.h"
#include "codec/document.h"
#include "ops/change.h"

extern const embedded_file demo_files[];

typedef bool store_fn(struct change *change, struct arena *arena, const char *id, bytes content, error *err);

static bool store_image(struct change *change, struct arena *arena, const char *id, bytes content, error *err)
{
    (void)arena;
    (void)id;
    char sha256[SHA256_TEXT];
    return change_put_blob(change, content, sha256, err);
}

static bool store_rig(struct change *change, struct arena *arena, const char *id, bytes content, error *err)
{
    const struct rig *rig = parse_rig(arena, content, err);
    return rig && change_put_rig(change, id, rig, err);
}

static bool store_clip(struct change *change, struct arena *arena, const char *id, bytes content, error *err)
{
    const struct clip *clip = parse_clip(arena, content, err);
    return clip && change_put_clip(change, id, clip, err);
}

/* A document's id is its file's name without the ending. Each kind refers to the ones before it. */
static const struct {
    const char *ending;
    store_fn *store;
} kinds[] = {{".png", store_image}, {".rig.json", store_rig}, {".clip.json", store_clip}};

static bool store_files(struct change *change, void *context, error *err)
{
    struct arena *arena = context;
    for (size_t i = 0; i < COUNT(kinds); i++) {
        for (const embedded_file *file = demo_files; file->name; file++) {
            if (!text_ends_with(file->name, kinds[i].ending))
                continue;
            const char *id = arena_slice(arena, file->name, strlen(file->name) - strlen(kinds[i].ending));
            if (!id)
                return fail_memory(err);
            if (!kinds[i].store(change, arena, id, embedded_bytes(file), err))
                return false;
        }
    }
    return true;
}

bool store_demo(struct library *library, error *err)
{
    struct arena *arena = arena_create(MOST_REQUEST_MEMORY);
    if (!arena)
        return fail_memory(err);
    int64_t revision = 0;
    bool stored = library_change(library, arena, (change_label){.action = "demo"}, store_files, arena, &revision, err);
    arena_destroy(arena);
    return stored;
}
