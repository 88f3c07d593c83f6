"""The entrance: a flip-book in which the giant drifts in under a balloon, which bursts."""
from clips import tail_sway, wave
from puppet import FEET, STANDING, Pose, stance, swung

FRAME_RATE = 12
FRAMES = 63
POP, LANDING = 41, 45
DROP = 3.56
FLOAT_CYCLE = 8
BOUNCE = [0, 0.06, 0.02]  # the bottom edge from the landing on; then 0


def dangling(phase: float, face: str) -> Pose:
    return tail_sway(phase, 8) | swung(
        LeftUpperArm=92, LeftForearm=-14, RightUpperArm=8 * wave(phase), RightThigh=12 * wave(phase),
        LeftThigh=-12 * wave(phase), RightStilt=-8 + 8 * wave(phase - 0.15), LeftStilt=-8 - 8 * wave(phase - 0.15),
        Neck2=10, Neck3=6) | {"LeftHand": {"sprite": "hand-fist"}, "Head": {"sprite": face, "rotation": 2}}


def crouching(depth: float, face: str, hello: float = 0) -> Pose:
    return stance((STANDING - depth) * 1j, -12 * depth, FEET) | swung(
        RightUpperArm=-50 * depth, LeftUpperArm=45 * depth + (70 if hello else 0), LeftForearm=18 * hello,
        Neck2=-16 * depth, Neck3=-12 * depth, **{f"Tail{link}": 14 * depth for link in range(2, 6)}
    ) | {"Head": {"sprite": face, "rotation": 8 + 20 * depth}}


DRAWINGS: dict[str, Pose] = {
    **{f"float-{step}": dangling(step / FLOAT_CYCLE, "head-smile") for step in range(FLOAT_CYCLE)},
    "pop": dangling(1 / FLOAT_CYCLE, "head-blink"),
    "gasp": dangling(0, "head-gasp") | swung(RightUpperArm=-120) | {"LeftHand": {"sprite": "hand-open"}},
    "squash": crouching(1.1, "head-blink"), "low": crouching(0.8, "head-blink"), "rise": crouching(0.35, "head-gasp"),
    "stand": crouching(0, "head-smile"), "hello-in": crouching(0, "head-laugh", 1),
    "hello-out": crouching(0, "head-laugh", -1)}

AFTER_LANDING = (["squash", "squash", "low", "rise"] + ["stand"] * 3
                 + (["hello-in"] * 2 + ["hello-out"] * 2) * 2 + ["stand"] * 3)


def held_in(drawing: str) -> str | None:
    """The sprite at the end of the string."""
    return "balloon" if drawing.startswith("float") else "burst" if drawing == "pop" else None


def frame_at(index: int) -> tuple[str, float, float]:
    """The drawing, how far it is shifted sideways, and the height of its bottom edge."""
    if index >= LANDING:
        since = index - LANDING
        return AFTER_LANDING[since], 0, BOUNCE[since] if since < len(BOUNCE) else 0
    if index >= POP:
        return "pop" if index == POP else "gasp", 0, DROP
    left = 1 - index / POP
    return f"float-{index % FLOAT_CYCLE}", -4 * left**1.5, round(DROP + 1.2 * left + 0.15 * wave(2.5 * left), 2)
