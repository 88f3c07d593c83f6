#include "solve/landing/contacts.h"

#include "solve/landing/feet.h"
#include "solve/landing/footfalls.h"
#include "solve/landing/stage.h"
#include "solve/sample.h"

/* The default tolerance: a share of the part's rise, within bounds in units. */
#define TOLERANCE_SHARE 0.05
#define LEAST_TOLERANCE 0.005
#define GREATEST_TOLERANCE 0.05

struct survey {
    struct arena *arena;
    const struct clip *clip;
    struct stage stage;
    moment_list moments;
    bool *pictured;  /* by part: it or one below it can show a sprite */
    height *heights; /* one row a foot, one column a moment */
    struct contacts *found;
};

static bool add_foot(struct survey *survey, size_t part)
{
    if (survey->stage.watched[part])
        return true;
    survey->stage.watched[part] = true;
    struct foot *foot = list_add(survey->arena, &survey->found->feet);
    if (foot)
        *foot = (struct foot){survey->stage.rig->parts.items[part].path, part};
    return foot != NULL;
}

static bool add_feet_where(struct survey *survey, bool (*is_foot)(const struct rig *, size_t))
{
    for (size_t i = 0; i < survey->stage.rig->parts.count; i++)
        if (is_foot(survey->stage.rig, i) && !add_foot(survey, i))
            return false;
    return true;
}

static bool guess_feet(struct survey *survey)
{
    struct contacts *found = survey->found;
    if (!add_feet_where(survey, is_pinned_anchor) || (!found->feet.count && !add_feet_where(survey, is_named_foot)))
        return false;
    if (found->feet.count)
        return true;
    return add_foot(survey, 0) &&
           (!survey->stage.gauge->subject->rig ||
            notice_add(survey->arena, &found->warnings, "no-feet",
                       "the rig has no pinned anchor and no part named like a foot, so the whole picture was "
                       "measured; name the feet with part"));
}

static bool choose_feet(struct survey *survey, const text_list *names, error *err)
{
    for (size_t i = 0; i < names->count; i++) {
        size_t part;
        if (!stage_find(&survey->stage, names->items[i], &part, err) ||
            (part == NO_PART && !rig_resolve(survey->stage.rig, names->items[i], &part, err)))
            return false;
        if (!add_foot(survey, part))
            return fail_memory(err);
    }
    return names->count || guess_feet(survey) || fail_memory(err);
}

static void mark_pictured(struct survey *survey)
{
    const struct rig *rig = survey->stage.rig;
    for (size_t i = 0; i < survey->clip->tracks.count; i++) {
        const struct track *track = &survey->clip->tracks.items[i];
        size_t part = track->property == PROPERTY_SPRITE ? track_part(rig, track) : NO_PART;
        for (size_t k = 0; part != NO_PART && k < track->keys.count && !survey->pictured[part]; k++)
            survey->pictured[part] = find_sprite(survey->clip, rig, track->keys.items[k].value.sprite) != NULL;
    }
    for (size_t i = rig->parts.count; i-- > 0;) {
        const struct part *part = &rig->parts.items[i];
        survey->pictured[i] |= part->rest.drawn && find_sprite(survey->clip, rig, part->rest.sprite);
        if (i > 0)
            survey->pictured[part->parent] |= survey->pictured[i];
    }
}

static double height_of(const struct survey *survey, size_t part)
{
    if (!survey->pictured[part])
        return survey->stage.world[part].ty;
    return box_is_empty(survey->stage.outlines[part]) ? NAN : survey->stage.outlines[part].bottom;
}

static bool measure_moment(struct survey *survey, size_t index, error *err)
{
    const moment *when = &survey->moments.items[index];
    const struct foot *feet = survey->found->feet.items;
    size_t foot_count = survey->found->feet.count, stride = survey->moments.count;
    if (!stage_pose(&survey->stage, when->at, err))
        return false;
    for (size_t i = 0; i < foot_count; i++) {
        double now = height_of(survey, feet[i].part);
        survey->heights[i * stride + index] = (height){now, now};
    }
    if (!when->keyed)
        return true;
    if (!stage_pose(&survey->stage, when->time - 2 * rounding_of(when->time), err))
        return false;
    for (size_t i = 0; i < foot_count; i++)
        survey->heights[i * stride + index].just_before = height_of(survey, feet[i].part);
    return true;
}

