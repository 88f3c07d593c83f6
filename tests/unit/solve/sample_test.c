#include "solve/sample.h"
#include "support/support.h"

Test(sample, a_span_follows_its_ease_slopes_and_weights)
{
    const struct {
        const char *keys;
        double time, expected;
    } rows[] = {
        {"{'time':0,'value':170},{'time':1,'value':190}", 0.5, 180},
        {"{'time':1,'value':360},{'time':0,'value':0}", 0.25, 90},
        {"{'time':1,'value':5},{'time':2,'value':7}", 0, 5},
        {"{'time':1,'value':5},{'time':2,'value':7}", 9, 7},
        {"{'time':0,'value':0,'ease':'step'},{'time':1,'value':8}", 0.999, 0},
        {"{'time':0,'value':0,'ease':'step'},{'time':1,'value':8}", 1, 8},
        {"{'time':0,'value':0,'ease':'smooth'},{'time':2,'value':32}", 0.5, 5},
        {"{'time':0,'value':0},{'time':1,'value':1},{'time':1,'value':5},{'time':2,'value':7}", 1.5, 6},
        /* t^3 has these slopes. */
        {"{'time':0,'value':0,'outSlope':0},{'time':2,'value':8,'inSlope':12}", 1.5, 3.375},
        /* The Bezier (0,0) (0.8,0) (0.9,1) (1,1) passes through (0.7625, 0.5) at its middle. */
        {"{'time':0,'value':0,'outSlope':0,'outWeight':0.8},{'time':1,'value':1,'inSlope':0,'inWeight':0.1}", 0.7625,
         0.5},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        const struct clip *clip =
            clip_of(arena_format(test_arena(), "{'tracks':{'':{'rotation':[%s]}}}", rows[i].keys));
        cr_expect_float_eq(track_sample(clip->tracks.items, rows[i].time).number, rows[i].expected, 1e-12, "row %zu",
                           i);
    }
}

Test(sample, tints_blend_and_flags_step)
{
    const struct clip *clip =
        clip_of("{'tracks':{'A/B':{'tint':[{'time':0,'value':[0,0,0,1]},{'time':1,'value':[1,1,1,0]}],"
                "'visible':[{'time':0,'value':false},{'time':1,'value':true}]}}}");
    const struct rig *rig = rig_for_clip(test_arena(), clip, &(error){0});
    part_state local[3];
    cr_assert(rig && rig->parts.count == COUNT(local) && !sample_pose(rig, clip, 0.75, local));
    cr_expect(local[2].tint[0] == 0.75 && local[2].tint[3] == 0.25 && !local[2].visible && local[1].visible);
}
