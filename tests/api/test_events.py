"""The change feed."""
import socket
import struct

from support.daemon import Daemon, wait_until
from support.samples import ARM
from support.wire import Listener, gauge


def test_every_listener_hears_each_committed_change(daemon, api):
    listeners = [Listener(daemon.port) for _ in range(3)]
    put = api.put("/v1/rigs/t%C3%AAte", ARM, author="a\nb")
    api.put("/v1/rigs/bad", {"parts": [{"path": "No/Parent"}]}, expect=422)
    api.delete("/v1/rigs/t%C3%AAte")
    for listener in listeners:
        assert listener.response.headers["Content-Type"] == "text/event-stream"
        first, second = listener.next_event(), listener.next_event()
        assert (first["event"], f'"{first["id"]}"', first["data"]["author"]) == ("change", put.headers["ETag"], "a\nb")
        assert [(each["id"], each["deleted"]) for each in first["data"]["documents"] + second["data"]["documents"]] == [
            ("tête", False), ("tête", True)]


def test_a_listener_resumes_or_is_told_that_it_missed_changes(daemon):
    revisions = [daemon.api.put(f"/v1/clips/{name}", {})["revision"] for name in "abc"]
    resumed = Listener(daemon.port, Last_Event_ID=revisions[0])
    assert [int(resumed.next_event()["id"]) for _ in "bc"] == revisions[1:]
    daemon.restart()
    for last_seen in (revisions[0], revisions[2] + 100):
        event = Listener(daemon.port, Last_Event_ID=last_seen).next_event()
        assert (event["event"], event["data"]) == ("reset", {"revision": revisions[2]})


def test_heartbeats_keep_a_stream_open_and_find_the_dead(tmp_path):
    with Daemon(tmp_path / "db", "--idle-timeout", 1) as daemon:
        alive, vanished = Listener(daemon.port), Listener(daemon.port)
        vanished.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        vanished.close()
        assert [alive.next_block()[""] for _ in range(6)][1:] == ["heartbeat"] * 5
        wait_until(lambda: daemon.api.close() or gauge(daemon.api, "listeners") == 1)


def test_a_listener_that_never_reads_holds_up_nobody(daemon, api):
    deaf, keen = Listener(daemon.port), Listener(daemon.port)
    deaf.connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
    for number in range(300):
        revision = api.put("/v1/clips/" + "long" * 250, {"length": number}, check=False)["revision"]
        assert keen.next_event()["data"]["revision"] == revision
    daemon.stop()
    assert keen.next_event() is None


def test_listeners_are_limited(daemon):
    listeners = [Listener(daemon.port) for _ in range(257)]
    assert [listener.response.status for listener in listeners] == [200] * 256 + [503]
    daemon.stop()
    assert all(listener.next_event() is None for listener in listeners[:256])
