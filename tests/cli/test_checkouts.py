"""What a build machine meets: archives, damaged checkouts, mistyped options, and exports that come back."""
import json
import xml.etree.ElementTree as ElementTree

import pytest

from support import unity
from support.client import quote
from support.program import TOP, splitpin
from support.uploads import tarred, unitypackage, write_files, zipped

WORLD = ("--threshold", 0.1, "--space", "world")
DAMAGE = {"lfs": (unity.LFS_POINTER, "git lfs pull"), "empty": ("", "is empty"),
          "merge": (unity.HEADER + "<<<<<<< HEAD\n", "merge conflict")}


@pytest.fixture
def files():
    """A hero with a nested leg and two parts of one name, who lands at 0.5 s."""
    project = unity.Project()
    picture = project.picture("Skin.png", 20, 20)
    leg, hero = unity.Prefab(), unity.Prefab()
    leg.add("Foot", leg.add("Leg"), at=(0, -1), sprite=picture)
    root = hero.add("Hero")
    body = hero.add("Body", root, sprite=picture)
    for x in (0, 1):
        hero.add("Bit", body, at=(x, 0))
    hero.instance("Leg.prefab", body)
    hero.animator(root, "Hero.controller")
    drop = unity.anim(position={"Body": [(0, (0, 3, 0)), (0.5, (0, 0, 0))]}, events=[(0.5, "land")])
    project.add("Leg.prefab", leg).add("Hero.prefab", hero).add("Hero.controller", unity.controller("Drop.anim"))
    return project.add("Drop.anim", drop).files


@pytest.fixture
def game(tmp_path, files):
    return write_files(tmp_path / "Game", files)


@pytest.mark.parametrize("name, pack", [("Hero.unitypackage", unitypackage), ("Hero.ZIP", zipped),
                                        ("Hero.tar.gz", lambda files: tarred(files, "w:gz"))])
def test_an_archive_is_read_as_a_folder(tmp_path, daemon, files, name, pack):
    (tmp_path / name).write_bytes(pack(files))
    rows = json.loads(splitpin("landing", name, name, *WORLD, "--json", cwd=tmp_path).stdout)
    assert [(row["source"], row["time"]) for row in rows] == [(f"{name}/Assets/Drop.anim", 0.5)]
    (tmp_path / "splitpin.json").write_text(json.dumps({"clips": {f"{name}/Assets/Drop.anim": {"expect": 0.1}}}))
    assert "[landing-time]" in splitpin("check", name, cwd=tmp_path, expect=1).stdout
    splitpin("export", name, "--name", "Drop", "-o", "Drop.anim", cwd=tmp_path)
    assert (tmp_path / "Drop.anim").read_bytes() == files["Assets/Drop.anim"]
    splitpin("import", tmp_path / name, "--server", daemon.url, "--name", "Game")
    assert daemon.api.get("/v1/clips/" + quote("Game/Drop.anim"))["rig"] == "Game/Hero.prefab"


def test_a_bad_archive_does_not_stop_the_rest(tmp_path, files):
    write_files(tmp_path, {"cut.zip": zipped(files)[:300], "lfs.zip": unity.LFS_POINTER,
                           "odd.zip": zipped({**files, "../Out.anim": "x"})})
    done = splitpin("landing", "cut.zip", "lfs.zip", "odd.zip", *WORLD, "--json", cwd=tmp_path, expect=1)
    cut, pointer, refused, drop = json.loads(done.stdout)
    assert "cut short" in cut["error"] and "git lfs pull" in pointer["error"]
    assert "leads out" in refused["error"] and drop["time"] == 0.5


