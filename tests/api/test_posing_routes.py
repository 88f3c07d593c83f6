"""What the posing routes do around the solvers: the base pose, the reply's parts and the problems."""
import pytest

from support.daemon import Daemon
from support.samples import ARM, ARM_DRAG, HAND

SWING = {"rig": "arm", "tracks": {"Trunk": {"x": [{"time": 0, "value": 0}, {"time": 2, "value": 4}],
                                            "y": [{"time": 0, "value": 1}]}}}


@pytest.fixture(scope="module")
def arm(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("arm") / "db") as daemon:
        daemon.api.put("/v1/rigs/arm", ARM)
        daemon.api.put("/v1/clips/swing", SWING)
        daemon.restart()  # so that the first drag finds nothing in memory
        yield daemon.api


def test_stored_and_inline_give_the_same_bytes(arm):
    drag = {**ARM_DRAG, "time": 0.1, "draw": True}
    stored = arm.post("/v1/rigs/arm/drag", {**drag, "clip": "swing"})
    assert stored.body == arm.post("/v1/solve/drag", {**drag, "rig": ARM, "clip": SWING}).body
    assert stored["world"][HAND][4:] == pytest.approx(ARM_DRAG["to"])
    assert (stored["solver"], stored["part"], stored["chain"]) == ("ik", HAND, ["Trunk/Upper", "Trunk/Upper/Lower"])


def test_the_base_is_rest_then_clip_then_pose(arm):
    reply = arm.post("/v1/rigs/arm/pose", {"clip": "swing", "time": 0.5, "pose": {"Trunk": {"y": 7}}})
    assert reply["world"]["Trunk/Upper"][4:] == [1.4, 7]
    assert len(reply["pose"]) == 5 and all(len(part) == 12 for part in reply["pose"].values())
    assert arm.post("/v1/rigs/arm/pose", {"pose": reply["pose"]}).body == reply.body


def test_the_reply_lays_its_changes_over_the_requests_pose(arm):
    pose = arm.post("/v1/rigs/arm/switch", {"part": HAND, "switch": "NEXT", "pose": {"Upper": {"x": 0.5}}})["pose"]
    assert pose == {"Trunk/Upper": {"x": 0.5}, HAND: {"sprite": "fist"}}


def test_world_and_draw_are_chosen(arm):
    turn = {"part": "Lower", "to": [2, 2]}
    assert list(arm.post("/v1/rigs/arm/fk", {**turn, "world": "changed"})["world"]) == ["Trunk/Upper/Lower", HAND]
    reply = arm.post("/v1/rigs/arm/pose", {"world": "none", "draw": True, "pose": {
        "Upper": {"rotation": 0}, "Lower": {"rotation": 0}, "Hand": {"flipX": True, "tint": [1, 0, 0, 0.5]}}})
    assert "world" not in reply.json
    assert reply["draw"] == [
        {"path": HAND, "sprite": "open", "matrix": [-1, 0, 0, 1, 1.7, 1.6], "tint": [1, 0, 0, 0.5]}]
    assert arm.post("/v1/rigs/arm/pose", {"draw": True, "pose": {"Upper": {"visible": False}}})["draw"] == []


def test_a_track_that_the_rig_lacks_is_reported(arm):
    clip = {"root": "Trunk", "tracks": {"Upper": {"x": [{"time": 0, "value": 2}]}, "Wing": SWING["tracks"]["Trunk"]}}
    reply = arm.post("/v1/solve/pose", {"rig": ARM, "clip": clip})
    assert reply["world"]["Trunk/Upper"][4] == 2 and "'Trunk/Wing'" in reply["warnings"][0]


@pytest.mark.parametrize("change, status, pointer, cause", [
    ({"part": "Hnad"}, 422, "/part", "'Hand'"),
    ({"softnes": 1}, 422, "/softnes", "'softness'"),
    ({"to": [1]}, 422, "/to", "2 numbers"),
    ({"to": [1, "2"]}, 422, "/to/1", "text"),
    ({"to": [1e300, 0]}, 422, "/to/0", "1000000000"),
    ({"bend": 0}, 422, "/bend", "1 or -1"),
    ({"chain": 1.5}, 422, "/chain", "whole"),
    ({"softness": -1}, 422, "/softness", "0 or more"),
    ({"world": "some"}, 422, "/world", "all, changed or none"),
    ({"switch": "forward"}, 422, "/switch", "next"),
    ({"switch": {"sprite": "claw"}}, 422, "/switch/sprite", "'claw'"),
    ({"pins": ["Foot"]}, 422, "/pins/0", "'Foot'"),
    ({"pose": {"Trunk/Uper": {"x": 1}}}, 422, "/pose/Trunk~1Uper", "'Trunk/Upper'"),
    ({"pose": {"Trunk": {"angle": 1}}}, 422, "/pose/Trunk/angle", "unknown property"),
    ({"pose": {"Trunk": {"sprite": "claw"}}}, 422, "/pose/Trunk/sprite", "'claw'"),
    ({"clip": "gone"}, 404, "/clip", "gone"),
])
def test_a_problem_points_at_its_field(arm, change, status, pointer, cause):
    problem = arm.post("/v1/rigs/arm/drag", {**ARM_DRAG, **change}, expect=status)
    assert problem["pointer"] == pointer and cause in problem["detail"]


@pytest.mark.parametrize("body", [
    '{"time":01}', '{"time":1.}', '{"time":-}', '{"time":.5}', '{"time":+1}', '{"time":1,}', '{"time":1}}',
    '{"time" 1}', '{"time":1}\0', '{"draw":truely}', '{"to":[1,2,]}', '{"part":"a\tb"}',
    '{"part":"Hand', '{"draw":true,"draw":true}',
])
def test_json_that_is_nearly_right_is_refused(arm, body):
    arm.post("/v1/rigs/arm/pose", body.encode(), expect=400)


def test_however_a_drag_is_spelt_it_is_the_same_drag(arm):
    spellings = ['{"part":"Hand","to":[1.2345678901234567,1.5],"world":"ALL","draw":false,"chain":2}',
                 ' {\r\n\t"part" : "Hand" , "to" : [ 1.2345678901234567 , 1.50 ] } ',
                 '{"part":"\\u0048and","to":[12345678901234567e-16,15E-1],"grab":null}']
    assert len({arm.post("/v1/rigs/arm/drag", each.encode()).body for each in spellings}) == 1


def test_an_inline_documents_problem_points_into_it(arm):
    orphan = {"parts": [{"path": "A/B"}]}
    assert arm.post("/v1/solve/pose", {"rig": orphan}, expect=422)["pointer"] == "/rig/parts/0/path"
    assert arm.post("/v1/solve/pose", {}, expect=422)["pointer"] == "/rig"


def test_a_last_name_serves_only_where_one_part_has_it(demo_daemon):
    paths = ["L", "L/Hand", "R", "R/Hand", "R/Hand/Hand", "R/Hand/Ring", "R/L"]
    rig = {"parts": [{"path": path} for path in paths]}

    def turn(part, **options):
        return demo_daemon.api.post("/v1/solve/fk", {"rig": rig, "part": part, "rotate": 1}, **options)

    assert [turn(name)["part"] for name in ("Ring", "L", "")] == ["R/Hand/Ring", "L", ""]
    assert "such as 'L/Hand' or 'R/Hand'" in turn("Hand", expect=422)["detail"]
    assert "no part 'Hand/Ring'" in turn("Hand/Ring", expect=422)["detail"]
