"""GIFs and sprite sheets: their timing, their pixels and their limits."""
import io
import itertools
import json
import zipfile

import pytest
from PIL import Image, ImageChops, ImageStat

from support.pictures import DEMO, Studio, gif_frames, keys, open_sheet, spelt
from support.program import splitpin

BLINK = [(0, "rg by"), (0.13, "r. .."), (0.2, None), (0.45, "rg by"), (0.5, "rg by"), (0.9, "ww w.")]


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path)


def sliding(studio, seconds, **settings):
    return {"sprites": {"s": studio.sprite("w")}, **settings,
            "tracks": {"": {"sprite": keys((0, "s")), "x": keys((0, 0), (seconds, 600))}}}


@pytest.mark.parametrize("background, clear", [("transparent", "."), ("black", "k")])
def test_a_flip_book_gif_has_its_keys_exact_pixels_and_times(studio, background, clear):
    frames = gif_frames(studio.export(studio.flip_book(BLINK, length=1.25), "gif", "--background", background))
    expected = [("rg by", 130), ("r. ..", 70), (".. ..", 250), ("rg by", 450), ("ww w.", 350)]
    assert [(spelt(image), ms) for image, ms in frames] == [(rows.replace(".", clear), ms) for rows, ms in expected]


@pytest.mark.parametrize("rate", [7, 12, 24, 30, 60, 240])
def test_a_gif_keeps_time_at_any_frame_rate(studio, rate):
    frames = gif_frames(studio.export(sliding(studio, 2, frameRate=rate, loop=True), "gif", "--filter", "nearest"))
    starts = [0, *itertools.accumulate(ms for _, ms in frames)]
    assert starts[-1] == 2000 and min(ms for _, ms in frames) >= 20
    assert len(frames) == 2 * rate if rate <= 30 else len(frames) >= 80
    for (image, _), start in zip(frames, starts):
        assert image.getchannel("A").getbbox()[0] == pytest.approx(0.3 * start, abs=4)


@pytest.mark.parametrize("loop, options, repeats", [(True, [], True), (False, [], False), (False, ["--loop"], True),
                                                    (True, ["--loop=false"], False)])
def test_a_gif_repeats_or_rests_on_the_clips_end(studio, loop, options, repeats):
    content = studio.export(sliding(studio, 1, frameRate=4, loop=loop), "gif", *options)
    frames = gif_frames(content)
    assert (Image.open(io.BytesIO(content)).info.get("loop") == 0) == repeats
    assert frames[-1][0].getchannel("A").getbbox()[0] == (450 if repeats else 600)
    assert sum(ms for _, ms in frames) == 1000


@pytest.mark.parametrize("times, length", [([0], 0), ([0, 0.01], 0.02), ([0, 0.02], 0.03), ([0, 0.97], 1)])
def test_a_gif_of_an_instant_shows_the_last_key(studio, times, length):
    clip = studio.flip_book(list(zip(times, "rg"[-len(times):])), length=length)
    frames = gif_frames(studio.export(clip, "gif"))
    assert spelt(frames[-1][0]) == "g" and sum(ms for _, ms in frames) == max(20, round(length * 1000))


def test_a_gif_follows_colours_that_appear_late(studio):
    ramp = Image.linear_gradient("L").resize((64, 64))
    across, dark = ramp.transpose(Image.ROTATE_90), Image.new("L", ramp.size)
    orders = [(ramp, across, dark), (dark, ramp, across), (across, dark, ramp)]
    pictures = [Image.merge("RGB", bands) for bands in orders]
    clip = {"frameRate": 1, "sprites": {str(index): studio.sprite(image) for index, image in enumerate(pictures)},
            "tracks": {"": {"sprite": keys((0, "0"), (1, "1"), (2, "2"))}}}
    for (shown, _), meant in zip(gif_frames(studio.export(clip, "gif")), pictures, strict=True):
        assert max(ImageStat.Stat(ImageChops.difference(shown.convert("RGB"), meant)).rms) < 6


def untrimmed(frame, image):
    area, kept, whole = frame["frame"], frame["spriteSourceSize"], frame["sourceSize"]
    canvas = Image.new("RGBA", (whole["w"], whole["h"]))
    cut = image.crop((area["x"], area["y"], area["x"] + area["w"], area["y"] + area["h"]))
    canvas.paste(cut, (kept["x"], kept["y"]))
    return canvas


