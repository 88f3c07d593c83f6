"""No acknowledged write is lost to a crash, a full disk or a restore."""
import concurrent.futures
import contextlib
import http.client
import itertools
import random
import resource
import sqlite3
import time

from support.client import Client
from support.daemon import Daemon, wait_until
from support.editing import ARM, Stored, keys, png, rig_and_clip
from support.program import LONG, splitpin


def assert_sound(database):
    with contextlib.closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []


class Writers:
    """One keys a clip and one renames a part back and forth, until they are stopped or the daemon dies."""

    def __init__(self, daemon):
        rig_and_clip(daemon, "a")
        self.numbers, self.keyed, self.revisions = itertools.count(), set(), []

    def key(self, client):
        number = next(self.numbers)
        reply = client.post("/v1/clips/a/keys", {"time": number, "pose": {"Trunk": {"x": number, "y": number}}},
                            check=False)
        self.keyed.add(number)
        return reply

    def rename(self, client):
        path = client.get("/v1/rigs/a", check=False)["parts"][1]["path"]
        move = {"op": "move-part", "path": path, "to": "Limb" if path == ARM else ARM}
        return client.post("/v1/rigs/a/edit", {"edits": [move]}, check=False)

    def repeat(self, write, port):
        with contextlib.closing(Client(port)) as client, contextlib.suppress(OSError, http.client.HTTPException):
            while self.wanted:
                self.revisions.append(write(client)["revision"])

    @contextlib.contextmanager
    def running(self, daemon):
        self.wanted, written = True, len(self.revisions)
        with concurrent.futures.ThreadPoolExecutor() as pool:
            jobs = [pool.submit(self.repeat, write, daemon.port) for write in (self.key, self.rename)]
            try:
                wait_until(lambda: len(self.revisions) > written + 3)
                yield
            finally:
                self.wanted = False
            for job in jobs:
                job.result()


def assert_holds(api, keyed, revision):
    """Every acknowledged key is there, and no change is there in part."""
    clip, rig = api.get("/v1/clips/a", check=False), api.get("/v1/rigs/a", check=False)
    trunk = clip["tracks"].get("Trunk", {"x": [], "y": []})
    assert trunk["x"] == trunk["y"] and keyed <= {key["value"] for key in trunk["x"]}
    assert rig["parts"][1]["path"] in clip["tracks"]
    assert int(clip.headers["ETag"].strip('"')) >= revision


def test_every_acknowledged_write_survives_sigkill(daemon):
    writers, dice = Writers(daemon), random.Random(1)
    for _ in range(300 if LONG else 6):
        with writers.running(daemon):
            time.sleep(dice.random() / 50)
            daemon.kill()
        daemon.start()
        assert_holds(daemon.api, writers.keyed, max(writers.revisions))
        assert_sound(daemon.database)
    assert len(set(writers.revisions)) == len(writers.revisions)


def test_a_backup_taken_during_writes_restores(daemon, tmp_path):
    writers, copy = Writers(daemon), tmp_path / "new folder" / "copy's.db"
    image = daemon.api.post("/v1/images", png(1))["sha256"]
    with writers.running(daemon):
        keyed, revision = set(writers.keyed), max(writers.revisions)
        splitpin("backup", "--db", daemon.database, copy)
    assert list(copy.parent.iterdir()) == [copy]
    assert_sound(copy)
    with Daemon(copy) as restored:
        assert_holds(restored.api, keyed, revision)
        assert restored.api.get("/v1/images/" + image).body == png(1)
        assert Stored(restored, "/v1/clips/a").undo()["revision"] > revision


def test_a_full_disk_fails_that_write_alone(daemon):
    _, clip = rig_and_clip(daemon, "a")
    before, large = clip.get(), Stored(daemon, "/v1/clips/large")
    _, unlimited = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (400_000, unlimited))
    # The first fails as it commits, and the second earlier, as it overflows SQLite's page cache.
    for size in (600_000, 3_000_000):
        assert "free some space" in large.put({"meta": "x" * size}, expect=507)["detail"]
    daemon.api.post("/v1/images", png(1) + bytes(600_000), expect=507)
    clip.put({"meta": "x" * 600_000}, expect=507)
    large.get(expect=404)
    assert clip.get().body == before.body and clip.get().headers["ETag"] == before.headers["ETag"]
    clip.key(1, {ARM: {"rotation": 1}})
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    large.put({"meta": "x" * 600_000}, expect=201)
    daemon.restart()
    assert clip.track(ARM, "rotation") == keys((0, 0), (1, 1), (2, 90))
    assert_sound(daemon.database)
