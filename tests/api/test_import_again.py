"""An import never destroys an animator's work."""
import concurrent.futures

import pytest

from bench.unity_project import guid_of, plain_meta, png
from support.client import Client, quote
from support.uploads import HERO, PARTS, SHEET, WALK, blob_sprite, prefab, project, sheet_meta, under, walk, zipped

ARM, HAND = "Body/Arm", "Body/Arm/Forearm/Hand"


class Game:
    """The small project, imported once under a name of its own."""

    def __init__(self, api, name):
        self.api, self.name = api, name
        self.walk = "/v1/clips/" + quote(name + "/Clips/Walk.anim")
        self.hero = "/v1/rigs/" + quote(name + "/Hero.prefab")
        self.send(project())

    def send(self, files, **query):
        return self.api.post("/v1/imports", zipped(files), project=self.name, **query)

    def changed(self, files, **query):
        reply = self.send(files, **query)
        assert reply["conflicts"] == reply["errors"] == []
        return {item["id"].removeprefix(self.name + "/"): item["status"] for item in reply["rigs"] + reply["clips"]
                if item["status"] != "unchanged"}

    def key(self):
        self.api.post(self.walk + "/keys", {"time": 0.5, "pose": {ARM: {"rotation": 77}}})

    def swing(self):
        return [key["value"] for key in self.api.get(self.walk)["tracks"][ARM]["rotation"]]

    def landing(self):
        return self.api.get(self.walk + "/last-moving-frame", threshold=0)["index"]

    def parts(self):
        return {part["path"]: part for part in self.api.get(self.hero)["parts"]}

    def edit_rig(self, *edits):
        self.api.post(self.hero + "/edit", {"edits": edits})

    def set_part(self, path, **settings):
        self.edit_rig({"op": "set-part", "path": path, "set": settings})


@pytest.fixture
def game(server, request):
    return Game(server.api, request.node.name)


def moved(files, old, new):
    return {path.replace(old, new): content for path, content in files.items()}


def without(files, *endings):
    return {path: content for path, content in files.items() if not path.endswith(endings)}


SAME_FILES = {
    "again": project(),
    "in a folder": under("Game/", project()),
    "with Windows line ends": project(**{WALK: walk().replace("\n", "\r\n"), HERO: prefab().replace("\n", "\r\n")}),
    "the clip alone": {WALK: walk()},
    "the prefab alone": {HERO: prefab(), HERO + ".meta": project()[HERO + ".meta"]},
    "the prefab without its .meta": {HERO: prefab()},
    "without pictures": without(project(), ".png"),
}


@pytest.mark.parametrize("edited", [False, True])
def test_unchanged_files_make_no_revision(game, edited):
    if edited:
        game.key()
        game.set_part(ARM, limits=[0, 90])
    for case, files in SAME_FILES.items():
        reply = game.send(files, overwrite=True)
        assert (reply["changed"], reply["conflicts"]) == (False, []), case
    assert game.swing() == [0, 30, 77][:2 + edited]


def test_a_changed_clip_replaces_one_that_was_not_edited(game):
    game.api.put(game.walk, game.api.get(game.walk).json)
    assert game.changed(project(**{WALK: walk(45)})) == {"Clips/Walk.anim": "updated"}
    assert game.swing() == [0, 45]


def test_a_changed_clip_sent_alone_keeps_its_rig_and_sprites(game):
    assert game.changed({WALK: walk(45)}) == {"Clips/Walk.anim": "updated"}
    assert (game.swing(), game.landing(), game.api.get(game.walk)["rig"]) == ([0, 45], 1, game.name + "/Hero.prefab")
    assert game.changed(project(**{WALK: walk(45)})) == {}


def test_an_edited_clip_is_left_alone_until_overwrite_and_then_kept_in_history(game):
    game.key()
    files = project(**{WALK: walk(45), "Assets/Clips/Fall.anim": walk(5, frames=(0, 3))})
    reply = game.send(files)
    assert [(each["id"], each["source"]) for each in reply["conflicts"]] == [(game.name + "/Clips/Walk.anim", WALK)]
    assert [(each["name"], each["status"]) for each in reply["clips"]] == [("Fall", "updated")]
    assert game.swing() == [0, 30, 77]
    assert game.changed(files, overwrite=True) == {"Clips/Walk.anim": "updated"}
    assert game.swing() == [0, 45]
    game.api.post(game.walk + "/undo")
    assert game.swing() == [0, 30, 77]
    assert len(game.send(files)["conflicts"]) == 1


