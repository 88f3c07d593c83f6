"""Starting and stopping the daemon, and the command line's frame."""
import json
import signal

import pytest

from support.daemon import Daemon, wait_until
from support.program import splitpin
from support.samples import ARM
from support.wire import connect, head, read_reply


def test_the_default_database_gets_the_demo_once(tmp_path):
    with Daemon(None, env={"XDG_DATA_HOME": tmp_path / "data"}) as daemon:
        assert (tmp_path / "data/splitpin/splitpin.db").exists()
        daemon.api.delete("/v1/clips/giant-wave")
        daemon.restart()
        daemon.api.get("/v1/rigs/giant")
        daemon.api.get("/v1/clips/giant-wave", expect=404)


def test_a_named_database_starts_empty_and_a_flag_beats_its_variable(tmp_path):
    with Daemon(None, env={"SPLITPIN_DB": tmp_path / "named.db", "SPLITPIN_PORT": "not a number"}) as daemon:
        assert daemon.api.get("/v1/rigs")["items"] == [] and (tmp_path / "named.db").exists()


def test_a_port_in_use_is_one_line(daemon, tmp_path):
    message = splitpin("serve", "--db", tmp_path / "other.db", "--port", daemon.port, expect=1).stderr
    assert message.count("\n") == 1 and f"port {daemon.port}" in message and "--port" in message


def test_health(daemon):
    assert splitpin("health", "--server", daemon.url).stdout == "ok\n"
    splitpin("health", env={"SPLITPIN_PORT": daemon.port})
    daemon.stop()
    assert str(daemon.port) in splitpin("health", "--server", daemon.url, expect=1).stderr


def test_sigterm_finishes_the_request_in_hand(daemon):
    body = json.dumps(ARM).encode()
    with connect(daemon.port) as writing, connect(daemon.port):
        writing.sendall(head("PUT", "/v1/rigs/arm", Content_Length=len(body), Expect="100-continue"))
        assert writing.recv(100).startswith(b"HTTP/1.1 100")
        daemon.api.get("/healthz")
        daemon.process.send_signal(signal.SIGTERM)
        wait_until(lambda: is_turned_away(daemon.api))
        writing.sendall(body)
        assert read_reply(writing).status == 201
        daemon.restart()
    daemon.api.get("/v1/rigs/arm")


def is_turned_away(api):
    try:
        return api.get("/healthz", expect=(200, 503)).status == 503
    except ConnectionError:
        return True


@pytest.mark.parametrize("arguments, cause", [
    ([], "Usage"), (["landng"], "'landing'"), (["serve", "--prot", "1"], "'--port'"), (["serve", "--port"], "value"),
    (["serve", "--port=70000"], "65535"), (["serve", "extra"], "'extra'"),
    (["serve", "--create-token"], "--token-file"),
])
def test_wrong_usage_exits_2(arguments, cause):
    done = splitpin(*arguments, expect=2)
    assert cause in done.stderr and not done.stdout


def test_help_and_version():
    assert "[SPLITPIN_TOKEN_FILE]" in splitpin("serve", "--help").stdout
    assert splitpin("--version").stdout.startswith("splitpin 1.")
