/* The panels of a motion plot, which share its time axis. */
#pragma once

#include "render/plot.h"
#include "render/svg.h"

#define PLOT_WIDTH 800
#define PLOT_LEFT 60
#define PLOT_RIGHT 780
#define MOST_PLOTTED_PATHS 4

typedef struct {
    const char *ground, *panel, *grid, *ink, *faint, *landing, *threshold, *event;
    const char *series[MOST_PLOTTED_PATHS];
} plot_colours;

typedef struct {
    const motion_plot *plot;
    const plot_colours *colours;
    axis time;
    buffer *out;
} chart;

/* Each fills the rows from `top` to `bottom`, and writes its caption just above them. */
void draw_edge_panel(const chart *on, double top, double bottom);
void draw_motion_panel(const chart *on, double top, double bottom);
