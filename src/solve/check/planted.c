/* Planted feet that slide or sink between their keys. */
#include "solve/check/inspection.h"
#include "solve/landing/feet.h"

static const char *manner_of(vec2 offset)
{
    if (fabs(offset.x) > fabs(offset.y))
        return "slides";
    return offset.y < 0 ? "sinks" : "rises";
}

static bool check_foot(struct inspection *inspection, const clip_motion *motion, size_t foot)
{
    planted_spans spans = {0};
    if (!find_planted_spans(inspection->arena, motion, foot, 0, &spans))
        return fail_memory(inspection->err);
    for (const planted_span *span = spans.items; span && span < spans.items + spans.count; span++) {
        drift strayed = span_drift(motion, foot, span);
        if (strayed.distance > inspection->settings->tolerances.drift + EQUAL_WITHIN &&
            !add_finding(inspection, motion->rig->parts.items[foot].path, strayed.time,
                         "it is planted from %.6g s to %.6g s but %s by %.4f between those keys; bake the clip",
                         span->start, span->end, manner_of(strayed.offset), strayed.distance))
            return false;
    }
    return true;
}

bool check_planted_feet(struct inspection *inspection)
{
    const struct rig *rig = inspection->subject->rig;
    clip_motion motion;
    if (!rig)
        return true;
    if (!follow_feet(inspection->arena, rig, inspection->subject->clip, &motion, inspection->err))
        return false;
    for (size_t i = 0; i < rig->parts.count; i++)
        if (is_pinned_anchor(rig, i) && !check_foot(inspection, &motion, i))
            return false;
    return true;
}
