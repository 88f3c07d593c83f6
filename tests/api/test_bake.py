"""Baking, judged by sampling the stored clip as a player would."""
import concurrent.futures
import math

import pytest

from support.client import Client

THIGH, SHIN, FOOT = "Hip/Thigh", "Hip/Thigh/Shin", "Hip/Thigh/Shin/Foot"
CLIP = "/v1/clips/step"


def leg(root=(), knee=(), foot=()):
    return {"parts": [{"path": "", **dict(root)}, {"path": "Hip", "role": "trunk", "y": 1.6},
                      {"path": THIGH, "role": "limb", "rotation": -53.130102354},
                      {"path": SHIN, "role": "limb", "x": 1, "rotation": -73.739795292, **dict(knee)},
                      {"path": FOOT, "role": "anchor", "x": 1, "pinned": True, **dict(foot)}]}


def store_step(api, rig=None, hips=((0.5, 1.5), (-0.5, 1.5)), shape=lambda path: {}, drags=({}, {}, {})):
    """Keys the hip at each place a second apart, over a planted foot. `shape` gives a track's ease or slopes."""
    api.put("/v1/rigs/leg", rig or leg())
    root = api.post("/v1/rigs/leg/pose", {})["world"][""]
    tracks = {}
    for time, ((x, y), drag) in enumerate(zip(hips, drags)):
        pose = api.post("/v1/rigs/leg/drag", {"part": "Hip", "to": [x * root[0], y * root[3]], **drag})["pose"]
        for path, properties in pose.items():
            for name in sorted(properties.keys() - {"bend"}):
                key = {"time": time, "value": properties[name], **shape(path)}
                tracks.setdefault(path, {}).setdefault(name, []).append(key)
    api.put(CLIP, {"rig": "leg", "tracks": tracks})
    return api.get(CLIP).json


def frames(api, start=0, end=1, count=120):
    times = [start + (end - start) * i / count for i in range(count + 1)]
    return [api.post("/v1/rigs/leg/pose", {"clip": "step", "time": time}, check=False).json for time in times]


def drift(poses, path=FOOT):
    return max(math.dist(pose["world"][path][4:], poses[0]["world"][path][4:]) for pose in poses)


def test_a_sinking_foot_is_reported_and_then_held_by_one_revision(demo):
    before = store_step(demo)
    assert frames(demo, count=2)[1]["world"][FOOT][5] == pytest.approx(-0.0811, abs=1e-4)
    assert "sinks by 0.0811" in demo.get(CLIP + "/check").body.decode()
    baked = demo.post(CLIP + "/bake", {"tolerance": 0.001})
    assert baked["changed"] and baked["driftBefore"] == pytest.approx(0.0811, abs=1e-4) and baked["warnings"] == []
    poses = frames(demo)
    assert baked["driftAfter"] == pytest.approx(drift(poses), rel=0.03) and baked["driftAfter"] <= 0.001
    assert max(math.dist(pose["world"][FOOT][:2], poses[0]["world"][FOOT][:2]) for pose in poses) < 1e-6
    assert "sinks" not in demo.get(CLIP + "/check").body.decode()

    tracks = demo.get(CLIP)["tracks"]
    assert tracks["Hip"] == before["tracks"]["Hip"]
    for path in THIGH, SHIN, FOOT:
        keys = tracks[path]["rotation"]
        assert [keys[0], keys[-1]] == before["tracks"][path]["rotation"]
        assert len(keys) - 2 == baked["keysAdded"] / 3 <= 3

    again = demo.post(CLIP + "/bake")
    assert (again["changed"], again["revision"], again["keysAdded"]) == (False, baked["revision"], 0)
    demo.post(CLIP + "/undo")
    assert demo.get(CLIP).json == before


def test_no_added_key_can_be_spared(demo):
    store_step(demo)
    demo.post(CLIP + "/bake")
    for key in demo.get(CLIP)["tracks"][SHIN]["rotation"][1:-1]:
        demo.post(CLIP + "/edit", {"edits": [{"op": "delete-keys", "time": key["time"]}]})
        assert drift(frames(demo, count=60)) > 0.001
        demo.post(CLIP + "/undo")


@pytest.mark.parametrize("tolerance, options", [
    (1e-6, {}),
    (0.02, {}),
    (0.001, dict(shape=lambda path: {"ease": "smooth"})),
    (0.001, dict(shape=lambda path: {"ease": "step"} if path == "Hip" else {})),
    (0.001, dict(shape=lambda path: {} if path == "Hip" else {"ease": "step"})),
    (0.001, dict(shape=lambda path: {"inSlope": 0.3, "outSlope": -0.2, "outWeight": 0.6})),
    (0.001, dict(rig=leg(root={"scaleX": -2, "scaleY": 0.7}))),
    (0.001, dict(rig=leg(knee={"scaleY": 1.4, "limits": [-82.82, 0]}))),
    (0.001, dict(hips=[(1.2, 1.6), (-1.2, 1.6)]))],
    ids=["fine", "coarse", "smooth", "stepped hip", "stepped leg", "slopes", "mirror", "limit", "straight at the keys"])
