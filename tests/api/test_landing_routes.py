import io

import pytest

from support.flip_books import DROP, SIDE, frame

ENTRANCE = "/v1/clips/giant-entrance"


def keys(*pairs):
    return [{"time": time, "value": value} for time, value in pairs]


def test_the_entrance_lands_at_frame_45(demo):
    reply = demo.get(ENTRANCE + "/last-moving-frame", threshold=0.1, edge="Bottom", path="Body").json
    assert reply == {"index": 45, "time": 3.75, "normalizedTime": 0.714285714, "path": "Body", "delta": -3.56,
                     "warnings": [], "revision": reply["revision"]}
    detail = demo.get(ENTRANCE + "/last-moving-frame", threshold=0.1, detail=True)
    assert detail["thresholds"] == {"min": 0.06, "below": 3.56}
    listed = demo.get(ENTRANCE + "/keyframes")["keyframes"]
    assert [key["bounds"]["bottom"] for key in listed] == [entry["edge"] for entry in detail["entries"]]
    inline = demo.post("/v1/solve/last-moving-frame", {"clip": demo.get(ENTRANCE).json, "threshold": 0.1}).json
    assert {**inline, "revision": reply["revision"]} == reply


@pytest.mark.parametrize("query, status", [
    ("", 422), ("threshold=-1", 422), ("threshold=NaN", 422), ("threshold=1e999", 422), ("threshold=0&edge=up", 422),
    ("threshold=0&alpha=256", 422), ("threshold=0&mesure=pixels", 422), ("threshold=0&rig=nobody", 404)])
def test_problems_hold_an_index(demo, query, status):
    assert demo.get(f"{ENTRANCE}/last-moving-frame?{query}", expect=status)["index"] == -1


def test_a_missing_clip_and_a_bad_inline_one(demo):
    assert demo.get("/v1/clips/nothing/last-moving-frame", threshold=0, expect=404)["index"] == -1
    problem = demo.post("/v1/solve/last-moving-frame", {"threshold": 0, "clip": {"length": "x"}}, expect=422)
    assert (problem["index"], problem["pointer"]) == (-1, "/clip/length")


def test_keyframes_are_ordered_by_time_then_utf16_path_then_as_written(demo):
    # In UTF-16 the emoji's surrogates come before U+FF21; in UTF-8 they come after.
    tracks = {path: {"sprite": keys((0, "a"))} for path in ("\uff21", "\U0001f600", "b", "B")}
    tracks[""] = {"sprite": keys((1, "a"), (0, None), (0, "gone"), (0, "a")), "x": keys((0, 1))}
    demo.put("/v1/clips/order", {"sprites": {"a": {"size": [10, 20], "name": "A"}}, "tracks": tracks})
    reply = demo.get("/v1/clips/order/keyframes")
    assert [(key["path"], key["sprite"]) for key in reply["keyframes"]] == [
        ("", None), ("", None), ("", "a"), ("B", "a"), ("b", "a"), ("\U0001f600", "a"), ("\uff21", "a"), ("", "a")]
    assert reply["keyframes"][2] == {"time": 0, "path": "", "sprite": "a", "name": "A",
                                     "bounds": {"left": -0.05, "right": 0.05, "bottom": -0.1, "top": 0.1}}
    assert len(reply["warnings"]) == 1 and "'gone'" in reply["warnings"][0]
    assert len(demo.get("/v1/clips/order/keyframes", path="")["keyframes"]) == 4


