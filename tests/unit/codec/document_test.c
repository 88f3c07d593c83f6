#include "codec/document.h"
#include "solve/sample.h"
#include "support/support.h"

static const char whole_rig[] =
    "{'sprites':{'a':{'name':'A','size':[4,2],'pivot':[0,-1.5],'pixelsPerUnit':16,'image':'f0','rect':[1,2,2,4],"
    "'rotated':true,'guid':'00e1','fileID':'-9007199254740993'}},'parts':[{'path':'B/T\xC3\xAAte \\\\ "
    "\\'\\n','role':'anchor',"
    "'x':0.1,'rotation':0.30000000000000004,'sprite':'a','tint':[1,0,0,0.5],'drawn':false,'bend':-1,'limits':[135,225],"
    "'fixed':true,'pinned':true,'chain':0,'keepRotation':false,'switch':['a'],'order':-2,'origin':{'z':3},'meta':null},"
    "{'path':'B'}],'origin':{'project':'p','source':'s'},'meta':{'id':9007199254740993,'list':[1,1.5,true]}}";
static const char whole_clip[] =
    "{'rig':'r','root':'B','length':2,'frameRate':12,'loop':true,'tracks':{'':{'x':[{'time':0,'value':1,'ease':'step'},"
    "{'time':0,'value':2,'inSlope':0,'outSlope':-1e+20,'inWeight':0,'outWeight':1}],'sprite':[{'time':1,'value':null}]}"
    ","
    "'A':{'visible':[{'time':0.0833333358168602,'value':false}]}},'events':[{'time':2,'name':'land','meta':[1]}]}";

static bool rewrite(struct arena *arena, bytes text, bool is_rig, bytes *again, error *err)
{
    const json_t *json = parse_json(arena, text, err);
    const struct rig *rig = json && is_rig ? read_rig(arena, json, err) : NULL;
    const struct clip *clip = json && !is_rig ? read_clip(arena, json, err) : NULL;
    buffer out = {0};
    if (rig)
        write_rig(&(writer){.out = &out}, NULL, rig);
    if (clip)
        write_clip(&(writer){.out = &out}, NULL, clip);
    return (rig || clip) && buffer_keep(&out, arena, again, err);
}

static bool rewrite_rig(struct arena *arena, bytes text, error *err)
{
    return rewrite(arena, text, true, &text, err);
}

static bool rewrite_clip(struct arena *arena, bytes text, error *err)
{
    return rewrite(arena, text, false, &text, err);
}

Test(document, every_field_is_written_as_it_was_read)
{
    for (int is_rig = 0; is_rig < 2; is_rig++) {
        bytes text = json_text(is_rig ? whole_rig : whole_clip), again = {0};
        error err = {0};
        cr_assert(rewrite(test_arena(), text, is_rig, &again, &err), "%s: %s", err.pointer, err.message);
        cr_expect_str_eq(again.data, text.data);
    }
}

Test(document, survives_failed_allocations_and_truncation)
{
    sweep_allocations(rewrite_rig, json_text(whole_rig));
    sweep_allocations(rewrite_clip, json_text(whole_clip));
    sweep_truncations(rewrite_rig, json_text(whole_rig), 1);
    sweep_truncations(rewrite_clip, json_text(whole_clip), 1);
}

Test(document, an_error_points_at_its_field)
{
    const struct {
        attempt *read;
        const char *text, *pointer, *cause;
    } rows[] = {
        {rewrite_rig, "{'parts':[{'path':'A'},{'path':'B/C'}]}", "/parts/1/path", "add a part 'B'"},
        {rewrite_rig, "{'parts':[{'path':'A'},{'path':'A'}]}", "/parts/1/path", "two parts"},
        {rewrite_rig, "{'parts':[{'path':'A/'}]}", "/parts/0/path", "empty name"},
        {rewrite_rig, "{'parts':[{'x':1}]}", "/parts/0/path", "required"},
        {rewrite_rig, "{'parts':[{'path':'A','scalex':1}]}", "/parts/0/scalex", "'scaleX'"},
        {rewrite_rig, "{'parts':[{'path':'A','x':'1'}]}", "/parts/0/x", "not text"},
        {rewrite_rig, "{'parts':[{'path':'A','limits':[170,-170]}]}", "/parts/0/limits", "[135, 225]"},
        {rewrite_rig, "{'parts':[{'path':'A','switch':['a']}]}", "/parts/0/switch/0", "'a'"},
        {rewrite_rig, "{'parts':[{'path':'A','role':'trunk'},{'path':'B','role':'TRUNK'}]}", "/parts/1/role", "one"},
        {rewrite_rig, "{'parts':[],'sprites':{'a~':{'size':[1,-1]}}}", "/sprites/a~0/size/1", "0 or more"},
        {rewrite_clip, "{'frameRate':0}", "/frameRate", "above 0"},
        {rewrite_clip, "{'tracks':{'A/B':{'x':[{'time':0}]}}}", "/tracks/A~1B/x/0/value", "required"},
        {rewrite_clip, "{'tracks':{'':{'tint':[{'time':0,'value':[255,0,0,1]}]}}}", "/tracks//tint/0/value/0", "to 1"},
        {rewrite_clip, "{'tracks':{'':{'flipX':[{'time':0,'value':true,'inSlope':0}]}}}", "/tracks//flipX/0/inSlope",
         "number"},
        {rewrite_clip, "{'events':[{'time':1}]}", "/events/0/name", "required"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        error err = {0};
        bool is_right = !rows[i].read(test_arena(), json_text(rows[i].text), &err) && err.kind == ERROR_INVALID &&
                        strcmp(err.pointer, rows[i].pointer) == 0 && strstr(err.message, rows[i].cause);
        cr_expect(is_right, "%s gave %s: %s", rows[i].text, err.pointer, err.message);
    }
}

Test(document, a_clip_ends_a_frame_after_its_last_sprite_key)
{
    cr_expect_eq(clip_of("{'frameRate':4,'tracks':{'':{'sprite':[{'time':1,'value':null}]}}}")->length, 1.25);
    cr_expect_eq(clip_of("{'tracks':{'':{'x':[{'time':3,'value':0},{'time':1,'value':0}]}}}")->length, 3);
}
