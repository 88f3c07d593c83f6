"""Unity clips, out of the daemon and back in. PyYAML reads what is written, with every scalar as text."""
import io
import re
import zipfile
import zlib

import pytest
import yaml

from support.client import quote
from support.program import FIXTURES, splitpin

WAVE = (FIXTURES / "anim-export/Wave.anim").read_bytes()
GUID = "0123456789abcdef0123456789abcdef"
VECTOR_LISTS = ("m_RotationCurves", "m_EulerCurves", "m_PositionCurves", "m_ScaleCurves")
CURVE_LISTS = (*VECTOR_LISTS, "m_FloatCurves", "m_PPtrCurves", "m_EditorCurves", "m_EulerEditorCurves")


def prefab(*objects):
    """Each object is (name, index of its parent, z, quaternion)."""
    text = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
    for index, (name, parent, z, turn) in enumerate(objects):
        children = [f"{{fileID: {200 + i}}}" for i, child in enumerate(objects) if child[1] == index]
        text += f"""--- !u!1 &{100 + index}
GameObject:
  m_Name: {name}
  m_IsActive: 1
--- !u!4 &{200 + index}
Transform:
  m_GameObject: {{fileID: {100 + index}}}
  m_LocalRotation: {{x: {turn[0]}, y: {turn[1]}, z: {turn[2]}, w: {turn[3]}}}
  m_LocalPosition: {{x: 0.5, y: 1, z: {z}}}
  m_LocalScale: {{x: 1, y: 1, z: 4}}
  m_Children: [{", ".join(children)}]
  m_Father: {{fileID: {0 if parent is None else 200 + parent}}}
"""
    return text


UPRIGHT, HALF_TURNED = (0, 0, 0, 1), (0, 1, 0, 0)
HERO = prefab(("Hero", None, 0, UPRIGHT), ("Body", 0, 0, UPRIGHT), ("Arm", 1, -1, UPRIGHT), ("Leg", 1, 0, HALF_TURNED),
              ("Tail", 1, 0.25, HALF_TURNED), ("Badge", 0, 0, UPRIGHT))


