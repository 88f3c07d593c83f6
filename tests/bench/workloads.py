"""The rigs, clips and requests that are measured."""
import dataclasses
import json
import math
import random

DISTINCT_REQUESTS = 1000


def run_of(parent, names, role, length, first, turn):
    """Parts that each hang from the one before; the last is an anchor."""
    parts = []
    for index, name in enumerate(names):
        parent = f"{parent}/{name}"
        place = first if index == 0 else {"x": length, "rotation": turn}
        parts.append({"path": parent, "role": "anchor" if name == names[-1] else role, **place})
    return parts


def four_legged():
    parts = [{"path": "Trunk", "role": "trunk", "y": 1.6}]
    for index, side in enumerate(("HindLeft", "HindRight", "ForeLeft", "ForeRight")):
        hip = {"x": index * 0.4 - 0.6, "y": -0.1, "rotation": -53.1}
        parts += run_of("Trunk", [side + name for name in ("Thigh", "Shin", "Foot")], "limb", 0.95, hip, -73.7)
        parts[-1]["pinned"] = True
    return parts


def centaur():
    """30 parts: four legs, two arms, a neck, a face and a tail."""
    parts = four_legged()
    for side, x in (("Left", 0.5), ("Right", 0.8)):
        shoulder = {"x": x, "y": 0.9, "rotation": -70}
        parts += run_of("Trunk", [side + name for name in ("Arm", "Forearm", "Hand")], "limb", 0.65, shoulder, 55)
        parts[-2]["limits"] = [0, 160]
    parts += run_of("Trunk", ["Neck1", "Neck2", "Neck3", "Head"], "spine", 0.15, {"x": 0.7, "y": 1, "rotation": 80}, 4)
    head = parts[-1]["path"]
    parts += [{"path": f"{head}/{name}", "x": 0.2, "y": y} for name, y in (("Eyes", 0.1), ("Mouth", -0.1))]
    tail = ["Tail1", "Tail2", "Tail3", "Tail4", "TailTip"]
    parts += run_of("Trunk", tail, "spine", 0.2, {"x": -0.8, "rotation": 170}, 9)
    return {"parts": parts}


def long_tailed(links):
    """With 16 links, 30 parts."""
    names = [f"T{number}" for number in range(links)] + ["TailTip"]
    tail = run_of("Trunk", names, "spine", 3.2 / links, {"x": -0.8, "rotation": 170}, 48 / links)
    return {"parts": four_legged() + tail}


def wide(count):
    """The centaur, with props up to `count` parts."""
    parts = centaur()["parts"]
    return {"parts": parts + [{"path": f"Trunk/Prop{number}", "x": number / count, "rotation": number * 0.7}
                              for number in range(count - len(parts))]}


def sway(rig):
    """A clip with a curve of 9 keys on every part with a role."""
    def curve(rest, swing, phase):
        return [{"time": step / 8, "value": round(rest + swing * math.sin(phase + step * math.pi / 4), 3),
                 "ease": "smooth"} for step in range(9)]
    moving = [part for part in rig["parts"] if "role" in part]
    tracks = {part["path"]: {"rotation": curve(part.get("rotation", 0), 2, index)} for index, part in enumerate(moving)}
    tracks["Trunk"].update(x=curve(0, 0.05, 0), y=curve(1.6, 0.03, 1))
    return {"length": 1, "loop": True, "tracks": tracks}


def flip_book(count):
    """Sprite keys that land at index 45."""
    def height(index):
        return 0.4 * (45 - index) if index < 45 else 0.01 * (index % 3)
    sprites = {f"frame_{index}": {"size": [64, 64], "pivot": [0.5, -height(index)]} for index in range(63)}
    keys = [{"time": index / 12, "value": f"frame_{min(index, 60 + index % 3)}"} for index in range(count)]
    return {"frameRate": 12, "sprites": sprites, "tracks": {"Body": {"sprite": keys}}}


@dataclasses.dataclass
class Drag:
    """Pointer places within `radius` of `centre`. No two requests are alike."""
    name: str
    rig: dict
    part: str
    solver: str
    centre: tuple
    radius: float

    def bodies(self, count=DISTINCT_REQUESTS):
        chance = random.Random(1)
        for _ in range(count):
            angle, reach = chance.uniform(0, math.tau), self.radius * math.sqrt(chance.random())
            to = [self.centre[0] + reach * math.cos(angle), self.centre[1] + reach * math.sin(angle)]
            yield {"part": self.part, "to": to, "clip": self.name, "time": round(chance.random(), 4)}

    def store(self, api, count=DISTINCT_REQUESTS):
        """Stores the rig and its clip, checks the answer to each request, and gives the requests."""
        api.put(f"/v1/rigs/{self.name}", self.rig)
        api.put(f"/v1/clips/{self.name}", sway(self.rig))
        path = f"/v1/rigs/{self.name}/drag"
        for body in self.bodies(count):
            reply = api.post(path, body, check=False)
            assert reply["solver"] == self.solver and reply["reached"], (body, reply.body)
            assert len(reply["world"]) == len(self.rig["parts"]) + 1
        return [("POST", path, json.dumps(body, separators=(",", ":"))) for body in self.bodies(count)]


def ik_drag(rig=None):
    return Drag("ik", rig or centaur(), "RightHand", "ik", (1.5, 2.2), 0.35)


def trunk_drag():
    return Drag("trunk", centaur(), "Trunk", "trunk", (0, 1.4), 0.3)


def bend_drag(links=16):
    return Drag("bend", long_tailed(links), "TailTip", "bend", (-2.8, 1.6), 0.8)


def landing_queries(api, keys=63):
    api.put("/v1/clips/entrance", flip_book(keys))
    paths = [f"/v1/clips/entrance/last-moving-frame?threshold=0.{step}&edge=bottom" for step in range(1000, 1200)]
    assert all(api.get(path, check=False)["index"] == 45 for path in paths)
    return [("GET", path, "") for path in paths]