@pytest.mark.parametrize("prefab", ["Hero", "Leg"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_prefab_fails_whatever_needs_the_rig(game, prefab, damage):
    content, cause = DAMAGE[damage]
    (game / f"Assets/{prefab}.prefab").write_text(content)
    for command in (("landing", game, *WORLD), ("check", game)):
        row = splitpin(*command, expect=1).stdout
        assert f"Assets/{prefab}.prefab" in row and cause in row
    splitpin("landing", game, "--threshold", 0.1)


def test_a_damaged_prefab_of_another_character_does_no_harm(game):
    (game / "Assets/Other.prefab").write_text(unity.LFS_POINTER)
    assert splitpin("landing", game, *WORLD).stderr == "" and splitpin("check", game).stdout == ""


def test_what_a_rig_lacks_is_told_with_its_clips(game):
    for name in ("Leg.prefab", "Leg.prefab.meta"):
        (game / "Assets" / name).unlink()
    for command in (("landing", game, *WORLD), ("check", game, "--verbose"),
                    ("export", game, "-o", game / "drop.png")):
        assert "a nested prefab is left out" in splitpin(*command).stderr
    (game / "Assets/Skin.png.meta").unlink()
    messages = splitpin("landing", game, *WORLD, expect=1).stderr
    assert unity.guid("Skin.png") in messages and "no sprite that resolves" in messages


@pytest.mark.parametrize("damage", ["lfs", "empty"])
def test_a_sheet_whose_json_is_lost_is_an_error(game, damage):
    write_files(game, {"boss.json": DAMAGE[damage][0], "boss.png": unity.png(2, 2), "levels.json": DAMAGE[damage][0]})
    rows = json.loads(splitpin("check", game, "--json", expect=1).stdout)
    assert {row["name"]: row["passed"] for row in rows} == {"Drop": True, "boss": False}


def test_check_fails_on_a_path_that_no_clip_has(game):
    for path in ("", "Body", "Body/Leg"):
        splitpin("check", game, "--path", path)
    report = ElementTree.fromstring(splitpin("check", game, "--path", "body", "--junit", "-", expect=1).stdout)
    assert "'body'" in report.find(".//error").get("message")


def test_a_rig_that_no_clip_can_take_is_refused(game):
    for rig in ("gaint", game / "Assets/Hero.prefab"):
        done = splitpin("landing", TOP / "demo/giant-drop.clip.json", *WORLD, "--rig", rig, expect=1)
        assert "--rig" in done.stderr and done.stdout == ""


def test_a_clip_goes_to_unity_and_comes_back_without_a_conflict(game, daemon):
    clip, file, server = "/v1/clips/" + quote("Game/Drop.anim"), game / "Assets/Drop.anim", ("--server", daemon.url)
    splitpin("import", game, *server)
    for time in (0.25, 0.75):
        pose = {"Body/Leg": {"rotation": 40 * time}, "Body/Leg/Foot": {"bend": 1, "x": time}}
        daemon.api.post(clip + "/keys", {"time": time, "pose": pose})
        edited = daemon.api.get(clip)["tracks"]
        splitpin("export", "--clip", "Game/Drop.anim", "-o", file, *server)
        exported = file.read_bytes()
        file.write_bytes(exported.replace(b"\n", b"\r\n") if time > 0.5 else exported)
        assert "updated    clip" in splitpin("import", game, *server).stdout
        assert daemon.api.get(clip)["tracks"] == edited
        assert "updated" not in splitpin("import", game, *server).stdout
        again = splitpin("export", "--clip", "Game/Drop.anim", "--format", "anim", "-o", "-", *server, text=False)
        assert again.stdout == file.read_bytes()
    file.write_bytes(exported.replace(b"functionName: land", b"functionName: thud"))
    assert "conflict" in splitpin("import", game, *server, expect=1).stderr


def test_a_track_on_a_name_that_the_import_made_up_is_reported(game, daemon):
    splitpin("import", game, "--server", daemon.url)
    daemon.api.post(f"/v1/clips/{quote('Game/Drop.anim')}/keys",
                    {"time": 0, "pose": {"Body/Bit": {"x": 1}, "Body/Bit [2]": {"x": 2}}})
    done = splitpin("export", "--clip", "Game/Drop.anim", "-o", game / "Drop.anim", "--server", daemon.url)
    assert done.stderr.count("warning") == 1 and "'Body/Bit [2]'" in done.stderr


def test_help_takes_a_command():
    assert splitpin("help", "landing").stdout == splitpin("landing", "--help").stdout
