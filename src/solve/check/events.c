/* Events, held against the measured landing and contacts. */
#include "solve/check/landings.h"
#include "solve/landing/feet.h"
#include "solve/landing/frames.h"

#include <strings.h>

static bool is_named(const struct event *event, const struct event_rule *rule)
{
    return strcasecmp(event->name, rule->name) == 0;
}

static bool report_unmeasured(struct inspection *inspection, const struct event_rule *rule, const struct event *event,
                              const char *reason)
{
    if (!rule->built_in)
        return add_finding(inspection, NULL, event->time, "the event '%s' has nothing to mark: %s", event->name,
                           reason);
    return notice_add(inspection->arena, &inspection->report->warnings, "event-unchecked",
                      "the event '%s' was not checked: %s", event->name, reason) ||
           fail_memory(inspection->err);
}

static bool report_miss(struct inspection *inspection, const struct event *event, const char *part, double late_by,
                        const char *mark)
{
    if (!mark)
        return fail_memory(inspection->err);
    return add_finding(inspection, part, event->time, "the event '%s' comes %.4g s %s %s", event->name, fabs(late_by),
                       late_by > 0 ? "after" : "before", mark);
}

/* A clip that bounces may have an event for each bounce, so one on the landing is enough. */
static bool check_landing_events(struct inspection *inspection, const struct event_rule *rule,
                                 const struct event *first)
{
    const struct clip *clip = inspection->subject->clip;
    landings all;
    if (!measure_landings(inspection, &all))
        return false;
    if (!all.times.count)
        return report_unmeasured(inspection, rule, first, all.reason);
    const landing_time *landing = all.times.items;
    const struct event *nearest = first;
    for (const struct event *event = first; event < clip->events.items + clip->events.count; event++) {
        if (!is_named(event, rule))
            continue;
        if (is_near_a_landing(inspection, &all, event->time))
            return true;
        if (distance_to(landing, event->time) < distance_to(landing, nearest->time))
            nearest = event;
    }
    return report_miss(inspection, nearest, landing->part, nearest->time - landing->start,
                       arena_format(inspection->arena, "the landing at %.6g s (%s)", landing->start, landing->how));
}

typedef struct {
    double time;
    const char *part;
} footfall;

typedef LIST(footfall) footfall_list;

static int compare_footfalls(const void *a, const void *b)
{
    double first = ((const footfall *)a)->time, second = ((const footfall *)b)->time;
    return (first > second) - (first < second);
}

static bool list_footfalls(struct inspection *inspection, const struct event_rule *rule, footfall_list *falls)
{
    struct contacts found;
    if (!measure_contacts(inspection, &rule->parts, &found))
        return false;
    for (size_t i = 0; i < found.list.count; i++) {
        const struct contact *contact = &found.list.items[i];
        double time = rule->marks == MARKS_DOWN ? contact->down : contact->up;
        /* A walk that is played once may open on a footstep. */
        if (isnan(time) && rule->marks == MARKS_DOWN && !isnan(contact->up))
            time = 0;
        if (isnan(time))
            continue;
        footfall *added = list_add(inspection->arena, falls);
        if (!added)
            return fail_memory(inspection->err);
        *added = (footfall){time, contact->part};
    }
    return sort_stable(inspection->arena, falls->items, falls->count, sizeof(footfall), compare_footfalls) ||
           fail_memory(inspection->err);
}

static double lateness(const struct clip *clip, double time, const footfall *fall)
{
    return clip->loop && clip->length > 0 ? remainder(time - fall->time, clip->length) : time - fall->time;
}

static bool check_contact_events(struct inspection *inspection, const struct event_rule *rule,
                                 const struct event *first)
{
    const struct clip *clip = inspection->subject->clip;
    const char *verb = rule->marks == MARKS_DOWN ? "comes down" : "lifts off";
    if (rule->built_in && !inspection->settings->contacts.parts.count && !rig_has_feet(inspection->subject->rig))
        return report_unmeasured(inspection, rule, first, "the clip has no rig with feet");
    footfall_list falls = {0};
    if (!list_footfalls(inspection, rule, &falls))
        return false;
    if (!falls.count)
        return report_unmeasured(inspection, rule, first, "no part both comes down and lifts off");

    size_t next = 0; /* events are sorted too; the neighbours of an end are across the seam */
    for (const struct event *event = first; event < clip->events.items + clip->events.count; event++) {
        while (next < falls.count && falls.items[next].time < event->time)
            next++;
        const footfall *before = &falls.items[(next + falls.count - 1) % falls.count];
        const footfall *after = &falls.items[next % falls.count];
        const footfall *nearest =
            fabs(lateness(clip, event->time, before)) < fabs(lateness(clip, event->time, after)) ? before : after;
        double late_by = lateness(clip, event->time, nearest);
        if (is_named(event, rule) && fabs(late_by) > time_tolerance(inspection, event->time) &&
            !report_miss(inspection, event, nearest->part, late_by,
                         arena_format(inspection->arena, "this part %s at %.6g s", verb, nearest->time)))
            return false;
    }
    return true;
}

static bool check_event_rule(struct inspection *inspection, const struct event_rule *rule)
{
    const struct clip *clip = inspection->subject->clip;
    for (size_t i = 0; i < clip->events.count; i++) {
        const struct event *first = &clip->events.items[i];
        if (is_named(first, rule))
            return rule->marks == MARKS_NOTHING ||
                   (rule->marks == MARKS_LANDING ? check_landing_events(inspection, rule, first)
                                                 : check_contact_events(inspection, rule, first));
    }
    return !rule->required || add_finding(inspection, NULL, 0, "the event '%s' is required, and missing", rule->name);
}

static bool is_overridden(const struct event_rule *latest, const struct event_rule *rule)
{
    while (strcasecmp(latest->name, rule->name) != 0)
        latest = latest->earlier;
    return latest != rule;
}

bool check_event_times(struct inspection *inspection)
{
    const struct clip *clip = inspection->subject->clip;
    const struct event_rule *latest = inspection->settings->events;
    for (const struct event_rule *rule = latest; rule; rule = rule->earlier)
        if ((rule->required || clip->events.count) && !is_overridden(latest, rule) &&
            !check_event_rule(inspection, rule))
            return false;
    for (size_t i = 0; i < clip->events.count; i++) {
        const struct event *event = &clip->events.items[i];
        if (event->time > clip->length + rounding_of(clip->length) &&
            !add_finding(inspection, NULL, event->time,
                         "the event '%s' lies after the clip's end at %.6g s, so it never fires", event->name,
                         clip->length))
            return false;
    }
    return true;
}
