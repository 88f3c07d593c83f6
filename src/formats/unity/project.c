/* Reads a batch in phases, each spread over the runner: clips, prefabs, the join, textures, rigs, tracks. */
#include "formats/unity/project.h"

#include "base/text.h"
#include "formats/unity/join.h"
#include "formats/unity/rigging.h"

struct batch {
    struct unity_project *project;
    const unity_options *options;
    unity_result *results;
    size_t count;
    LIST(struct clip_job) clips;
    struct prefab_set prefabs;
    struct sprite_library sprites;
};

static bool list_file(struct batch *batch, const char *path, unity_result *result)
{
    struct arena *arena = batch->project->arena;
    const char *name = last_name(path), *dot = strrchr(name, '.');
    size_t file = source_find(batch->project->source, path);
    error err;
    result->asset = (struct asset){.source = path,
                                   .name = arena_slice(arena, name, dot ? (size_t)(dot - name) : strlen(name)),
                                   .format = unity_is_prefab(path) ? "unity-prefab" : "unity-anim"};
    if (!result->asset.name)
        return false;
    if (file == NOT_FOUND) {
        error_set(&err, ERROR_NOT_FOUND, "there is no such file in the project");
        result->failure = keep_failure(arena, path, &err);
        return true;
    }
    if (unity_is_prefab(path)) {
        struct prefab *prefab = prefabs_add(&batch->prefabs, file);
        if (prefab)
            prefab->wanted = true;
        return prefab != NULL;
    }
    struct clip_job *clip = list_add(arena, &batch->clips);
    if (clip)
        *clip = (struct clip_job){.file = file, .result = result};
    return clip != NULL;
}

static bool read_clip(void *context, size_t index, const struct lane *lane, error *err)
{
    const struct batch *batch = context;
    struct clip_job *clip = &batch->clips.items[index];
    struct asset *asset = &clip->result->asset;
    reporter out = {lane->keep, &asset->warnings, asset->source};
    bool keeps = !batch->options->no_originals;
    bytes file;
    if (project_read(batch->project, clip->file, keeps ? lane->keep : lane->scratch, &file, err) &&
        animation_read(&out, lane->scratch, file, batch->options->sprite_keys_only, &clip->animation, err) &&
        (!keeps || project_guid_of(batch->project, asset->source, lane, &asset->guid, err))) {
        asset->original = keeps ? file : (bytes){0};
        return true;
    }
    clip->animation.objects.count = 0;
    clip->result->failure = keep_failure(lane->keep, asset->source, err);
    return true;
}

static bool add_all_prefabs(struct batch *batch)
{
    const struct source *source = batch->project->source;
    for (size_t i = 0; i < source->path_count; i++)
        if (unity_is_prefab(source->paths[i]) && project_can_use(source->paths[i]) && !prefabs_add(&batch->prefabs, i))
            return false;
    return true;
}

static bool find_rigs(struct batch *batch, error *err)
{
    const char *path = batch->options->rig;
    size_t file = path ? source_find(batch->project->source, path) : NOT_FOUND;
    if (path && (file == NOT_FOUND || !unity_is_prefab(path)))
        return fail(err, ERROR_NOT_FOUND, "%s is not a .prefab of this project; name the clip's prefab", path);
    struct prefab *forced = path ? prefabs_add(&batch->prefabs, file) : NULL;
    bool searches = !path && batch->options->join_rigs && batch->clips.count;
    if ((path && !forced) || (searches && !add_all_prefabs(batch)))
        return fail_memory(err);
    if (!prefabs_load(&batch->prefabs, err))
        return false;
    if (forced && forced->failure) {
        *err = *forced->failure;
        return false;
    }
    return (!forced && !searches) || join_clips(&batch->prefabs, forced, batch->clips.items, batch->clips.count, err);
}

static bool want_clip_sprites(struct batch *batch, const struct clip_job *clip, error *err)
{
    for (size_t i = 0; i < clip->animation.objects.count; i++) {
        const curve *keys = &clip->animation.objects.items[i].channels[CHANNEL_SPRITE];
        for (size_t k = 0; k < keys->count; k++)
            if (!sprites_want(&batch->sprites, keys->items[k].value.sprite, clip->result->asset.source, err))
                return false;
    }
    return true;
}

static bool load_sprites(struct batch *batch, error *err)
{
    for (size_t i = 0; i < batch->clips.count; i++) {
        if (batch->clips.items[i].root.prefab)
            batch->clips.items[i].root.prefab->wanted = true;
        if (!want_clip_sprites(batch, &batch->clips.items[i], err))
            return false;
    }
    for (size_t i = 0; i < batch->prefabs.list.count; i++) {
        const struct prefab *prefab = batch->prefabs.list.items[i];
        if (prefab->wanted && !rig_want_sprites(&batch->sprites, prefab, batch->project->arena, err))
            return false;
    }
    return sprites_load(&batch->sprites, err);
}

