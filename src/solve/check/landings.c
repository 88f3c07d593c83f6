#include "solve/check/landings.h"

#include "solve/landing/feet.h"
#include "solve/landing/frames.h"

/* An edge is still coming to rest while it moves by more than this share of the threshold in a frame. */
#define CREEP 0.01

double time_tolerance(const struct inspection *inspection, double time)
{
    const check_tolerances *given = &inspection->settings->tolerances;
    double frame = 1 / inspection->subject->clip->frame_rate;
    return (given->has_time ? given->time : fmax(frame, LEAST_TIME_TOLERANCE)) + rounding_of(time);
}

static double end_of_easing(const struct landing *found, double threshold)
{
    const struct landing_entry *first = answer_of(found), *last = first, *end = found->entries + found->entry_count;
    while (found->rule == RULE_SETTLE && last + 1 < end && last[1].path == first->path &&
           copysign(1, first->step) * last[1].step > CREEP * threshold)
        last++;
    return last->time;
}

static bool add_time(struct inspection *inspection, landings *all, landing_time time)
{
    landing_time *added = time.how ? list_add(inspection->arena, &all->times) : NULL;
    if (added)
        *added = time;
    return added || fail_memory(inspection->err);
}

static bool add_landing(struct inspection *inspection, const struct landing_query *query, landings *all)
{
    struct landing found;
    if (!find_landing(inspection->arena, inspection->subject, query, &found, inspection->err))
        return false;
    if (!found.moved) {
        if (!all->reason || query->measure == MEASURE_PIXELS)
            all->reason = found.reason;
        return true;
    }
    const char *how = arena_format(inspection->arena, "%s edge, %s, %s space, threshold %g", edge_names[query->edge],
                                   measure_names[query->measure], space_names[query->space], query->threshold);
    const struct landing_entry *entry = answer_of(&found);
    return add_time(inspection, all,
                    (landing_time){entry->time, end_of_easing(&found, query->threshold), entry->path, how});
}

bool measure_contacts(struct inspection *inspection, const text_list *parts, struct contacts *found)
{
    struct contact_query query = inspection->settings->contacts;
    query.measure = inspection->settings->landing.measure;
    query.alpha = inspection->settings->landing.alpha;
    if (parts && parts->count)
        query.parts = *parts;
    return find_contacts(inspection->arena, inspection->subject, &query, found, inspection->err);
}

/* A tail or a cape can swing on below the feet long after they are down. */
static bool add_last_footfall(struct inspection *inspection, landings *all)
{
    struct contacts found;
    if (!measure_contacts(inspection, NULL, &found))
        return false;
    const struct contact *last = found.list.count ? &found.list.items[found.list.count - 1] : NULL;
    return !last || isnan(last->down) ||
           add_time(inspection, all, (landing_time){last->down, last->down, last->part, "the last foot to come down"});
}

static bool has_images(const struct subject *subject)
{
    const sprite_table *sprites = &subject->clip->sprites;
    for (size_t i = 0; i < sprites->list.count; i++)
        if (!sprites->list.items[i].image)
            return false;
    return subject->images && sprites->list.count;
}

bool measure_landings(struct inspection *inspection, landings *all)
{
    const struct check_settings *settings = inspection->settings;
    const struct subject *subject = inspection->subject;
    struct landing_query query = settings->landing;
    bool posed = !settings->has_space && clip_moves_parts(subject->clip);
    *all = (landings){0};
    if (posed) {
        query.space = SPACE_WORLD;
        if (!add_landing(inspection, &query, all))
            return false;
        /* In a jointed character, sprite keys are faces and hands, which say nothing of a landing. */
        if (rig_has_feet(subject->rig))
            return query.path || query.edge != EDGE_BOTTOM || add_last_footfall(inspection, all);
        query.space = SPACE_LOCAL;
    }
    if (!add_landing(inspection, &query, all))
        return false;
    if (all->times.count || settings->has_measure || !has_images(subject))
        return true;
    query.measure = MEASURE_PIXELS;
    return add_landing(inspection, &query, all);
}

double distance_to(const landing_time *landing, double time)
{
    return fmax(0, fmax(landing->start - time, time - landing->end));
}

bool is_near_a_landing(const struct inspection *inspection, const landings *all, double time)
{
    for (size_t i = 0; i < all->times.count; i++)
        if (distance_to(&all->times.items[i], time) <= time_tolerance(inspection, time))
            return true;
    return false;
}

bool check_landing_time(struct inspection *inspection)
{
    double expected = inspection->settings->expected;
    landings all;
    if (!inspection->settings->has_expected)
        return true;
    if (!measure_landings(inspection, &all))
        return false;
    if (!all.times.count)
        return add_finding(inspection, inspection->settings->landing.path, expected,
                           "it should land at %.6g s, but no landing was found: %s", expected, all.reason);
    const landing_time *landing = all.times.items;
    return is_near_a_landing(inspection, &all, expected) ||
           add_finding(inspection, landing->part, landing->start, "it lands at %.6g s (%s), but should at %.6g s",
                       landing->start, landing->how, expected);
}
