"""The clips that pose the rig. A motion is a function from seconds to a pose, keyed with its true slopes."""
import math
from collections.abc import Callable
from typing import Any

from puppet import BY_NAME, FEET, HIPS, STANDING, Pose, stance, swung

Motion = Callable[[float], Pose]
Tracks = dict[str, dict[str, list[dict[str, Any]]]]
Clip = dict[str, Any]

FRAME_RATE = 24
INSTANT = 1e-5


def wave(phase: float) -> float:
    return math.sin(2 * math.pi * phase)


def tail_sway(phase: float, degrees: float) -> Pose:
    return swung(**{f"Tail{link}": degrees * wave(phase - 0.1 * link) for link in range(1, 6)})


def keyed(motion: Motion, frames: list[int]) -> Tracks:
    tracks: Tracks = {}
    for frame in frames:
        time = frame / FRAME_RATE
        before, now, after = (motion(time + step) for step in (-INSTANT, 0, INSTANT))
        for name, properties in now.items():
            for which, value in properties.items():
                tracks.setdefault(BY_NAME[name]["path"], {}).setdefault(which, []).append({
                    "time": round(time, 9), "value": round(value, 4) + 0.0,
                    "inSlope": round((value - before[name][which]) / INSTANT, 2) + 0.0,
                    "outSlope": round((after[name][which] - value) / INSTANT, 2) + 0.0})
    return tracks


def sprites(**changes: dict[int, str]) -> Tracks:
    return {BY_NAME[name]["path"]: {"sprite": [{"time": round(frame / FRAME_RATE, 9), "value": sprite}
                                               for frame, sprite in keys.items()]} for name, keys in changes.items()}


def clip(frames: int, loop: bool, layers: list[Tracks], events: dict[int, str]) -> Clip:
    tracks: Tracks = {}
    for layer in layers:
        for path, properties in layer.items():
            tracks.setdefault(path, {}).update(properties)
    return {"rig": "giant", "length": frames / FRAME_RATE, "frameRate": FRAME_RATE, "loop": loop, "tracks": tracks,
            "events": [{"time": frame / FRAME_RATE, "name": name} for frame, name in events.items()]}


def walk() -> Clip:
    """On the spot: the ground passes under a planted stilt at an even speed."""
    seconds, stride = 1.5, 1.3

    def foot(side: str, phase: float) -> complex:
        half = phase % 1 * 2
        if half < 1:
            return complex(HIPS[side].real + stride * (0.5 - half), 0)
        swing = half - 1
        forward = -swing + 2 * swing**2 * (3 - 2 * swing)
        return complex(HIPS[side].real + stride * (forward - 0.5), 0.45 * math.sin(math.pi * swing))

    def legs(time: float) -> Pose:
        phase = time / seconds
        feet = {"Left": foot("Left", phase), "Right": foot("Right", phase + 0.5)}
        return stance((2.96 + 0.07 * wave(2 * phase - 0.3)) * 1j, -3 + 1.5 * wave(2 * phase), feet)

    def arms(time: float) -> Pose:
        phase = time / seconds
        return tail_sway(phase, 9) | swung(
            RightUpperArm=20 + 26 * wave(phase + 0.25), RightForearm=14 * wave(phase + 0.15),
            LeftUpperArm=-14 - 24 * wave(phase + 0.25), LeftForearm=-14 * wave(phase + 0.15))

    def head(time: float) -> Pose:
        phase = 2 * time / seconds
        return swung(Neck2=4 * wave(phase - 0.1), Neck3=4 * wave(phase - 0.2), Head=-6 * wave(phase - 0.25),
                     Lantern=14 * wave(phase - 0.3))

    layers = [keyed(legs, list(range(0, 37, 3))), keyed(arms, list(range(0, 37, 6))),
              keyed(head, list(range(0, 37, 6)))]
    return clip(36, True, layers, {0: "step", 18: "step"})


def spring(time: float) -> float:
    """0 until time 0, then a swing to about 1 that dies away."""
    return 0 if time <= 0 else 1.9 * math.exp(-4.5 * time) * math.sin(9 * time)


def drop() -> Clip:
    impact, height = 0.75, 4.0

    def legs(time: float) -> Pose:
        air = height * (1 - (time / impact)**2) if time < impact else 0
        since = max(time - impact, 0) / 0.17
        sink = 0.8 * since**2 * math.exp(2 - 2 * since)
        return stance((STANDING + air - sink) * 1j, -9 * sink, {side: at + air * 1j for side, at in FEET.items()})

    def rest(time: float) -> Pose:
        lift = (time / impact)**2 if time < impact else math.exp(-9 * (time - impact))
        jolt = spring(time - impact)
        return swung(RightUpperArm=-95 * lift + 18 * jolt, LeftUpperArm=85 * lift - 18 * jolt, Neck2=-14 * jolt,
                     Neck3=-12 * jolt, Head=10 * jolt - 10 * lift, Lantern=50 * lift - 30 * jolt,
                     **{f"Tail{link}": -12 * lift + 16 * jolt for link in range(1, 6)})

    faces = sprites(Head={0: "head-gasp", 18: "head-blink", 28: "head-laugh", 42: "head-smile"})
    layers = [keyed(legs, [0, 9, 18, 19, 20, 22, 24, 27, 30, 33, 36, 42, 48]),
              keyed(rest, [0, 9, 18, 21, 24, 30, 36, 42, 48]), faces]
    return clip(48, False, layers, {18: "land"})


def greeting() -> Clip:
    """Keyed as an animator would: a few poses, eased."""
    rotations = {
        "LeftUpperArm": {0: 38, 12: 108, 36: 112, 48: 38},
        "LeftForearm": {0: 48, 12: 70, 18: 22, 24: 70, 30: 22, 36: 66, 48: 48},
        "LeftHand": {0: 0, 12: 16, 18: -18, 24: 16, 30: -18, 36: 12, 48: 0},
        "Neck3": {0: -6, 12: 6, 36: 8, 48: -6},
        "Head": {0: 8, 18: 14, 30: 8, 48: 8},
        "Tail3": {0: -28, 12: -42, 24: -18, 36: -42, 48: -28},
        "Tail5": {0: -30, 18: -48, 30: -14, 48: -30}}
    eased = {BY_NAME[name]["path"]: {"rotation": [{"time": frame / FRAME_RATE, "value": value, "ease": "smooth"}
                                                  for frame, value in keys.items()]}
             for name, keys in rotations.items()}
    faces = sprites(Head={0: "head-smile", 12: "head-laugh", 36: "head-blink", 42: "head-smile"})
    return clip(48, True, [eased, faces], {})


CLIPS = {"giant-walk": walk, "giant-drop": drop, "giant-wave": greeting}
