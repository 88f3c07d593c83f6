#include "render/chart.h"

#include "base/text.h"

#include <stdio.h>

#define MOST_DOTS 150 /* beyond this the entries are a line alone */
#define BAR_COLUMNS (PLOT_RIGHT - PLOT_LEFT + 1)

static void draw_grid(const chart *on, axis values, size_t most_ticks)
{
    double ticks[8];
    size_t count = axis_ticks(values, ticks, most_ticks);
    svg_box(on->out, (box){PLOT_LEFT, PLOT_RIGHT, values.to, values.from}, on->colours->panel, "");
    for (size_t i = 0; i < count; i++) {
        char label[32];
        double y = axis_place(values, ticks[i]);
        (void)snprintf(label, sizeof label, "%.5g", ticks[i]);
        svg_line(on->out, (vec2){PLOT_LEFT, y}, (vec2){PLOT_RIGHT, y}, on->colours->grid, false);
        svg_text(on->out, (vec2){PLOT_LEFT - 6, y + 4}, (text_style){on->colours->faint, ALIGN_END}, label);
    }
}

static axis edge_axis(const chart *on, double top, double bottom)
{
    const struct landing *found = on->plot->found;
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < found->entry_count; i++) {
        low = fmin(low, found->entries[i].edge);
        high = fmax(high, found->entries[i].edge);
    }
    if (!(low <= high))
        low = high = 0;
    double room = high - low > EQUAL_WITHIN ? (high - low) * 0.08 : 0.5;
    return (axis){low - room, high + room, bottom, top};
}

/* The landing's own path comes first. Gives the count, and whether any were left out. */
static size_t choose_paths(const struct landing *found, const char *paths[MOST_PLOTTED_PATHS], bool *more)
{
    size_t count = 0;
    if (found->moved)
        paths[count++] = found->entries[found->index].path;
    for (size_t i = 0; i < found->entry_count; i++) {
        size_t known = 0;
        while (known < count && !text_equal(paths[known], found->entries[i].path))
            known++;
        *more |= known == MOST_PLOTTED_PATHS;
        if (known == count && count < MOST_PLOTTED_PATHS)
            paths[count++] = found->entries[i].path;
    }
    return count;
}

/* A sprite key holds until the next, so keys are drawn as steps; samples of the world are joined. */
static void draw_series(const chart *on, axis values, const char *path, const char *stroke)
{
    const struct landing *found = on->plot->found;
    bool stepped = on->plot->query->space == SPACE_LOCAL, pen_down = false;
    vec2 last = {0};
    buffer_format(on->out, "<path fill=\"none\" stroke=\"%s\" stroke-width=\"1.8\" stroke-linejoin=\"round\" d=\"M0 0",
                  stroke);
    for (const struct landing_entry *entry = found->entries; entry < found->entries + found->entry_count; entry++) {
        vec2 at = {axis_place(on->time, entry->time), axis_place(values, entry->edge)};
        bool gap = isnan(entry->edge);
        if (!text_equal(entry->path, path) || (pen_down && !gap && vec_distance(at, last) < 0.5))
            continue;
        if (pen_down && stepped)
            buffer_format(on->out, "H%.1f", at.x);
        if (!gap)
            buffer_format(on->out, "%c%.1f %.1f", pen_down ? 'L' : 'M', at.x, at.y);
        pen_down = !gap;
        last = at;
    }
    if (pen_down && stepped)
        buffer_format(on->out, "H%d", PLOT_RIGHT);
    buffer_text(on->out, "\"/>\n");
}

static void draw_dot(const chart *on, axis values, const struct landing_entry *entry, double radius, const char *fill)
{
    if (!isnan(entry->edge))
        buffer_format(on->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%g\" fill=\"%s\"/>\n",
                      axis_place(on->time, entry->time), axis_place(values, entry->edge), radius, fill);
}

/* What the settle rule allows: the threshold each way from where the path ends. */
static void draw_settled_band(const chart *on, axis values, const char *path)
{
    const struct landing *found = on->plot->found;
    double threshold = on->plot->query->threshold, final = NAN;
    for (size_t i = 0; i < found->entry_count; i++)
        if (text_equal(found->entries[i].path, path) && !isnan(found->entries[i].edge))
            final = found->entries[i].edge;
    if (!isnan(final))
        svg_box(
            on->out,
            (box){PLOT_LEFT, PLOT_RIGHT, axis_place(values, final + threshold), axis_place(values, final - threshold)},
            on->colours->threshold, "opacity=\".2\"");
}

