"""Sheets through `splitpin landing`. Pillow is the independent reader of pixels."""
import itertools
import json
import struct
import zlib

import pytest
from PIL import Image

from support import aseprite as ase
from support.program import splitpin

RED = (255, 0, 0, 255)
EDGES = ("left", "right", "bottom", "top")
IN_PIXELS = ("--pivot", "0,1", "--pixels-per-unit", 1)  # edges are then pixels from the top left, y negated


def landing(*arguments, expect=0):
    return json.loads(splitpin("landing", *arguments, "--threshold", 0, "--json", "--detail", expect=expect).stdout)


def column(row, name):
    return [entry[name] for entry in row["entries"]]


def opaque_boxes(*arguments):
    """For each clip, each key's sprite and its box as Pillow would give it."""
    rows = [landing(*arguments, *IN_PIXELS, "--measure", "pixels", "--edge", edge) for edge in EDGES]
    return [[(sprite, None if left is None else (left, -top, right, -bottom)) for sprite, left, right, bottom, top
             in zip(column(clip[0], "sprite"), *(column(row, "edge") for row in clip))] for clip in zip(*rows)]


def frame(name, y=0, **more):
    """A 2 x 2 frame, `y` pixels down an 8 x 8 canvas."""
    return {"filename": name, "frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "sourceSize": {"w": 8, "h": 8},
            "spriteSourceSize": {"x": 0, "y": y, "w": 2, "h": 2}, **more}


def write_sheet(path, frames, tags=None, **meta):
    if tags is not None:
        meta.update(app="https://www.aseprite.org/", frameTags=[
            {"name": name, "from": first, "to": last, "direction": direction,
             **({"repeat": str(repeat)} if repeat else {})}
            for name, first, last, direction, repeat in tags])
    path.write_text(json.dumps({"frames": frames, "meta": meta}))
    return path


def test_tags_play_in_all_four_directions_from_a_file_and_from_its_export(tmp_path):
    plays = {("forward", 0): "123", ("forward", 2): "123123", ("reverse", 0): "321", ("reverse", 2): "321321",
             ("pingpong", 0): "1232", ("pingpong", 1): "123", ("pingpong", 2): "12321", ("pingpong", 3): "1232123",
             ("pingpong_reverse", 0): "3212", ("pingpong_reverse", 2): "32123"}
    tags = [(f"{direction} {repeat}", 1, 3, direction, repeat) for direction, repeat in plays]
    durations = [10, 100, 50, 250]
    cels = [[ase.cel([[RED] * 2] * 2, at=(0, y))] for y in range(4)]
    (tmp_path / "a.aseprite").write_bytes(ase.sprite((8, 8), [[ase.layer(), ase.tags(*tags), *cels[0]], *cels[1:]],
                                                     durations))
    frames = [frame(f"a {y}.aseprite", y, duration=duration) for y, duration in enumerate(durations)]
    write_sheet(tmp_path / "array.json", frames, tags, image="a.png")
    write_sheet(tmp_path / "hash.json", {item["filename"]: item for item in frames}, tags, image="a.png")
    Image.new("RGBA", (2, 2), RED).save(tmp_path / "a.png")

    for name in ("a.aseprite", "array.json", "hash.json"):
        rows = landing(tmp_path / name, "--measure", "pixels", "--edge", "top", *IN_PIXELS)
        assert [row["name"] for row in rows] == [tag[0] for tag in tags]
        for row, play in zip(rows, plays.values()):
            starts = [0, *itertools.accumulate(durations[int(number)] for number in play)]
            assert column(row, "edge") == [-int(number) for number in play]
            assert column(row, "sprite") == [f"a {number}.aseprite" for number in play]
            assert column(row, "time") == [start / 1000 for start in starts[:-1]]
            assert row["normalizedTime"] == pytest.approx(starts[-2] / starts[-1])


def test_frames_that_fill_more_than_one_page_keep_their_pixels(tmp_path):
    frames = [[ase.layer(), ase.cel([[RED]])], [ase.link(0, at=(0, 5))], [ase.link(0, at=(0, 2799))]]
    (tmp_path / "a.ase").write_bytes(ase.sprite((2800, 2800), frames))
    [row] = landing(tmp_path, "--measure", "pixels", "--edge", "top", *IN_PIXELS)
    assert column(row, "edge") == [0, -5, -2799]