@pytest.mark.parametrize("edited", [False, True])
def test_a_new_meta_or_picture_reaches_an_unchanged_clip(game, edited):
    if edited:
        game.key()
    files = project(**{SHEET + ".meta": sheet_meta((2, 1, 0, 0)), SHEET: png(64, 16, seed=1)})
    assert "Clips/Walk.anim" in game.changed(files)
    assert (game.landing(), game.swing()) == (2, [0, 30, 77][:2 + edited])
    assert game.api.get("/v1/images/" + game.api.get(game.walk)["sprites"].popitem()[1]["image"]).body == files[SHEET]
    assert game.changed(files) == {}
    assert len(game.send(files | {WALK: walk(45)})["conflicts"]) == edited


def test_a_deleted_slice_is_not_brought_back(game):
    reply = game.send(project(**{SHEET + ".meta": sheet_meta((2,))}))
    assert any(warning["source"] == WALK and "no sprite" in warning["message"] for warning in reply["warnings"])
    assert game.landing() == -1


def test_an_id_survives_a_move_and_is_not_taken_by_the_next_file_there(game):
    game.key()
    files = moved(project(), "Clips/Walk", "Moves/Stroll")
    assert game.changed(files) == {"Clips/Walk.anim": "updated"}
    assert game.api.get(game.walk)["origin"]["source"] == "Assets/Moves/Stroll.anim"
    newcomer = {WALK: walk(1), WALK + ".meta": plain_meta(guid_of("new"))}
    assert game.changed(files | newcomer) == {"Clips/Walk.anim~2": "created"}
    assert game.changed(files | newcomer) == {}
    assert game.swing() == [0, 30, 77]


def test_a_document_made_here_keeps_its_id_even_when_deleted(game):
    for name in ("Mine", "Gone"):
        game.api.put("/v1/clips/" + quote(f"{game.name}/{name}.anim"), {"length": 9})
    game.api.delete("/v1/clips/" + quote(f"{game.name}/Gone.anim"))
    assert game.changed({"Assets/Mine.anim": walk(), "Assets/Gone.anim": walk()}) == {
        "Mine.anim~2": "created", "Gone.anim~2": "created"}
    assert game.api.get("/v1/clips/" + quote(f"{game.name}/Mine.anim"))["length"] == 9


def test_a_deleted_document_comes_back_under_its_id(game):
    game.api.delete(game.walk)
    assert game.changed(project()) == {"Clips/Walk.anim": "created"}


def test_a_copy_with_the_same_guid_is_another_document(game):
    files = project(**{"Assets/A.anim": walk(1), "Assets/A.anim.meta": project()[WALK + ".meta"]})
    assert game.changed(files) == {"A.anim": "created"}
    assert [warning["source"] for warning in game.send(files)["warnings"] if warning["code"] == "shared-guid"] == [
        "Assets/A.anim"]
    assert game.swing() == [0, 30]


def test_a_rig_follows_its_file_and_keeps_what_users_changed(game):
    sprite = game.parts()[""]["sprite"]
    settings = {"role": "spine", "limits": [-10, 80], "fixed": True, "pinned": True, "chain": 1, "keepRotation": False,
                "switch": [sprite], "order": 7, "meta": {"by": "me"}, "y": 0.25}
    game.set_part(ARM, **settings)
    game.set_part(HAND, role="plain")
    game.edit_rig({"op": "add-part", "part": {"path": "Body/Hat"}},
                  {"op": "set-sprite", "id": sprite, "set": {"pixelsPerUnit": 3}})
    renamed = {path.replace("/Arm", "/Wing"): number for path, number in PARTS.items()} | {"Body/Tail": 9}
    for x in (2, 3):
        files = project(**{HERO: prefab(renamed, x={"Body/Wing": x}), SHEET: png(64, 16, seed=x)})
        assert game.changed(files)["Hero.prefab"] == "updated"
        parts = game.parts()
        assert set(parts) == {"", "Body/Hat", *renamed}
        assert parts["Body/Wing"].items() >= (settings | {"x": x}).items()
        assert "role" not in parts["Body/Wing/Forearm/Hand"]
        kept = game.api.get(game.hero)["sprites"][sprite]
        assert (kept["pixelsPerUnit"], game.api.get("/v1/images/" + kept["image"]).body) == (3, files[SHEET])


