/* An export patches the clip's source file. A clip made here patches an empty one. */
#include "base/text.h"
#include "formats/unity/anim.h"
#include "formats/unity/export/items.h"
#include "formats/unity/export/rewrite.h"
#include "formats/unity/export/scalars.h"

enum { WRAP_ONCE = 1, WRAP_LOOP = 2 };

static const char empty_clip[] = "%YAML 1.1\n"
                                 "%TAG !u! tag:unity3d.com,2011:\n"
                                 "--- !u!74 &7400000\n"
                                 "AnimationClip:\n"
                                 "  m_ObjectHideFlags: 0\n"
                                 "  m_CorrespondingSourceObject: {fileID: 0}\n"
                                 "  m_PrefabInstance: {fileID: 0}\n"
                                 "  m_PrefabAsset: {fileID: 0}\n"
                                 "  m_Name: Clip\n"
                                 "  serializedVersion: 6\n"
                                 "  m_Legacy: 0\n"
                                 "  m_Compressed: 0\n"
                                 "  m_UseHighQualityCurve: 1\n"
                                 "  m_RotationCurves: []\n"
                                 "  m_CompressedRotationCurves: []\n"
                                 "  m_EulerCurves: []\n"
                                 "  m_PositionCurves: []\n"
                                 "  m_ScaleCurves: []\n"
                                 "  m_FloatCurves: []\n"
                                 "  m_PPtrCurves: []\n"
                                 "  m_SampleRate: 60\n"
                                 "  m_WrapMode: 0\n"
                                 "  m_Bounds:\n"
                                 "    m_Center: {x: 0, y: 0, z: 0}\n"
                                 "    m_Extent: {x: 0, y: 0, z: 0}\n"
                                 "  m_ClipBindingConstant:\n"
                                 "    genericBindings: []\n"
                                 "    pptrCurveMapping: []\n"
                                 "  m_AnimationClipSettings:\n"
                                 "    serializedVersion: 2\n"
                                 "    m_AdditiveReferencePoseClip: {fileID: 0}\n"
                                 "    m_AdditiveReferencePoseTime: 0\n"
                                 "    m_StartTime: 0\n"
                                 "    m_StopTime: 0\n"
                                 "    m_OrientationOffsetY: 0\n"
                                 "    m_Level: 0\n"
                                 "    m_CycleOffset: 0\n"
                                 "    m_HasAdditiveReferencePose: 0\n"
                                 "    m_LoopTime: 0\n"
                                 "    m_LoopBlend: 0\n"
                                 "    m_LoopBlendOrientation: 0\n"
                                 "    m_LoopBlendPositionY: 0\n"
                                 "    m_LoopBlendPositionXZ: 0\n"
                                 "    m_KeepOriginalOrientation: 0\n"
                                 "    m_KeepOriginalPositionY: 1\n"
                                 "    m_KeepOriginalPositionXZ: 0\n"
                                 "    m_HeightFromFeet: 0\n"
                                 "    m_Mirror: 0\n"
                                 "  m_EditorCurves: []\n"
                                 "  m_EulerEditorCurves: []\n"
                                 "  m_HasGenericRootTransform: 0\n"
                                 "  m_HasMotionFloatCurves: 0\n"
                                 "  m_Events: []\n";

static void set_number(struct patch *patch, const struct node *map, const char *key, double number)
{
    yaml_float(&patch->text, number);
    patch_set_value(patch, map, key);
}

static bool length_changed(const anim_export *input)
{
    return (float)input->clip->length != (float)input->imported->length;
}

static void rewrite_timing(struct export_job *job)
{
    struct patch *patch = &job->patch;
    const struct clip *clip = job->input.clip, *imported = job->input.imported;
    const struct node *settings = node_get(patch->body, "m_AnimationClipSettings");
    double start = 0, legacy = 0;
    unity_number(node_text(settings, "m_StartTime"), &start);
    unity_number(node_text(patch->body, "m_Legacy"), &legacy);
    if ((float)clip->frame_rate != (float)imported->frame_rate)
        set_number(patch, patch->body, "m_SampleRate", clip->frame_rate);
    if (clip->loop != imported->loop && legacy != 0)
        set_number(patch, patch->body, "m_WrapMode", clip->loop ? WRAP_LOOP : WRAP_ONCE);
    if (!length_changed(&job->input) && clip->loop == imported->loop)
        return;
    if (!settings) {
        buffer_text(&patch->text, "  m_AnimationClipSettings:\n    m_StartTime: 0\n    m_StopTime: ");
        yaml_float(&patch->text, clip->length);
        buffer_format(&patch->text, "\n    m_LoopTime: %d\n", clip->loop);
        patch_add_member(patch);
        return;
    }
    if (length_changed(&job->input))
        set_number(patch, settings, "m_StopTime", start + clip->length);
    set_number(patch, settings, "m_LoopTime", clip->loop);
}

