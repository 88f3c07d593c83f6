"""Writes .aseprite files, chunk by chunk. Run from tests/ as `python3 -m support.aseprite` to remake the fixture."""
import struct
import zlib

from support.program import FIXTURES

VISIBLE, BACKGROUND, REFERENCE = 1, 8, 64
GROUP, TILEMAP = 1, 2
GROUPS_ARE_BLENDED = 2
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 0x80000000, 0x40000000, 0x20000000
DIRECTIONS = ["forward", "reverse", "pingpong", "pingpong_reverse"]


def chunk(kind, data):
    return struct.pack("<IH", len(data) + 6, kind) + data


def string(text):
    data = text if isinstance(text, bytes) else text.encode()
    return struct.pack("<H", len(data)) + data


def layer(flags=VISIBLE, kind=0, level=0, blend=0, opacity=255):
    tileset_id = struct.pack("<I", 0) if kind == TILEMAP else b""
    return chunk(0x2004, struct.pack("<HHH4xHB3x", flags, kind, level, blend, opacity) + string("Layer") + tileset_id)


def any_cel(kind, content, on=0, at=(0, 0), opacity=255, z=0):
    return chunk(0x2005, struct.pack("<HhhBHh5x", on, *at, opacity, kind, z) + content)


def pixels(rows):
    """Each pixel is a tuple of its bytes, or a palette index."""
    return b"".join(bytes(pixel if isinstance(pixel, tuple) else [pixel]) for row in rows for pixel in row)


def cel(rows, raw=False, **place):
    data = pixels(rows) if raw else zlib.compress(pixels(rows))
    return any_cel(0 if raw else 2, struct.pack("<HH", len(rows[0]), len(rows)) + data, **place)


def link(frame, **place):
    return any_cel(1, struct.pack("<H", frame), **place)


def tilemap(rows, **place):
    head = struct.pack("<HHHIIII10x", len(rows[0]), len(rows), 32, 0x1FFFFFFF, FLIP_X, FLIP_Y, FLIP_DIAGONAL)
    return any_cel(3, head + zlib.compress(b"".join(struct.pack("<I", tile) for row in rows for tile in row)), **place)


def tileset(tiles, included=True):
    data = zlib.compress(b"".join(map(pixels, tiles)))
    head = struct.pack("<IIIHH16x", 0, 6 if included else 5, len(tiles), len(tiles[0][0]), len(tiles[0])) + string("")
    return chunk(0x2023, head + (struct.pack("<I", len(data)) + data if included else bytes(8)))


def palette(colours, first=0):
    entries = b"".join(struct.pack("<H4B", 1, *colour) + string("named") for colour in colours)
    return chunk(0x2019, struct.pack("<III8x", first + len(colours), first, first + len(colours) - 1) + entries)


def old_palette(colours, kind=0x0004):
    return chunk(kind, struct.pack("<HBB", 1, 0, len(colours)) + b"".join(bytes(colour[:3]) for colour in colours))


def tags(*items):
    """Each is (name, from, to, direction, repeat)."""
    return chunk(0x2018, struct.pack("<H8x", len(items)) + b"".join(
        struct.pack("<HHBH10x", first, last, DIRECTIONS.index(direction), repeat) + string(name)
        for name, first, last, direction, repeat in items))


def pivot_slice(name, *keys):
    """Each key is (frame, (x, y, width, height), (pivot x, pivot y)). The slice has a nine-patch centre too."""
    return chunk(0x2022, struct.pack("<II4x", len(keys), 3) + string(name) + b"".join(
        struct.pack("<IiiII16xii", frame, *bounds, *pivot) for frame, bounds, pivot in keys))


def sprite(size, frames, durations=None, depth=32, flags=1, transparent=0):
    """`frames` holds a list of chunks for each frame."""
    body = b""
    for chunks, duration in zip(frames, durations or [100] * len(frames)):
        data = b"".join(chunks)
        body += struct.pack("<IHHH2xI", len(data) + 16, 0xF1FA, len(chunks), duration, len(chunks)) + data
    return struct.pack("<IHHHHHIH8xB99x", len(body) + 128, 0xA5E0, len(frames), *size, depth, flags, 70,
                       transparent) + body


def everything():
    """A small sprite with every kind of chunk that is read."""
    colours = [(0, 0, 0, 0), (255, 0, 0, 255), (0, 0, 255, 128)]
    return sprite((6, 6), depth=8, flags=1 | GROUPS_ARE_BLENDED, frames=[
        [old_palette(colours), palette(colours), tileset([[[0, 0], [0, 0]], [[1, 2], [0, 1]]]),
         layer(kind=TILEMAP), layer(kind=GROUP, opacity=200), layer(level=1, blend=12), layer(flags=0),
         tags(("Fall", 0, 2, "forward", 1), ("Bob", 0, 2, "pingpong", 0)),
         pivot_slice("feet", (0, (1, 1, 4, 4), (2, 4))), pivot_slice("hand", (1, (0, 0, 1, 1), (0, 0))),
         tilemap([[1, 1 | FLIP_X | FLIP_DIAGONAL]]), cel([[1, 2]], on=2), cel([[1]], on=3, raw=True)],
        [link(0, on=2, at=(1, 2), z=-2), link(0)],
        [palette([(0, 255, 0, 255)], first=1), cel([[1], [2]], on=2, at=(-1, 5), raw=True)]])


if __name__ == "__main__":
    (FIXTURES / "sheets/aseprite/everything.aseprite").write_bytes(everything())
