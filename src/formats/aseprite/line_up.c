#include "formats/aseprite/line_up.h"

#include "base/bounds.h"
#include "base/text.h"
#include "formats/sheets/series.h"

#define MOST_FRAME_NUMBER 65535 /* all that an Aseprite file can hold */

typedef struct {
    const char *strip; /* the name less its tag and number: the same for all frames of one layer */
    size_t layer, number;
} place;

typedef struct {
    place *places;
    text_list strips;
    size_t length;
    bool by_tag; /* each tag was exported on its own, with numbers from 0 */
} layout;

typedef enum { NAMES_TELL, NAMES_DO_NOT_TELL, NAMES_OUT_OF_ORDER, NAMES_NO_MEMORY } naming;

static naming read_name(struct arena *arena, const char *name, const ase_timeline *timeline, const text_map *tags,
                        layout *found, place *at)
{
    numbered_name parts = split_number(name);
    at->number = number_of(parts);
    if (!(text_ends_with(name, ".aseprite") || text_ends_with(name, ".ase")) || at->number > MOST_FRAME_NUMBER ||
        parts.digits.data == name || parts.digits.data[-1] != ' ')
        return NAMES_DO_NOT_TELL;
    char *strip = arena_slice(arena, name, (size_t)(parts.digits.data - name) - 1);
    if (!strip)
        return NAMES_NO_MEMORY;
    char *mark = strstr(strip, " #");
    size_t tag = mark ? text_map_get(tags, mark + 2) : NOT_FOUND;
    if (tag != NOT_FOUND) {
        *mark = '\0';
        at->number += timeline->tags.items[tag].from;
        found->by_tag = true;
    }
    at->strip = strip;
    return tag == NOT_FOUND || at->number <= timeline->tags.items[tag].to ? NAMES_TELL : NAMES_DO_NOT_TELL;
}

static naming read_names(struct flipbook *book, const ase_timeline *timeline, layout *found)
{
    struct arena *arena = book->arena;
    text_map tags = {0}, strips = {0};
    for (size_t i = 0; i < timeline->tags.count; i++)
        if (!text_map_put(arena, &tags, timeline->tags.items[i].name, i))
            return NAMES_NO_MEMORY;
    found->places = arena_array(arena, book->frames.count, sizeof *found->places);
    if (!found->places)
        return NAMES_NO_MEMORY;
    for (size_t i = 0; i < book->frames.count; i++) {
        place *at = &found->places[i];
        naming outcome = read_name(arena, book->frames.items[i].name, timeline, &tags, found, at);
        if (outcome != NAMES_TELL)
            return outcome;
        at->layer = text_map_get(&strips, at->strip);
        if (at->layer == NOT_FOUND) {
            at->layer = found->strips.count;
            if (!text_map_put(arena, &strips, at->strip, at->layer) || !text_list_add(arena, &found->strips, at->strip))
                return NAMES_NO_MEMORY;
        } else if (!found->by_tag && at->layer == at[-1].layer && at->number <= at[-1].number) {
            return at->number < at[-1].number ? NAMES_OUT_OF_ORDER : NAMES_DO_NOT_TELL;
        }
        if (at->number >= found->length)
            found->length = at->number + 1;
    }
    return NAMES_TELL;
}

/* "Body" in "hero (Body)"; empty when the strip names no layer. */
static bytes layer_name(const char *strip)
{
    const char *open = strstr(strip, " (");
    return open && text_ends_with(strip, ")") ? (bytes){open + 2, strlen(open) - 3} : (bytes){"", 0};
}

static bool strips_are_layers(const layout *found)
{
    for (size_t i = 0; i < found->strips.count; i++)
        if (layer_name(found->strips.items[i]).size == 0)
            return false;
    return true;
}