def test_a_part_removed_here_stays_removed_and_one_removed_there_is_reported(game):
    game.changed(project(**{HERO: prefab(PARTS | {"Cape": 7, "Hat": 8})}))
    game.edit_rig({"op": "remove-part", "path": "Cape"})
    game.set_part("Hat", limits=[0, 1])
    reply = game.send(project(**{HERO: prefab(PARTS | {"Cape": 7})}))
    assert set(game.parts()) == {"", *PARTS}
    assert any(warning["code"] == "part-removed" and "'Hat'" in warning["message"] for warning in reply["warnings"])


@pytest.mark.parametrize("edit, changed_prefab, words", [
    ({"op": "set-part", "path": ARM, "set": {"x": 5}}, prefab(x={ARM: 2}), "the x of 'Body/Arm'"),
    ({"op": "add-part", "part": {"path": HAND + "/Sword"}}, prefab({"Body": 1, ARM: 2}, x={ARM: 2}), "Sword"),
], ids=["value", "parent"])
def test_a_rig_changed_in_the_same_place_on_both_sides_is_a_conflict(game, edit, changed_prefab, words):
    game.edit_rig(edit)
    game.set_part("Body", limits=[1, 2])
    before, files = game.parts(), project(**{HERO: changed_prefab})
    assert words in game.send(files)["conflicts"][0]["message"]
    assert game.parts() == before
    assert game.changed(files, overwrite=True)["Hero.prefab"] == "updated"
    assert (game.parts()[ARM]["x"], game.parts()["Body"]["limits"]) == (2, [1, 2])


def test_a_rig_keeps_the_parts_of_a_nested_prefab_that_is_left_out(game):
    nest = ("--- !u!1001 &7000\nPrefabInstance:\n  m_Modification:\n    m_TransformParent: {fileID: 401}\n"
            f"  m_SourcePrefab: {{fileID: 100100000, guid: {guid_of('hat')}, type: 3}}\n")
    hat = {"Assets/Hat.prefab": prefab({"Brim": 1}), "Assets/Hat.prefab.meta": plain_meta(guid_of("hat"))}
    game.changed(project(**{HERO: prefab() + nest}) | hat)
    whole = game.parts()
    assert any(path.endswith("/Brim") for path in whole)
    assert "Hero.prefab" not in game.changed(project(**{HERO: prefab() + nest}))
    assert "nested" in game.send(project(**{HERO: prefab(x={ARM: 2}) + nest}))["conflicts"][0]["message"]
    assert game.parts() == whole


def test_each_tag_of_a_sheet_is_a_document(game):
    assert set(game.changed({"b.ase": blob_sprite()})) == {"b.ase/idle", "b.ase/hop"}
    assert game.changed({"b.ase": blob_sprite()}) == {}
    assert game.changed({"b.ase": blob_sprite(9, ("hop", "die"))}) == {"b.ase/hop": "updated", "b.ase/die": "created"}


def test_imports_and_keys_at_once_lose_no_key(game, server):
    def keep_importing(offset):
        api = Client(server.port)
        for swing in range(offset, offset + 6):
            api.post("/v1/imports", zipped(project(**{WALK: walk(swing)})), project=game.name, check=False)

    with concurrent.futures.ThreadPoolExecutor() as pool:
        importers = [pool.submit(keep_importing, offset) for offset in (0, 10)]
        for time in range(1, 9):
            game.api.post(game.walk + "/keys", {"time": time, "pose": {ARM: {"rotation": 100 + time}}}, check=False)
        for importer in importers:
            importer.result()
    assert game.swing()[2:] == list(range(101, 109))
