"""What an animator sees of each posing op, through the real daemon. The random rigs are in tests/unit/solve/posing."""
import math

import pytest

SPRITES = {name: {"size": [10, 10]} for name in ("open", "fist", "point", "glove")}


def part(path, role="plain", **settings):
    return {"path": path, "role": role, **settings}


def arm(root=(), upper=(), lower=(), tip=(), more=()):
    """A straight arm of 3 + 4 along x, with each part's settings laid over it."""
    return {"sprites": SPRITES, "parts": [
        part("", **dict(root)), part("A", "limb", **dict(upper)), part("A/B", "limb", **{"x": 3, **dict(lower)}),
        part("A/B/Tip", "anchor", **{"x": 4, **dict(tip)}), *more]}


def spine(links, length=1, **settings):
    paths = ["/".join("S" * (i + 1)) for i in range(links)]
    return {"parts": [part(path, "spine", x=length if i else 0, **settings) for i, path in enumerate(paths)]
            + [part(paths[-1] + "/Tip", "anchor", x=length)]}


def leg(side="", x=0, knee=(), foot=()):
    """1 + 1 long, with its foot 1.6 below the hip."""
    return [part(f"Hip/Thigh{side}", "limb", x=x, rotation=-53.130102354),
            part(f"Hip/Thigh{side}/Shin{side}", "limb", x=1, rotation=-73.739795292, **dict(knee)),
            part(f"Hip/Thigh{side}/Shin{side}/Foot{side}", "anchor", x=1, **{"pinned": True, **dict(foot)})]


def body(*parts, **hip):
    return {"parts": [part("Hip", "trunk", y=1.6, **hip), *parts]}


def named(members, name):
    (found,) = [member for path, member in members.items() if path.split("/")[-1] == name]
    return found


def heading(matrix):
    return math.degrees(math.atan2(matrix[1], matrix[0]))


BENT = {"A": {"rotation": 53.130102354}, "A/B": {"rotation": -90}}
SHOE = [part("A/B/Tip/Shoe", x=0.5)]
HAND = {"sprite": "open", "switch": ["open", "fist", "point"]}
LOOSE = {"parts": [part("A"), part("A/B", x=3), part("A/B/Tip", x=4)]}
FORKED = [*leg(foot={"pinned": False})[:2], part("Hip/Thigh/Shin/Sole", "limb", x=1, rotation=126.869897646),
          part("Hip/Thigh/Shin/Sole/Heel", "anchor", x=-0.1, pinned=True),
          part("Hip/Thigh/Shin/Sole/Toe", "anchor", x=0.3, pinned=True)]