static bool name_layers(struct flipbook *book, const layout *found)
{
    text_map taken = {0};
    for (size_t i = 0; i < found->strips.count; i++) {
        char *name = printable_name(book->arena, layer_name(found->strips.items[i]));
        for (char *slash = name; slash && (slash = strchr(slash, '/'));)
            *slash = '_';
        if (!text_list_add(book->arena, &book->layers, claim_name(book->arena, &taken, name)))
            return false;
    }
    return true;
}

/* A frame that no layer has lasts as long as the one before it, which is a guess that the user must hear of. */
static bool fill_durations(struct flipbook *book, const layout *found, sheet_frame *grid)
{
    const sheet_frame *known = &book->frames.items[0];
    size_t count = found->length * found->strips.count, lost = 0;
    for (size_t number = 0; number < found->length; number++) {
        bool listed = false;
        for (size_t i = number; i < count && !listed; i += found->length) {
            listed = grid[i].name != NULL;
            known = listed ? &grid[i] : known;
        }
        lost += !listed;
        for (size_t i = number; i < count; i += found->length) {
            grid[i].timed = known->timed;
            grid[i].milliseconds = known->milliseconds;
        }
    }
    return lost == 0 || found->by_tag ||
           notice_add(book->arena, &book->file.warnings, "frames-left-out",
                      "the export leaves out %zu of %zu frames, each taken to be empty and as long as the one before; "
                      "for exact times, export without Ignore Empty",
                      lost, found->length);
}

static bool move_frames(struct flipbook *book, const layout *found, error *err)
{
    size_t count = found->length * found->strips.count;
    if (!flipbook_has_room(book, count, err))
        return false;
    sheet_frame *grid = arena_array(book->arena, count, sizeof *grid);
    if (!grid)
        return fail_memory(err);
    for (size_t i = 0; i < book->frames.count; i++)
        grid[found->places[i].layer * found->length + found->places[i].number] = book->frames.items[i];
    if (!fill_durations(book, found, grid) || (found->strips.count > 1 && !name_layers(book, found)))
        return fail_memory(err);
    book->frames = (frame_list){grid, count, count};
    return true;
}

static size_t frames_tagged(const ase_timeline *timeline)
{
    size_t count = 0;
    for (size_t i = 0; i < timeline->tags.count; i++)
        if (timeline->tags.items[i].to >= count)
            count = timeline->tags.items[i].to + 1;
    return count;
}

bool line_up_frames(struct flipbook *book, const ase_timeline *timeline, error *err)
{
    layout found = {0};
    naming outcome = read_names(book, timeline, &found);
    if (outcome == NAMES_NO_MEMORY)
        return fail_memory(err);
    if (outcome == NAMES_DO_NOT_TELL || book->frames.count == 0)
        return true;
    if (outcome == NAMES_OUT_OF_ORDER)
        return notice_add(book->arena, &book->file.warnings, "frames-out-of-order",
                          "the frames play in the order listed, which is not that of their numbers; if a tool sorted "
                          "the JSON's keys, export it again, as an array") ||
               fail_memory(err);
    if (found.strips.count == 1 && timeline->tags.count == 0) /* a game plays these as they are listed */
        return true;
    if (found.strips.count > 1 && !strips_are_layers(&found))
        return notice_add(book->arena, &book->file.warnings, "several-sprites",
                          "the sheet holds both '%s' and '%s', whose frames are counted as one run; export each "
                          "sprite on its own",
                          found.strips.items[0], found.strips.items[1]) ||
               fail_memory(err);

    /* One unbroken run that holds every tag is in place already, whatever number it starts from. */
    size_t tagged = frames_tagged(timeline), count = book->frames.count;
    bool unbroken = found.strips.count == 1 && !found.by_tag && found.length - found.places[0].number == count;
    if (unbroken && (tagged <= count || found.places[0].number == 0))
        return true;
    if (tagged > found.length && tagged <= MOST_FRAME_NUMBER)
        found.length = tagged;
    return move_frames(book, &found, err);
}
