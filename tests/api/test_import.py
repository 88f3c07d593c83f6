"""What POST /v1/imports takes, and what it refuses."""
import gzip
import hashlib
import io
import json
import tarfile
import zipfile

import pytest
from PIL import Image

from bench.unity_project import png
from support.client import quote
from support.daemon import Daemon
from support.uploads import (HERO, SHEET, WALK, blob_sprite, entry, project, sheet_meta, tarred, under, unitypackage,
                             walk, zipped)

LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:" + "0" * 64 + "\nsize 1\n"


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("imports")
    with Daemon(folder / "splitpin.db", cwd=folder) as daemon:
        daemon.api.folder = folder
        yield daemon.api


def ids(reply, kind="clips"):
    return [item["id"] for item in reply[kind]]


def landing(api, clip, **query):
    return api.get(f"/v1/clips/{quote(clip)}/last-moving-frame", threshold=0, **query)


def with_legacy_name(files, encoding):
    """A zip as old Windows tools write it: in a code page, with no flag that says so."""
    blanked = {path.replace("ê", "~"): content for path, content in files.items()}
    return zipped(blanked).replace(b"T~te", "Tête".encode(encoding))


PACKERS = {
    "zip": zipped,
    "stored-zip": lambda files: zipped(files, zipfile.ZIP_STORED),
    "backslashes": lambda files: zipped({path.replace("/", "\\"): content for path, content in files.items()}),
    "code-page": lambda files: with_legacy_name(files, "cp437"),
    "unflagged-utf-8": lambda files: zipped({path.replace("ê", "~~"): text for path, text in files.items()}).replace(
        b"T~~te", "Tête".encode()),
    "macos": lambda files: zipped(files | {"__MACOSX/Assets/._Tête.anim": b"\0\5", "Assets/._Hero.prefab": b"\0"}),
    "tar": tarred,
    "dotted-tar": lambda files: tarred(under("./", files), format=tarfile.GNU_FORMAT),
    "latin-1-tar": lambda files: tarred(files, format=tarfile.GNU_FORMAT, encoding="latin-1"),
    "tar.gz": lambda files: tarred(files, "w:gz"),
    "two-member-gzip": lambda files: gzip.compress(tarred(files)[:3000]) + gzip.compress(tarred(files)[3000:]),
    "unitypackage": unitypackage,
    "with-library": lambda files: zipped(files | under("Library/PackageCache/old/", files) | under(".git/", files)),
    "crlf-and-bom": lambda files: zipped({path: "\ufeff" + text.replace("\n", "\r\n") if isinstance(text, str) else text
                                          for path, text in files.items()}),
}


@pytest.mark.parametrize("packer", PACKERS)
def test_every_way_of_packing_gives_the_same_import(api, packer):
    files = {path.replace("Walk", "Tête"): content for path, content in project().items()}
    reply = api.post("/v1/imports", PACKERS[packer](files), project=packer)
    assert [(item["id"], item["source"]) for item in reply["rigs"] + reply["clips"]] == [
        (f"{packer}/Hero.prefab", HERO), (f"{packer}/Clips/Fall.anim", "Assets/Clips/Fall.anim"),
        (f"{packer}/Clips/Tête.anim", "Assets/Clips/Tête.anim")]
    assert reply["errors"] == reply["conflicts"] == []
    assert landing(api, f"{packer}/Clips/Tête.anim")["index"] == 1


def test_a_clip_has_its_rig_its_origin_and_its_pixels(api):
    files = project()
    reply = api.post("/v1/imports", zipped(under("Whole/", files)), author="Pipeline")
    assert reply["clips"][1] == {"id": "Whole/Clips/Walk.anim", "source": "Whole/" + WALK, "name": "Walk",
                                 "status": "created"}
    target = "/v1/clips/" + quote("Whole/Clips/Walk.anim")
    clip = api.get(target).json
    assert clip["rig"] == "Whole/Hero.prefab"
    assert clip["origin"]["bytes"] == hashlib.sha256(files[WALK].encode()).hexdigest()
    assert {api.get("/v1/images/" + sprite["image"]).body for sprite in clip["sprites"].values()} == {files[SHEET]}
    assert api.put(target, clip)["changed"] is False
    assert api.get(target + "/revisions")["items"][0]["author"] == "Pipeline"