def test_the_slice_called_pivot_gives_the_pivot_from_each_key_on(tmp_path):
    keys = [(1, (2, 2, 4, 4), (1, 4)), (2, (0, 0, 0, 0), (0, 0)), (3, (2, 0, 4, 4), (1, 3))]
    slices = {"hand": [(0, (0, 0, 1, 1), (0, 0))], "Pivot": keys}
    chunks = [ase.pivot_slice(name, *keys) for name, keys in slices.items()]
    (tmp_path / "a.ase").write_bytes(ase.sprite((8, 8), [chunks, [], [], []]))
    write_sheet(tmp_path / "b.json", [frame(str(i), duration=100) for i in range(4)], [], slices=[
        {"name": name, "keys": [{"frame": at, "bounds": dict(zip("xywh", box)), "pivot": dict(zip("xy", pivot))}
                                for at, box, pivot in keys]} for name, keys in slices.items()])
    rows = landing(tmp_path, "--edge", "top", *IN_PIXELS)
    assert [(column(row, "edge"), row["warnings"]) for row in rows] == [([6, 6, 6, 3], [])] * 2


@pytest.mark.parametrize("names, entries, warnings", [
    (["a 0", "a 1", "a 2", "a 3"], [("", 1), ("", 2), ("", 3)], []),
    (["a 1", "a 2", "a 3", "a 4"], [("", 1), ("", 2), ("", 3)], []),
    (["a 0", "a 2"], [("", None), ("", 1), ("", None)], ["leaves out 2 of 4 frames"]),
    (["a #Run 0", "a #Run 1", "a #Run 2"], [("", 0), ("", 1), ("", 2)], []),
    (["a (A) 0", "a (A) 1", "a (A) 3", "a (B) 2"],
     [("A", 1), ("B", None), ("A", None), ("B", 3), ("A", 2), ("B", None)], []),
    (["a 0", "a 1", "b 0", "b 1"], [("", 1), ("", 2), ("", 3)], ["both 'a' and 'b'"]),
    (["a 0", "a 1", "a 10", "a 2"], [("", 1), ("", 2), ("", 3)], ["in the order listed"]),
], ids=["plain", "from-one", "ignore-empty", "split-tags", "split-layers", "two-sprites", "sorted-keys"])
def test_a_tag_finds_its_frames_however_they_were_exported(tmp_path, names, entries, warnings):
    frames = [frame(f"{name}.aseprite", y, duration=100) for y, name in enumerate(names)]
    sheet = write_sheet(tmp_path / "a.json", frames, [("Run", 1, 3, "forward", 0)])
    [row] = landing(sheet, "--edge", "top", *IN_PIXELS)
    assert [(entry["path"], entry["edge"] and -entry["edge"]) for entry in row["entries"]] == entries
    assert all(said in warning for said, warning in zip(warnings, row["warnings"], strict=True))


def test_texturepacker_frames_are_grouped_by_name_in_natural_order(tmp_path):
    frames = [frame("run_10.png", 4), frame("idle.png"), frame("run_2.png", 3, pivot={"x": 0, "y": 0.5}),
              frame("run_1.png", 1), frame("star_1.png"), frame("star_2.png", 5)]
    (tmp_path / "pixi.json").write_text(json.dumps(
        {"frames": {item["filename"]: item for item in frames}, "animations": {"blink": ["star_2.png", "star_1.png"]}}))
    (tmp_path / "phaser.json").write_text(json.dumps({"textures": [{"frames": frames[:3]}, {"frames": frames[3:4]}]}))
    rows = landing(tmp_path, "--edge", "top", "--frame-rate", 10, *IN_PIXELS)
    common = [("idle", [0]), ("run", [-1, 1, -4])]
    assert [(row["name"], column(row, "edge")) for row in rows] == [*common, ("blink", [-5, 0]), *common]
    assert column(rows[1], "time") == [0, 0.1, 0.2]


def test_an_empty_frame_with_a_huge_offset_resets_the_comparison(tmp_path):
    frames = [frame(f"a{i}", y) for i, y in enumerate([0, 1, 4294967294, 5, 5])]
    assert landing(write_sheet(tmp_path / "a.json", frames))[0]["index"] == 1


