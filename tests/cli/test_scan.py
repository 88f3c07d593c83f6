"""How the commands find files and projects, seen through `splitpin landing`."""
import json
import os

import pytest

from bench.unity_project import generate, png
from support.program import splitpin
from support.uploads import SHEET, WALK, blob_sprite, prefab, project, sheet_meta, under, walk, write_files

FALL = "Assets/Clips/Fall.anim"


def rows(*arguments, **options):
    return json.loads(splitpin("landing", "--threshold", 0.1, "--json", *arguments, **options).stdout)


def answers(*arguments, **options):
    return [(row["source"], row.get("index", row.get("error"))) for row in rows(*arguments, **options)]


@pytest.fixture
def game(tmp_path):
    return write_files(tmp_path / "Game", project())


def test_a_generated_project_is_answered_in_order(tmp_path):
    expected = generate(tmp_path, clips=40, assets=150)
    assert answers(".", cwd=tmp_path) == sorted(expected.items())


@pytest.mark.parametrize("start, path, shown", [
    (".", WALK, WALK), ("Assets/Clips", "Walk.anim", "Walk.anim"), ("Assets/Art", "../Clips/", "../Clips/Walk.anim"),
    ("Assets/Clips", "../..", "../../" + WALK), ("..", "./Game", "./Game/" + WALK), ("..", ".", "Game/" + WALK)])
def test_the_project_is_found_from_anywhere_and_paths_are_shown_as_typed(game, start, path, shown):
    assert answers(path, cwd=game / start)[-1] == (shown, 1)


def test_paths_keep_their_order_and_a_file_counts_once(game):
    assert answers(WALK, "Assets", game / WALK, "..", cwd=game) == [(WALK, 1), (FALL, 1)]


def test_each_project_has_its_own_guids(tmp_path):
    other = project(**{SHEET + ".meta": sheet_meta((2, 1, 0, 0))})
    write_files(tmp_path, under("a/", project()) | under("a/Tools/b/", other))
    for path in (".", "a"):
        assert answers(path, "--exclude", "Fall.anim", cwd=tmp_path) == [("a/" + WALK, 1), ("a/Tools/b/" + WALK, 2)]


def test_a_folder_called_assets_inside_a_project_starts_no_new_one(game):
    write_files(game, {"Assets/Pack/Assets/Hop.anim": walk(), "Assets/Library/Skip.anim": walk()})
    assert answers("Pack/Assets/Hop.anim", "Library", cwd=game / "Assets") == [
        ("Pack/Assets/Hop.anim", 1), ("Library/Skip.anim", 1)]


def test_what_is_not_an_animation_is_passed_over_unless_named(game):
    clutter = ["Library/a.anim", "Temp/a.anim", ".git/a.anim", "Assets/Samples~/a.anim", "Assets/._Walk.anim",
               "Assets/data.json", "Assets/Broken.prefab", "Assets/notes.txt"]
    write_files(game, dict.fromkeys(clutter, "{"))
    os.mkfifo(game / "Assets/pipe.anim")
    assert answers(".", cwd=game) == [(FALL, 1), (WALK, 1)]
    named = {"Assets/notes.txt": "not an animation", SHEET: "picture alone", "Assets/pipe.anim": "neither a file",
             "gone.anim": "no such file", "Library/a.anim": ""}
    for (source, error), (path, words) in zip(answers(*named, cwd=game, expect=1), named.items(), strict=True):
        assert source == path and words in error


def test_links_are_followed_once_and_loops_are_not(game, tmp_path):
    (game / "Assets/Art").rename(tmp_path / "Shared")
    write_files(tmp_path, {"Shared/Hop.anim": walk(), "Stray.anim": walk()})
    for link, target in {"Art": tmp_path / "Shared", "Art/Self": ".", "Alias": "Clips", "Clips/Up": "../../.."}.items():
        (game / "Assets" / link).symlink_to(target)
    (tmp_path / "shortcut").symlink_to(game / "Assets/Clips")
    assert answers(".", cwd=game) == [("Assets/Art/Hop.anim", 1), (FALL, 1), (WALK, 1)]
    assert answers("Assets/Art/Hop.anim", "../shortcut/Walk.anim", cwd=game) == [
        ("Assets/Art/Hop.anim", 1), ("../shortcut/Walk.anim", 1)]


@pytest.mark.parametrize("glob, left", [
    ("Fall.anim", [WALK]), ("*all*", [WALK]), ("**/Clips/W*", [FALL]), ("./Assets/Clips/Fall.anim", [WALK]),
    ("Game/Assets/Clips/F*", [WALK]), ("Art", [FALL, WALK]), ("Art/", [FALL, WALK]), ("Clip", [FALL, WALK]),
    ("*exclude*", [FALL, WALK])])
def test_exclude_leaves_out_clips_but_not_their_sprites(game, glob, left):
    assert answers(game, "--exclude", glob) == [(f"{game}/{path}", 1) for path in left]


def test_project_gives_a_stray_clip_its_sprites(game, tmp_path):
    write_files(tmp_path, {"out/Walk.anim": walk()})
    assert answers("out/Walk.anim", "--project", "Game", cwd=tmp_path) == [("out/Walk.anim", 1)]
    assert answers("out", "--project", "Game/Assets", cwd=tmp_path) == [("out/Walk.anim", 1)]
    assert "--project none" in splitpin("landing", game, "--threshold", 0, "--project", "none", expect=1).stderr


def test_unity_files_need_no_assets_folder(tmp_path):
    write_files(tmp_path, {path.replace("Assets/", "").replace("Clips/", ""): text for path, text in project().items()})
    assert answers("Walk.anim", cwd=tmp_path) == [("Walk.anim", 1)]


def test_rig_is_a_file_or_a_name(game):
    write_files(game, {"Assets/Far.prefab": prefab(x={"": 5}).partition("--- !u!95")[0]})

    def left_edge(*rig):
        row, = rows(WALK, "--space", "world", "--edge", "left", "--detail", *rig, cwd=game)
        return row["entries"][0]["edge"]

    assert left_edge() == -0.5
    assert [left_edge("--rig", rig) for rig in ("Assets/Far.prefab", "Far", game / "Assets/Far.prefab")] == [4.5] * 3
    assert "no prefab of that name" in splitpin("landing", game, "--threshold", 0, "--rig", "Near", expect=1).stderr


def test_numbered_pictures_count_only_in_a_named_folder_outside_unity(game, tmp_path):
    frames = {f"run/{number}.png": png(1, 40 * number) for number in (1, 2)}
    write_files(tmp_path, under("art/", frames | {"blob.ase": blob_sprite(tags=["hop"])}))
    write_files(game / "Assets", frames)
    assert [(row["source"], row["name"], row["index"]) for row in rows("art/run", cwd=tmp_path)] == [
        ("art/run", "run", 1)]
    assert [row["name"] for row in rows("art", "Game/Assets/run", cwd=tmp_path)] == ["hop"]
