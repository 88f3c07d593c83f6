#include "solve/landing/footfalls.h"

typedef struct {
    const moment_list *moments;
    const height *heights;
    double ground;
    double touching; /* at or below this, the part is down */
    double lifted;   /* it must pass this to be up again, so that a wobble is not a run of steps */
} trail;

/* The tolerance catches an eased foot early, so follow its way down (`way` +1) or its way up backwards (-1), as far as
 * a key or the ground. */
static size_t follow_down(const trail *foot, size_t at, size_t end, int way)
{
    for (; at != end; at += (size_t)way) {
        double here = foot->heights[at].now;
        if (foot->moments->items[at].keyed || here <= foot->ground || !(foot->heights[at + (size_t)way].now < here))
            break;
    }
    return at;
}

/* The contact that starts at `*at`, which moves on to the moment at which the part is clear of the ground. */
static struct contact trace_contact(const trail *foot, size_t *at)
{
    const moment *moments = foot->moments->items;
    size_t first = *at, last = first, count = foot->moments->count;
    for (; *at < count && !(foot->heights[*at].now > foot->lifted); ++*at)
        if (foot->heights[*at].now <= foot->touching)
            last = *at;

    struct contact contact = {.down = NAN, .up = NAN};
    if (first > 0) {
        first = follow_down(foot, first, last, +1);
        contact.down = moments[first].time;
    }
    if (*at < count) {
        bool jumps = foot->heights[last + 1].just_before <= foot->touching;
        contact.up = moments[jumps ? last + 1 : follow_down(foot, last, first, -1)].time;
    }
    return contact;
}

/* In a loop the start follows the end, so only a part that never lifts has no times. Gives the new count. */
static size_t close_loop(struct contact *contacts, size_t count, double length)
{
    struct contact *first = contacts, *last = contacts + count - 1;
    if (count == 1 && isnan(first->down) && isnan(first->up))
        return count;
    if (!isnan(first->down) || !isnan(last->up)) {
        first->down = isnan(first->down) ? 0 : first->down;
        last->up = isnan(last->up) ? length : last->up;
        return count;
    }
    first->down = last->down < length ? last->down : 0;
    first->up = first->up == 0 && first->down > 0 ? length : first->up;
    first->duration += last->duration;
    return count - 1;
}

bool add_footfalls(struct arena *arena, const struct clip *clip, const moment_list *moments, const height *heights,
                   const struct foot *foot, struct contacts *found)
{
    double touching = foot->ground + foot->tolerance + EQUAL_WITHIN;
    trail walked = {moments, heights, foot->ground, touching, touching + foot->tolerance};
    size_t start = found->list.count;
    for (size_t at = 0; at < moments->count; at++) {
        if (!(heights[at].now <= touching))
            continue;
        struct contact *contact = list_add(arena, &found->list);
        if (!contact)
            return false;
        *contact = trace_contact(&walked, &at);
        contact->part = foot->path;
        contact->duration =
            (isnan(contact->up) ? clip->length : contact->up) - (isnan(contact->down) ? 0 : contact->down);
    }
    if (clip->loop && found->list.count > start)
        found->list.count = start + close_loop(found->list.items + start, found->list.count - start, clip->length);
    return true;
}
