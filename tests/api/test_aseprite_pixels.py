"""Aseprite files are imported, and the pictures that the daemon then serves are compared pixel by pixel."""
import io
import json
import zipfile

import pytest
from PIL import Image

from support.aseprite import (BACKGROUND, FLIP_DIAGONAL, FLIP_X, FLIP_Y, GROUP, GROUPS_ARE_BLENDED, REFERENCE, TILEMAP,
                              VISIBLE, cel, layer, link, old_palette, palette, sprite, tilemap, tileset)
from support.client import quote

R, G, B, W, _ = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255), (0, 0, 0, 0)


def imported_frames(api, files):
    """For each file, a picture for each of its sprites, by name."""
    upload = io.BytesIO()
    with zipfile.ZipFile(upload, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    reply = api.post("/v1/imports", upload.getvalue())
    assert reply["errors"] == []
    frames, pictures = {name: {} for name in files}, {}
    for clip in reply["clips"]:
        for name, item in api.get(f"/v1/clips/{quote(clip['id'])}", check=False)["sprites"].items():
            if item["image"] not in pictures:
                pictures[item["image"]] = Image.open(io.BytesIO(api.get(f"/v1/images/{item['image']}").body))
            x, y, width, height = map(int, item["rect"])
            frames[clip["source"]][name] = pictures[item["image"]].crop((x, y, x + width, y + height))
    return frames


def two_in_a_group(flags):
    chunks = [layer(kind=GROUP, opacity=51), layer(level=1), layer(level=1), layer()]
    return sprite((2, 1), [[*chunks, cel([[R]], on=1), cel([[B]], on=2), cel([[_, G]], on=3)]], flags=flags)


TILES = tileset([[[W, W], [W, W]], [[R, G], [B, _]]])
CASES = {
    "clipped": (sprite((2, 2), [[layer(), cel([[R, G], [B, W]], at=(-1, 1), raw=True)]]), [[_, _, G, _]]),
    "grey": (sprite((2, 1), [[layer(), cel([[(9, 255), (200, 7)]])]], depth=16),
             [[(9, 9, 9, 255), (200, 200, 200, 7)]]),
    "indexed": (sprite((3, 1), [[palette([R, G, (0, 0, 255, 9)]), old_palette([W, W, W]), layer(), cel([[0, 1, 2]])],
                                [palette([W]), link(0)]], depth=8, transparent=1),
                [[R, _, (0, 0, 255, 9)], [W, _, (0, 0, 255, 9)]]),
    "background": (sprite((1, 1), [[old_palette([R]), layer(VISIBLE | BACKGROUND), cel([[0]])]], depth=8), [[R]]),
    "six-bit": (sprite((1, 1), [[old_palette([_, (0, 63, 0)], 0x0011), layer(), cel([[1]])]], depth=8), [[G]]),
    "hidden": (sprite((4, 1), [[layer(0), layer(VISIBLE | REFERENCE), layer(0, GROUP), layer(kind=GROUP, level=1),
                                layer(level=2), layer(), cel([[R]]), cel([[R]], on=1, at=(1, 0)),
                                cel([[R]], on=4, at=(2, 0)), cel([[G]], on=5, at=(3, 0))]]), [[_, _, _, G]]),
    "opacity": (sprite((2, 1), [[layer(), layer(opacity=102), cel([[B]]), cel([[R, R]], on=1, opacity=128)]]),
                [[(51, 0, 204, 255), (255, 0, 0, 51)]]),
    "opacity-not-valid": (sprite((1, 1), [[layer(opacity=0), cel([[R]])]], flags=0), [[R]]),
    "group-opacity": (two_in_a_group(1 | GROUPS_ARE_BLENDED), [[(0, 0, 255, 51), G]]),
    "group-opacity-not-valid": (two_in_a_group(1), [[B, G]]),
    "z-index": (sprite((1, 1), [[layer(), layer(), layer(), cel([[G]], on=1), cel([[R]])],
                                [link(0, z=1), link(0, on=1)], [link(0), link(0, on=1, z=-1)],
                                [link(0, z=1), cel([[B]], on=2)]]), [[G], [R], [R], [B]]),
    "linked": (sprite((2, 1), [[layer(), cel([[R]])], [], [link(0, at=(1, 0))]]), [[R, _], [_, _], [_, R]]),
    "tilemap": (sprite((5, 2), [[TILES, layer(kind=TILEMAP), tilemap([[0, 1, 9]], at=(-1, 0))]]),
                [[_, R, G, _, _, _, B, _, _, _]]),
    "flipped-tiles": (sprite((2, 2), [[TILES, layer(kind=TILEMAP), tilemap([[1 | FLIP_X]])], [tilemap([[1 | FLIP_Y]])],
                                      [tilemap([[1 | FLIP_DIAGONAL]])], [tilemap([[1 | FLIP_DIAGONAL | FLIP_X]])]]),
                      [[G, R, _, B], [B, _, R, G], [R, B, G, _], [B, R, _, G]]),
}


def test_frames_are_flattened_as_aseprite_shows_them(api):
    frames = imported_frames(api, {f"{name}.aseprite": file for name, (file, _) in CASES.items()})
    for name, (_, expected) in CASES.items():
        assert [list(frame.getdata()) for frame in frames[f"{name}.aseprite"].values()] == expected, name


def test_a_layers_mode_changes_its_colour_only_where_something_lies_below(api):
    below, above = (204, 102, 51, 255), (51, 153, 255, 255)
    modes = {1: (41, 61, 51), 2: (214, 194, 255), 3: (173, 122, 102), 4: (51, 102, 51), 5: (204, 153, 255),
             6: (255, 255, 255), 7: (0, 0, 51), 8: (82, 133, 255), 9: (180, 114, 114), 10: (153, 51, 204),
             11: (173, 133, 204), 12: (65, 142, 218), 13: (230, 94, 26), 14: (45, 147, 249), 15: (211, 109, 58),
             16: (255, 255, 255), 17: (153, 0, 0), 18: (255, 170, 51)}
    frames = imported_frames(api, {
        f"{mode}.ase": sprite((2, 1), [[layer(), layer(blend=mode), cel([[below]]), cel([[above, above]], on=1)]])
        for mode in modes})
    for mode, colour in modes.items():
        mixed, alone = frames[f"{mode}.ase"][f"{mode}.ase"].getdata()
        assert (mixed, alone) == (pytest.approx((*colour, 255), abs=1), above), mode


def test_corpus_files_have_the_pixels_that_aseprite_exported(api, corpus):
    exports = {path.name.split(".")[0]: path for path in corpus.glob("*/**/*.json")}
    files = [path for path in corpus.glob("**/*.aseprite") if path.stem in exports]
    assert files
    frames = imported_frames(api, {path.name: path.read_bytes() for path in files})
    for path in files:
        listed = json.loads(exports[path.stem].read_text())["frames"]
        sheet = Image.open(path.with_suffix(".png")).convert("RGBA")
        for name, item in listed.items() if isinstance(listed, dict) else ((item["filename"], item) for item in listed):
            x, y, width, height = (item["frame"][key] for key in "xywh")
            exported = Image.new("RGBA", (item["sourceSize"]["w"], item["sourceSize"]["h"]))
            exported.alpha_composite(sheet, (item["spriteSourceSize"]["x"], item["spriteSourceSize"]["y"]),
                                     (x, y, x + width, y + height))
            assert frames[path.name][name].tobytes() == exported.tobytes(), name