static bool moves_root(const struct target *target)
{
    bool moves = false;
    for (property which = PROPERTY_X; which <= PROPERTY_ROTATION; which++)
        moves |= target->tracks[which] && target->edited & PROPERTY_BIT(which);
    return moves && !*target->unity_path;
}

/* The name of what an item animates that no track follows, or NULL. */
static const char *unmodelled_motion(const source_item *item)
{
    if (item->list == SECTION_POSITIONS || item->list == SECTION_SCALES) {
        const struct node *keys = node_at(item->node, "curve.m_Curve");
        each_child (key, keys)
            if (!text_equal(node_text(node_get(key, "value"), "z"), node_text(node_get(keys->first, "value"), "z")))
                return item->list == SECTION_POSITIONS ? "m_LocalPosition.z" : "m_LocalScale.z";
    }
    const struct node *keys = node_at(item->node, item->list == SECTION_FLOATS ? "curve.m_Curve" : "curve");
    bool is_played = item->list == SECTION_FLOATS || item->list == SECTION_REFERENCES;
    return is_played && item->kind == CURVE_OTHER && keys && keys->count > 1 ? node_text(item->node, "attribute")
                                                                             : NULL;
}

static bool report_kept_timing(struct export_job *job, const struct target *target)
{
    for (size_t i = 0; length_changed(&job->input) && i < target->items.count; i++) {
        const char *attribute = unmodelled_motion(&target->items.items[i]);
        if (attribute && !notice_add(job->arena, job->notices, "curve-not-retimed",
                                     "the clip's length changed, but %s of '%s' is not modelled and keeps its times; "
                                     "check it in Unity",
                                     attribute, target->path))
            return false;
    }
    return true;
}

static bool rewrite_target(struct export_job *job, const struct target *target, error *err)
{
    rename_items(job, target);
    if (moves_root(target) && !find_item(target, SECTION_BINDINGS, CURVE_POSITION, 0) &&
        node_get(job->patch.body, "m_HasGenericRootTransform"))
        set_number(&job->patch, job->patch.body, "m_HasGenericRootTransform", 1);
    return rewrite_transform(job, target, err) && rewrite_look(job, target, err) &&
           (report_kept_timing(job, target) || fail_memory(err));
}

static bool open_source(struct export_job *job, error *err)
{
    anim_export *input = &job->input;
    bytes file = input->source.size ? input->source : (bytes){empty_clip, sizeof empty_clip - 1};
    if (!input->source.size || !input->imported)
        input->imported = unity_clip_from_bytes(job->arena, file, input->rig, input->clip->root, err);
    if (!input->imported || !patch_open(job->arena, file, &job->patch, err))
        return err->kind != ERROR_OVER_BUDGET && fail(err, err->kind, "the imported .anim: %s", err->message);
    if (!input->source.size && input->name) {
        yaml_text(&job->patch.text, input->name);
        patch_set_value(&job->patch, job->patch.body, "m_Name");
    }
    return true;
}

static bool check_size(const struct export_job *job, error *err)
{
    size_t count = 0;
    for (size_t i = 0; i < job->targets.count; i++) {
        const struct target *target = &job->targets.items[i];
        for (property which = 0; which < PROPERTY_COUNT; which++)
            if (target->tracks[which] && target->edited & PROPERTY_BIT(which))
                count += target->tracks[which]->keys.count;
    }
    return count <= MOST_ANIM_KEYS ||
           fail(err, ERROR_TOO_LARGE, "its new and edited tracks have %zu keys, and a .anim takes %d; split the clip",
                count, MOST_ANIM_KEYS);
}

static bool run_job(struct export_job *job, buffer *out, error *err)
{
    if (!open_source(job, err) || !find_targets(job, err) || !check_size(job, err))
        return false;
    for (size_t i = 0; i < job->targets.count; i++)
        if (!rewrite_target(job, &job->targets.items[i], err))
            return false;
    rewrite_timing(job);
    return rewrite_sprites(job, err) && rewrite_events(job, err) && patch_apply(&job->patch, out, err);
}

bool export_anim(struct arena *arena, const anim_export *input, buffer *out, notice_list *notices, error *err)
{
    struct export_job job = {.arena = arena, .input = *input, .notices = notices};
    bool done = run_job(&job, out, err);
    patch_close(&job.patch);
    return done;
}