@pytest.mark.parametrize("folders, name, prefixes", [
    ([""], None, ["default"]),
    (["a/Red/", "Blue/"], None, ["Blue", "Red"]),
    (["Red/", "Blue/"], "studio", ["studio/Blue", "studio/Red"]),
    (["old/Game/", "new/Game/"], None, ["new/Game", "old/Game"]),
])
def test_each_project_has_a_name_and_guids_of_its_own(api, folders, name, prefixes):
    files = {}
    for height, folder in enumerate(sorted(folders)):
        files |= under(folder, project(**{SHEET + ".meta": sheet_meta((2 + height, 1, 1, 0))}))
    reply = api.post("/v1/imports", zipped(files), **({"project": name} if name else {}))
    assert sorted(ids(reply, "rigs")) == [prefix + "/Hero.prefab" for prefix in prefixes]
    for item in reply["clips"][1::2]:
        assert landing(api, item["id"])["delta"] == -1 - sorted(folders).index(item["source"].removesuffix(WALK))


def test_a_folder_called_assets_or_library_inside_a_project_is_an_ordinary_one(api):
    files = {path.replace("Clips/", "Pack/Assets/").replace("Art/", "Library/"): text
             for path, text in project().items()}
    reply = api.post("/v1/imports", zipped(files), project="nested")
    assert landing(api, reply["clips"][1]["id"])["index"] == 1
    assert reply["clips"][1]["id"] == "nested/Pack/Assets/Walk.anim"


def test_bad_files_are_named_and_the_others_import(api):
    files = project(**{"Assets/Old.anim": b"\0\0\1\2" * 40, "Assets/cut.aseprite": blob_sprite()[:150],
                       "Assets/settings.json": "{not json", "Assets/notes.txt": "x", SHEET: LFS_POINTER})
    reply = api.post("/v1/imports", zipped(files), project="mixed")
    assert len(reply["clips"]) == 2
    assert [error["source"] for error in reply["errors"]] == ["Assets/Old.anim", "Assets/cut.aseprite"]
    assert "Force Text" in reply["errors"][0]["message"]
    assert any("hero.png" in warning["message"] and "git lfs pull" in warning["message"]
               for warning in reply["warnings"])
    assert landing(api, "mixed/Clips/Walk.anim")["index"] == 1


def test_an_aseprite_file_needs_no_archive(api):
    named = api.post("/v1/imports", blob_sprite(), name="blob.aseprite", project="art", pixelsPerUnit=1)
    assert ids(named) == ["art/blob.aseprite/idle", "art/blob.aseprite/hop"]
    assert named["clips"][0]["assumed"] == {"pivot": [0.5, 0.5], "pixelsPerUnit": 1}
    assert landing(api, ids(named)[1], measure="pixels")["delta"] == -1
    sprite = next(iter(api.get("/v1/clips/" + quote(ids(named)[0]))["sprites"].values()))
    assert Image.open(io.BytesIO(api.get("/v1/images/" + sprite["image"]).body)).getpixel((0, 0)) == (255, 0, 0, 255)
    first, second = (ids(api.post("/v1/imports", blob_sprite(colour))) for colour in (1, 2))
    assert len(set(first + second)) == 4


@pytest.mark.parametrize("folders, expected", [([""], ["frames"]), (["run/"], ["run"]),
                                               (["hero/run/", "hero/jump/"], ["hero/jump", "hero/run"])])
def test_numbered_pictures_are_a_clip(api, folders, expected):
    files = {f"{folder}f_{number}.png": png(2, number) for folder in folders for number in (1, 2, 10)}
    reply = api.post("/v1/imports", zipped(files), project="flip", frameRate=2)
    assert ids(reply) == ["flip/" + path for path in expected]
    assert landing(api, ids(reply)[0])["time"] == 1