def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path):
    text = json.dumps({"frames": [frame("é1"), frame("é2", 3)]}, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        (tmp_path / f"{encoding}.JSON").write_bytes(text.encode(encoding))
    assert [(row["name"], row["index"]) for row in landing(tmp_path)] == [("é", 1)] * 3


def test_a_folder_of_numbered_pngs_is_a_clip(tmp_path):
    folder = tmp_path / "drop"
    folder.mkdir()
    for name, height in {"f1.png": 2, "f2.png": 4, "f10.PNG": 4, "preview.png": 9}.items():
        Image.new("RGBA", (2, height), RED).save(folder / name, "PNG")
    (folder / "._f3.png").write_bytes(b"\0\5\26\7")
    [row] = landing(folder)
    assert (row["name"], row["index"], column(row, "edge")) == ("drop", 1, [-0.01, -0.02, -0.02])
    assert row["time"] == pytest.approx(1 / 12)
    assert ["'f10.PNG' follows 'f2.png'" in warning for warning in row["warnings"]] == [True]

    (folder / "f3.png").write_text("version https://git-lfs.github.com/spec/v1\n")
    assert "git lfs pull" in str(landing(folder, expect=1)[0]["error"])


def raw_png(depth, colour_type, clear, solid, interlaced, *chunks):
    """9 x 9, solid from (2, 3) up to (7, 5): kinds that Pillow reads but does not write."""
    passes = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
    rows = b"".join(b"\0" + b"".join(solid if 2 <= x < 7 and 3 <= y < 5 else clear for x in range(left, 9, across))
                    for left, top, across, down in (passes if interlaced else [(0, 0, 1, 1)])
                    for y in range(top, 9, down))
    header = b"IHDR" + struct.pack(">IIBBBBB", 9, 9, depth, colour_type, 0, 0, interlaced)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in (header, *chunks, b"IDAT" + zlib.compress(rows), b"IEND"))


def test_every_kind_of_png_and_jpeg_gives_its_opaque_box(tmp_path):
    kinds = [(16, 6, bytes(8), b"\x80" * 8), (16, 4, b"\xff\xff\0\0", b"\0\0\xff\xff"), (8, 6, bytes(4), b"\0\0\0\1"),
             (16, 0, b"\1\2", b"\1\3", b"tRNS\1\2"), (16, 2, bytes(6), bytes(5) + b"\1", b"tRNS" + bytes(6)),
             (8, 3, b"\1", b"\0", b"PLTE" + bytes(6), b"tRNS\xff\0"), (8, 4, bytes(2), b"\0\xff", b"gAMA\0\0\0\1")]
    expected = []
    for kind, interlaced in itertools.product(kinds, (0, 1)):
        (tmp_path / f"{len(expected)}.png").write_bytes(raw_png(*kind[:4], interlaced, *kind[4:]))
        expected.append((2, 3, 7, 5))

    drawn = Image.new("P", (9, 9))
    drawn.putpalette([0, 0, 0, 255, 255, 255])
    drawn.paste(1, (1, 4, 3, 8))
    saves = [("P", "PNG", {"bits": bits, "transparency": 0}) for bits in (1, 2, 4, 8)]
    saves += [("1", "PNG", {"transparency": 0}), ("L", "PNG", {"transparency": 0}), ("RGBA", "PNG", {}),
              ("RGB", "PNG", {"transparency": (0, 0, 0)}), ("RGB", "PNG", {}), ("L", "JPEG", {}), ("CMYK", "JPEG", {}),
              ("RGB", "JPEG", {"progressive": True})]
    for mode, kind, options in saves:
        path = tmp_path / f"{len(expected)}.png"
        drawn.convert(mode).save(path, kind, **options)
        expected.append(Image.open(path).convert("RGBA").getchannel("A").getbbox())
    assert [box for _, box in opaque_boxes(tmp_path)[0]] == expected