static bool build_rig(void *context, size_t index, const struct lane *lane, error *err)
{
    const struct batch *batch = context;
    struct prefab *prefab = batch->prefabs.list.items[index];
    if (!prefab->wanted || prefab->failure)
        return true;
    return project_guid_of(batch->project, prefab->path, lane, &prefab->guid, err) &&
           (batch->options->no_originals ||
            project_read(batch->project, prefab->file, lane->keep, &prefab->original, err)) &&
           rig_from_prefab(&batch->sprites, prefab, lane, err);
}

static bool resolve_sprites(const struct batch *batch, const reporter *out, struct clip *clip)
{
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        for (size_t k = 0; track->property == PROPERTY_SPRITE && k < track->keys.count; k++)
            if (!sprites_resolve(&batch->sprites, out, track->keys.items[k].value.sprite, &clip->sprites))
                return false;
    }
    return true;
}

static bool build_clip(void *context, size_t index, const struct lane *lane, error *err)
{
    const struct batch *batch = context;
    struct clip_job *job = &batch->clips.items[index];
    struct asset *asset = &job->result->asset;
    const struct prefab *prefab = job->root.prefab;
    reporter out = {lane->keep, &asset->warnings, asset->source};
    if (job->result->failure)
        return true;
    asset->rig = prefab ? prefab->rig : NULL;
    asset->rig_source = prefab ? prefab->path : NULL;
    if (prefab) {
        asset->rig_warnings = prefab->warnings;
        asset->rig_damage = prefab->damage;
    }
    const char *root = prefab ? prefab->objects.items[job->root.object].path : "";
    struct clip *clip = animation_to_clip(&out, &job->animation, asset->rig, root, err);
    if (clip && (resolve_sprites(batch, &out, clip) || fail_memory(err)))
        asset->clip = clip;
    else
        job->result->failure = keep_failure(lane->keep, asset->source, err);
    return true;
}

static bool fill_switch_lists(struct batch *batch)
{
    struct arena *arena = batch->project->arena;
    text_map *listed =
        arena_array(arena, batch->prefabs.list.count ? batch->project->source->path_count : 0, sizeof *listed);
    for (size_t i = 0; listed && i < batch->clips.count; i++) {
        const struct clip_job *job = &batch->clips.items[i];
        const struct asset *asset = &job->result->asset;
        if (asset->clip && asset->rig &&
            !rig_add_switches(arena, asset->rig, asset->clip, &listed[job->root.prefab->file]))
            return false;
    }
    return listed != NULL;
}

static void hand_over_rigs(struct batch *batch)
{
    for (unity_result *result = batch->results; result < batch->results + batch->count; result++) {
        if (result->failure || !unity_is_prefab(result->asset.source))
            continue;
        const struct prefab *prefab = batch->prefabs.by_file[source_find(batch->project->source, result->asset.source)];
        result->failure = prefab->failure;
        result->asset.rig = prefab->rig;
        result->asset.guid = prefab->guid;
        result->asset.original = prefab->original;
        result->asset.warnings = prefab->warnings;
    }
}

static bool read_batch(struct batch *batch, const char *const *paths, error *err)
{
    struct unity_project *project = batch->project;
    batch->results = arena_array(project->arena, batch->count, sizeof(unity_result));
    if (!batch->results)
        return fail_memory(err);
    for (size_t i = 0; i < batch->count; i++)
        if (!list_file(batch, paths[i], &batch->results[i]))
            return fail_memory(err);
    return project_spread(project, batch->clips.count, read_clip, batch, err) && find_rigs(batch, err) &&
           load_sprites(batch, err) && project_spread(project, batch->prefabs.list.count, build_rig, batch, err) &&
           project_spread(project, batch->clips.count, build_clip, batch, err) &&
           (fill_switch_lists(batch) || fail_memory(err));
}

unity_result *unity_read(struct unity_project *project, const unity_options *options, const char *const *paths,
                         size_t count, error *err)
{
    struct batch batch = {.project = project,
                          .options = options,
                          .count = count,
                          .prefabs = {.project = project},
                          .sprites = {.project = project, .bounds_only = options->bounds_only}};
    if (!read_batch(&batch, paths, err))
        return NULL;
    hand_over_rigs(&batch);
    return batch.results;
}
