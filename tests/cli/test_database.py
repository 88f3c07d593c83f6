"""Databases that the daemon and `backup` refuse, and those of earlier versions, which they must not."""
import contextlib
import hashlib
import json
import os
import shutil
import sqlite3
import subprocess

import pytest

from support.daemon import Daemon
from support.editing import Stored, png, rig_and_clip
from support.program import BINARY, FIXTURES, PATIENCE, TOP, environment, splitpin

DATABASES = FIXTURES / "databases"


def sql(database, script):
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.executescript(script)


def refusal(*arguments, **options):
    (line,) = splitpin(*arguments, expect=1, **options).stderr.splitlines()
    return line


def refusal_to_serve(database, **options):
    return refusal("serve", "--port", 0, "--db", database, **options)


@pytest.fixture
def database(tmp_path):
    return shutil.copyfile(DATABASES / "1.db", tmp_path / "work.db")


@pytest.mark.parametrize("migration", sorted((TOP / "schema/sql").iterdir()), ids=lambda path: path.name)
def test_a_database_of_each_schema_version_opens_whole(migration, tmp_path):
    """When this lacks a file, run scripts/make-database-fixture."""
    version = int(migration.name.split("-")[0])
    expected = json.loads((DATABASES / f"{version}.json").read_text())
    assert hashlib.sha256(migration.read_bytes()).hexdigest() == expected["migration"], "a released migration changed"
    with Daemon(shutil.copyfile(DATABASES / f"{version}.db", tmp_path / "old.db")) as daemon:
        for url, reply in expected["replies"].items():
            assert daemon.api.get(url, check=False).json == reply, url
        for image in expected["images"]:
            assert hashlib.sha256(daemon.api.get("/v1/images/" + image).body).hexdigest() == image
        for url in expected["undoing"]:
            daemon.api.post(url + "/undo")
        assert daemon.api.get("/v1/rigs")["items"] == daemon.api.get("/v1/clips")["items"] == []


def newer(database):
    sql(database, "PRAGMA journal_mode = WAL; PRAGMA user_version = 999")


def foreign(database):
    database.unlink()
    sql(database, "PRAGMA journal_mode = WAL; CREATE TABLE recipes (name)")


def overwritten(database):
    with open(database, "r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 8192)


@pytest.mark.parametrize("spoil, cause, cure", [
    (newer, "newer version", "upgrade"),
    (foreign, "another program", "--db"),
    (lambda database: database.write_text("a list of things to do\n" * 20), "not a Splitpin database", "--db"),
    (lambda database: os.truncate(database, 10000), "damaged", "restore a backup"),
    (overwritten, "damaged", "restore a backup"),
])
def test_a_refused_database_is_left_untouched(database, spoil, cause, cure):
    spoil(database)
    before = database.read_bytes()
    for line in (refusal_to_serve(database), refusal("backup", "--db", database, database.with_name("copy.db"))):
        assert database.name in line and cause in line and cure in line
    assert database.read_bytes() == before and list(database.parent.iterdir()) == [database]


def test_a_newer_version_that_is_only_in_the_log_is_refused_untouched(database, tmp_path):
    crashed, log = tmp_path / "crashed.db", tmp_path / "crashed.db-wal"
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA user_version = 999")
        shutil.copyfile(database, crashed)
        shutil.copyfile(f"{database}-wal", log)
    before = crashed.read_bytes(), log.read_bytes()
    assert "newer version" in refusal_to_serve(crashed)
    assert (crashed.read_bytes(), log.read_bytes()) == before


def test_a_flipped_bit_in_a_document_is_reported_not_served(daemon):
    clip = Stored(daemon, "/v1/clips/a")
    clip.put({"meta": "precious"})
    daemon.stop()
    daemon.database.write_bytes(daemon.database.read_bytes().replace(b"precious", b"qrecious"))
    daemon.start()
    assert "restore a backup" in clip.get(expect=500)["detail"]


def test_a_second_daemon_is_refused_under_any_name(daemon, tmp_path):
    (tmp_path / "alias.db").symlink_to(daemon.database)
    for name in (daemon.database, tmp_path / "alias.db"):
        assert "another Splitpin daemon" in refusal_to_serve(name)
    rig_and_clip(daemon, "a")


def test_a_place_where_no_database_can_be(database):
    assert "name of a file" in refusal_to_serve(database.parent)
    assert "writable" in refusal_to_serve(database / "below" / "a.db")


def test_an_unwritable_folder(database):
    # Root may write anywhere, so it gives up the right to.
    wrapper = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if wrapper and subprocess.run([*wrapper, "true"], capture_output=True).returncode != 0:
        pytest.skip("root cannot drop its capabilities here")
    database.parent.chmod(0o555)
    try:
        for name in (database, database.with_name("new.db")):
            done = subprocess.run([*wrapper, BINARY, "serve", "--port", "0", "--db", name], capture_output=True,
                                  text=True, timeout=PATIENCE, env=environment())
            assert done.returncode == 1 and "writable" in done.stderr and done.stderr.count("\n") == 1
    finally:
        database.parent.chmod(0o755)


def test_backup_destroys_nothing_unasked(daemon, database, tmp_path):
    source, before = ("backup", "--db", daemon.database), database.read_bytes()
    assert "--overwrite" in refusal(*source, database)
    assert "itself" in refusal(*source, daemon.database, "--overwrite")
    for ending in ("-wal", "-shm"):
        assert "part of the database" in refusal(*source, f"{daemon.database}{ending}", "--overwrite")
    assert "in use" in refusal("backup", "--db", database, daemon.database, "--overwrite")
    assert "none.db" in refusal("backup", "--db", tmp_path / "none.db", tmp_path / "copy.db")
    assert database.read_bytes() == before and not (tmp_path / "none.db").exists()
    splitpin(*source, expect=2)
    splitpin(*source, database, "--overwrite")
    assert database.read_bytes() != before


def test_an_upload_that_nothing_uses_goes_after_its_week(daemon):
    unused, used = (daemon.api.post("/v1/images", png(shade))["sha256"] for shade in (1, 2))
    daemon.api.put("/v1/clips/a", {"sprites": {"a": {"size": [2, 3], "image": used}}})
    daemon.restart()
    daemon.api.get("/v1/images/" + unused)
    daemon.api.post("/v1/images", png(2))
    daemon.stop()
    sql(daemon.database, "UPDATE blobs SET held_until = held_until - 8 * 86400000")
    daemon.start()
    daemon.api.get("/v1/images/" + unused, expect=404)
    daemon.api.get("/v1/images/" + used)
