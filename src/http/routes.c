#include "http/routes.h"

#include "http/events.h"
#include "http/metrics.h"
#include "http/pages.h"
#include "ops/operations.h"

/* The first match wins, and the busiest come first. */
const struct route routes[] = {
    {METHOD_POST, "/v1/rigs/{id}/{op}", op_pose_stored, ACCESS_READ, LANE_READ, ROUTE_QUICK},
    {METHOD_POST, "/v1/solve/{op}", op_pose_inline, ACCESS_READ, LANE_READ, ROUTE_QUICK},

    {METHOD_GET, "/v1/clips/{id}/last-moving-frame", op_last_moving_frame, ACCESS_READ, LANE_READ, ROUTE_QUICK},
    {METHOD_POST, "/v1/solve/last-moving-frame", op_last_moving_frame_inline, ACCESS_READ, LANE_READ, ROUTE_QUICK},
    {METHOD_GET, "/v1/clips/{id}/keyframes", op_keyframes, ACCESS_READ, LANE_READ, ROUTE_QUICK},
    {METHOD_GET, "/v1/clips/{id}/contacts", op_contacts, ACCESS_READ, LANE_READ},
    {METHOD_GET, "/v1/clips/{id}/check", op_check, ACCESS_READ, LANE_READ},

    {METHOD_GET, "/v1/rigs", op_list_rigs, ACCESS_READ, LANE_READ},
    {METHOD_GET, "/v1/rigs/{id}", op_get_rig, ACCESS_READ, LANE_READ},
    {METHOD_PUT, "/v1/rigs/{id}", op_put_rig, ACCESS_WRITE, LANE_WRITE},
    {METHOD_DELETE, "/v1/rigs/{id}", op_delete_rig, ACCESS_WRITE, LANE_WRITE},
    {METHOD_POST, "/v1/rigs/{id}/edit", op_edit_rig, ACCESS_WRITE, LANE_WRITE},
    {METHOD_POST, "/v1/rigs/{id}/undo", op_undo_rig, ACCESS_WRITE, LANE_WRITE},
    {METHOD_POST, "/v1/rigs/{id}/redo", op_redo_rig, ACCESS_WRITE, LANE_WRITE},
    {METHOD_GET, "/v1/rigs/{id}/revisions", op_rig_revisions, ACCESS_READ, LANE_READ},
    {METHOD_GET, "/v1/rigs/{id}/revisions/{revision}", op_rig_revision, ACCESS_READ, LANE_READ},
    {METHOD_GET, "/v1/rigs/{id}/export", op_export_rig, ACCESS_READ, LANE_JOB},

    {METHOD_GET, "/v1/clips", op_list_clips, ACCESS_READ, LANE_READ},
    {METHOD_GET, "/v1/clips/{id}", op_get_clip, ACCESS_READ, LANE_READ},
    {METHOD_PUT, "/v1/clips/{id}", op_put_clip, ACCESS_WRITE, LANE_WRITE},
    {METHOD_DELETE, "/v1/clips/{id}", op_delete_clip, ACCESS_WRITE, LANE_WRITE},
    {METHOD_POST, "/v1/clips/{id}/keys", op_set_keys, ACCESS_WRITE, LANE_WRITE},
    {METHOD_POST, "/v1/clips/{id}/edit", op_edit_clip, ACCESS_WRITE, LANE_WRITE},
    {METHOD_POST, "/v1/clips/{id}/undo", op_undo_clip, ACCESS_WRITE, LANE_WRITE},
    {METHOD_POST, "/v1/clips/{id}/redo", op_redo_clip, ACCESS_WRITE, LANE_WRITE},
    {METHOD_POST, "/v1/clips/{id}/bake", op_bake, ACCESS_WRITE, LANE_JOB},
    {METHOD_GET, "/v1/clips/{id}/revisions", op_clip_revisions, ACCESS_READ, LANE_READ},
    {METHOD_GET, "/v1/clips/{id}/revisions/{revision}", op_clip_revision, ACCESS_READ, LANE_READ},
    {METHOD_GET, "/v1/clips/{id}/export", op_export_clip, ACCESS_READ, LANE_JOB},
    {METHOD_GET, "/v1/clips/{id}/plot", op_plot, ACCESS_READ, LANE_JOB},

    {METHOD_POST, "/v1/images", op_put_image, ACCESS_WRITE, LANE_JOB, ROUTE_UPLOAD},
    {METHOD_GET, "/v1/images/{sha256}", op_get_image, ACCESS_READ, LANE_READ},
    {METHOD_POST, "/v1/imports", op_import, ACCESS_WRITE, LANE_JOB, ROUTE_UPLOAD},

    {METHOD_GET, "/v1/events", open_events, ACCESS_READ, LANE_READ, ROUTE_QUICK},
    {METHOD_GET, "/v1/access", show_access, ACCESS_READ, LANE_READ, ROUTE_QUICK},
    {METHOD_GET, "/", show_editor, ACCESS_OPEN, LANE_READ, ROUTE_QUICK},
    {METHOD_GET, "/editor/{file}", show_editor, ACCESS_OPEN, LANE_READ, ROUTE_QUICK},
    {METHOD_GET, "/healthz", show_health, ACCESS_OPEN, LANE_READ, ROUTE_QUICK},
    {METHOD_GET, "/openapi.json", show_api, ACCESS_READ, LANE_READ, ROUTE_QUICK},
    {METHOD_GET, "/schema/json/{file}", show_schema, ACCESS_READ, LANE_READ, ROUTE_QUICK},
    {METHOD_GET, "/metrics", show_metrics, ACCESS_READ, LANE_READ, ROUTE_QUICK},
};

const size_t route_count = COUNT(routes);