static bool measure_heights(struct survey *survey, error *err)
{
    size_t foot_count = survey->found->feet.count;
    if (!list_moments(survey->arena, survey->clip, survey->stage.rig, true, &survey->moments, err))
        return false;
    if (foot_count * survey->moments.count > MOST_CONTACT_HEIGHTS)
        return fail(err, ERROR_TOO_LARGE, "%zu parts at %zu moments are more than %d heights; ask about fewer parts",
                    foot_count, survey->moments.count, MOST_CONTACT_HEIGHTS);
    survey->pictured = arena_array(survey->arena, survey->stage.rig->parts.count, sizeof(bool));
    survey->heights = arena_raw(survey->arena, foot_count * survey->moments.count, sizeof(height));
    if (!survey->pictured || !survey->heights)
        return fail_memory(err);
    mark_pictured(survey);
    for (size_t i = 0; i < survey->moments.count; i++)
        if (!measure_moment(survey, i, err))
            return false;
    return true;
}

/* A planted foot that sinks between its keys has gone through the ground, not found a lower one. */
static void settle_ground(const struct survey *survey, const struct contact_query *query, const planted_spans *spans,
                          const height *heights, struct foot *foot)
{
    double lowest = NAN, highest = NAN;
    size_t span = 0;
    for (size_t i = 0; i < survey->moments.count; i++) {
        const moment *when = &survey->moments.items[i];
        while (span < spans->count && spans->items[span].end <= when->at + rounding_of(when->at))
            span++;
        bool planted = span < spans->count && spans->items[span].start + rounding_of(when->at) < when->at;
        if (!planted)
            lowest = fmin(lowest, heights[i].now);
        highest = fmax(highest, heights[i].now);
    }
    foot->ground = query->has_ground ? query->ground : lowest;
    foot->tolerance = query->has_tolerance
                          ? query->tolerance
                          : fmin(fmax(TOLERANCE_SHARE * (highest - lowest), LEAST_TOLERANCE), GREATEST_TOLERANCE);
}

static int compare_contacts(const void *a, const void *b)
{
    double first = fmax(((const struct contact *)a)->down, -1), second = fmax(((const struct contact *)b)->down, -1);
    return (first > second) - (first < second);
}

static bool list_contacts(struct survey *survey, const struct contact_query *query, const clip_motion *motion)
{
    struct contacts *found = survey->found;
    for (size_t i = 0; i < found->feet.count; i++) {
        struct foot *foot = &found->feet.items[i];
        const height *heights = survey->heights + i * survey->moments.count;
        planted_spans spans = {0};
        if (is_pinned_anchor(survey->stage.rig, foot->part) &&
            !find_planted_spans(survey->arena, motion, foot->part, 0, &spans))
            return false;
        settle_ground(survey, query, &spans, heights, foot);
        if (!add_footfalls(survey->arena, survey->clip, &survey->moments, heights, foot, found))
            return false;
    }
    return sort_stable(survey->arena, found->list.items, found->list.count, sizeof(struct contact), compare_contacts);
}

bool find_contacts(struct arena *arena, const struct subject *subject, const struct contact_query *query,
                   struct contacts *found, error *err)
{
    *found = (struct contacts){0};
    struct gauge gauge = {arena, subject, query->measure, query->alpha, &found->warnings};
    struct survey survey = {.arena = arena, .clip = subject->clip, .found = found};
    clip_motion motion;
    return stage_open(&survey.stage, &gauge, err) && choose_feet(&survey, &query->parts, err) &&
           stage_prepare(&survey.stage, err) && measure_heights(&survey, err) &&
           follow_feet(arena, survey.stage.rig, survey.clip, &motion, err) &&
           (list_contacts(&survey, query, &motion) || fail_memory(err));
}
