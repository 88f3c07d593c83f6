import csv
import io
import json

import pytest

from support.flip_books import trimmed_sheet, unity_clip
from support.program import splitpin

LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:" + "0" * 64 + "\nsize 1\n"


def landing(*arguments, **options):
    return splitpin("landing", *arguments, "--threshold", 0.1, **options)


def rows(*arguments, **options):
    return json.loads(landing(*arguments, "--json", **options).stdout)


def test_each_format_gives_the_answer_and_states_what_was_assumed(tmp_path):
    trimmed_sheet(tmp_path / "boss.json", ["drop"])
    assert rows("boss.json", cwd=tmp_path) == [{
        "source": "boss.json", "name": "drop", "index": 3, "time": 0.3, "normalizedTime": 0.5, "path": "",
        "delta": -0.3, "warnings": [], "assumed": {"pivot": [0.5, 0.5], "pixelsPerUnit": 100}}]
    assert landing("boss.json", cwd=tmp_path).stdout == (
        "boss.json#drop: index 3 at 0.3 s (normalized 0.5), bottom edge -0.3 "
        "[assuming pivot 0.5,0.5, 100 pixels a unit]\n")
    [record] = csv.DictReader(io.StringIO(landing("boss.json", "--csv", cwd=tmp_path).stdout))
    assert (record["index"], record["time"], record["delta"], record["error"]) == ("3", "0.3", "-0.3", "")
    assert "from 0.02 to just below 0.3" in landing("boss.json", "--detail", cwd=tmp_path).stdout


def test_a_grid_needs_pixels_and_says_so(tmp_path):
    clip = unity_clip(tmp_path / "Assets/Drop.anim")
    [row] = rows(clip)
    assert (row["index"], row["reason"]) == (-1, "all 6 frames share one rectangle; try measure=pixels")
    assert "--require" in landing(clip, "--require", expect=1).stderr
    for space in ("local", "world"):
        [row] = rows(clip, "--measure", "pixels", "--space", space, "--path", "Body", "--require")
        assert (row["index"], row["time"]) == (3, 0.3)


@pytest.mark.parametrize("rate", [12, 24, 60])
def test_times_rounded_to_milliseconds_stay_on_their_frames_in_world_space(tmp_path, rate):
    sheet = trimmed_sheet(tmp_path / "boss.json", ["drop"], heights=[80, 70, 60, 50, 40, 30, 20, 10, 0, 0, 0])
    described = json.loads(sheet.read_text())
    for i, frame in enumerate(described["frames"]):
        frame["duration"] = round(1000 * (i + 1) / rate) - round(1000 * i / rate)
    sheet.write_text(json.dumps(described))
    [local], [world] = (rows(sheet, "--space", space, "--detail") for space in ("local", "world"))
    assert [entry["edge"] for entry in world["entries"][:-1]] == [entry["edge"] for entry in local["entries"]]
    assert world["entries"][8]["time"] == pytest.approx(8 / rate)


def test_no_name_becomes_a_formula_or_an_escape_sequence(tmp_path):
    names = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\uff1d1", 'a;=1', '"=1', 'plain, "quoted"']
    sheet = trimmed_sheet(tmp_path / "red\x1b[31m.json", names)
    text = landing(sheet, "--csv").stdout
    assert [record["name"] for record in csv.DictReader(io.StringIO(text))] == [
        "'=1+1", "'+1", "'-1", "'@SUM(A1)", "' =1", "'\uff1d1", "a;'=1", "'\"=1", names[-1]]
    assert "\x1b" not in landing(sheet).stdout


def test_a_broken_checkout_fails_after_printing_every_row(tmp_path):
    for name in ("Dangling", "Good", "Pointer"):
        unity_clip(tmp_path / f"Assets/{name}.anim")
    (tmp_path / "Assets/Pointer_2.png").write_text(LFS_POINTER)
    for meta in tmp_path.glob("Assets/Dangling_*.meta"):
        meta.unlink()
    dangling, good, pointer = rows(tmp_path, expect=1)
    assert dangling["code"] == "unresolved-sprites" and dangling["warnings"]
    assert good["index"] == -1
    assert "LFS" in pointer["error"] and "index" not in pointer
    for name, code in (("Dangling", 1), ("Good", 0), ("Pointer", 1)):
        landing(tmp_path / f"Assets/{name}.anim", expect=code)


def test_a_path_must_match_in_some_clip(tmp_path):
    clip = unity_clip(tmp_path / "Game/Assets/Drop.anim")
    sheet = trimmed_sheet(tmp_path / "Art/boss.json", ["drop"])
    landing(clip, sheet, "--path", "Body")
    assert "there is 'Body'" in landing(clip, sheet, "--path", "body", expect=1).stdout


def test_no_clips_is_a_failure(tmp_path):
    assert rows(tmp_path, expect=1) == []
    assert "error" in rows(tmp_path / "missing.anim", expect=1)[0]


@pytest.mark.parametrize("arguments", [
    ["."], ["--threshold", "0"], [".", "--threshold", "-1"], [".", "--threshold", "nan"],
    [".", "--threshold", "0", "--edge", "up"], [".", "--threshold", "0", "--json", "--csv"]])
def test_wrong_usage(arguments, tmp_path):
    done = splitpin("landing", *arguments, expect=2, cwd=tmp_path)
    assert not done.stdout and "--help" in done.stderr