# Parts go by their last names. `turned` holds local rotations, `at` world places and `facing` world headings.
SCENES = {
    "a mirror changes nothing inside the model": (
        "drag", arm(root={"scaleX": -1}), dict(to=[-5, 0], bend=-1),
        dict(reached=True, turned={"A": 53.1301, "B": -90}, at={"B": [-1.8, 2.4]})),
    "a bone need not lie along x": (
        "drag", arm(lower={"y": 4}, tip={"x": 5}), dict(to=[8, 0]),
        dict(reached=True, turned={"A": -16.2602, "B": -20.6097}, at={"B": [4, 3]})),
    "full length crops a drag": (
        "drag", arm(), dict(to=[10, 0], pose=BENT),
        dict(reached=False, residual=3, limitedBy=[], turned={"A": 0, "B": 0}, at={"Tip": [7, 0]}, bend=-1)),
    "a straight limb takes the pose's bend": (
        "drag", arm(), dict(to=[5, 0], pose={"A/B/Tip": {"bend": -1}}),
        dict(reached=True, turned={"A": 53.1301, "B": -90})),
    "a straight limb with no bend takes the rest pose's side": (
        "drag", arm(lower={"rotation": -20}), dict(to=[5, 0], pose={"A/B": {"rotation": 0}}),
        dict(turned={"B": -90}, bend=-1)),
    "the limb's shape beats the pose's bend": (
        "drag", arm(tip={"bend": 1}), dict(to=[0, 5], pose=BENT), dict(turned={"B": -90}, bend=-1)),
    "the request's bend turns a limb over in place": (
        "drag", arm(), dict(to=[5, 0], pose=BENT, bend=1), dict(turned={"A": -53.1301, "B": 90}, bend=1)),
    "limits that leave no bend choose the other side": (
        "drag", arm(lower={"limits": [-150, 0]}), dict(to=[5, 0], bend=1), dict(turned={"B": -90}, bend=-1)),
    "a target too near folds the limb": (
        "drag", arm(), dict(to=[0.5, 0]), dict(reached=False, residual=0.5, at={"Tip": [1, 0]})),
    "a target on the shoulder has an answer": ("drag", arm(), dict(to=[0, 0]), dict(reached=False, residual=1)),
    "an elbow's limit holds and is named": (
        "drag", arm(lower={"x": 1, "limits": [0, 90]}, tip={"x": 1}), dict(to=[1, 0]),
        dict(reached=False, residual=0.4142, turned={"A": -45, "B": 90}, limitedBy=["A/B"])),
    "a limit that the reach does not need is not named": (
        "drag", arm(lower={"limits": [0, 90]}), dict(to=[0, 9]), dict(residual=2, limitedBy=[])),
    "a hand keeps its heading": (
        "drag", arm(), dict(to=[0, 5]), dict(solver="ik", facing={"Tip": 0}, chain=["A", "A/B"])),
    "unless it is told not to": (
        "drag", arm(tip={"keepRotation": False}), dict(to=[5, 0]), dict(facing={"Tip": 36.8699})),
    "rotate is counter-clockwise as seen in a mirror": (
        "drag", arm(root={"scaleX": -1}), dict(to=[0, 5], rotate=30), dict(facing={"Tip": -150})),
    "rotate is in degrees as seen under uneven scale": (
        "drag", arm(root={"scaleY": 3}), dict(rotate=45), dict(facing={"Tip": 45}, at={"Tip": [7, 0]})),
    "rotate keeps whole turns": ("drag", arm(), dict(rotate=400), dict(turned={"Tip": 400})),
    "a wrist's limit holds rotate": (
        "drag", arm(tip={"limits": [-20, 20]}), dict(rotate=350), dict(turned={"Tip": 20}, limitedBy=["A/B/Tip"])),
    "the grab's offset is kept": ("drag", arm(), dict(grab=[7.5, 1], to=[5.5, 1]), dict(at={"Tip": [5, 0]})),
    "softness lags at full reach": ("drag", arm(), dict(to=[7, 0], softness=1), dict(at={"Tip": [6.75, 0]})),
    "softness leaves a near target exact": ("drag", arm(), dict(to=[6, 0], softness=1), dict(reached=True)),
    "softness is a world distance": (
        "drag", arm(root={"scaleX": 2, "scaleY": 2}), dict(to=[14, 0], softness=2), dict(at={"Tip": [13.5, 0]})),
    "a shoe drags its foot": (
        "drag", arm(more=SHOE), dict(part="Shoe", to=[5.5, 0]), dict(part="A/B/Tip", at={"Shoe": [5.5, 0]})),
    "a chain of one aims": ("ik", arm(), dict(to=[3, 9], chain=1), dict(residual=5, at={"Tip": [3, 4]})),
    "a chain poses a rig without roles": ("ik", LOOSE, dict(to=[5, 0], chain=2), dict(turned={"B": 90})),
    "a fixed elbow leaves the shoulder to aim": (
        "drag", arm(lower={"fixed": True}), dict(to=[0, 5]), dict(at={"Tip": [0, 7]})),
    "a hand with a scale of zero can be pulled": (
        "drag", arm(tip={"scaleX": 0}), dict(to=[5, 0]), dict(reached=True)),
    "fk stops at a limit that crosses 180": (
        "fk", arm(upper={"rotation": -180, "limits": [135, 225]}), dict(part="A", to=[-0.5, 0.866025404]),
        dict(reached=False, limitedBy=["A"], turned={"A": -225}, residual=6 * math.sin(math.radians(7.5)))),
    "fk takes the nearest rotation": (
        "drag", arm(upper={"rotation": 710}), dict(part="A", to=[1, 1]), dict(solver="fk", turned={"A": 765})),
    "fk aims the first child that is away from the pivot": (
        "fk", {"parts": [part("A"), part("A/Picture"), part("A/B", y=2), part("A/C", x=1)]},
        dict(part="A", to=[5, 0]), dict(turned={"A": -90})),
    "fk aims the grabbed point": (
        "fk", arm(root={"scaleX": -1}), dict(part="A", grab=[0, 1], to=[-9, 0]), dict(turned={"A": -90})),
    "fk does not push a part further outside its limits": (
        "fk", arm(upper={"rotation": 60, "limits": [0, 30]}), dict(part="A", to=[0, 1]), dict(turned={"A": 60})),
    "fk leaves a fixed part": (
        "fk", arm(upper={"fixed": True}), dict(part="A", to=[0, 1]), dict(limitedBy=["A"], at={"B": [3, 0]})),
    "a part with no role above it does fk": ("drag", LOOSE, dict(part="B", to=[3, 1]), dict(turned={"B": 90})),
    "move shifts in the world": (
        "move", arm(root={"scaleX": -2}, upper={"rotation": 90}), dict(to=[4, 4]),
        dict(at={"Tip": [4, 4], "B": [0, 3]})),
    "a straight spine buckles": (
        "drag", spine(3, 40), dict(to=[100, 0]), dict(solver="bend", reached=True, at={"Tip": [100, 0]})),
    "a tail of 200 links reaches": ("drag", spine(200, limits=[-5, 5]), dict(to=[60, 90]), dict(reached=True)),
    "a crouch keeps the foot planted": (
        "drag", body(*leg()), dict(part="Hip", to=[0, 1.2]),
        dict(solver="trunk", reached=True, turned={"Shin": -106.2602}, at={"Foot": [0, 0], "Hip": [0, 1.2]},
             facing={"Foot": -126.8699}, pins=["Hip/Thigh/Shin/Foot"])),
    "the trunk stops before a pin tears": (
        "drag", body(*leg()), dict(part="Hip", to=[0, 3]),
        dict(reached=False, residual=1, limitedBy=["Hip/Thigh/Shin/Foot"], at={"Foot": [0, 0], "Hip": [0, 2]})),
    "a knee's limit stops a crouch": (
        "drag", body(*leg(knee={"limits": [-90, 0]})), dict(part="Hip", to=[0, 1]),
        dict(at={"Hip": [0, math.sqrt(2)]}, limitedBy=["Hip/Thigh/Shin/Foot", "Hip/Thigh/Shin"])),
    "an ankle's limit beats its heading": (
        "drag", body(*leg(foot={"limits": [-5, 5]})), dict(part="Hip", to=[0, 1.2]),
        dict(reached=True, turned={"Foot": 5}, at={"Foot": [0, 0]})),
    "no pins lift the feet": (
        "drag", body(*leg()), dict(part="Hip", to=[0, 3], pins=[]), dict(reached=True, at={"Foot": [0, 1.4]})),
    "pins replace the rig's": (
        "drag", body(*leg("L", -1), *leg("R", 1)), dict(part="Hip", to=[0, 1.2], pins=["FootL"]),
        dict(at={"FootL": [-1, 0], "FootR": [1, -0.4]})),
    "the trunk turns while it moves": (
        "drag", body(*leg("L", -1), *leg("R", 1)), dict(part="Hip", to=[0.2, 1.2], rotate=15),
        dict(reached=True, turned={"Hip": 15}, at={"FootL": [-1, 0], "FootR": [1, 0]})),
    "rotate is cut back where no place holds": (
        "drag", body(*leg("L", -4), *leg("R", 4)), dict(part="Hip", rotate=100),
        dict(turned={"Hip": 28.955}, at={"FootL": [-4, 0], "FootR": [4, 0], "Hip": [0, 0]},
             limitedBy=["Hip/ThighL/ShinL/FootL", "Hip/ThighR/ShinR/FootR"])),
    "the trunk's own limit holds rotate": (
        "drag", body(*leg(), limits=[-10, 10]), dict(part="Hip", rotate=40),
        dict(turned={"Hip": 10}, limitedBy=["Hip"], at={"Foot": [0, 0]})),
    "a heel and a toe share one leg": (
        "drag", body(*FORKED), dict(part="Hip", to=[0.4, 1]),
        dict(reached=True, at={"Heel": [-0.1, 0], "Toe": [0.3, 0]})),
    "a pin with no chain holds the trunk still": (
        "drag", body(part("Hip/Foot", "anchor", y=-1.6, pinned=True)), dict(part="Hip", to=[1, 1.6]),
        dict(residual=1, limitedBy=["Hip/Foot"], at={"Foot": [0, 0]})),
}


