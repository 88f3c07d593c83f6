#include "render/options.h"

#include "base/text.h"

#include <strings.h>

static const char *const filter_names[] = {"smooth", "nearest", NULL};

void picture_fields(picture_options *options, field fields[PICTURE_FIELD_COUNT])
{
    const field table[PICTURE_FIELD_COUNT] = {
        {"zoom", FIELD_NUMBER, &options->zoom, .positive = true, .placeholder = "N",
         .help = "output pixels for each pixel of the art"},
        {"size", FIELD_INTEGER, &options->size, .positive = true, .placeholder = "PIXELS",
         .help = "the length of the longer side"},
        {"view", FIELD_NUMBERS, options->view, &options->has_view, .count = 4, .placeholder = "L,B,R,T",
         .help = "the part of the world to show, in units (default: all that the clip covers)"},
        {"filter", FIELD_WORD, &options->filter, .words = filter_names, .placeholder = "FILTER",
         .help = "smooth (default), or nearest for pixel art"},
        {"background", FIELD_TEXT, &options->background, .placeholder = "RRGGBB",
         .help = "a colour (default: transparent)"},
        {"skeleton", FIELD_FLAG, &options->skeleton, .help = "draw the bones and joints over the picture"},
        {"time", FIELD_NUMBER, &options->time, &options->has_time, .not_negative = true, .placeholder = "SECONDS",
         .help = "png: the moment to draw (default 0)"},
        {"onion", FIELD_INTEGER, &options->onion, .max = MOST_ONION_SKINS, .placeholder = "N",
         .help = "png: ghosts of this many earlier and later poses"},
        {"crop", FIELD_FLAG, &options->crop, .help = "png: frame this moment alone, not the whole clip"},
        {"fps", FIELD_NUMBER, &options->fps, .positive = true, .placeholder = "N",
         .help = "gif, sheet: frames a second (default: the clip's own)"},
        {"loop", FIELD_FLAG, &options->loop, &options->has_loop, .help = "gif, sheet: repeat, whatever the clip says"},
    };
    memcpy(fields, table, sizeof table);
}

static const char *digits_of(const char *text)
{
    static const char *const named[][2] = {{"transparent", "00000000"}, {"white", "ffffff"}, {"black", "000000"}};
    if (!text)
        return named[0][1];
    for (size_t i = 0; i < COUNT(named); i++)
        if (strcasecmp(text, named[i][0]) == 0)
            return named[i][1];
    return text[0] == '#' ? text + 1 : text;
}

bool parse_colour(const char *text, colour *parsed)
{
    const char *digits = digits_of(text);
    size_t length = strlen(digits);
    if (length != 3 && length != 6 && length != 8)
        return false;
    size_t width = length == 3 ? 1 : 2;
    double channels[4] = {0, 0, 0, 1};
    for (size_t i = 0; i < length / width; i++) {
        int high = hex_value(digits[i * width]), low = hex_value(digits[i * width + width - 1]);
        if (high < 0 || low < 0)
            return false;
        channels[i] = (high * 16 + low) / 255.0;
    }
    *parsed = (colour){channels[0], channels[1], channels[2], channels[3]};
    return true;
}

bool check_picture_options(const picture_options *options, error *err)
{
    colour background;
    if (!parse_colour(options->background, &background))
        return fail(err, ERROR_INVALID, "'background' is '%s', which is no colour: write hex digits, such as 1d2027",
                    options->background);
    if (options->zoom > 0 && options->size > 0)
        return fail(err, ERROR_INVALID, "'zoom' and 'size' both set the scale: give one of them");
    if (options->has_view && options->crop)
        return fail(err, ERROR_INVALID, "'view' and 'crop' both choose what is shown: give one of them");
    if (options->has_view && !(options->view[0] < options->view[2] && options->view[1] < options->view[3]))
        return fail(err, ERROR_INVALID, "'view' is left,bottom,right,top, with left < right and bottom < top");
    return true;
}
