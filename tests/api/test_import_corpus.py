"""Real projects, through `splitpin import` and the daemon."""
import json

import pytest

from support.client import quote
from support.program import splitpin
from support.uploads import tarred


def test_imported_clips_match_the_reference(corpus, daemon):
    expected = json.loads((corpus / "expected-unity.json").read_text())
    files = {str(path.relative_to(corpus)): path.read_bytes() for path in corpus.rglob("*") if path.is_file()}
    reply = daemon.api.post("/v1/imports", tarred(files))
    imported = {item["source"]: quote(item["id"]) for item in reply["clips"]}
    for source, clip in expected.items():
        target = f"/v1/clips/{imported[source]}"
        if "image-not-png" in json.dumps(clip):
            assert source in [error["source"] for error in reply["errors"]]
            daemon.api.get(target + "/last-moving-frame", threshold=0, expect=422)
            continue
        keyframes = daemon.api.get(target + "/keyframes", check=False)["keyframes"]
        assert [key["bounds"] for key in keyframes] == [
            key["bounds"] and pytest.approx(key["bounds"], abs=1e-5) for key in clip["keyframes"]], source
        for edge, answers in clip["lastMovingFrame"].items():
            for threshold, index in answers.items():
                index = clip["fragile"].get(edge, {}).get(threshold, [index])[0]
                answer = daemon.api.get(target + "/last-moving-frame", edge=edge, threshold=threshold, check=False)
                assert answer["index"] == index, (source, edge, threshold)

    # The command sends less, and it must come to the same documents.
    again = json.loads(splitpin("import", corpus, "--server", daemon.url, "--json", expect=1).stdout)
    unity = [item for item in again["rigs"] + again["clips"] if "Assets/" in item["source"]]
    assert len(unity) > len(expected)
    assert [item["id"] for item in unity if item["status"] != "unchanged"] == []


def test_a_real_character_takes_a_drag_that_outlives_a_restart_and_an_import(corpus, daemon):
    command = ("import", corpus / "ProntoStudios-RedRunner", "--server", daemon.url, "--name", "red")
    splitpin(*command)
    rig, clip = "/v1/rigs/" + quote("red/Prefabs/RedRunner.prefab"), "red/Animations/Characters/Walk.anim"
    base = {"clip": clip, "time": 0.25}
    hand = "Body/Right Arm/Right Hand"
    x, y = daemon.api.post(rig + "/pose", base)["world"][hand][4:]
    dragged = daemon.api.post(rig + "/drag", base | {"part": hand, "to": [x + 0.1, y + 0.2]})
    assert dragged["solver"] == "ik" and dragged["world"][hand][4:] != [x, y]
    daemon.api.post(f"/v1/clips/{quote(clip)}/keys", {"time": 0.25, "pose": dragged["pose"]})
    daemon.restart()
    splitpin(*command[:3], daemon.url, *command[4:])
    assert daemon.api.post(rig + "/pose", base)["world"][hand] == pytest.approx(dragged["world"][hand], abs=1e-6)