static void draw_legend(const chart *on, const char *const *paths, size_t count, bool more, double y)
{
    double x = PLOT_RIGHT;
    if (more) {
        svg_text(on->out, (vec2){x, y}, (text_style){on->colours->faint, ALIGN_END}, "and more");
        x -= 62;
    }
    for (size_t i = count; i-- > 0;) {
        if (!paths[i] || (count == 1 && !*paths[i]))
            continue;
        const char *name = *paths[i] ? last_name(paths[i]) : "(root)";
        svg_text(on->out, (vec2){x, y}, (text_style){on->colours->series[i], ALIGN_END, 12, true}, name);
        x -= fmin((double)strlen(name), 13) * 8 + 12;
    }
}

void draw_edge_panel(const chart *on, double top, double bottom)
{
    const struct landing *found = on->plot->found;
    const struct landing_query *query = on->plot->query;
    axis values = edge_axis(on, top, bottom);
    char caption[96];
    (void)snprintf(caption, sizeof caption, "%s edge of the %s, %s space", edge_names[query->edge],
                   measure_names[query->measure], space_names[query->space]);
    svg_text(on->out, (vec2){PLOT_LEFT, top - 7}, (text_style){on->colours->faint}, caption);
    draw_grid(on, values, 7);

    const char *paths[MOST_PLOTTED_PATHS];
    bool more = false;
    size_t count = choose_paths(found, paths, &more);
    if (count && found->rule == RULE_SETTLE)
        draw_settled_band(on, values, paths[0]);
    for (size_t i = count; i-- > 0;) {
        draw_series(on, values, paths[i], on->colours->series[i]);
        for (size_t k = 0; k < found->entry_count && found->entry_count <= MOST_DOTS; k++)
            if (text_equal(found->entries[k].path, paths[i]))
                draw_dot(on, values, &found->entries[k], 2.2, on->colours->series[i]);
    }
    if (found->moved)
        draw_dot(on, values, &found->entries[found->index], 5, on->colours->landing);
    draw_legend(on, paths, count, more, top - 7);
}

static void draw_bar(const chart *on, axis values, double x, double motion, const char *fill)
{
    double half = clamp((PLOT_RIGHT - PLOT_LEFT) / (3.0 * (double)on->plot->found->entry_count), 0.5, 3);
    svg_box(on->out, (box){x - half, x + half, axis_place(values, motion), values.from}, fill, "");
}

/* The axis stops at three thresholds, since a fall would otherwise flatten the small steps that decide the answer. */
void draw_motion_panel(const chart *on, double top, double bottom)
{
    const struct landing *found = on->plot->found;
    double threshold = on->plot->query->threshold, greatest[BAR_COLUMNS] = {0}, all = EQUAL_WITHIN;
    for (size_t i = 0; i < found->entry_count; i++) {
        double *column = &greatest[(size_t)axis_place(on->time, found->entries[i].time) - PLOT_LEFT];
        *column = fmax(*column, found->entries[i].motion);
        all = fmax(all, *column);
    }
    axis values = {0, threshold > EQUAL_WITHIN ? 3 * threshold : all > EQUAL_WITHIN ? all : 1, bottom, top};
    svg_text(on->out, (vec2){PLOT_LEFT, top - 7}, (text_style){on->colours->faint},
             found->rule == RULE_SETTLE ? "how far the edge had left to go" : "size of each step");
    draw_grid(on, values, 4);
    for (size_t x = 0; x < BAR_COLUMNS; x++)
        if (greatest[x] > EQUAL_WITHIN)
            draw_bar(on, values, (double)x + PLOT_LEFT + 0.5, greatest[x],
                     greatest[x] > threshold + EQUAL_WITHIN ? on->colours->series[0] : on->colours->faint);
    if (found->moved)
        draw_bar(on, values, axis_place(on->time, found->entries[found->index].time),
                 found->entries[found->index].motion, on->colours->landing);

    char label[48];
    double y = axis_place(values, threshold);
    (void)snprintf(label, sizeof label, "threshold %g", threshold);
    svg_line(on->out, (vec2){PLOT_LEFT, y}, (vec2){PLOT_RIGHT, y}, on->colours->threshold, true);
    svg_text(on->out, (vec2){PLOT_RIGHT, top - 7}, (text_style){on->colours->threshold, ALIGN_END, .bold = true},
             label);
}