def solve(api, op, rig, request, **options):
    return api.post(f"/v1/solve/{op}", {"rig": rig, "part": "Tip", **request}, **options)


@pytest.mark.parametrize("name", SCENES)
def test_scene(demo, name):
    op, rig, request, expected = SCENES[name]
    reply = solve(demo, op, rig, request).json
    readers = {"turned": lambda name: named(reply["pose"], name)["rotation"],
               "at": lambda name: named(reply["world"], name)[4:],
               "facing": lambda name: heading(named(reply["world"], name))}
    for member, wanted in expected.items():
        if member in readers:
            for name, value in wanted.items():
                assert readers[member](name) == pytest.approx(value, abs=1e-3), (member, name)
        elif member == "bend":
            assert named(reply["pose"], "Tip")["bend"] == wanted
        else:
            assert reply[member] == (pytest.approx(wanted, abs=1e-4) if member == "residual" else wanted)


@pytest.mark.parametrize("start, switch, sprite", [
    ("open", "next", "fist"), ("point", "next", "open"), ("open", "previous", "point"), ("open", 5, "point"),
    ("open", -7, "point"), ("glove", "next", "open"), (None, "previous", "point"),
    ("open", {"sprite": "glove"}, "glove")])
def test_switch_steps_and_wraps_alone_or_in_a_drag(demo, start, switch, sprite):
    rig = arm(tip={**HAND, "sprite": start}, more=SHOE)
    assert solve(demo, "switch", rig, dict(switch=switch))["pose"] == {"A/B/Tip": {"sprite": sprite}}
    dragged = solve(demo, "drag", rig, dict(switch=switch, to=[5, 0]))
    assert dragged["reached"] and dragged["pose"]["A/B/Tip"]["sprite"] == sprite


