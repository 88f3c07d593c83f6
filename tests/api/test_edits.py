"""Keying poses, and the edit routes."""
import itertools

import pytest

from support.editing import ARM, HAND, RIG, TAIL, Stored, keys, rig_and_clip

names = (f"edited{number}" for number in itertools.count())


@pytest.fixture
def stored(demo_daemon):
    return rig_and_clip(demo_daemon, next(names))


def test_keying_a_pose(stored):
    _, clip = stored
    reply = clip.key(3, {ARM: {"rotation": 10}, "Hand": {"x": 1, "sprite": "fist"}})
    assert reply["warnings"] == [] and clip.get()["length"] == 3
    assert clip.get()["tracks"] == {
        ARM: {"rotation": keys((0, 0), (2, 90), (3, 10))},
        HAND: {"x": keys((0, 0.6), (3, 1)), "sprite": keys((0, "open"), (3, "fist"))},
    }
    again = clip.key(3.0000001, {ARM: {"rotation": 10}})
    assert (again["revision"], again["changed"]) == (reply["revision"], False)
    warnings = clip.key(0, {"Wing": {"sprite": "feather"}})["warnings"]
    assert "'Wing'" in warnings[0] and "'feather'" in warnings[1] and clip.track("Wing", "sprite")


def test_keys_are_relative_to_the_root_and_rest_on_the_posed_rig(stored, demo_daemon):
    rig, _ = stored
    clip = Stored(demo_daemon, "/v1/clips/rooted")
    clip.put({"root": ARM})
    posed = {"time": 1, "rig": rig.url.split("/")[-1]}
    demo_daemon.api.post(clip.url + "/keys", {**posed, "pose": {HAND: {"x": 2}, TAIL: {"x": -0.5}, "": {"y": 0}}})
    assert clip.get()["tracks"] == {"Hand": {"x": keys((0, 0.6), (1, 2))}}
    outside = demo_daemon.api.post(clip.url + "/keys", {**posed, "pose": {TAIL: {"x": 2}}}, expect=422)
    assert outside["pointer"] == "/pose/Trunk~1Tail"


def test_clip_edits_are_made_in_order_as_one_revision(stored):
    _, clip = stored
    clip.edit(
        {"op": "set-key", "path": TAIL, "property": "y", "time": 2, "value": 4, "inSlope": 6},
        {"op": "set-key", "path": ARM, "property": "rotation", "time": 1, "value": 5, "ease": "STEP"},
        {"op": "move-keys", "time": 2, "to": 3},
        {"op": "ease-keys", "time": 0, "path": ARM, "ease": "smooth"},
        {"op": "delete-keys", "time": 0, "property": "y"},
        {"op": "add-event", "time": 0.1, "name": "land", "meta": {"loud": True}},
        {"op": "add-event", "time": 0.1, "name": "land"},
        {"op": "remove-event", "time": 1, "name": "step"},
        {"op": "retime", "length": 9},
        {"op": "set-clip", "loop": True, "frameRate": 24, "rig": None},
    )
    assert clip.get().json == {
        "length": 9, "frameRate": 24, "loop": True,
        "tracks": {ARM: {"rotation": [{"time": 0, "value": 0, "ease": "smooth"},
                                      {"time": 3, "value": 5, "ease": "step"}, {"time": 9, "value": 90}]},
                   TAIL: {"y": [{"time": 9, "value": 4, "inSlope": 2}]}},
        "events": [{"time": 0.3, "name": "land", "meta": {"loud": True}}],
    }
    assert [item["action"] for item in clip.get("/revisions")["items"]] == ["edit", "put"]
    clip.edit({"op": "move-keys", "time": 9, "to": 3, "path": ARM}, {"op": "delete-keys", "time": 9},
              {"op": "set-clip", "length": None})
    assert "length" not in clip.get().json and TAIL not in clip.get()["tracks"]
    assert clip.track(ARM, "rotation")[1:] == keys((3, 90))


def test_retiming_a_flip_book_stretches_its_last_frame(demo_daemon):
    clip = Stored(demo_daemon, "/v1/clips/flip-book")
    clip.put({"frameRate": 10, "tracks": {"": {"sprite": keys((0, "a"), (0.1, "b"))}}})
    clip.edit({"op": "retime", "scale": 2})
    assert clip.get()["length"] == 0.4


