/* Everything that a route can do. api/openapi.json describes each. */
#pragma once

#include "ops/call.h"

/* Posing: `detail` is the op on a stored rig, and `id` the op on an inline one. */
operation op_pose_stored, op_pose_inline;

/* Documents and images. */
operation op_list_rigs, op_get_rig, op_put_rig, op_delete_rig;
operation op_list_clips, op_get_clip, op_put_clip, op_delete_clip;
operation op_put_image, op_get_image;

/* Edits. */
operation op_set_keys, op_edit_clip, op_edit_rig, op_bake;

/* History: `detail` is the revision to read. */
operation op_rig_revisions, op_rig_revision, op_undo_rig, op_redo_rig;
operation op_clip_revisions, op_clip_revision, op_undo_clip, op_redo_clip;

/* Landing. */
operation op_keyframes, op_last_moving_frame, op_last_moving_frame_inline, op_contacts, op_check;

/* In and out. */
operation op_import, op_export_clip, op_export_rig, op_plot;
