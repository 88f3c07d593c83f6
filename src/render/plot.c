#include "render/chart.h"
#include "render/strip.h"

#include <stdio.h>

#define EDGE_TOP_Y 56
#define EDGE_BOTTOM_Y 216
#define MOTION_TOP_Y 242
#define MOTION_BOTTOM_Y 296
#define STRIP_TOP_Y 336
#define CELL_WIDTH 80
#define CELL_HEIGHT 104
#define CELL_COUNT ((PLOT_RIGHT - PLOT_LEFT) / CELL_WIDTH)
#define CELL_DENSITY 2 /* pixels for each unit of the SVG, for dense screens */
#define PLOT_HEIGHT (STRIP_TOP_Y + CELL_HEIGHT + 26)
#define REASON_LINES 3
#define REASON_WIDTH 108 /* characters */
#define EVENT_ROWS 4
#define EVENT_CHARACTERS 16

const char *const plot_theme_names[] = {"light", "dark", NULL};

static const plot_colours themes[] = {
    {"#ffffff",
     "#f5f3ee",
     "#e2ded4",
     "#26232b",
     "#77727d",
     "#d63a20",
     "#a66a00",
     "#7a4fc4",
     {"#1f7f8c", "#3f62c9", "#5d8a1f", "#b8478f"}},
    {"#1d2027",
     "#262a33",
     "#363b47",
     "#ece9e2",
     "#969ba8",
     "#ff7a5c",
     "#f5b93e",
     "#c0a2ff",
     {"#62cbc0", "#8aa8ff", "#a5d463", "#f08fc8"}},
};

const char *answer_in_words(struct arena *arena, const struct landing *found)
{
    if (!found->moved)
        return "no landing";
    return arena_format(arena, "lands at %.4g s, index %zu", found->entries[found->index].time, found->index);
}

static axis time_axis(const motion_plot *plot)
{
    const struct clip *clip = plot->subject->clip;
    const struct landing *found = plot->found;
    double start = 0, end = clip->length;
    if (found->entry_count) {
        start = fmin(start, found->entries[0].time);
        end = fmax(end, found->entries[found->entry_count - 1].time);
    }
    if (clip->events.count)
        end = fmax(end, clip->events.items[clip->events.count - 1].time);
    return (axis){start, end > start + 1e-6 ? end : start + 1, PLOT_LEFT, PLOT_RIGHT};
}

static void draw_time_labels(const chart *on)
{
    double ticks[13];
    size_t count = axis_ticks(on->time, ticks, COUNT(ticks));
    for (size_t i = 0; i < count; i++) {
        char label[32];
        (void)snprintf(label, sizeof label, "%.5g s", ticks[i]);
        svg_text(on->out, (vec2){axis_place(on->time, ticks[i]), MOTION_BOTTOM_Y + 15},
                 (text_style){on->colours->faint, ALIGN_MIDDLE}, label);
    }
}

static void draw_marker(const chart *on, double x, const char *stroke, bool dashed)
{
    svg_line(on->out, (vec2){x, EDGE_TOP_Y}, (vec2){x, EDGE_BOTTOM_Y}, stroke, dashed);
    svg_line(on->out, (vec2){x, MOTION_TOP_Y}, (vec2){x, MOTION_BOTTOM_Y}, stroke, dashed);
}

/* A name takes the first row that is free at its time, and is left out when none is. */
static void draw_events(const chart *on)
{
    const struct clip *clip = on->plot->subject->clip;
    double taken[EVENT_ROWS] = {0}, last_x = 0;
    for (size_t i = 0; i < clip->events.count; i++) {
        const char *name = clip->events.items[i].name;
        double x = axis_place(on->time, clip->events.items[i].time);
        double width = fmin((double)strlen(name), EVENT_CHARACTERS + 1) * 7 + 5;
        double left = x + width > PLOT_RIGHT ? x - width : x;
        if (x - last_x >= 1) {
            draw_marker(on, x, on->colours->event, true);
            last_x = x;
        }
        size_t row = 0;
        while (row < EVENT_ROWS && taken[row] > left)
            row++;
        if (row == EVENT_ROWS)
            continue;
        taken[row] = left + width;
        svg_text(on->out, (vec2){left < x ? x - 5 : x + 5, EDGE_TOP_Y + 14 + 14 * (double)row},
                 (text_style){on->colours->event, left < x ? ALIGN_END : ALIGN_START, EVENT_CHARACTERS}, name);
    }
}

/* Entries spread over the clip, with the landing and the one before it in neighbouring cells. */
static size_t choose_frames(const struct landing *found, size_t indices[CELL_COUNT])
{
    size_t total = found->entry_count, count = total < CELL_COUNT ? total : CELL_COUNT;
    for (size_t i = 0; i < count; i++)
        indices[i] = count > 1 ? i * (total - 1) / (count - 1) : 0;
    if (!found->moved)
        return count;
    size_t cell = 0;
    while (cell + 1 < count && indices[cell] < found->index)
        cell++;
    indices[cell] = found->index;
    if (cell > 1)
        indices[cell - 1] = found->index - 1;
    return count;
}