def test_pixels_and_alpha(demo):
    sprites = {}
    for i, height in enumerate(DROP):
        picture, png = frame(height), io.BytesIO()
        picture.paste((0, 0, 0, 100), (0, SIDE - 1, SIDE, SIDE))  # a faint shadow on the floor
        picture.save(png, "PNG")
        sprites[str(i)] = {"size": [SIDE, SIDE], "image": demo.post("/v1/images", png.getvalue())["sha256"]}
    clip = {"sprites": sprites, "tracks": {"": {"sprite": keys(*((int(name), name) for name in sprites))}}}
    demo.put("/v1/clips/grid", clip)
    target = "/v1/clips/grid/last-moving-frame?threshold=0.1&measure=pixels"
    assert [demo.get(target, alpha=alpha)["index"] for alpha in (0, 99, 100, 0.3, 0.5, 255)] == [-1, -1, 3, -1, 3, -1]
    del sprites["2"]["image"]
    revision = demo.put("/v1/clips/grid", clip)["revision"]
    assert "'2' has no image" in demo.get(target, expect=422)["detail"]
    assert demo.get("/v1/clips/grid/last-moving-frame", threshold=0)["revision"] == revision


def test_a_rig_has_a_landing_and_footsteps(demo):
    target = "/v1/clips/giant-drop/last-moving-frame?threshold=0.1"
    assert "space=world" in demo.get(target)["reason"]
    assert [demo.get(target, space="world", measure=measure)["time"] for measure in ("bounds", "pixels")] == [0.75] * 2
    steps = demo.get("/v1/clips/giant-walk/contacts")["contacts"]
    assert [step["down"] for step in steps] == [0, 0.75] and len({step["part"] for step in steps}) == 2
    assert len(demo.get("/v1/clips/giant-walk/contacts", part="LeftFoot")["contacts"]) == 1
    assert "LeftFoot" in demo.get("/v1/clips/giant-walk/contacts", part="LeftFot", expect=422)["detail"]


def test_world_space_is_bounded(demo):
    body = {"threshold": 0, "space": "world", "clip": {"length": 1e9, "frameRate": 1e9}}
    assert "samples" in demo.post("/v1/solve/last-moving-frame", body, expect=413)["detail"]


@pytest.mark.parametrize("clip", ["entrance", "drop", "walk", "wave"])
def test_the_demo_passes_its_check(demo, clip):
    reply = demo.get(f"/v1/clips/giant-{clip}/check")
    assert (reply["passed"], reply["findings"], reply["warnings"]) == (True, [], [])


def test_check_takes_its_settings_from_the_query(demo):
    reply = demo.get(ENTRANCE + "/check", threshold=0.01)
    assert not reply["passed"] and [finding["rule"] for finding in reply["findings"]] == ["event-time"]
    assert demo.get(ENTRANCE + "/check", threshold=0.01, skip="event-time")["passed"]
    assert not demo.get(ENTRANCE + "/check?expect=5")["passed"]
    assert demo.get(ENTRANCE + "/check?expect=5&tolerance=1.25")["passed"]
    assert "loop-seam" in demo.get(ENTRANCE + "/check", skip="seam", expect=422)["detail"]


def test_check_reports_a_sinking_foot_and_bake_removes_it(demo):
    demo.put("/v1/rigs/leg", {"parts": [
        {"path": "Hip", "role": "trunk", "y": 1.5}, {"path": "Hip/Thigh", "role": "limb"},
        {"path": "Hip/Thigh/Shin", "role": "limb", "x": 1, "rotation": -75.522488},
        {"path": "Hip/Thigh/Shin/Foot", "role": "anchor", "x": 1, "pinned": True}]})
    demo.put("/v1/clips/sway", {"rig": "leg", "tracks": {
        "Hip": {"x": keys((0, 0.5), (1, -0.5))}, "Hip/Thigh": {"rotation": keys((0, -70.673705), (1, -33.803807))}}})
    [finding] = demo.get("/v1/clips/sway/check")["findings"]
    assert (finding["part"], finding["time"]) == ("Hip/Thigh/Shin/Foot", pytest.approx(0.5, abs=0.01))
    assert "sinks by 0.0811" in finding["message"]
    demo.post("/v1/clips/sway/bake", {"tolerance": 0.001})
    assert demo.get("/v1/clips/sway/check", drift=0.001)["findings"] == []
