"""Real Unity projects, imported and then queried and posed."""
import io
import json
import math
import tarfile

import pytest

from support.client import quote
from support.daemon import Daemon
from support.program import splitpin
from support.unity_corpus import EDGES, THRESHOLDS, expected_clips, expected_index, reasons_unresolved

RED_RUNNER = "ProntoStudios-RedRunner"


@pytest.fixture(scope="module")
def imported(corpus, tmp_path_factory):
    """A daemon with every project in it, and the documents' ids by their paths in the corpus."""
    ids = {}
    with Daemon(tmp_path_factory.mktemp("corpus") / "splitpin.db") as daemon:
        for project in {source.split("/")[0] for source in expected_clips(corpus)}:
            archive = io.BytesIO()
            with tarfile.open(fileobj=archive, mode="w") as tar:
                tar.add(corpus / project, project)
            reply = daemon.api.post("/v1/imports", archive.getvalue(), project=project)
            ids.update({item["source"]: item["id"] for item in reply["rigs"] + reply["clips"]})
        yield daemon.api, ids


def test_every_clip_has_the_expected_keys_and_landings(corpus, imported):
    api, ids = imported
    for source, clip in expected_clips(corpus).items():
        url = f"/v1/clips/{quote(ids[source])}"
        stored = api.get(url, check=False).json
        assert (stored["length"], stored.get("frameRate", 60)) == pytest.approx((clip["length"], clip["sampleRate"]))
        if "image-not-png" in reasons_unresolved(clip):
            assert "git lfs pull" in api.get(f"{url}/last-moving-frame", threshold=0, expect=422)["detail"]
            continue
        keys = api.get(f"{url}/keyframes", check=False)["keyframes"]
        assert [(key["path"], key["name"]) for key in keys] == [(k["path"], k["sprite"]) for k in clip["keyframes"]]
        for key, wanted in zip(keys, clip["keyframes"]):
            assert key["time"] == pytest.approx(wanted["time"], abs=1e-6), source
            assert key["bounds"] == (wanted["bounds"] and pytest.approx(wanted["bounds"], abs=1e-5)), source
        for edge in EDGES:
            for threshold in THRESHOLDS:
                reply = api.get(f"{url}/last-moving-frame", edge=edge, threshold=threshold, check=False)
                assert reply["index"] == expected_index(clip, edge, threshold), (source, edge, threshold)


def test_every_pose_has_the_expected_matrices(corpus, imported):
    api, ids = imported
    for case in json.loads((corpus / "expected-rigs.json").read_text()):
        request = {"clip": ids[case["clip"]], "time": case["time"]} if case["clip"] else {}
        world = api.post(f"/v1/rigs/{quote(ids[case['prefab']])}/pose", request, check=False)["world"]
        for path, matrix in case["world"].items():
            assert world[path] == pytest.approx(matrix, abs=1e-3), (case["clip"], case["time"], path)


def test_red_runner_takes_a_drag_that_is_keyed_and_kept(corpus, daemon):
    assets = corpus / RED_RUNNER / "Assets"
    splitpin("import", assets / "Prefabs/RedRunner.prefab", assets / "Animations/Characters", "--server", daemon.url)
    [rig] = [item["id"] for item in daemon.api.get("/v1/rigs")["items"]]
    [walk] = [item["id"] for item in daemon.api.get("/v1/clips", rig=rig)["items"] if "/Walk" in item["id"]]
    url, base, hand = f"/v1/rigs/{quote(rig)}", {"clip": walk, "time": 0.3}, "Body/Right Arm/Right Hand"
    assert [part["path"] for part in daemon.api.get(url)["parts"] if part.get("pinned")] == ["Right Foot", "Left Foot"]

    world = daemon.api.post(f"{url}/pose", base)["world"]
    shoulder = world["Body/Right Arm"][4:]
    target = [shoulder[0] - math.dist(shoulder, world[hand][4:]), shoulder[1]]
    dragged = daemon.api.post(f"{url}/drag", {**base, "part": "Right Hand", "to": target})
    assert (dragged["solver"], dragged["reached"]) == ("ik", True)
    daemon.api.post(f"/v1/clips/{quote(walk)}/keys", {"time": 0.3, "pose": dragged["pose"]})

    daemon.restart()
    assert daemon.api.post(f"{url}/pose", base)["world"][hand][4:] == pytest.approx(target, abs=1e-6)
