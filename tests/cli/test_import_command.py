"""splitpin import."""
import contextlib
import hashlib
import http.server
import io
import json
import os
import pty
import socket
import subprocess
import tarfile
import threading

import pytest

from bench.unity_project import guid_of, picture_meta, plain_meta, png
from support.client import quote
from support.daemon import Daemon
from support.program import BINARY, PATIENCE, environment, splitpin
from support.uploads import HERO, WALK, blob_sprite, project, under, walk, write_files

UNRELATED = {"Assets/Art/title.png": png(9, 9), "Assets/Art/title.png.meta": picture_meta(guid_of("title")),
             "Assets/keys.json": '{"secret": 1}', "Library/old.anim": walk()}


@pytest.fixture
def game(tmp_path, request):
    return write_files(tmp_path / request.node.originalname, project(**UNRELATED))


def imported(server, *arguments, **options):
    reply = json.loads(splitpin("import", *arguments, "--server", server.url, "--json", **options).stdout)
    return {item["id"]: item["status"] for item in reply["rigs"] + reply["clips"]}


@contextlib.contextmanager
def stand_in(status, reply):
    """A server that is not Splitpin. Gives its address and the bodies that it was sent."""
    bodies = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(status)
            self.end_headers()
            self.wfile.write(reply)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, args=(0.01,)).start()
        try:
            yield f"127.0.0.1:{listener.server_port}", bodies
        finally:
            listener.shutdown()


def test_a_project_is_imported_and_then_unchanged(server, game):
    done = splitpin("import", ".", cwd=game, env={"SPLITPIN_SERVER": server.url + "/"})
    assert [line.split() for line in done.stdout.splitlines()] == [
        ["created", "rig", f"{game.name}/Hero.prefab"], ["created", "clip", f"{game.name}/Clips/Fall.anim"],
        ["created", "clip", f"{game.name}/Clips/Walk.anim"]]
    assert done.stderr.endswith("warning\n") and "1 rig and 2 clips, 3 new or changed" in done.stderr
    assert "\r" not in done.stderr
    for path in (game, game / WALK, game / HERO):
        assert set(imported(server, path).values()) == {"unchanged"}


@pytest.mark.parametrize("paths, documents", [
    ([WALK], ["Hero.prefab", "Clips/Walk.anim"]),
    ([HERO], ["Hero.prefab", "Clips/Fall.anim", "Clips/Walk.anim"]),
    (["Assets", "--exclude", "Fall*"], ["Hero.prefab", "Clips/Walk.anim"]),
], ids=["clip", "prefab", "exclude"])
def test_a_clip_brings_its_rig_and_a_prefab_its_clips(server, game, request, paths, documents):
    name = request.node.callspec.id
    assert list(imported(server, *paths, "--project", name, cwd=game)) == [f"{name}/{path}" for path in documents]


def test_only_what_is_referred_to_is_sent(game):
    with stand_in(502, b"<h1>Bad Gateway</h1>") as (address, bodies):
        assert "HTTP 502" in splitpin("import", game, "--server", address, expect=1).stderr
    assert set(tarfile.open(fileobj=io.BytesIO(bodies[0])).getnames()) == {*project(), "splitpin-upload.json"}


def test_a_conflict_or_a_bad_file_fails_the_command_but_not_the_rest(server, game):
    imported(server, game)
    clip = f"{game.name}/Clips/Walk.anim"
    server.api.post(f"/v1/clips/{quote(clip)}/keys", {"time": 1, "pose": {"Body": {"x": 2}}})
    write_files(game, {WALK: walk(45), "Assets/Old.anim": b"\0" * 99, "Assets/new.ase": blob_sprite()})
    done = splitpin("import", ".", "nowhere", "Assets/keys.json", "--server", server.url, cwd=game, expect=1)
    for words in (f"conflict: {WALK}", "error: Assets/Old.anim", "error: nowhere", "error: Assets/keys.json",
                  "--pixels-per-unit is 100"):
        assert words in done.stderr
    assert f"created    clip  {game.name}/new.ase/hop" in done.stdout
    assert imported(server, game / WALK, "--overwrite")[clip] == "updated"


def test_loose_files_of_different_folders_never_share_an_id(server, tmp_path):
    frames = {f"run/{number}.png": png(1, number) for number in (1, 2)}
    for side in ("a/", "b/", "repo/art/"):
        write_files(tmp_path, under(side, {"sprites/blob.ase": blob_sprite(tags=["hop"]), **frames}))
    (tmp_path / "repo/.git").mkdir()
    for path in ("sprites/blob.ase", "run"):
        first, second = (imported(server, tmp_path / side / path) for side in "ab")
        assert len(first | second) == 2
    assert set(imported(server, tmp_path / "a/sprites").values()) == {"unchanged"}
    assert list(imported(server, "art/run", "art/sprites", cwd=tmp_path / "repo")) == [
        "repo/art/run", "repo/art/sprites/blob.ase/hop"]
    assert list(imported(server, "run", "sprites", "--name", "ours", cwd=tmp_path / "repo/art"))[0] == "ours/art/run"