def test_no_entry_and_no_reference_reaches_the_file_system(api):
    (api.folder / "secret.png").write_bytes(png(3, 3))
    before = set(api.folder.parent.rglob("*.anim"))
    frame = {"frame": {"x": 0, "y": 0, "w": 3, "h": 3}, "duration": 100}
    sheets = {f"sheet{index}.json": json.dumps({"frames": [frame], "meta": {"image": image}}) for index, image in
              enumerate(["secret.png", str(api.folder / "secret.png"), f"../{api.folder.name}/secret.png"])}
    link = entry("secret.png", type=tarfile.SYMTYPE, linkname=str(api.folder / "secret.png"))
    files = {"../out.anim": walk(), "a/../../up.anim": walk(), f"{api.folder}/absolute.anim": walk(), **sheets}
    reply = api.post("/v1/imports", tarred(files, extra=[link]), project="contained")
    assert [(error["source"], error["code"]) for error in reply["errors"]] == [
        (name, "entry-refused") for name in ("../out.anim", "a/../../up.anim", "secret.png")]
    assert len(reply["clips"]) == 4
    assert set(api.folder.parent.rglob("*.anim")) == before
    api.get("/v1/images/" + hashlib.sha256(png(3, 3)).hexdigest(), expect=404)


def test_a_hard_link_is_its_file_and_a_repeated_name_is_its_last(api):
    files = project() | {"./" + WALK: walk(frames=(0, 1, 3))}
    link = entry("Assets/Again.anim", type=tarfile.LNKTYPE, linkname=WALK)
    reply = api.post("/v1/imports", tarred(files, extra=[link]), project="linked")
    assert [landing(api, clip)["index"] for clip in ids(reply)] == [2, 1, 2]


def damaged(archive, at):
    return archive[:at] + bytes([archive[at] ^ 0x55]) + archive[at + 1:]


def claiming(name, size):
    """A small zip whose entry says that it is huge."""
    archive = zipped({name: b"\0" * 77})
    return archive.replace((77).to_bytes(4, "little"), size.to_bytes(4, "little"))


REFUSALS = {
    "empty": (lambda: b"", 400, "empty"),
    "text": (lambda: walk().encode(), 400, "not a zip"),
    "gzip of text": (lambda: gzip.compress(walk().encode()), 400, "not a zip"),
    "empty zip": (lambda: zipped({}), 400, "holds no files"),
    "cut zip": (lambda: zipped(project())[:-30], 400, "cut short"),
    "cut tar": (lambda: tarred(project())[:1000], 400, "cut short"),
    "tar cut between entries": (lambda: tarred({WALK: "x" * 512, HERO: "x"})[:1024], 400, "cut short"),
    "cut gzip": (lambda: tarred(project(), "w:gz")[:-4], 400, "cut short"),
    "flipped bit in a zip": (lambda: damaged(zipped(project(), zipfile.ZIP_STORED), 200), 400, "damaged"),
    "flipped bit in a gzip": (lambda: damaged(gzip.compress(tarred(project()), 0), 900), 400, "damaged"),
    "encrypted": (lambda: zipped(project()).replace(b"\x14\0\0\0\x08\0", b"\x14\0\1\0\x08\0"), 400, "password"),
    "huge content": (lambda: entry("film.mov", size=5 << 30).tobuf(), 413, "4096 MiB"),
    "huge picture": (lambda: claiming("a.png", 1 << 30), 413, "768 MiB"),
    "many entries": (lambda: b"PK\3\4" + b"PK\1\2" * 250001, 413, "250000 entries"),
    "long name": (lambda: tarred({"a/" * 600 + "b.anim": ""}), 413, "1024 bytes"),
    "manifest": (lambda: tarred({"splitpin-upload.json": '{"import": ["a.anim"]}'}), 422, "'a.anim'"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_a_bad_archive_is_refused_whole(api, case):
    body, status, words = REFUSALS[case]
    assert words in api.post("/v1/imports", body(), project="refused", expect=status)["detail"]
    assert api.get("/v1/clips", prefix="refused/")["items"] == []


@pytest.mark.parametrize("query", [{"project": ""}, {"project": "a\nb"}, {"projct": "a"}, {"frameRate": 0},
                                   {"rig": "Assets/None.prefab"}, {"name": "game.zip"}])
def test_a_bad_parameter_is_refused(api, query):
    assert next(iter(query)) in api.post("/v1/imports", zipped(project()), expect=422, **query)["detail"]


def test_an_archive_without_animations_says_so(api):
    reply = api.post("/v1/imports", zipped({"readme.txt": "x"}))
    assert (reply["changed"], [error["code"] for error in reply["errors"]]) == (False, ["nothing-to-import"])