def upload(api, files, project):
    """The route of each document, by its file."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    reply = api.post("/v1/imports", packed.getvalue(), project=project)
    return {item["source"]: f"/v1/{kind}/{quote(item['id'])}" for kind in ("rigs", "clips") for item in reply[kind]}


class Imported:
    def __init__(self, api, source=WAVE, project="game"):
        routes = upload(api, {"Assets/Wave.anim": source, "Assets/Hero.prefab": HERO}, project)
        self.api, self.route, self.rig_route = api, routes["Assets/Wave.anim"], routes["Assets/Hero.prefab"]
        self.clip = api.get(self.route).json
        assert self.clip["rig"]

    def export(self):
        self.api.put(self.route, self.clip)
        return export(self.api, self.route)

    def warnings(self):
        return self.api.get(f"{self.route}/export", format="anim", warnings=True)["warnings"]


def export(api, route):
    return api.get(f"{route}/export", format="anim", check=False).body


def parse(text):
    return yaml.load(text.split(b"&7400000", 1)[1], yaml.CBaseLoader)["AnimationClip"]


def curves(clip):
    return {(name, item["path"], item.get("attribute")): item for name in CURVE_LISTS for item in clip.get(name, [])}


def keys(clip, name, path, attribute=None, field="value"):
    return [key[field] for key in curves(clip)[name, path, attribute]["curve"]["m_Curve"]]


def bindings(clip):
    return [(int(item["path"]), int(item["attribute"]), int(item["typeID"]), int(item["customType"]))
            for item in clip["m_ClipBindingConstant"]["genericBindings"]]


def crc(text):
    return zlib.crc32(text.encode())


def ramp(*values, **shape):
    return [{"time": time, "value": value, **shape} for time, value in enumerate(values)]


def xyz(*values):
    return dict(zip("xyz", map(str, values)))


def test_an_unedited_clip_goes_out_as_it_came(api):
    for index, source in enumerate([WAVE, b"\xef\xbb\xbf" + WAVE.replace(b"\n", b"\r\n"), WAVE.rstrip()]):
        wave = Imported(api, source, f"game{index}")
        assert (wave.export(), wave.warnings()) == (source, [])


def test_editing_one_arm_costs_nothing_else(api):
    wave = Imported(api)
    wave.clip["tracks"]["Body/Arm"]["rotation"] = ramp(0, 400)
    wave.clip["tracks"]["Body/Arm"]["y"].insert(1, {"time": 0.5, "value": 2})
    text = wave.export()
    before, after = parse(WAVE), parse(text)
    arm = "Body/Arm"

    assert {key[::2] for key, item in curves(before).items() if curves(after).get(key) != item} == {
        ("m_RotationCurves", None), ("m_PositionCurves", None), ("m_EditorCurves", "m_LocalPosition.y"),
        *(("m_EditorCurves", f"m_LocalRotation.{axis}") for axis in "xyzw"),
        *(("m_EulerEditorCurves", f"localEulerAnglesBaked.{axis}") for axis in "xyz")}
    assert after["m_RotationCurves"] == [] and b"m_LocalRotation" not in text and b"Baked" not in text
    assert keys(after, "m_EulerCurves", arm) == [xyz(0, 0, 0), xyz(0, 0, 400)]
    assert keys(after, "m_EditorCurves", arm, "localEulerAnglesRaw.z") == ["0", "400"]
    assert keys(after, "m_PositionCurves", arm) == [xyz(0.5, 1, -1), xyz(0.625, 2, -1.75), xyz(0.75, 1, -3)]
    assert set(bindings(after)) ^ set(bindings(before)) == {(crc(arm), 2, 4, 0), (crc(arm), 4, 4, 4)}
    for name in before.keys() - {*CURVE_LISTS, "m_ClipBindingConstant"}:
        assert after[name] == before[name]
    assert (wave.export(), wave.warnings()) == (text, [])


def test_a_new_track_takes_z_and_its_half_turn_from_the_prefab(api):
    wave = Imported(api)
    wave.clip["tracks"]["Body/Tail"] = {"x": ramp(0, 2), "rotation": ramp(0, 30), "scaleX": ramp(-1, -2)}
    after = parse(wave.export())
    assert [keys(after, name, "Body/Tail")[1] for name in VECTOR_LISTS[1:]] == [
        xyz(0, 180, -30), xyz(2, 1, 0.25), xyz(2, 1, 4)]


def test_a_deleted_track_takes_its_curves_along_but_not_a_moving_z(api):
    wave = Imported(api)
    wave.clip["tracks"] = {}
    after = parse(wave.export())
    assert {(name, attribute) for name, _, attribute in curves(after) if name != "m_EditorCurves"} == {
        ("m_PositionCurves", None), ("m_FloatCurves", "m_Intensity"), ("m_PPtrCurves", "m_Sprite")}
    assert keys(after, "m_PositionCurves", "Body/Arm") == [xyz(0.5, 1, -1), xyz(0.5, 1, -3)]
    assert len(bindings(after)) == 3
    assert [item["fileID"] for item in after["m_ClipBindingConstant"]["pptrCurveMapping"]] == ["21300004"]


def test_events_keep_their_script_parameters(api):
    wave = Imported(api)

    def exported(*events, length=1):
        wave.clip.update(length=length, events=[{"time": time, "name": name} for time, name in events])
        return [(item["time"], item["functionName"], item["data"], item["floatParameter"])
                for item in parse(wave.export())["m_Events"]]

    left, right = ("Strike", "left", "15"), ("Strike", "right: hard", "30")
    assert exported((0.5, "Strike")) == [("0.5", *right)]
    assert exported((0.5, "Strike"), (0.75, "Strike"), (1, "land")) == [
        ("0.5", *right), ("0.75", *left), ("1", "land", "", "0")]
    assert exported((0.25, "Punch")) == [("0.25", "Punch", "left", "15")]
    assert exported() == []
    assert exported((0.5, "Strike"), (1, "Strike"), length=2) == [("0.5", *left), ("1", *right)]
    assert re.findall(r"but (\S+) of", str(wave.warnings())) == ["m_LocalPosition.z", "m_Intensity"]


def test_sprites_keep_their_references_and_one_without_a_guid_is_reported(api):
    wave = Imported(api)
    wave.clip["sprites"] = {"big": {"size": [1, 1], "guid": "a" * 32, "fileID": "-9007199254740993"},
                            "drawn": {"size": [1, 1]}}
    wave.clip["tracks"]["Body/Arm"]["sprite"] = ramp(f"{GUID}:21300002", "big", "drawn", None, "drawn")
    after = parse(wave.export())
    references = [{"fileID": "21300002", "guid": GUID, "type": "2"},
                  {"fileID": "-9007199254740993", "guid": "a" * 32, "type": "3"}, *[{"fileID": "0"}] * 3]
    assert [key["value"] for key in after["m_PPtrCurves"][0]["curve"]] == references
    assert after["m_ClipBindingConstant"]["pptrCurveMapping"][:-1] == references
    assert ["'drawn' has no Unity guid" in warning for warning in wave.warnings()] == [True]


def test_a_renamed_part_takes_all_its_curves_along_and_is_reported(api):
    wave = Imported(api)
    moves = [{"op": "move-part", "path": f"Body/{old}", "to": f"Body/{new}"}
             for old, new in [("Arm", "Wing"), ("Tail", "Fin")]]
    api.post(f"{wave.rig_route}/edit", {"edits": moves})
    renamed = WAVE.replace(b"Body/Arm", b"Body/Wing").replace(b"%d" % crc("Body/Arm"), b"%d" % crc("Body/Wing"))
    assert export(api, wave.route) == renamed

    api.post(f"{wave.route}/keys", {"time": 1, "pose": {"Body/Wing": {"x": 9}, "Body/Fin": {"x": 1}}})
    assert keys(parse(export(api, wave.route)), "m_PositionCurves", "Body/Wing")[1] == xyz(9, 1, -3)
    assert [re.findall("'Body/(\\w+)'", warning) for warning in wave.warnings()] == [["Arm", "Wing"], ["Tail", "Fin"]]

    del wave.clip["rig"]
    wave.clip["tracks"]["Body/Wing"] = wave.clip["tracks"].pop("Body/Arm")
    assert (wave.export(), len(wave.warnings())) == (renamed, 1)


def test_edits_fit_into_a_file_however_unity_saved_it(api):
    old = re.sub(rb"  m_EulerCurves:.*?(?=  m_Position)|  m_AnimationClipSettings:.*?(?=  m_Ed)", b"", WAVE, flags=re.S)
    scripted = re.sub(rb"  m_EditorCurves:.*?(?=  m_Events)", b"  m_EditorCurves: []\n", WAVE, flags=re.S)
    for index, source in enumerate([WAVE.replace(b"\n", b"\r\n").rstrip(), old, scripted]):
        wave = Imported(api, source, f"game{index}")
        wave.clip["tracks"]["Body"] = {"rotation": ramp(0, 5)}
        wave.clip.update(loop=True, length=1.1, events=[*wave.clip["events"], {"time": 1.1, "name": "land"}])
        text = wave.export()
        after = parse(text)
        assert text.count(b"\r\n") == (text.count(b"\n") if b"\r" in source else 0)
        assert keys(after, "m_EulerCurves", "Body")[1] == xyz(0, 0, 5)
        assert (after["m_EditorCurves"] == []) == (source is scripted)
        again = Imported(api, text, f"again{index}").clip
        assert (again["loop"], again["length"], again["events"][-1]["time"]) == pytest.approx((True, 1.1, 1.1))


def test_edits_are_refused_for_a_file_that_was_indented_otherwise(api):
    wave = Imported(api, WAVE.replace(b"\n  ", b"\n    "))
    wave.clip["tracks"]["Body"] = {"rotation": ramp(0, 5)}
    api.put(wave.route, wave.clip)
    assert "save it in Unity" in api.get(f"{wave.route}/export", format="anim", expect=422)["detail"]


MADE_HERE = {
    "frameRate": 24, "loop": True, "length": 1.5, "events": [{"time": 1.5, "name": "land"}],
    "sprites": {"a": {"size": [1, 1], "guid": GUID, "fileID": "4631177182745177925"}},
    "tracks": {"Arm": {"x": ramp(0, 2), "y": ramp(0, 1, ease="step"), "rotation": ramp(0, 90, outWeight=0.5),
                       "scaleX": ramp(1, 2, ease="smooth"), "scaleY": ramp(1), "sprite": ramp("a"),
                       "flipX": ramp(False, True), "visible": ramp(True, False)}}}


def test_a_clip_made_here_has_editor_curves_and_bindings(api):
    api.put("/v1/clips/Hop", MADE_HERE)
    text = export(api, "/v1/clips/Hop")
    clip, settings = parse(text), parse(text)["m_AnimationClipSettings"]
    assert text.startswith(b"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!74 &7400000\nAnimationClip:\n")
    assert (clip["m_Name"], clip["m_SampleRate"]) == ("Hop", "24")
    assert (settings["m_StopTime"], settings["m_LoopTime"]) == ("1.5", "1")
    assert bindings(clip) == [(crc("Arm"), *rest) for rest in [
        (1, 4, 0), (4, 4, 4), (3, 4, 0), (555744692, 212, 0), (2086281974, 1, 0), (0, 212, 23)]]
    assert keys(clip, "m_PositionCurves", "Arm", field="outSlope")[0] == xyz(2, "Infinity", 0)
    assert keys(clip, "m_EulerCurves", "Arm", field="weightedMode")[0] == "2"
    modes = {item["attribute"]: item["curve"]["m_Curve"][0]["tangentMode"] for item in clip["m_EditorCurves"]}
    assert modes == {"m_LocalPosition.x": "69", "m_LocalPosition.y": "103", "m_FlipX": "103", "m_IsActive": "103",
                     "m_LocalPosition.z": "0", **{f"{name}.{axis}": "0" for axis in "xyz"
                                                  for name in ("localEulerAnglesRaw", "m_LocalScale")}}
    assert [item["attribute"] for item in clip["m_EulerEditorCurves"]] == [f"m_LocalEulerAngles.{a}" for a in "xyz"]
    assert f"      value: {{fileID: 4631177182745177925, guid: {GUID},\n        type: 3}}\n".encode() in text


def test_a_heavily_weighted_span_keeps_its_shape_when_another_component_cuts_it(api):
    clip = {"tracks": {"Arm": {"x": ramp(0, 1, inSlope=0, outSlope=0, inWeight=0.9, outWeight=0.95),
                               "y": [{"time": 0.6, "value": 0}]}}}
    api.put("/v1/clips/heavy", clip)
    [route] = upload(api, {"heavy.anim": export(api, "/v1/clips/heavy")}, "game").values()
    times = (0.1, 0.3, 0.45, 0.55, 0.8)
    for got, wanted in zip(poses(api, api.get(route).json, times), poses(api, clip, times)):
        assert got == pytest.approx(wanted, abs=1e-5)


def test_names_stay_text(api):
    names = ["a: b", "- x", "#1", "it's", " pad ", 'q"\\é', "頭🙂", "[x] y", "a #b", "{", "end:", "null", "\u2028"]
    api.put("/v1/clips/names", {"tracks": {name: {"rotation": ramp(1)} for name in names},
                                "events": [{"time": 0, "name": name} for name in names]})
    clip = parse(export(api, "/v1/clips/names"))
    assert [item["path"] for item in clip["m_EulerCurves"]] == names
    assert [item["functionName"] for item in clip["m_Events"]] == names
    assert [binding[0] for binding in bindings(clip)] == list(map(crc, names))


def line_shapes(text):
    """Each pair of neighbouring lines, less their values."""
    lines = [re.sub(rb":.*", b"", line) for line in text.splitlines()]
    return set(zip(lines, lines[1:]))


def text_clips(folder):
    return [path for path in sorted(folder.glob("**/*.anim")) if path.read_bytes().startswith(b"%YAML")]


def test_a_clip_made_here_is_laid_out_as_unity_lays_out_the_corpus(api, corpus):
    api.put("/v1/clips/Hop", MADE_HERE)
    unitys = set().union(*(line_shapes(path.read_bytes()) for path in text_clips(corpus)))
    assert line_shapes(export(api, "/v1/clips/Hop")) - unitys == set()


def test_the_command_gives_a_unity_file_back_unchanged():
    done = splitpin("export", FIXTURES / "anim-export/Wave.anim", "--format", "anim", "-o", "-", text=False)
    assert done.stdout == WAVE


def poses(api, clip, times):
    paths = {"/".join(path.split("/")[:depth + 1]) for path in clip["tracks"] for depth in range(path.count("/") + 1)}
    request = {"rig": {"parts": [{"path": path} for path in paths]}, "clip": {"tracks": clip["tracks"]}}
    return [{(path, name): value for path, part in api.post("/v1/solve/pose", {**request, "time": time},
                                                            check=False)["pose"].items()
             for name, value in part.items() if name != "tint"} for time in times]


def test_every_corpus_clip_survives_export_and_import(api, corpus):
    """Untouched, each is its own file. With every key delayed, all its curves are written afresh."""
    count = 0
    for project in (folder for folder in sorted(corpus.iterdir()) if text_clips(folder)):
        files = {str(path.relative_to(project)): path.read_bytes() for path in project.glob("**/*")
                 if path.suffix in (".anim", ".prefab", ".meta")}
        routes = upload(api, files, project.name)
        edited = {}
        for name in (str(path.relative_to(project)) for path in text_clips(project)):
            assert export(api, routes[name]) == files[name], name
            clip = edited[name] = api.get(routes[name], check=False).json
            for key in (key for tracks in clip["tracks"].values() for track in tracks.values() for key in track):
                key["time"] = key["time"] * 2 or 1e-9
            api.put(routes[name], clip, check=False)
            files[name] = export(api, routes[name])
            assert export(api, routes[name]) == files[name], name
        routes = upload(api, files, f"{project.name} again")
        for name, clip in edited.items():
            again = api.get(routes[name], check=False).json
            assert [again.get(field) for field in ("length", "loop", "events")] == [
                clip.get(field) for field in ("length", "loop", "events")], name
            times = [clip["length"] * fraction for fraction in (0.013, 0.417, 1.093, 1.771)]
            for got, wanted in zip(poses(api, again, times), poses(api, clip, times)):
                assert got == pytest.approx(wanted, abs=1e-4), name
            count += 1
    assert count