def test_a_sheet_in_a_unity_project_keeps_its_id_when_moved(server, game):
    files = {"blob.ase": blob_sprite(tags=["hop"]), "blob.ase.meta": plain_meta(guid_of("blob"))}
    for folder, status in (("Assets/Here/", "created"), ("Assets/There/", "updated")):
        write_files(game, under(folder, files))
        assert imported(server, game / folder) == {f"{game.name}/Here/blob.ase/hop": status}


def test_awkward_file_names_are_imported(server, tmp_path):
    names = [os.fsdecode(b"t\xeate.ase"), "back\\slash.ase", "tab\t & #.ase"]
    write_files(tmp_path, dict.fromkeys(names, blob_sprite(tags=["hop"])))
    assert list(imported(server, tmp_path, "--name", "odd")) == [
        "odd/back/slash.ase/hop", "odd/tab_ & #.ase/hop", "odd/tête.ase/hop"]


def test_our_own_documents_import_with_their_rig_and_pictures(server, tmp_path):
    image = hashlib.sha256(png(5, 5)).hexdigest()
    rig = {"parts": [{"path": "A", "sprite": "a"}], "sprites": {"a": {"size": [5, 5], "image": image}}}
    write_files(tmp_path, {"r.rig.json": json.dumps(rig), "c.clip.json": '{"rig": "r"}', "a.png": png(5, 5)})
    assert list(imported(server, tmp_path / "c.clip.json", "--name", "own")) == ["own/r.rig.json", "own/c.clip.json"]
    assert server.api.get("/v1/clips/own%2Fc.clip.json")["rig"] == "own/r.rig.json"
    assert server.api.get("/v1/images/" + image).body == png(5, 5)


def test_projects_of_one_name_are_told_apart(server, tmp_path):
    write_files(tmp_path, under("old/Twin/", project()) | under("new/Twin/", project()))
    assert {"old/Twin/Hero.prefab", "new/Twin/Hero.prefab"} < set(imported(server, tmp_path))


def test_a_sheet_brings_its_picture_from_another_folder(server, tmp_path):
    frame = {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "duration": 100}
    write_files(tmp_path, {"data/s.json": json.dumps({"frames": [frame], "meta": {"image": "../art/pic.png"}}),
                           "art/pic.png": png(2, 2)})
    assert list(imported(server, tmp_path / "data/s.json", "--name", "apart")) == ["apart/s.json"]
    _, sprite = server.api.get("/v1/clips/apart%2Fs.json")["sprites"].popitem()
    assert server.api.get("/v1/images/" + sprite["image"]).body == png(2, 2)


def test_progress_is_shown_on_a_terminal_and_wiped(server, game):
    screen, terminal = pty.openpty()
    command = [BINARY, "import", game, "--server", server.url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment()) as process:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
        os.close(screen)
        assert b"\r" not in process.communicate(timeout=PATIENCE)[0] and process.returncode == 0
    assert b"Sending 10 files: 100%" in shown
    assert b"waiting for the daemon\r\x1b[K" in shown


def test_the_token_is_sent_and_no_proxy_is_used_for_loopback(game, tmp_path):
    token = "a-long-enough-token-for-the-test"
    (tmp_path / "tokens").write_text(token + "\n")
    with Daemon(tmp_path / "db", "--token-file", tmp_path / "tokens") as daemon, stand_in(502, b"") as (proxy, bodies):
        assert "SPLITPIN_TOKEN" in splitpin("import", game, "--server", daemon.url, expect=1).stderr
        env = {"SPLITPIN_TOKEN": token + "\r\n", "http_proxy": proxy, "no_proxy": "", "NO_PROXY": ""}
        assert len(imported(daemon, game, env=env)) == 3
        assert bodies == []


def test_failures_say_what_to_do(game, tmp_path):
    with socket.socket() as unused, stand_in(200, b"<html>") as (other, _):
        unused.bind(("127.0.0.1", 0))
        closed = f"127.0.0.1:{unused.getsockname()[1]}"
        (tmp_path / "empty").mkdir()
        for path, address, words in [(game, closed, "splitpin serve"), (game, other, "check --server"),
                                     (game, "ftp://" + closed, "not a server's address"),
                                     (tmp_path / "empty", closed, "no clip or rig")]:
            assert words in splitpin("import", path, "--server", address, expect=1).stderr
    assert "file or folder" in splitpin("import", expect=2).stderr
