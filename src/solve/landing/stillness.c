/* Why nothing moved, and what to try instead. */
#include "base/text.h"
#include "solve/landing/frames.h"
#include "solve/landing/series.h"

struct inquest {
    const struct gauge *gauge;
    const struct landing_query *query;
    const struct series *series;
    struct landing *found;
    const char *world_hint; /* ends a reason when transforms move what the query does not see; else empty */
};

#define conclude(inquest, why, ...)                                                                                    \
    ((inquest)->found->code = (why),                                                                                   \
     ((inquest)->found->reason = arena_format((inquest)->gauge->arena, __VA_ARGS__)) != NULL)

/* A user who types a last name means that part, however many edits away its whole path is. */
static void offer_path(nearest_word *search, const char **by_last_name, const char *path)
{
    nearest_offer(search, path);
    if (!*by_last_name && text_equal(last_name(path), search->typed))
        *by_last_name = path;
}

static bool explain_missing_part(const struct inquest *inquest)
{
    const struct rig *rig = inquest->series->rig;
    nearest_word search = {.typed = inquest->query->path, .best = "", .distance = SIZE_MAX};
    const char *named = NULL;
    for (size_t i = 0; i < rig->parts.count; i++)
        offer_path(&search, &named, rig->parts.items[i].path);
    const char *best = named ? named : search.best;
    return conclude(inquest, CODE_NO_SUCH_PATH, "no part has the path '%s'; there is '%s'%s", search.typed, best,
                    *best ? "" : ", the root");
}

static bool explain_missing_track(const struct inquest *inquest)
{
    const struct clip *clip = inquest->gauge->subject->clip;
    nearest_word search = {.typed = inquest->query->path};
    const char *named = NULL;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        if (text_equal(track->path, search.typed))
            return conclude(inquest, CODE_NO_SUCH_PATH, "the path '%s' has tracks but no sprite keys; try space=world",
                            search.typed);
        if (track->property == PROPERTY_SPRITE)
            offer_path(&search, &named, track->path);
    }
    if (!search.best)
        return conclude(inquest, CODE_NO_SUCH_PATH, "no track has the path '%s', and the clip has no sprite keys%s",
                        search.typed, inquest->world_hint);
    const char *best = named ? named : search.best;
    return conclude(inquest, CODE_NO_SUCH_PATH, "no track has the path '%s'; there is '%s'%s", search.typed, best,
                    *best ? "" : ", the root");
}

static bool explain_no_edges(const struct inquest *inquest)
{
    const struct gauge *gauge = inquest->gauge;
    if (gauge->dangling.count && !gauge->resolved)
        return conclude(inquest, CODE_UNRESOLVED,
                        "none of its sprites exists (%zu dangling); restore the missing images or sprites",
                        gauge->dangling.count);
    if (gauge->resolved && gauge->measure == MEASURE_PIXELS)
        return conclude(inquest, CODE_NOTHING_DRAWN, "no frame shows a pixel with alpha above %g; %s", gauge->alpha,
                        gauge->alpha > 0 ? "try a lower alpha" : "look for hidden layers, or try measure=bounds");
    if (inquest->query->space == SPACE_LOCAL)
        return conclude(inquest, CODE_NOTHING_DRAWN, "every sprite key is null; key a sprite, or try another path");
    return conclude(inquest, CODE_NOTHING_DRAWN, "no sprite is ever visible there; %s",
                    gauge->subject->rig ? "try another path, or ask for the contacts of a part that has no picture"
                                        : "the clip has no rig to give it sprites, so name one with rig");
}

static bool explain_no_steps(const struct inquest *inquest)
{
    if (inquest->series->count > inquest->series->path_count)
        return conclude(inquest, "only-gaps",
                        "no two frames in a row have a picture, and no movement spans a gap; look for null, clear or "
                        "dangling sprites");
    if (inquest->query->space == SPACE_WORLD)
        return conclude(inquest, "single-key", "the clip has no length, so there is one sample; key a later pose");
    return conclude(inquest, "single-key", "there is only one sprite key%s, and a movement takes two%s",
                    inquest->series->path_count > 1 ? " on each path" : "", inquest->world_hint);
}

static bool explain_fixed_edge(const struct inquest *inquest, size_t frames)
{
    const struct landing_query *query = inquest->query;
    const char *pixels_hint = query->measure == MEASURE_BOUNDS ? "measure=pixels, or " : "";
    for (landing_edge other = EDGE_TOP + 1; other-- > EDGE_LEFT;)
        if (other != query->edge && (inquest->series->moving_edges & (1U << other)))
            return conclude(inquest, "edge-still", "the %s edge never moves; try %sedge=%s, which does%s",
                            edge_names[query->edge], pixels_hint, edge_names[other], inquest->world_hint);
    if (query->measure == MEASURE_PIXELS)
        return conclude(inquest, "same-rectangle",
                        "the opaque pixels of all %zu frames fill one rectangle; if a faint shadow or glow hides the "
                        "movement, try a higher alpha%s",
                        frames, inquest->world_hint);
    return conclude(inquest, "same-rectangle", "all %zu frames share one rectangle%s; try measure=pixels%s", frames,
                    inquest->series->path_count > 1 ? " on each path" : "", inquest->world_hint);
}

static bool explain_small_motion(const struct inquest *inquest)
{
    const struct landing_query *query = inquest->query;
    return conclude(inquest, "below-threshold",
                    "the %s edge %s %.6g, which is not over the threshold of %g; try a lower one%s",
                    edge_names[query->edge],
                    query->rule == RULE_STEP ? "steps by at most" : "is never further from its final value than",
                    inquest->found->lowest_threshold, query->threshold, inquest->world_hint);
}

bool explain_stillness(const struct gauge *gauge, const struct landing_query *query, const struct series *series,
                       struct landing *found)
{
    bool unseen = query->space == SPACE_LOCAL && clip_moves_parts(gauge->subject->clip);
    struct inquest inquest = {gauge, query, series, found,
                              unseen ? "; its position, rotation or scale curves move, so try space=world" : ""};
    if (!series->path_count && query->path)
        return query->space == SPACE_WORLD ? explain_missing_part(&inquest) : explain_missing_track(&inquest);
    if (!series->count)
        return conclude(&inquest, "no-sprite-keys",
                        "the clip has no sprite keys; if curves move its parts, try space=world");

    size_t edges = 0, steps = 0;
    for (size_t i = 0; i < series->count; i++) {
        edges += !isnan(series->entries[i].edge);
        steps += !isnan(series->entries[i].step);
    }
    if (!edges)
        return explain_no_edges(&inquest);
    if (!steps)
        return explain_no_steps(&inquest);
    return found->lowest_threshold > EQUAL_WITHIN ? explain_small_motion(&inquest)
                                                  : explain_fixed_edge(&inquest, edges);
}
