"""Writes the PNG and JSON files of demo/ from giant.svg and the modules beside it."""
import hashlib
import io
import json
import math
import subprocess
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from PIL import Image

import entrance
from clips import CLIPS
from puppet import PARTS, Pose, name_of, place, turn

Sprites = dict[str, dict[str, Any]]

SOURCE = Path(__file__).parent
DEMO = SOURCE.parent
ZOOM = 2
SHEET_SCALE = 100 * ZOOM  # pixels a unit
FLIP_BOOK_SCALE = 50
FLIP_BOOK_WIDTH = 1280
STAGE = 2400  # pixels each way; the origin is at the middle, STAGE_FLOOR above the bottom
STAGE_FLOOR = 200


def save_image(name: str, image: Image.Image) -> str:
    image.save(DEMO / name, optimize=True)
    return hashlib.sha256((DEMO / name).read_bytes()).hexdigest()


def format_json(value: Any, depth: int = 0) -> str:
    """One line for each part, sprite and key."""
    members = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    if not any(isinstance(member, dict) or (isinstance(member, list) and member and isinstance(member[0], dict))
               for member in members):
        return json.dumps(value)
    labels = [json.dumps(name) + ": " for name in value] if isinstance(value, dict) else [""] * len(value)
    lines = ",\n".join(" " * (depth + 1) + label + format_json(member, depth + 1)
                       for label, member in zip(labels, members))
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n{lines}\n{' ' * depth}{closing}"


def save_json(name: str, document: dict[str, Any]) -> None:
    (DEMO / name).write_text(format_json(document) + "\n")


def cut_sprites(image: str) -> Sprites:
    sprites = {}
    for piece in ElementTree.parse(SOURCE / "giant.svg").findall("{http://www.w3.org/2000/svg}svg"):
        left, top, width, height = (int(number) for number in piece.attrib["viewBox"].split())
        rect = [ZOOM * number for number in (int(piece.attrib["x"]), int(piece.attrib["y"]), width, height)]
        sprites[piece.attrib["id"]] = {
            "size": rect[2:], "pivot": [round(-left / width, 6), round(1 + top / height, 6)],
            "pixelsPerUnit": SHEET_SCALE, "image": image, "rect": rect}
    return sprites


def stamp(stage: Image.Image, sheet: Image.Image, sprite: dict[str, Any], at: complex, heading: float,
          mirror: float = 1) -> None:
    x, y, width, height = sprite["rect"]
    reach = math.ceil(math.hypot(width, height))
    spin = turn(heading)
    a, b, d, e = mirror * spin.real, -mirror * spin.imag, spin.imag, spin.real
    to_piece = (a, b, sprite["pivot"][0] * width - reach * (a + b),
                d, e, (1 - sprite["pivot"][1]) * height - reach * (d + e))
    piece = sheet.crop((x, y, x + width, y + height))
    turned = piece.transform((2 * reach, 2 * reach), Image.AFFINE, to_piece, Image.BICUBIC)
    stage.alpha_composite(turned, (round(STAGE / 2 + at.real * SHEET_SCALE) - reach,
                                   round(STAGE - STAGE_FLOOR - at.imag * SHEET_SCALE) - reach))


def draw(sheet: Image.Image, sprites: Sprites, pose: Pose, held: str | None) -> tuple[Image.Image, float]:
    """The trimmed drawing, and its left edge in world units."""
    stage = Image.new("RGBA", (STAGE, STAGE))
    for part, (at, heading) in place(pose):
        if held and name_of(part) == "LeftHand":
            stamp(stage, sheet, sprites[held], at - 0.35j * turn(heading), -8)
        if "sprite" in part:
            stamp(stage, sheet, sprites[part["sprite"]], at, heading, part.get("scaleX", 1))
    side = STAGE * FLIP_BOOK_SCALE // SHEET_SCALE
    small = stage.resize((side, side), Image.HAMMING)
    small.paste((0, 0, 0, 0), mask=small.getchannel("A").point(lambda alpha: 255 * (alpha < 48)))
    kept = small.getbbox()
    return small.crop(kept), (kept[0] - side / 2) / FLIP_BOOK_SCALE


def pack(drawings: dict[str, Image.Image]) -> tuple[Image.Image, dict[str, list[int]]]:
    rects, x, y, bottom = {}, 0, 0, 0
    for name, drawing in drawings.items():
        if x + drawing.width > FLIP_BOOK_WIDTH:
            x, y = 0, bottom + 2
        rects[name] = [x, y, *drawing.size]
        x, bottom = x + drawing.width + 2, max(bottom, y + drawing.height)
    atlas = Image.new("RGBA", (FLIP_BOOK_WIDTH, bottom))
    for name, drawing in drawings.items():
        atlas.paste(drawing, rects[name][:2])
    return atlas, rects


def make_entrance(sheet: Image.Image, sprites: Sprites) -> dict[str, Any]:
    drawn = {name: draw(sheet, sprites, pose, entrance.held_in(name)) for name, pose in entrance.DRAWINGS.items()}
    atlas, rects = pack({name: drawing for name, (drawing, _) in drawn.items()})
    image = save_image("giant-entrance.png", atlas.quantize(256, Image.FASTOCTREE))
    frames, keys = {}, []
    for index in range(entrance.FRAMES):
        drawing, shift, bottom = entrance.frame_at(index)
        size = rects[drawing][2:]
        corner = (drawn[drawing][1] + shift, bottom)
        pivot = [round(-edge * FLIP_BOOK_SCALE / extent, 13) + 0.0 for edge, extent in zip(corner, size)]
        name = f"entrance-{index:02}"
        frames[name] = {"size": size, "pivot": pivot, "pixelsPerUnit": FLIP_BOOK_SCALE, "image": image,
                        "rect": rects[drawing]}
        keys.append({"time": index / entrance.FRAME_RATE, "value": name})
    return {"length": entrance.FRAMES / entrance.FRAME_RATE, "frameRate": entrance.FRAME_RATE, "sprites": frames,
            "tracks": {"Body": {"sprite": keys}},
            "events": [{"time": entrance.LANDING / entrance.FRAME_RATE, "name": "land"}]}


def main() -> None:
    png = subprocess.run(["rsvg-convert", "--zoom", str(ZOOM), SOURCE / "giant.svg"], check=True,
                         stdout=subprocess.PIPE).stdout
    sheet = Image.open(io.BytesIO(png)).convert("RGBA")
    sprites = cut_sprites(save_image("giant.png", sheet))
    save_json("giant-entrance.clip.json", make_entrance(sheet, sprites))
    del sprites["balloon"], sprites["burst"]
    save_json("giant.rig.json", {"sprites": sprites, "parts": PARTS})
    for name, make in CLIPS.items():
        save_json(f"{name}.clip.json", make())


if __name__ == "__main__":
    main()
