/* The modes are those of W3C's Compositing and Blending Level 1, and three that add, subtract and divide. */
#include "formats/aseprite/blend.h"

#include "base/geometry.h"

#include <string.h>

enum {
    NORMAL,
    MULTIPLY,
    SCREEN,
    OVERLAY,
    DARKEN,
    LIGHTEN,
    DODGE,
    BURN,
    HARD_LIGHT,
    SOFT_LIGHT,
    DIFFERENCE,
    EXCLUSION,
    HUE,
    SATURATION,
    COLOUR,
    LUMINOSITY,
    ADDITION,
    SUBTRACT,
    DIVIDE,
};

static double hard_light(double below, double above)
{
    return above <= 0.5 ? 2 * below * above : 1 - 2 * (1 - below) * (1 - above);
}

static double soft_light(double below, double above)
{
    double lit = below <= 0.25 ? ((16 * below - 12) * below + 4) * below : sqrt(below);
    return below + (2 * above - 1) * (above <= 0.5 ? below * (1 - below) : lit - below);
}

static double divide(double part, double whole)
{
    return part <= 0 ? 0 : part >= whole ? 1 : part / whole;
}

static double mix_channel(double below, double above, unsigned mode)
{
    switch (mode) {
    case MULTIPLY:
        return below * above;
    case SCREEN:
        return below + above - below * above;
    case OVERLAY:
        return hard_light(above, below);
    case DARKEN:
        return fmin(below, above);
    case LIGHTEN:
        return fmax(below, above);
    case DODGE:
        return divide(below, 1 - above);
    case BURN:
        return 1 - divide(1 - below, above);
    case HARD_LIGHT:
        return hard_light(below, above);
    case SOFT_LIGHT:
        return soft_light(below, above);
    case DIFFERENCE:
        return fabs(below - above);
    case EXCLUSION:
        return below + above - 2 * below * above;
    case ADDITION:
        return fmin(1, below + above);
    case SUBTRACT:
        return fmax(0, below - above);
    case DIVIDE:
        return divide(below, above);
    default:
        return above;
    }
}

static double luminosity(const double rgb[3])
{
    return 0.3 * rgb[0] + 0.59 * rgb[1] + 0.11 * rgb[2];
}

static double saturation(const double rgb[3])
{
    return fmax(rgb[0], fmax(rgb[1], rgb[2])) - fmin(rgb[0], fmin(rgb[1], rgb[2]));
}

/* Takes hue, saturation and luminosity each from one of the two, with less saturation where it would not fit. */
static void mix_qualities(const double below[3], const double above[3], unsigned mode, double mixed[3])
{
    const double *hue = mode == HUE || mode == COLOUR ? above : below;
    double wanted = saturation(mode == SATURATION || mode == COLOUR ? above : below);
    double light = luminosity(mode == LUMINOSITY ? above : below);
    double stretch = saturation(hue) > 0 ? wanted / saturation(hue) : 0;
    for (int i = 0; i < 3; i++) {
        double away = hue[i] - luminosity(hue);
        if (away != 0)
            stretch = fmin(stretch, (away > 0 ? 1 - light : light) / fabs(away));
    }
    for (int i = 0; i < 3; i++)
        mixed[i] = light + stretch * (hue[i] - luminosity(hue));
}

/* A mode shows only as far as there is something below to mix with. */
static void apply_mode(const uint8_t below[4], uint8_t colour[3], unsigned mode)
{
    double under[3], over[3], mixed[3];
    for (int i = 0; i < 3; i++) {
        under[i] = below[i] / 255.0;
        over[i] = colour[i] / 255.0;
        mixed[i] = mix_channel(under[i], over[i], mode);
    }
    if (mode >= HUE && mode <= LUMINOSITY)
        mix_qualities(under, over, mode, mixed);
    for (int i = 0; i < 3; i++)
        colour[i] = (uint8_t)lround(clamp(colour[i] + (mixed[i] - over[i]) * below[3], 0, 255));
}

void ase_blend(uint8_t below[4], const uint8_t above[4], uint8_t opacity, unsigned mode)
{
    int alpha = ase_scale(above[3], opacity);
    if (alpha == 0)
        return;
    uint8_t colour[3];
    memcpy(colour, above, sizeof colour);
    if (mode != NORMAL)
        apply_mode(below, colour, mode);
    int total = alpha + below[3] - ase_scale(alpha, below[3]);
    for (int i = 0; i < 3; i++)
        below[i] = alpha == total ? colour[i] : (uint8_t)(below[i] + (colour[i] - below[i]) * alpha / total);
    below[3] = (uint8_t)total;
}
