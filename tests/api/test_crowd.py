"""Drags, writes, imports, renders and listeners at once. `scripts/test thread` runs this under ThreadSanitizer."""
import concurrent.futures
import pathlib
import shutil
import threading

import pytest

from bench.unity_project import generate
from support.client import Client
from support.daemon import Daemon
from support.program import LONG, SANITIZED
from support.samples import ARM, ARM_DRAG
from support.wire import Listener, connect, head

MIB = 1 << 20


@pytest.fixture(scope="module")
def upload(tmp_path_factory):
    folder = tmp_path_factory.mktemp("upload")
    generate(folder / "project", 5, 0)
    return pathlib.Path(shutil.make_archive(folder / "upload", "zip", folder / "project")).read_bytes()


def drag(api, number):
    for _ in range(5):
        assert api.post("/v1/rigs/arm/drag", {**ARM_DRAG, "clip": "shared"}, check=False)["solver"] == "ik"
    api.post("/v1/solve/drag", {"rig": ARM, "part": "Hand", "to": [number, None]}, expect=422, check=False)
    api.get("/v1/clips/giant-entrance/last-moving-frame", threshold=0.1, check=False)


def key_and_read_back(part):
    def chore(api, number):
        revision = api.post("/v1/clips/shared/keys", {"time": number % 8, "pose": {part: {"x": 0.5 + number / 1e6}}},
                            author=part, check=False)["revision"]
        assert api.get("/v1/clips/shared/last-moving-frame", threshold=0, check=False)["revision"] >= revision
        if number % 4 == 3:
            api.post("/v1/clips/shared/undo", {}, author=part, check=False)
    return chore


def replace_rig(api, number):
    # Large enough that the one-megabyte cache keeps dropping documents.
    api.put(f"/v1/rigs/filler-{number % 6}", {**ARM, "meta": [number, "x" * 200000]}, check=False)
    api.put("/v1/rigs/arm", {**ARM, "meta": number}, check=False)


def render(api, number):
    if number % 8 == 0:
        api.get("/v1/clips/giant-wave/export", format="png", time=0.5, size=128, check=False)
    api.get("/metrics", check=False)


def crowd(daemon, upload, rounds):
    def import_again(api, number):
        if number % 4 == 0:
            assert api.post("/v1/imports", upload, project=f"game-{number % 3}", check=False)["clips"]

    def come_and_go(_api, _number):
        Listener(daemon.port).close()
        with connect(daemon.port) as impatient:
            impatient.sendall(head("GET", "/v1/rigs/giant"))

    chores = [drag, drag, key_and_read_back("Trunk"), key_and_read_back("Trunk/Upper"), replace_rig, render,
              import_again, come_and_go]
    together = threading.Barrier(len(chores))

    def repeat(chore):
        api = Client(daemon.port)
        together.wait()
        for number in range(rounds):
            chore(api, number)
        api.close()

    with concurrent.futures.ThreadPoolExecutor(len(chores)) as pool:
        list(pool.map(repeat, chores))


@pytest.fixture
def busy(tmp_path):
    with Daemon(tmp_path / "db", "--demo", "--cache", 1, "--threads", 3) as daemon:
        daemon.api.put("/v1/rigs/arm", ARM)
        daemon.api.put("/v1/clips/shared", {"rig": "arm"})
        yield daemon


def test_everything_at_once(busy, upload):
    listener = Listener(busy.port)
    crowd(busy, upload, 24)
    busy.stop()
    revisions = [event["data"]["revision"] for event in iter(listener.next_event, None)]
    assert len(revisions) > 100 and revisions == sorted(set(revisions))


@pytest.mark.skipif(SANITIZED, reason="a sanitizer holds on to freed memory")
def test_memory_stays_flat(busy, upload):
    crowd(busy, upload, 80)
    warm = busy.memory()
    crowd(busy, upload, 10000 if LONG else 240)
    assert busy.memory() - warm < 16 * MIB
