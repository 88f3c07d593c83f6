"""`splitpin landing` on Unity's files: the ways in which they are saved, and the ways in which they are broken."""
import json

import pytest

from support.program import splitpin
from support.unity import BINARY_ASSET, LFS_POINTER, SINGLE, Prefab, Project, anim, guid, importer, png, ref


def landing(path, *options, threshold=0.1, expect=0):
    return json.loads(splitpin("landing", path, "--threshold", threshold, "--json", *options, expect=expect).stdout)


def falling(name="Fall"):
    """Two renderers. The bottom edge of "Tête d'or" drops 0.5 at the list's third entry."""
    project = Project()
    short, tall = project.picture("é/short one.png", 10, 20), project.picture("tall.PNG", 10, 120)
    sprites = {'"T\\xEAte d\'or"': [(0, short), (0.25, tall), (0.5, tall)], "Shadow": [(0.125, tall), (0.75, tall)]}
    return project.add(f"{name}.anim", anim(sprites))


SAVINGS = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "cr": lambda text: text.replace(b"\n", b"\r"),
    "bom": lambda text: b"\xef\xbb\xbf" + text,
    "no final newline": lambda text: text.rstrip(),
    "trimmed": lambda text: text.replace(b" \n", b"\n"),
    "trailing blanks": lambda text: text.replace(b"\n", b"  \n\n"),
    "raw utf-8": lambda text: text.replace(b"\\xEA", "ê".encode()),
    "comments": lambda text: b"# Licence: MIT\n" * 30 + text.replace(b"\n  m_W", b"\n# note: kept\n  m_W"),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_how_a_file_was_saved_changes_nothing(tmp_path, saving):
    project = falling("Chute libre & é ")
    project.files = {path: content if content.startswith(b"\x89") else SAVINGS[saving](content)
                     for path, content in project.files.items()}
    [row] = landing(project.write(tmp_path))
    assert (row["name"], row["index"], row["time"], row["path"], row["delta"], row["warnings"]) == (
        "Chute libre & é ", 2, 0.25, "Tête d'or", -0.5, [])


BIG = -8903421567123456789
GENERATIONS = {
    "recycle names": dict(ids=(None, None), tables=f"  fileIDToRecycleName:\n    1: gone\n    2: border\n"
                          f"    {BIG}: no\n"),
    "name table alone": dict(ids=(0, 0), tables="  internalIDToNameTable:\n  - first:\n      213: 2\n"
                             f"    second: border\n  - first:\n      213: {BIG}\n    second: no\n"),
    "table over stale ids": dict(ids=(7, 8), names=f"    nameFileIdTable:\n      border: 2\n      no: {BIG}\n"),
    "ids first": dict(ids=(2, BIG), names=f"    nameFileIdTable:\n      no: 2\n      border: {BIG}\n      : 5\n"),
}


@pytest.mark.parametrize("generation", GENERATIONS)
def test_a_slice_is_found_in_every_generation_of_meta(tmp_path, generation):
    settings = dict(GENERATIONS[generation])
    first, second = settings.pop("ids")
    slices = [("border", (0, 0, 8, 8), 7, (0.9, 0.9), first), ("no", (8, 0, 8, 16.5), 9, (0.5, 2), second)]
    project = Project().add("sheet.png", LFS_POINTER, importer(mode=2, unit=10, slices=slices, **settings))
    project.add("a.anim", anim({"": [(0, ref("sheet.png", 2)), (0.5, ref("sheet.png", BIG))]}))
    [row] = landing(project.write(tmp_path))
    assert (row["index"], row["delta"], row["warnings"]) == (1, -3.3, [])