def test_a_sheet_is_trimmed_and_keeps_each_picture_once(studio):
    clip = studio.flip_book(BLINK, length=1.25, events=[{"time": 0.9, "name": "land"}])
    description, image = open_sheet(studio.export(clip, "sheet"))
    frames, meta = description["frames"], description["meta"]
    assert list(frames) == description["animations"]["move"] == list("012345")
    assert [spelt(untrimmed(frame, image)) for frame in frames.values()] == [rows or ".. .." for _, rows in BLINK]
    assert [frame["duration"] for frame in frames.values()] == [130, 70, 250, 50, 400, 350]
    assert frames["1"]["spriteSourceSize"] == {"x": 0, "y": 0, "w": 1, "h": 1} and frames["2"]["empty"]
    assert frames["0"]["frame"] == frames["3"]["frame"] == frames["4"]["frame"]
    assert frames["0"]["anchor"] == meta["slices"][0]["keys"][0]["pivot"] | {"y": 1}
    assert meta["frameTags"] == [{"name": "move", "from": 0, "to": 5, "direction": "forward", "repeat": "1"}]
    assert (meta["size"]["w"], meta["size"]["h"]) == image.size and meta["events"] == clip["events"]


def test_a_sheets_frames_are_apart_and_are_the_stills():
    def export(*options):
        return splitpin("export", DEMO / "giant-wave.clip.json", "--view=-3,0,4,8", "--size=80", "-o", "-", *options,
                        text=False).stdout

    description, image = open_sheet(export("--format=sheet", "--fps=6"))
    areas = {tuple(frame["frame"].values()) for frame in description["frames"].values()}
    assert len(description["frames"]) == 12 == len(areas)
    for (x, y, w, h), (u, v, width, height) in itertools.combinations(areas, 2):
        assert x + w + 2 <= u or u + width + 2 <= x or y + h + 2 <= v or v + height + 2 <= y
    assert sum(w * h for _, _, w, h in areas) > 0.7 * image.width * image.height
    still = Image.open(io.BytesIO(export("--format=png", "--time=0.5")))
    difference = ImageChops.difference(untrimmed(description["frames"]["3"], image), still)
    assert max(ImageStat.Stat(difference).mean) < 0.1


def landing_of(path, *options):
    return json.loads(splitpin("landing", path, "--threshold", 0.1, "--json", *options).stdout)[0]


def landing_of_sheet(content, folder):
    zipfile.ZipFile(io.BytesIO(content)).extractall(folder)
    return landing_of(next(folder.glob("*.json")), "--rule", "settle")


def test_the_sheet_of_the_falling_giant_lands_when_the_giant_does(tmp_path):
    clip = DEMO / "giant-drop.clip.json"
    sheet = splitpin("export", clip, "--format", "sheet", "--size", 400, "-o", "-", text=False).stdout
    assert landing_of_sheet(sheet, tmp_path)["time"] == landing_of(clip, "--space", "world")["time"] == 0.75


@pytest.mark.parametrize("rate, lands, length", [(60, 0.5, 1), (12, 7 / 12, 1), (24, 1, 1)])
def test_the_sheet_of_any_falling_rig_lands_with_it(studio, rate, lands, length):
    rig = {"sprites": {"box": {"size": [8, 8], "pixelsPerUnit": 16}}, "parts": [{"path": "A", "sprite": "box"}]}
    clip = {"frameRate": rate, "length": length, "tracks": {"A": {"y": keys((0, 9), (lands, 0))}}}
    of_sheet = landing_of_sheet(studio.export(clip, "sheet", rig=rig), studio.folder / "sheet")
    of_rig = landing_of(studio.folder / "move.clip.json", "--space", "world")
    assert of_sheet["index"] == of_rig["index"] == round(lands * rate)
    assert of_sheet["time"] == pytest.approx(of_rig["time"], abs=0.0005)


@pytest.mark.parametrize("format, settings, options, message", [
    ("png", {}, ["--size", 8193], "8193 x"),
    ("png", {}, ["--size", 5000, "--view", "0,0,1,1"], "5000 x 5000"),
    ("png", {}, ["--zoom", 1e9], "lower 'zoom'"),
    ("gif", {"length": 1e6}, [], "60000000 frames; the most is 3600"),
    ("gif", {"length": 601, "frameRate": 1}, [], "at most 600"),
    ("gif", {"length": 59}, ["--size", 4000, "--view", "0,0,1,1"], "million pixels"),
    ("sheet", {}, ["--size", 4000, "--view", "0,0,1,1"], "before packing"),
])
def test_too_much_is_refused_and_nothing_is_written(studio, format, settings, options, message):
    source = studio.write("long.clip.json", sliding(studio, 1, **settings))
    done = splitpin("export", source, "--format", format, "-o", studio.folder / "out", *options, expect=1)
    assert message in done.stderr and not (studio.folder / "out").exists()
