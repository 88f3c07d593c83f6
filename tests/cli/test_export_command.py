"""`splitpin export` as a command, JSON documents as files, and the report of `splitpin landing`."""
import html.parser
import json
import os
import pty
import shutil
import subprocess

import pytest
from PIL import Image

from support.pictures import DEMO, Studio, keys, spelt
from support.program import BINARY, PATIENCE, environment, splitpin

WALK = DEMO / "giant-walk.clip.json"


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path)


@pytest.mark.parametrize("arguments, message", [
    ([], "name a file"),
    ([WALK], "--format"),
    ([WALK, "--format", "gif", "-o", "a.png"], "ends with .png"),
    ([WALK, "-o", "a.gif", "--onion", 1], "'onion' means nothing for the format gif"),
    ([WALK, "-o", "a.png", "--zoom", 1, "--size", 9], "give one"),
    ([WALK, "-o", "a.png", "--background", "mauve"], "no colour"),
    ([WALK, "-o", "a.png", "--view", "1,0,0,1"], "left < right"),
    ([WALK, "-o", "a.png", "--clip", "x"], "--name"),
    ([DEMO, "-o", "a.png"], "4 clips"),
])
def test_wrong_usage(tmp_path, arguments, message):
    assert message in splitpin("export", *arguments, expect=2, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())


def test_a_folder_gives_a_file_for_each_clip_and_one_bad_file_stops_none(studio):
    for folder, name, colour in [("a", "walk", "r"), ("b", "Walk", "g")]:
        (studio.folder / folder).mkdir()
        inner = Studio(studio.folder / folder)
        inner.write(f"{name}.json", inner.flip_book([(0, colour)]))
    studio.write("a/bad.clip.json", {"tracks": {"A": {"rotation": [{"time": "soon", "value": 1}]}}})
    studio.write("a/music.json", {"tracks": {"one": {"title": "x"}}, "parts": ["drums"]})
    done = splitpin("export", ".", "--format", "png", "-o", "out/", expect=1, cwd=studio.folder)
    assert done.stdout.split() == ["out/walk.png", "out/Walk-2.png"]
    assert [spelt(Image.open(studio.folder / path)) for path in done.stdout.split()] == ["r", "g"]
    assert done.stderr.startswith("a/bad.clip.json: error: at /tracks/A/rotation/0/time") and "music" not in done.stderr


def test_a_damaged_document_is_not_passed_over(tmp_path):
    (tmp_path / "walk.json").write_bytes(WALK.read_bytes()[:900])
    assert "walk.json: error: the JSON" in splitpin("export", tmp_path, "--format=png", expect=1, cwd=tmp_path).stderr


def test_name_chooses_a_clip(tmp_path):
    done = splitpin("export", DEMO, "--name=giant-wave", "--format=png", "--size=9", cwd=tmp_path)
    assert done.stdout == "giant-wave.png\n"
    assert "nearest is 'giant-wave'" in splitpin("export", DEMO, "--name=giant-wav", "--format=png", expect=1).stderr


def test_a_default_name_never_replaces_the_art(tmp_path):
    for name in ("giant.rig.json", "giant.png"):
        shutil.copy(DEMO / name, tmp_path)
    assert "giant.png exists" in splitpin("export", "giant.rig.json", "--format=png", expect=1, cwd=tmp_path).stderr
    assert (tmp_path / "giant.png").read_bytes() == (DEMO / "giant.png").read_bytes()