CLIP_FAULTS = [
    ({"op": "set-kye"}, "/op"),
    ({"op": "set-key", "path": ARM, "property": "x", "time": -1, "value": 0}, "/time"),
    ({"op": "set-key", "path": "a//b", "property": "x", "time": 1, "value": 0}, "/path"),
    ({"op": "set-key", "path": ARM, "property": "flipX", "time": 1, "value": 0}, "/value"),
    ({"op": "set-key", "path": ARM, "property": "flipX", "time": 1, "value": True, "inSlope": 0}, "/inSlope"),
    ({"op": "move-keys", "time": 0.5, "to": 1}, "/time"),
    ({"op": "delete-keys", "time": 0, "path": TAIL}, "/time"),
    ({"op": "delete-keys", "time": 0, "pth": ARM}, "/pth"),
    ({"op": "remove-event", "time": 1, "name": "hop"}, "/name"),
    ({"op": "retime"}, ""),
    ({"op": "retime", "scale": 2, "length": 2}, "/length"),
    ({"op": "retime", "offset": -1}, "/offset"),
    ({"op": "retime", "scale": 1e9}, ""),
    ({"op": "set-clip", "rig": "nobody"}, "/rig"),
    (7, ""),
]
RIG_FAULTS = [
    ({"op": "set-part", "path": "Hand", "set": {}}, "/path"),
    ({"op": "set-part", "path": ARM, "set": {"path": "Arm"}}, "/set/path"),
    ({"op": "set-part", "path": ARM, "set": {"rol": "limb"}}, "/set/rol"),
    ({"op": "add-part", "part": {"path": ARM}}, "/part/path"),
    ({"op": "add-part", "part": {"path": "No/Parent"}}, "/part/path"),
    ({"op": "remove-part", "path": ""}, "/path"),
    ({"op": "move-part", "path": ARM, "to": TAIL}, "/to"),
    ({"op": "move-part", "path": ARM, "to": HAND + "/Arm"}, "/to"),
    ({"op": "set-sprite", "id": "new", "set": {"pivot": [0, 0]}}, "/set/size"),
    ({"op": "remove-sprite", "id": "none"}, "/id"),
]


def test_a_bad_edit_is_pointed_at_and_spoils_its_batch(stored):
    rig, clip = stored
    before = rig.get().body, clip.get().body
    for document, good, faults in ((clip, {"op": "set-clip", "loop": True}, CLIP_FAULTS),
                                   (rig, {"op": "set-part", "path": TAIL, "set": {"y": 1}}, RIG_FAULTS)):
        for edit, pointer in faults:
            assert document.edit(good, edit, expect=422)["pointer"] == "/edits/1" + pointer
        document.edit(*[good] * 10001, expect=413)
    assert rig.edit({"op": "remove-sprite", "id": "fist"}, expect=422)["pointer"] == "/edits"
    assert (rig.get().body, clip.get().body) == before


def test_rig_edits(stored):
    rig, clip = stored
    rig.edit(
        {"op": "set-part", "path": "Trunk", "set": {"y": None, "limits": [0, 9], "meta": {"a": 1, "b": 2}}},
        {"op": "set-part", "path": "Trunk", "set": {"meta": {"a": None}}},
        {"op": "remove-part", "path": ARM},
        {"op": "remove-sprite", "id": "open"},
        {"op": "set-sprite", "id": "fist", "set": {"pivot": [0, 1]}},
        {"op": "set-sprite", "id": "fin", "set": {"size": [1, 2]}},
        {"op": "add-part", "part": {"path": TAIL + "/Fin", "sprite": "fin"}},
        {"op": "set-part", "path": "", "set": {"scaleX": -1}},
    )
    assert rig.get().json == {
        "sprites": {"fist": {"size": [28, 30], "pivot": [0, 1]}, "fin": {"size": [1, 2]}},
        "parts": [{"path": "Trunk", "role": "trunk", "limits": [0, 9], "meta": {"b": 2}}, RIG["parts"][3],
                  {"path": TAIL + "/Fin", "sprite": "fin"}, {"path": "", "scaleX": -1}],
    }
    assert clip.track(ARM, "rotation")


def test_moving_a_part_carries_the_tracks_of_its_clips(stored, demo_daemon):
    rig, clip = stored
    name, turn = clip.get()["rig"], {"rotation": keys((0, 1))}
    clips = {
        "inside": ({"root": HAND, "tracks": {"": turn}}, "Limb/Hand", [""]),
        "around": ({"root": "Trunk", "tracks": {"Arm/Hand": turn, "Armour": turn}},
                   None, ["Limb/Hand", "Trunk/Armour"]),
        "apart": ({"tracks": {TAIL: turn}}, None, [TAIL]),
    }
    for id, (document, _, _) in clips.items():
        demo_daemon.api.put("/v1/clips/" + id, {"rig": name, **document})
    moved = rig.edit({"op": "move-part", "path": ARM, "to": "Trunk/Limb"},
                     {"op": "move-part", "path": "Trunk/Limb", "to": "Limb"})
    assert moved["clips"] == ["around", name, "inside"]
    assert [part["path"] for part in rig.get()["parts"]] == ["Trunk", "Limb", "Limb/Hand", TAIL]
    assert list(clip.get()["tracks"]) == ["Limb"] and clip.get().headers["ETag"] == moved.headers["ETag"]
    for id, (_, root, paths) in clips.items():
        carried = demo_daemon.api.get("/v1/clips/" + id).json
        assert (carried.get("root"), list(carried["tracks"])) == (root, paths)


def test_a_move_never_overwrites_a_track(stored):
    rig, clip = stored
    clip.key(0, {"Trunk/Wing": {"rotation": 5}})
    rig.edit({"op": "move-part", "path": ARM, "to": "Trunk/Wing"}, expect=409)
    assert rig.get().json == RIG