@pytest.mark.parametrize("op, rig, fields, pointer, words", [
    ("drag", arm(), dict(), "/to", "required"),
    ("drag", arm(), dict(part=None, to=[1, 1]), "/part", "required"),
    ("drag", arm(), dict(part="A", rotate=5), "/rotate", "anchors and the trunk"),
    ("ik", LOOSE, dict(to=[1, 1]), "/part", "empty chain"),
    ("bend", arm(), dict(to=[1, 1], chain=0), "/chain", "empty chain"),
    ("ik", arm(), dict(to=[1, 1], chain=4), "/chain", "too long"),
    ("switch", arm(), dict(), "/switch", "required"),
    ("switch", arm(), dict(switch="next"), "/switch", "no sprites"),
    ("switch", arm(tip=HAND), dict(switch="next", to=[1, 1]), "/to", "moves nothing"),
    ("pose", arm(), dict(to=[1, 1]), "/to", "only evaluates"),
    ("ik", arm(root={"scaleX": 0}), dict(to=[1, 1]), "/part", "scaleX of zero"),
    ("ik", arm(upper={"scaleY": 0}), dict(to=[1, 1]), "/part", "'A' has a scaleY of zero"),
    ("move", arm(upper={"scaleY": 0}), dict(to=[1, 1]), "/part", "'A' has a scaleY of zero"),
    ("drag", spine(40, scaleX=1e9, scaleY=1e9), dict(to=[1, 1]), "/part", "too large"),
    ("drag", body(*leg()), dict(part="Hip", to=[1, 1], pins=["Foot", "Hip"]), "/pins/1", "cannot be a pin")])
def test_a_request_that_makes_no_sense_is_refused_with_its_field(demo, op, rig, fields, pointer, words):
    problem = solve(demo, op, rig, fields, expect=422)
    assert problem["pointer"] == pointer and words in problem["detail"]


def test_a_scale_of_zero_evaluates_where_no_inverse_is_needed(demo):
    rig = arm(upper={"scaleX": 0}, tip=HAND)
    assert solve(demo, "pose", rig, {})["world"]["A/B/Tip"] == [0, 0, 0, 1, 0, 0]
    assert solve(demo, "switch", rig, dict(switch="next"))["reached"]
    assert solve(demo, "fk", rig, dict(part="A", to=[0, 1]))["pose"]["A"]["rotation"] == 90


@pytest.mark.parametrize("values, time, rotation", [((170, 190), 0.5, 180), ((0, 360), 0.25, 90)])
def test_a_keyed_turn_goes_the_way_it_was_written(demo, values, time, rotation):
    clip = {"tracks": {"A": {"rotation": [{"time": at, "value": value} for at, value in enumerate(values)]}}}
    assert solve(demo, "pose", arm(), dict(clip=clip, time=time))["pose"]["A"]["rotation"] == rotation


def test_dragging_any_part_of_the_giant_to_where_it_is_changes_nothing(demo):
    base = {"clip": "giant-walk", "time": 0.3}
    world = demo.post("/v1/rigs/giant/pose", base)["world"]
    for path, matrix in world.items():
        reply = demo.post("/v1/rigs/giant/drag", {**base, "part": path, "to": matrix[4:]}, check=False)
        assert reply["world"] == world and reply["reached"], path
