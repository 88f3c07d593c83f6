/* Temporary: lets the program link while its operations are written. */
#include <stdio.h>
#include "cli/command.h"
#include "ops/operations.h"

#define OPERATION(name)                                                                                                \
    __attribute__((weak)) bool name(struct call *call, error *err)                                                     \
    {                                                                                                                  \
        (void)call;                                                                                                    \
        *err = (error){ERROR_SYSTEM, "", #name " is not built yet"}; return false;                                                     \
    }
#define COMMAND(name)                                                                                                  \
    __attribute__((weak)) int name(struct invocation *invocation)                                                      \
    {                                                                                                                  \
        (void)invocation; return puts(#name " is not built yet") ? 2 : 2;                                                    \
    }
OPERATION(op_pose_stored)
OPERATION(op_pose_inline)
OPERATION(op_list_rigs)
OPERATION(op_get_rig)
OPERATION(op_put_rig)
OPERATION(op_delete_rig)
OPERATION(op_list_clips)
OPERATION(op_get_clip)
OPERATION(op_put_clip)
OPERATION(op_delete_clip)
OPERATION(op_put_image)
OPERATION(op_get_image)
OPERATION(op_set_keys)
OPERATION(op_edit_clip)
OPERATION(op_edit_rig)
OPERATION(op_bake)
OPERATION(op_rig_revisions)
OPERATION(op_rig_revision)
OPERATION(op_undo_rig)
OPERATION(op_redo_rig)
OPERATION(op_clip_revisions)
OPERATION(op_clip_revision)
OPERATION(op_undo_clip)
OPERATION(op_redo_clip)
OPERATION(op_keyframes)
OPERATION(op_last_moving_frame)
OPERATION(op_last_moving_frame_inline)
OPERATION(op_contacts)
OPERATION(op_check)
OPERATION(op_import)
OPERATION(op_export_clip)
OPERATION(op_export_rig)
OPERATION(op_plot)
COMMAND(command_serve)
COMMAND(command_landing)
COMMAND(command_check)
COMMAND(command_import)
COMMAND(command_export)
COMMAND(command_backup)
COMMAND(command_health)
#include "solve/posing/gesture.h"
__attribute__((weak)) bool apply_gesture(struct arena *a, const struct rig *r, const struct gesture *g, part_state *l, property_set *c, struct outcome *o, error *err)
{ (void)a, (void)r, (void)g, (void)l, (void)c, (void)o; *err = (error){ERROR_SYSTEM, "", "the solver is not built yet"}; return false; }

#include "formats/unity/project.h"
#include "render/report.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define MISSING(what) (*err = (error){ERROR_SYSTEM, "", what " is not built yet"}, 0)
__attribute__((weak)) bool describe_landing(struct arena *scratch, struct arena *keep, const char *source, const motion_plot *plot, const notice_list *warnings, report_entry *entry, error *err) { return MISSING("the report"); }
__attribute__((weak)) void write_report(const struct landing_query *query, const report_entry *entries, size_t count, buffer *out) {}
__attribute__((weak)) struct unity_project *unity_project_open(struct arena *arena, const struct source *source, parallel_runner *runner, error *err) { (void)MISSING("the Unity reader"); return NULL; }
__attribute__((weak)) unity_result *unity_read(struct unity_project *project, const unity_options *options, const char *const *paths, size_t count, error *err) { (void)MISSING("the Unity reader"); return NULL; }
#include "formats/unity/export/anim_export.h"
__attribute__((weak)) bool export_anim(struct arena *arena, const anim_export *input, buffer *out, notice_list *notices, error *err) { return MISSING("the .anim writer"); }
