/* Follows references from some clips and prefabs to every file that reading them needs. */
#include "formats/unity/anim.h"
#include "formats/unity/controller.h"

#include "base/text.h"

static const unity_wanted clip_wanted[] = {{CLASS_CLIP, (const char *const[]){"m_PPtrCurves", NULL}}, {0}};

struct gathering {
    struct unity_project *project;
    text_list *files;
    bool *taken;     /* by file */
    file_list queue; /* what was taken and may refer to more */
};

static const unity_wanted *wanted_in(const char *path)
{
    bool is_controller = text_ends_with(path, ".controller") || text_ends_with(path, ".overrideController");
    return unity_is_clip(path)     ? clip_wanted
           : unity_is_prefab(path) ? prefab_wanted
           : is_controller         ? controller_wanted
                                   : NULL;
}

static bool take(struct gathering *gathering, size_t file)
{
    struct arena *arena = gathering->project->arena;
    if (file == NOT_FOUND || gathering->taken[file])
        return true;
    gathering->taken[file] = true;
    const char *path = gathering->project->source->paths[file];
    if (!text_list_add(arena, gathering->files, path))
        return false;
    return !wanted_in(path) || file_list_add(arena, &gathering->queue, file);
}

/* A script's override may name any prefab, such as its bullet's; only a nested one is part of this. */
static bool take_references(struct gathering *gathering, const struct node *node, const char *from)
{
    const char *text = node_text(node, "guid");
    char guid[GUID_SIZE + 1];
    const struct project_asset *asset =
        text && guid_read(bytes_of(text), guid) ? project_find(gathering->project, guid, from) : NULL;
    if (asset && asset->kind == KIND_PREFAB && !text_equal(node->key, "m_SourcePrefab"))
        return true;
    if (asset)
        return take(gathering, asset->meta) && take(gathering, asset->file);
    each_child (child, node)
        if (!take_references(gathering, child, from))
            return false;
    return true;
}

/* A file that cannot be read refers to nothing; reading it for real will say why. */
static bool follow(struct gathering *gathering, size_t file, struct arena *scratch, error *err)
{
    const char *path = gathering->project->source->paths[file];
    const char *meta = arena_format(scratch, "%s.meta", path);
    unity_documents documents;
    bytes text;
    if (!meta || !take(gathering, source_find(gathering->project->source, meta)) ||
        (unity_is_prefab(path) && !take(gathering, project_tag_manager(gathering->project, path))))
        return fail_memory(err);
    if (!project_read(gathering->project, file, scratch, &text, err) ||
        !unity_parse(scratch, text, wanted_in(path), &documents, err))
        return err->kind != ERROR_OVER_BUDGET;
    for (size_t i = 0; i < documents.count; i++)
        if (!take_references(gathering, documents.items[i].body, path))
            return fail_memory(err);
    return true;
}

static bool follow_all(void *context, size_t index, const struct lane *lane, error *err)
{
    struct gathering *gathering = context;
    for (; index < gathering->queue.count; index++) {
        if (!follow(gathering, gathering->queue.items[index], lane->scratch, err))
            return false;
        arena_reset(lane->scratch);
    }
    return true;
}

bool unity_gather(struct unity_project *project, const char *const *paths, size_t count, text_list *files, error *err)
{
    struct gathering gathering = {project, files,
                                  arena_array(project->arena, project->source->path_count, sizeof(bool))};
    if (!gathering.taken)
        return fail_memory(err);
    for (size_t i = 0; i < count; i++)
        if (!take(&gathering, source_find(project->source, paths[i])))
            return fail_memory(err);
    return project_index(project, KIND_PICTURE | KIND_FOREIGN | KIND_CLIP | KIND_PREFAB | KIND_CONTROLLER, err) &&
           project_spread(project, 1, follow_all, &gathering, err);
}