def test_the_foot_is_held_however_it_was_keyed(demo, tolerance, options):
    store_step(demo, **options)
    baked = demo.post(CLIP + "/bake", {"tolerance": tolerance})
    assert baked["driftBefore"] > 0.05 and baked["driftAfter"] <= tolerance and baked["warnings"] == []
    assert drift(frames(demo)) <= tolerance + 1e-9


def test_curves_outside_a_planted_span_stay_as_they_were(demo):
    """The shin has no track at all, and the thigh no key where the foot is planted."""
    rig = leg()
    demo.put("/v1/rigs/leg", rig)
    thigh = [{"time": 0, "value": -93.130102354, "ease": "smooth"}, {"time": 3, "value": -13.130102354}]
    demo.put(CLIP, {"rig": "leg", "tracks": {THIGH: {"rotation": thigh}}})
    feet = [pose["world"][FOOT][4:] for pose in frames(demo, 1, 2, 1)]
    hips = [(0, 1.6), (-feet[0][0], 1.6 - feet[0][1]), (-feet[1][0], 1.6 - feet[1][1]), (0, 1.6)]
    hip = {name: [{"time": time, "value": at[axis]} for time, at in enumerate(hips)] for axis, name in enumerate("xy")}
    demo.put(CLIP, {"rig": "leg", "tracks": {THIGH: {"rotation": thigh}, "Hip": hip}})

    def outside():
        return [n for pose in frames(demo, 0, 1, 8) + frames(demo, 2, 3, 8) for n in pose["world"][FOOT]]

    before = outside()
    assert demo.post(CLIP + "/bake")["anchors"][0]["plantedSpans"] == 1
    assert drift(frames(demo, 1, 2)) <= 0.001
    assert outside() == pytest.approx(before, abs=1e-8)


def test_a_foot_out_of_reach_is_held_as_near_as_it_can_be(demo):
    clip = store_step(demo)
    clip["tracks"]["Hip"]["y"] = [{"time": 0, "value": 1.5, "outSlope": 3}, {"time": 1, "value": 1.5, "inSlope": -3}]
    demo.put(CLIP, clip)
    baked = demo.post(CLIP + "/bake")
    assert baked["driftAfter"] == pytest.approx(0.25, abs=0.002) and "still drifts" in baked["warnings"][0]
    assert not demo.post(CLIP + "/bake")["changed"]


@pytest.mark.parametrize("options, words", [
    (dict(drags=[{}, {"bend": 1}]), "still drifts"), (dict(rig=leg(foot={"pinned": False})), "no pinned anchor")])
def test_what_cannot_be_held_is_left_alone_with_a_warning(demo, options, words):
    before = store_step(demo, **options)
    baked = demo.post(CLIP + "/bake")
    assert not baked["changed"] and words in baked["warnings"][0] and demo.get(CLIP).json == before


def test_bad_requests_change_nothing(demo):
    before = store_step(demo)
    for body, pointer in ({"tolerance": 0}, "/tolerance"), ({"tolerence": 1}, "/tolerence"), ({"rig": "no"}, "/rig"):
        assert demo.post(CLIP + "/bake", body, expect=422)["pointer"] == pointer
    demo.post(CLIP + "/bake", headers={"If-Match": '"1"'}, expect=412)
    demo.post("/v1/clips/none/bake", expect=404)
    assert demo.get(CLIP).json == before
    demo.put(CLIP, {"tracks": before["tracks"]})
    assert "has no rig" in demo.post(CLIP + "/bake", expect=422)["detail"]
    assert demo.post(CLIP + "/bake", {"rig": "leg"})["changed"]


def test_a_bake_never_loses_an_edit_made_meanwhile(demo, demo_daemon):
    clip = store_step(demo)
    for properties in clip["tracks"].values():
        for name, keys in properties.items():
            properties[name] = [{**keys[time % 2], "time": time} for time in range(100)]
    demo.put(CLIP, clip)
    other, edits = Client(demo_daemon.port), 0
    with concurrent.futures.ThreadPoolExecutor() as pool:
        baking = pool.submit(other.post, CLIP + "/bake", expect=(200, 409))
        while edits < 3 or (edits < 20 and not baking.done()):
            edits += 1
            demo.post(CLIP + "/edit", {"edits": [{"op": "add-event", "time": edits, "name": "tick"}]})
    other.close()
    stored = demo.get(CLIP, check=False)
    assert len(stored["events"]) == edits
    assert (len(stored["tracks"][SHIN]["rotation"]) > 100) == (baking.result().status == 200)
