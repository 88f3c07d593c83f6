#include "solve/landing/contacts.h"

#include "base/buffer.h"
#include "support/support.h"

#define FOOT "{'parts': [{'path': 'Leg'}, {'path': 'Leg/Foot'}]}"
#define KEY(time, height) "{'time': " #time ", 'value': " #height "}"
#define EASED(time, height, ease) "{'time': " #time ", 'value': " #height ", 'ease': '" #ease "'}"
#define CLIP(loop, keys) "{'frameRate': 20, 'length': 2, 'loop': " #loop ", 'tracks': {'Leg': {'y': [" keys "]}}}"

/* As "down-up/duration", with a blank after each. */
static const char *contacts_of(const char *clip, const char *rig, struct contact_query query)
{
    struct contacts found;
    error err;
    struct subject subject = {clip_of(clip), rig ? rig_of(rig) : NULL};
    cr_assert(find_contacts(test_arena(), &subject, &query, &found, &err), "%s", err.message);
    buffer text = {0};
    for (size_t i = 0; i < found.list.count; i++)
        buffer_format(&text, "%g-%g/%g ", found.list.items[i].down, found.list.items[i].up,
                      found.list.items[i].duration);
    bytes kept;
    cr_assert(buffer_keep(&text, test_arena(), &kept, &err));
    return kept.data;
}

Test(contacts, a_foot_comes_down_and_lifts_off)
{
    const struct {
        const char *promise, *clip, *contacts;
    } cases[] = {
        {"one step", CLIP(false, KEY(0, 1) "," KEY(0.5, 0) "," KEY(1, 0) "," KEY(2, 1)), "0.5-1/0.5 "},
        {"eased", CLIP(false, EASED(0, 1, smooth) "," KEY(0.8, 0) "," EASED(1, 0, smooth) "," KEY(2, 1)), "0.8-1/0.2 "},
        {"stepped", CLIP(false, EASED(0, 1, step) "," EASED(0.5, 0, step) "," KEY(1, 1)), "0.5-1/0.5 "},
        {"a tap between frames", CLIP(false, KEY(0.5, 1) "," KEY(0.525, 0) "," KEY(0.55, 1)), "0.525-0.525/0 "},
        {"a wobble is one contact",
         CLIP(false, KEY(0, 1) "," KEY(0.5, 0) "," KEY(0.7, 0.07) "," KEY(1, 0) "," KEY(2, 1)), "0.5-1/0.5 "},
        {"open ends", CLIP(false, KEY(0.5, 0) "," KEY(1, 1) "," KEY(1.5, 0)), "nan-0.5/0.5 1.5-nan/0.5 "},
        {"across the seam", CLIP(true, KEY(0.5, 0) "," KEY(1, 1) "," KEY(1.5, 0)), "1.5-0.5/1 "},
        {"down on the seam", CLIP(true, KEY(0.5, 0) "," KEY(1, 1) "," KEY(2, 0)), "0-0.5/0.5 "},
        {"up on the seam", CLIP(true, KEY(0, 0) "," KEY(1, 1) "," KEY(1.5, 0)), "1.5-2/0.5 "},
        {"a tap on the seam", CLIP(true, KEY(0, 0) "," KEY(1, 2) "," KEY(2, 0)), "0-0/0 "},
        {"never lifted", CLIP(true, KEY(0, 3) "," KEY(2, 3)), "nan-nan/2 "},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *found = contacts_of(cases[i].clip, FOOT, (struct contact_query){0});
        cr_expect_str_eq(found, cases[i].contacts, "%s: %s", cases[i].promise, found);
    }
}

Test(contacts, the_ground_can_be_given)
{
    const char *clip = CLIP(false, KEY(0, 1) "," KEY(1, -1) "," KEY(2, 1));
    cr_expect_str_eq(contacts_of(clip, FOOT, (struct contact_query){.has_ground = true}), "0.5-1.5/1 ");
    cr_expect_str_eq(contacts_of(clip, FOOT, (struct contact_query){.has_ground = true, .ground = -2}), "");
}

Test(contacts, a_planted_foot_that_sinks_is_down_all_the_while)
{
    const char *rig = "{'parts': [{'path': 'Leg'}, {'path': 'Leg/Tip', 'role': 'anchor', 'pinned': true}]}";
    const char *clip = CLIP(
        false,
        KEY(0, 1) ", {'time': 0.5, 'value': 0, 'outSlope': -1}, {'time': 1.5, 'value': 0, 'inSlope': 1}," KEY(2, 1));
    cr_expect_str_eq(contacts_of(clip, rig, (struct contact_query){0}), "0.5-1.5/1 ");
}

Test(contacts, a_flip_book_is_its_own_foot)
{
    const char *clip = "{'frameRate': 4, 'loop': true, 'sprites': {'up': {'size': [9, 9], 'pivot': [0, -3]}, 'down': "
                       "{'size': [9, 9], 'pivot': [0, 0]}}, 'tracks': {'': {'sprite': [{'time': 0, 'value': 'down'}, "
                       "{'time': 0.25, 'value': 'up'}, {'time': 0.75, 'value': 'down'}]}}}";
    cr_expect_str_eq(contacts_of(clip, NULL, (struct contact_query){0}), "0.75-0.25/0.5 ");
}
