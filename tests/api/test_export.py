"""The export and plot routes, and the demo that they are tried on."""
import base64
import io
import json
import urllib.parse
import zipfile
from xml.etree import ElementTree

import pytest
from PIL import Image

from support.client import quote
from support.pictures import DEMO, keys
from support.program import splitpin

SVG = "{http://www.w3.org/2000/svg}"


def warnings_of(reply):
    return json.loads(urllib.parse.unquote(reply.headers.get("Splitpin-Warnings", "[]")))


def test_the_demo_entrance_lands_on_frame_45(demo):
    landing = demo.get("/v1/clips/giant-entrance/last-moving-frame", threshold=0.1, path="Body", detail=True)
    assert [landing[name] for name in ("index", "time", "normalizedTime", "delta")] == [45, 3.75, 0.714285714, -3.56]
    assert len(landing["entries"]) == 63 and landing["warnings"] == []
    assert max(abs(entry["step"]) for entry in landing["entries"][46:]) == 0.06


@pytest.mark.parametrize("part, solver", [("Trunk", "trunk"), ("LeftHand", "ik"), ("RightHand", "ik"), ("Head", "bend"),
                                          ("LeftFoot", "ik"), ("RightFoot", "ik"), ("TailTip", "bend")])
def test_each_handle_of_the_giant_takes_a_drag(demo, part, solver):
    drag = demo.post("/v1/rigs/giant/drag", {"part": part, "grab": [0, 0], "to": [-0.03, -0.03], "world": "none"})
    assert (drag["solver"], drag["reached"]) == (solver, True)


@pytest.mark.parametrize("format, media_type, ending, options", [
    ("png", "image/png", "png", {"size": 60, "time": 0.4, "onion": 1, "skeleton": True,
                                 "background": "#123", "crop": True}),
    ("gif", "image/gif", "gif", {"zoom": 0.04, "fps": 4, "loop": False, "filter": "nearest"}),
    ("sheet", "application/zip", "zip", {"size": 60, "view": "-2.5,0,2,7.25"}),
    ("anim", "text/plain; charset=utf-8", "anim", {}),
])
def test_route_command_and_files_give_the_same_bytes(demo, demo_daemon, format, media_type, ending, options):
    reply = demo.get("/v1/clips/giant-walk/export", format=format, **options)
    assert reply.headers["Content-Type"] == media_type
    assert f'filename="giant-walk.{ending}"' in reply.headers["Content-Disposition"]
    flags = [f"--{name}={str(value).lower()}" for name, value in {"format": format, "output": "-", **options}.items()]
    for source in ([DEMO / "giant-walk.clip.json"], ["--clip", "giant-walk", "--server", demo_daemon.url]):
        assert splitpin("export", *source, *flags, text=False).stdout == reply.body


def test_a_rig_is_drawn_at_rest(demo, demo_daemon, tmp_path):
    reply = demo.get("/v1/rigs/giant/export", format="png", size=90)
    assert Image.open(io.BytesIO(reply.body)).height == 90 and not warnings_of(reply)
    splitpin("export", "--rig", "giant", "--format=png", "--size=90", "--server", demo_daemon.url, cwd=tmp_path)
    assert (tmp_path / "giant.png").read_bytes() == reply.body


@pytest.mark.parametrize("target, status, detail", [
    ("clips/giant-walk/export", 422, "format"),
    ("clips/giant-walk/export?format=jpeg", 422, "sheet"),
    ("clips/giant-walk/export?format=gif&time=1", 422, "'time'"),
    ("clips/giant-walk/export?format=png&onion=9", 422, "onion"),
    ("clips/giant-walk/export?format=png&zom=2", 422, "zoom"),
    ("clips/giant-walk/export?format=png&rig=nobody", 404, "nobody"),
    ("clips/giant-walk/export?format=gif&size=9000", 413, "8192"),
    ("clips/giant-walk/export?format=sheet&fps=100000", 413, "3600"),
    ("clips/nothing/export?format=png", 404, "nothing"),
    ("rigs/giant/export?format=gif", 422, "only as png"),
    ("clips/giant-walk/plot", 422, "threshold"),
])
def test_problems(demo, target, status, detail):
    assert detail in demo.get("/v1/" + target, expect=status)["detail"]