def test_a_bad_file_is_a_named_error_and_the_rest_are_answered(tmp_path):
    sound = ase.sprite((4, 4), [[ase.layer(), ase.cel([[RED] * 4] * 4)]])
    tilemap = [ase.tileset([[[RED]]], included=False), ase.layer(kind=ase.TILEMAP), ase.tilemap([[0]])]
    many_keys = [ase.tags(("Run", 0, 19, "forward", 65535))]
    files = {
        "cut.aseprite": (sound[:-5], "cut short"),
        "garbled.aseprite": (sound[:-6] + bytes(6), "does not unpack"),
        "pointer.aseprite": (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        "link.aseprite": (ase.sprite((4, 4), [[ase.layer(), ase.link(0)]]), "linked to frame 1"),
        "layerless.aseprite": (ase.sprite((4, 4), [[ase.cel([[RED]])]]), "layer 1, which does not exist"),
        "tiles.aseprite": (ase.sprite((4, 4), [tilemap]), "in another file"),
        "vast.aseprite": (ase.sprite((65535, 65535), [[]]), "65535 x 65535"),
        "endless.aseprite": (ase.sprite((4, 4), [many_keys] + [[]] * 19), "more than 1000000 frames"),
        "deep.aseprite": (ase.sprite((4, 4), [[ase.layer(kind=ase.GROUP, level=i) for i in range(66)]]), "64 deep"),
        "heavy.aseprite": (ase.sprite((4, 4), [[ase.layer(), *[ase.any_cel(2, b"\0\x20\0\x20")] * 33]]), "over all"),
        "cut.json": (json.dumps({"frames": [frame("a")]}).encode()[:-20], "JSON"),
        "lost.json": (json.dumps({"frames": [frame("a")], "meta": {"image": "gone.png"}}).encode(), "gone.png"),
        "torn.json": (json.dumps({"frames": [frame("a")]}).encode(), "torn.png: the PNG is damaged"),
    }
    others = {"sound.aseprite": sound, "torn.png": raw_png(8, 0, b"\0", b"\1", 0)[:-20], "package.json": b"{}",
              "swatches.ase": b"ASEF\0\1"}
    for name, content in {**{name: content for name, (content, _) in files.items()}, **others}.items():
        (tmp_path / name).write_bytes(content)
    rows = {row["source"].rpartition("/")[2]: row for row in landing(tmp_path, "--measure", "pixels", expect=1)}
    assert rows.pop("sound.aseprite")["index"] == -1
    assert rows.keys() == files.keys()
    for name, (_, cause) in files.items():
        assert cause in str(rows[name]["error"]), name


def corpus_sheets(corpus):
    return [path for path in sorted(corpus.glob("*/**/*.json")) if b'"frames"' in path.read_bytes()]


def pillow_box(picture, item):
    area, kept = item["frame"], item["spriteSourceSize"]
    width, height = (area["h"], area["w"]) if item["rotated"] else (area["w"], area["h"])
    cut = picture.crop((area["x"], area["y"], area["x"] + width, area["y"] + height))
    box = (cut.rotate(90, expand=True) if item["rotated"] else cut).getchannel("A").getbbox()
    anchor, canvas = item.get("anchor", {"x": 0, "y": 0}), dict(zip("xy", item["sourceSize"].values()))
    return box and tuple(edge + kept[axis] - anchor[axis] * canvas[axis] for edge, axis in zip(box, "xyxy"))


def test_every_corpus_sheet_is_answered_and_its_opaque_boxes_are_pillows(corpus):
    sheets = corpus_sheets(corpus)
    assert sheets
    for sheet in sheets:
        frames = json.loads(sheet.read_text())["frames"]
        frames = frames if isinstance(frames, dict) else {item["filename"]: item for item in frames}
        picture = Image.open(str(sheet).removesuffix(".json").removesuffix(".aseprite") + ".png").convert("RGBA")
        boxes = dict(itertools.chain(*opaque_boxes(sheet)))
        assert boxes == {name: pillow_box(picture, item) for name, item in frames.items()}, sheet


def test_every_corpus_aseprite_file_is_answered_as_its_export_is(corpus):
    exports = {sheet.with_name(sheet.name.split(".")[0]): sheet for sheet in corpus_sheets(corpus)}
    compared = 0
    for file in sorted(corpus.glob("**/*.aseprite")):
        rows = landing(file, "--measure", "pixels")
        if export := exports.get(file.with_suffix("")):
            assert [{**row, "source": None} for row in rows] == [
                {**row, "source": None} for row in landing(export, "--measure", "pixels")], file
            assert opaque_boxes(file) == opaque_boxes(export), file
            compared += 1
    assert compared
