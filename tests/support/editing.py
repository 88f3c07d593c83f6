"""A small rig and clip, and shorthand for changing them."""
import struct
import zlib

RIG = {
    "sprites": {"open": {"size": [40, 32]}, "fist": {"size": [28, 30]}},
    "parts": [
        {"path": "Trunk", "role": "trunk", "y": 1.6},
        {"path": "Trunk/Arm", "role": "limb", "x": 0.4, "rotation": -60},
        {"path": "Trunk/Arm/Hand", "role": "anchor", "x": 0.6, "sprite": "open", "switch": ["open", "fist"]},
        {"path": "Trunk/Tail", "x": -0.5},
    ],
}
ARM, HAND, TAIL = "Trunk/Arm", "Trunk/Arm/Hand", "Trunk/Tail"


def keys(*pairs):
    return [{"time": time, "value": value} for time, value in pairs]


def png(shade, width=2, height=3):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = (b"\0" + bytes([shade]) * width) * height
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


class Stored:
    """One rig or clip of a daemon, which may restart meanwhile."""

    def __init__(self, daemon, url):
        self.daemon, self.url = daemon, url

    def get(self, below="", **options):
        return self.daemon.api.get(self.url + below, **options)

    def put(self, document, **options):
        return self.daemon.api.put(self.url, document, **options)

    def delete(self, **options):
        return self.daemon.api.delete(self.url, **options)

    def edit(self, *edits, **options):
        return self.daemon.api.post(self.url + "/edit", {"edits": edits}, **options)

    def key(self, time, pose, **options):
        return self.daemon.api.post(self.url + "/keys", {"time": time, "pose": pose}, **options)

    def undo(self, revision=None, **options):
        return self.daemon.api.post(self.url + "/undo", revision and {"revision": revision}, **options)

    def redo(self, revision=None, **options):
        return self.daemon.api.post(self.url + "/redo", revision and {"revision": revision}, **options)

    def track(self, path, name):
        return self.get()["tracks"].get(path, {}).get(name)


def rig_and_clip(daemon, name):
    """Stores RIG, and a clip of it that turns the arm for two seconds."""
    rig, clip = Stored(daemon, f"/v1/rigs/{name}"), Stored(daemon, f"/v1/clips/{name}")
    rig.put(RIG, check=False)
    clip.put({"rig": name, "length": 2, "tracks": {ARM: {"rotation": keys((0, 0), (2, 90))}},
              "events": [{"time": 1, "name": "step"}]}, check=False)
    return rig, clip