def broken_projects():
    """Rows of a name, the files that break the clip, and words of its error."""
    clip = anim({"": [(0, ref("p.png"))]})
    meta = f"guid: {guid('p.png')}\n"
    return [
        ("binary", {"binary.anim": BINARY_ASSET}, ["binary", "Force Text"]),
        ("pointer", {"pointer.anim": LFS_POINTER}, ["Git LFS", "git lfs pull"]),
        ("cut", {"cut.anim": clip[:clip.index("    attribute")]}, ["cut short"]),
        ("merge", {"merge.anim": clip.replace("  m_EditorCurves", "<<<<<<< HEAD\n  m_EditorCurves")}, ["merge"]),
        ("time", {"time.anim": clip.replace("time: 0", "time: 0,5")}, ["line 16", "'0,5'"]),
        ("material", {"material.anim": "--- !u!21 &1\nMaterial:\n  m_Name: a\n"}, ["no Unity AnimationClip"]),
        ("lfs", {"lfs.anim": clip, "p.png": LFS_POINTER, "p.png.meta": meta + importer()}, ["p.png", "git lfs pull"]),
        ("psd", {"psd.anim": clip, "p.psd": b"8BPS\0\1" + bytes(40), "p.psd.meta": meta + importer()},
         ["p.psd", "PNG"]),
        ("psb", {"psb.anim": clip, "p.psb": b"8BPS", "p.psb.meta": meta + "ScriptedImporter:\n  spriteMode: 2\n"},
         ["p.psb", "export the art as PNG"]),
        ("absent", {"absent.anim": clip, "p.png.meta": meta + importer()}, ["p.png", "missing"]),
        ("unit", {"unit.anim": clip, "p.png": png(1, 1), "p.png.meta": meta + importer(unit=0)},
         ["p.png.meta", "Pixels Per Unit"]),
    ]


@pytest.mark.parametrize("name, files, words", broken_projects(), ids=[row[0] for row in broken_projects()])
def test_a_broken_file_is_explained_and_stops_no_other(tmp_path, name, files, words):
    project = falling()
    project.files.update({f"Assets/{path}": text if isinstance(text, bytes) else text.encode()
                          for path, text in files.items()})
    rows = {row["name"]: row for row in landing(project.write(tmp_path), expect=1)}
    assert rows["Fall"]["index"] == 2
    assert all(word in str(rows[name]["error"]) for word in words), rows[name]


def test_a_dangling_reference_is_a_gap_with_a_warning(tmp_path):
    project = Project()
    short, tall = project.picture("short.png", 10, 20), project.picture("tall.png", 10, 120)
    gaps = [ref("gone.png"), ref("tall.png", SINGLE + 2), project.picture("plain.png", texture_type=0),
            "{fileID: 10913, guid: 0000000000000000f000000000000000, type: 0}"]
    keys = [short, gaps[0], tall, gaps[1], short, gaps[2], tall, gaps[3], short, ref(None), tall]
    [row] = landing(project.add("a.anim", anim({"": list(enumerate(keys))})).write(tmp_path))
    assert row["index"] == -1
    for warning, words in zip(row["warnings"], [guid("gone.png"), "tall.png has no sprite", "Texture Type", "built"]):
        assert words in warning and "a.anim" in warning
    assert len(row["warnings"]) == 4


def test_world_space_takes_the_joined_rig_or_the_one_named(tmp_path):
    project = Project()
    for name, scale in (("Small", 1), ("Large", 10)):
        prefab = Prefab()
        root = prefab.add(name, scale=(scale, scale, 1))
        prefab.add("Body", root, sprite=project.picture("body.png"))
        if name == "Small":
            prefab.animator(root)
        project.add(f"{name}.prefab", prefab)
    project.add("Drop.anim", anim(position={"Body": [(0, (0, 0.05, 0), "Infinity"), (0.5, (0, 0, 0))]}))
    clip = project.write(tmp_path) / "Assets/Drop.anim"
    assert landing(clip, "--space", "world")[0]["index"] == -1
    assert landing(clip, "--space", "world", "--rig", tmp_path / "Assets/Large.prefab")[0]["time"] == 0.5
    for name in ("Small", "Large"):
        (tmp_path / f"Assets/{name}.prefab").write_bytes(BINARY_ASSET)
    assert "Large.prefab: it is binary" in str(landing(clip, "--space", "world", expect=None)[0])