def test_warnings_reach_the_user_however_many_there_are(demo, demo_daemon):
    ids = [f"tête 100% \"{index}\"\r\n" + "x" * 200 for index in range(15)]
    demo.put("/v1/clips/lost", {"sprites": {"box": {"size": [4, 4]}},
                                "tracks": {"A": {"sprite": keys(*enumerate(["box", *ids]))}}})
    everything = demo.get("/v1/clips/lost/export", format="png", warnings=True)["warnings"]
    assert all(id in message for id, message in zip(ids, everything, strict=True))
    *first, rest = warnings_of(demo.get("/v1/clips/lost/export", format="png"))
    assert first and first == everything[:len(first)] and rest.startswith(f"{15 - len(first)} more")
    printed = splitpin("export", "--clip=lost", "--format=png", "-o", "-", "--server", demo_daemon.url, text=False)
    assert printed.stderr.decode().count("lost: warning: 'A' shows sprite 'tête 100%") == len(first)


def test_an_anim_reports_sprites_that_unity_cannot_find(demo):
    assert any("guid" in message for message in warnings_of(demo.get("/v1/clips/giant-wave/export", format="anim")))


def test_an_id_becomes_a_safe_file_name(demo):
    target = "/v1/clips/" + quote("game/..\\Tête: a?.anim")
    demo.put(target, {"sprites": {"box": {"size": [4, 4]}}, "tracks": {"": {"sprite": keys((0, "box"))}}})
    names = zipfile.ZipFile(io.BytesIO(demo.get(target + "/export", format="sheet").body)).namelist()
    assert names == ["_._Tête_ a_.png", "_._Tête_ a_.json"]


def plot_of(api, clip, **query):
    plot = ElementTree.fromstring(api.get(f"/v1/clips/{quote(clip)}/plot", **query).body)
    return plot, [text.text for text in plot.iter(SVG + "text")]


def test_a_plot_marks_the_landing_above_its_frames(demo):
    plot, texts = plot_of(demo, "giant-entrance", threshold=0.1)
    assert {"lands at 3.75 s, index 45", "threshold 0.1", "land", "Body", "44 · 3.67 s", "45 · 3.75 s"} <= set(texts)
    *dots, landing = [(float(dot.get("cx")), float(dot.get("cy"))) for dot in plot.iter(SVG + "circle")]
    assert len(dots) == 63 and landing == dots[45] and dots[45][1] - dots[44][1] > 90
    strip = Image.open(io.BytesIO(base64.b64decode(plot.find(SVG + "image").get("href").partition(",")[2])))
    cell = strip.width // 9
    bottoms = [strip.crop((left, 0, left + cell, strip.height)).getbbox()[3] for left in range(0, strip.width, cell)]
    assert max(bottoms[:6]) + 40 < min(bottoms[6:])


@pytest.mark.parametrize("query", [{}, {"space": "world", "theme": "dark"}, {"rule": "settle", "threshold": 0}])
def test_names_stay_text_in_a_plot(demo, query):
    tracks = {f"<{index}>&": {"sprite": keys((0, "up"), (1, "down"), (2, None))} for index in range(6)}
    demo.put("/v1/clips/" + quote("]]><script>"), {
        "sprites": {"up": {"size": [9, 9], "pivot": [0, -9]}, "down": {"size": [9, 9]}}, "tracks": tracks,
        "events": [{"time": 0.5, "name": "</text>\x01"}, {"time": 1.5, "name": "é" * 500}]})
    plot, texts = plot_of(demo, "]]><script>", **{"threshold": 0.1, **query})
    assert {"]]><script>", "</text>\ufffd", "é" * 16 + "…"} <= set(texts) and not list(plot.iter(SVG + "script"))


def test_an_empty_clip_has_a_plot_and_a_picture(demo):
    demo.put("/v1/clips/empty", {})
    plot, texts = plot_of(demo, "empty", threshold=0.1)
    reason = demo.get("/v1/clips/empty/last-moving-frame", threshold=0.1)["reason"]
    assert "no landing" in texts and reason in " ".join(texts) and b"nan" not in ElementTree.tostring(plot)
    for format in ("png", "gif", "sheet"):
        assert "no sprite" in warnings_of(demo.get("/v1/clips/empty/export", format=format, size=16))[0]