def test_a_clip_takes_the_rig_that_is_named(studio, tmp_path_factory):
    elsewhere = Studio(tmp_path_factory.mktemp("rigs"))
    rig = elsewhere.write("any.json", {"sprites": {"s": elsewhere.sprite("rg")},
                                       "parts": [{"path": "A", "sprite": "s"}]})
    clip = studio.write("flip.json", {"rig": "doll",
                                      "tracks": {"A": {"flipX": keys((0, True))}, "B": {"x": keys((0, 1))}}})
    output = studio.folder / "out.png"
    assert "doll.rig.json" in splitpin("export", clip, "-o", output).stderr
    assert "no part 'B'" in splitpin("export", clip, "--rig", rig, "-o", output).stderr
    assert spelt(Image.open(output)) == "gr"
    assert "only as png" in splitpin("export", rig, "--format", "gif", "-o", "-", expect=1).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_document_reads_however_it_was_saved(studio, encoding):
    source = studio.folder / "saut périlleux.json"
    source.write_text(json.dumps(studio.flip_book([(0, "rg")]), indent=1), encoding, newline="\r\n")
    splitpin("export", source, "-o", studio.folder / "out.png")
    assert spelt(Image.open(studio.folder / "out.png")) == "rg"


def test_an_aseprite_export_is_drawn_from_its_own_sheet(studio):
    Image.new("RGBA", (4, 2), "red").save(studio.folder / "hop.png")
    frame = {"frame": {"x": 0, "y": 0, "w": 2, "h": 1}, "sourceSize": {"w": 2, "h": 3}, "duration": 100}
    frames = [{**frame, "spriteSourceSize": {"x": 0, "y": y, "w": 2, "h": 1}} for y in (0, 2)]
    source = studio.write("hop.json", {"frames": frames, "meta": {"app": "aseprite", "image": "hop.png"}})
    splitpin("export", source, "--time", 0.1, "-o", studio.folder / "out.png")
    assert spelt(Image.open(studio.folder / "out.png")) == ".. .. rr"


def test_a_checkout_without_its_pictures_fails(corpus):
    prefab = next(corpus.glob("nmatanski*/**/Jump Pad.prefab"))
    assert "git lfs pull" in splitpin("export", prefab, "--format=png", "-o", "-", expect=1).stderr.splitlines()[-1]


def test_progress_shows_on_a_terminal_only(tmp_path):
    arguments = ["export", str(WALK), "--size=20", "-o", str(tmp_path / "walk.gif")]
    assert splitpin(*arguments).stderr == ""
    screen, terminal = pty.openpty()
    subprocess.run([BINARY, *arguments], stderr=terminal, stdout=subprocess.DEVNULL, check=True, env=environment(),
                   timeout=PATIENCE)
    shown = os.read(screen, 65536)
    os.close(screen)
    os.close(terminal)
    assert b"giant-walk: frame 1 of 36" in shown


def test_the_demo_passes_its_own_check():
    done = splitpin("check", DEMO)
    assert done.stdout == "" and "4 clips" in done.stderr


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src") or name.startswith("on")]

    def handle_data(self, text):
        self.texts.append(text)


def test_a_report_is_one_page_in_which_names_stay_text(studio):
    name = "<script>&\"'"
    sprites = {"up": studio.sprite("r", pivot=[0, -3]), "down": studio.sprite("g")}
    studio.write(f"{name}.json", {"sprites": sprites, "events": [{"time": 1, "name": "<b onclick=x>"}],
                                  "tracks": {"<i>": {"sprite": keys((0, "up"), (1, "down"), (2, "<u>"))}}})
    studio.write("still.json", studio.flip_book([(0, "r"), (1, "g")]))
    studio.write("broken.clip.json", {"<em>": 1})
    splitpin("landing", ".", "--threshold", 0.5, "--report", "out/report.html", expect=1, cwd=studio.folder)
    page = Page((studio.folder / "out/report.html").read_text())
    assert not {"script", "b", "i", "u", "em"} & set(page.tags)
    assert page.tags.count("svg") == 2 and page.tags.count("section") == 3
    assert all(link.startswith(("#", "data:image/png;base64,")) for link in page.links)
    assert {name, "<b onclick=x>", "<i>", "lands at 1 s, index 1", "no landing"} <= set(page.texts)
    text = " ".join(page.texts)
    assert "1 with a landing, 1 without, 1 failed" in text and "<em>" in text and "<u>" in text
