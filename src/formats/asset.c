#include "formats/asset.h"

void write_assumptions(writer *json, unsigned assumed, const sheet_options *sheet)
{
    if (!assumed)
        return;
    open_object(json, "assumed");
    if (assumed & ASSUMED_FRAME_RATE)
        write_number(json, "frameRate", sheet->frame_rate);
    if (assumed & ASSUMED_PIVOT)
        write_numbers(json, "pivot", (const double[]){sheet->pivot.x, sheet->pivot.y}, 2);
    if (assumed & ASSUMED_PIXELS_PER_UNIT)
        write_number(json, "pixelsPerUnit", sheet->pixels_per_unit);
    close_object(json);
}
