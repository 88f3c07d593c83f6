"""The giant's parts, and enough kinematics to pose them."""
import cmath
import math
from typing import Any

Part = dict[str, Any]
Pose = dict[str, dict[str, Any]]  # by a part's last name
Placement = tuple[complex, float]  # a world position, and a heading in degrees

HANDS = ["hand-open", "hand-fist", "hand-point"]
FACES = ["head-smile", "head-laugh", "head-gasp", "head-blink"]
THIGH, STILT = 1.1, 1.75
STANDING = 3.05
HIPS = {"Right": -0.34 - 0.3j, "Left": 0.38 - 0.3j}
FEET = {"Right": -0.5 + 0j, "Left": 0.55 + 0j}


def turn(degrees: float) -> complex:
    return cmath.rect(1, math.radians(degrees))


def leg_pose(side: str, trunk: Placement, foot: complex) -> Pose:
    """The rotations that put a foot at a world position, with the knee forward."""
    reach = (foot - trunk[0]) / turn(trunk[1]) - HIPS[side]
    length = min(abs(reach), THIGH + STILT)
    hip = math.acos(min(1, (THIGH**2 + length**2 - STILT**2) / (2 * THIGH * length)))
    knee = math.acos(min(1, (length**2 - THIGH**2 - STILT**2) / (2 * THIGH * STILT)))
    return {side + "Thigh": {"rotation": math.degrees(cmath.phase(reach * 1j) + hip)},
            side + "Stilt": {"rotation": -math.degrees(knee)}}


def stance(at: complex, lean: float, feet: dict[str, complex]) -> Pose:
    pose = {"Trunk": {"x": at.real, "y": at.imag, "rotation": lean}}
    for side, foot in feet.items():
        pose |= leg_pose(side, (at, lean), foot)
    return pose


def chain(parent: str, *links: tuple[str, Part]) -> list[Part]:
    parts = []
    for name, settings in links:
        parent = f"{parent}/{name}"
        parts.append({"path": parent} | settings)
    return parts


def arm(side: str, x: float, shoulder: float, elbow: float, order: int) -> list[Part]:
    return chain(
        "Trunk",
        (side + "UpperArm", dict(role="limb", x=x, y=1.0, rotation=shoulder, limits=[-150, 175], sprite="upper-arm",
                                 order=order)),
        (side + "Forearm", dict(role="limb", y=-0.82, rotation=elbow, limits=[0, 150], sprite="forearm",
                                order=order + 1)),
        (side + "Hand", dict(role="anchor", y=-0.76, sprite=HANDS[0], switch=HANDS, order=order + 2)))


def leg(side: str, order: int) -> list[Part]:
    rest = leg_pose(side, (STANDING * 1j, 0), FEET[side])
    hip, knee = (round(rest[side + name]["rotation"], 6) for name in ("Thigh", "Stilt"))
    parts = chain(
        "Trunk",
        (side + "Thigh", dict(role="limb", x=HIPS[side].real, y=HIPS[side].imag, rotation=hip, sprite="thigh",
                              order=order + 1)),
        (side + "Stilt", dict(role="limb", y=-THIGH, rotation=knee, limits=[-155, 0], sprite="stilt", order=order)),
        (side + "Foot", dict(role="anchor", y=-STILT, pinned=True)))
    return parts + chain(parts[1]["path"], (side + "Boot", dict(y=-0.6, sprite="boot", order=order)))


def neck_and_head() -> list[Part]:
    spine = dict(role="spine", sprite="neck")
    parts = chain(
        "Trunk",
        ("Neck1", spine | dict(x=0.08, y=1.25, fixed=True, order=8)),
        ("Neck2", spine | dict(y=0.28, rotation=8, limits=[-45, 45], order=9)),
        ("Neck3", spine | dict(y=0.28, rotation=-6, limits=[-45, 45], order=10)),
        ("Neck4", spine | dict(y=0.28, rotation=-10, limits=[-45, 45], order=11)),
        ("Head", dict(role="anchor", y=0.3, rotation=8, sprite=FACES[0], switch=FACES, order=32)))
    head = parts[-1]["path"]
    return (parts
            + chain(head, ("RightEar", dict(x=-0.29, y=0.5, sprite="ear", order=33)))
            + chain(head, ("LeftEar", dict(x=0.85, y=0.58, scaleX=-1, sprite="ear", order=31)))
            + chain(head, ("Crown", dict(x=0.24, y=1.04, rotation=6, sprite="crown", order=35)),
                    ("Bird", dict(y=0.36, sprite="bird", order=34))))


def tail() -> list[Part]:
    link = dict(role="spine", x=-0.42, limits=[-70, 70])
    return chain(
        "Trunk",
        ("Tail1", link | dict(x=-0.78, y=-0.14, rotation=38, sprite="tail-thick", order=-6)),
        ("Tail2", link | dict(rotation=-14, sprite="tail-thick", order=-5)),
        ("Tail3", link | dict(rotation=-28, sprite="tail-middle", order=-4)),
        ("Tail4", link | dict(rotation=-34, sprite="tail-middle", order=-3)),
        ("Tail5", link | dict(rotation=-30, sprite="tail-thin", order=-2)),
        ("TailTip", dict(role="anchor", x=-0.42, rotation=-15, sprite="tail-tip", order=-1)))


PARTS: list[Part] = [
    dict(path="Trunk", role="trunk", y=STANDING, sprite="trunk", order=20),
    dict(path="Trunk/Scarf", x=0.08, y=1.36, sprite="scarf", order=21),
    dict(path="Trunk/Lantern", x=0.74, y=0.02, sprite="lantern", order=22),
    *neck_and_head(), *arm("Left", 0.62, 38, 48, 1), *arm("Right", -0.6, -32, 38, 40), *leg("Left", 4),
    *leg("Right", 6), *tail()]


def name_of(part: Part) -> str:
    return part["path"].rpartition("/")[2]


BY_NAME = {name_of(part): part for part in PARTS}


def swung(**degrees: float) -> Pose:
    """Rotations, given as offsets from the rest pose."""
    return {name: {"rotation": BY_NAME[name].get("rotation", 0) + by} for name, by in degrees.items()}


def place(pose: Pose) -> list[tuple[Part, Placement]]:
    """Each posed part with its place in the world, back to front."""
    world: dict[str, Placement] = {"": (0j, 0)}
    posed = [part | pose.get(name_of(part), {}) for part in PARTS]
    for part in posed:
        at, heading = world[part["path"].rpartition("/")[0]]
        offset = complex(part.get("x", 0), part.get("y", 0))
        world[part["path"]] = (at + offset * turn(heading), heading + part.get("rotation", 0))
    return [(part, world[part["path"]]) for part in sorted(posed, key=lambda part: part.get("order", 0))]