static box cell_box(size_t first, size_t count, double inset)
{
    return (box){PLOT_LEFT + CELL_WIDTH * (double)first + inset,
                 PLOT_LEFT + CELL_WIDTH * (double)(first + count) - inset, STRIP_TOP_Y, STRIP_TOP_Y + CELL_HEIGHT};
}

static void draw_cell(const chart *on, size_t cell, size_t index)
{
    const struct landing *found = on->plot->found;
    bool lands = found->moved && index == found->index;
    double time = found->entries[index].time, middle = PLOT_LEFT + CELL_WIDTH * ((double)cell + 0.5);
    char text[64];
    (void)snprintf(text, sizeof text, "rx=\"4\" stroke=\"%s\"", lands ? on->colours->landing : "none");
    svg_box(on->out, cell_box(cell, 1, 1.5), on->colours->panel, text);
    svg_line(on->out, (vec2){axis_place(on->time, time), MOTION_BOTTOM_Y + 20}, (vec2){middle, STRIP_TOP_Y},
             lands ? on->colours->landing : on->colours->grid, false);
    (void)snprintf(text, sizeof text, "%zu · %g s", index, round(time * 100) / 100);
    svg_text(on->out, (vec2){middle, STRIP_TOP_Y + CELL_HEIGHT + 15},
             (text_style){lands ? on->colours->landing : on->colours->faint, ALIGN_MIDDLE, .bold = lands}, text);
}

static bool draw_strip(struct arena *arena, const chart *on, error *err)
{
    size_t indices[CELL_COUNT], count = choose_frames(on->plot->found, indices);
    double times[CELL_COUNT];
    if (!count)
        return true;
    for (size_t i = 0; i < count; i++) {
        times[i] = on->plot->found->entries[indices[i]].time;
        draw_cell(on, i, indices[i]);
    }
    const struct subject *subject = on->plot->subject;
    buffer png = {0};
    bool drawn =
        render_strip(arena, &(scene){subject->clip, subject->rig, subject->images},
                     (strip_layout){times, count, CELL_WIDTH * CELL_DENSITY, CELL_HEIGHT * CELL_DENSITY}, &png, err);
    if (drawn)
        svg_png(on->out, cell_box(0, count, 0), buffer_bytes(&png));
    buffer_free(&png);
    return drawn;
}

/* In lines broken at spaces, above the bottom of the edge panel. */
static bool draw_reason(struct arena *arena, const chart *on)
{
    const char *rest = on->plot->found->reason;
    for (int line = 0; line < REASON_LINES && *rest; line++) {
        size_t size = strlen(rest);
        const char *space = size > REASON_WIDTH && line + 1 < REASON_LINES ? memrchr(rest, ' ', REASON_WIDTH) : NULL;
        const char *text = space ? arena_slice(arena, rest, (size_t)(space - rest)) : rest;
        if (!text)
            return false;
        svg_text(on->out, (vec2){PLOT_LEFT + 12, EDGE_BOTTOM_Y - 15 * (REASON_LINES - line) + 5},
                 (text_style){on->colours->ink, ALIGN_START, REASON_WIDTH}, text);
        rest = space ? space + 1 : rest + size;
    }
    return true;
}

static void open_plot(const chart *on, const char *answer)
{
    const motion_plot *plot = on->plot;
    buffer_format(on->out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d "
                  "%d\" font-family=\"system-ui, sans-serif\" font-size=\"12\">\n<title>",
                  PLOT_WIDTH, PLOT_HEIGHT, PLOT_WIDTH, PLOT_HEIGHT);
    buffer_markup(on->out, plot->title);
    buffer_format(on->out, ": %s</title>\n<desc>", answer);
    buffer_markup(on->out, plot->found->moved ? answer : plot->found->reason);
    buffer_text(on->out, "</desc>\n");
    svg_box(on->out, (box){0, PLOT_WIDTH, 0, PLOT_HEIGHT}, on->colours->ground, "");
    buffer_text(on->out, "<g font-size=\"15\">\n");
    svg_text(on->out, (vec2){PLOT_LEFT, 25}, (text_style){on->colours->ink, ALIGN_START, 48, true}, plot->title);
    svg_text(on->out, (vec2){PLOT_RIGHT, 25},
             (text_style){plot->found->moved ? on->colours->landing : on->colours->faint, ALIGN_END, .bold = true},
             answer);
    buffer_text(on->out, "</g>\n");
}

bool write_plot(struct arena *arena, const motion_plot *plot, buffer *out, error *err)
{
    const chart on = {plot, &themes[plot->theme], time_axis(plot), out};
    const struct landing *found = plot->found;
    const char *answer = answer_in_words(arena, found);
    if (!answer)
        return fail_memory(err);
    open_plot(&on, answer);
    draw_edge_panel(&on, EDGE_TOP_Y, EDGE_BOTTOM_Y);
    draw_motion_panel(&on, MOTION_TOP_Y, MOTION_BOTTOM_Y);
    draw_time_labels(&on);
    if (found->moved)
        draw_marker(&on, axis_place(on.time, found->entries[found->index].time), on.colours->landing, false);
    else if (!draw_reason(arena, &on))
        return fail_memory(err);
    draw_events(&on);
    if (!draw_strip(arena, &on, err))
        return false;
    buffer_text(out, "</svg>\n");
    return !out->failed || fail_memory(err);
}
