"""Past a limit comes a refusal that the client receives, and the daemon goes on."""
import resource
import select
import subprocess

import pytest

from support.daemon import Daemon, wait_until
from support.program import LONG, SANITIZED
from support.samples import ARM
from support.wire import connect, gauge, head, is_closed, read_reply

MIB = 1 << 20


def test_a_client_that_asks_first_is_refused_at_once(daemon):
    with connect(daemon.port) as connection:
        connection.sendall(head("POST", "/v1/imports", Content_Length=513 * MIB, Expect="100-continue"))
        reply = read_reply(connection)
    assert reply.status == 413 and "512 MiB" in reply["detail"]


def test_a_client_that_sends_without_asking_still_hears_why(daemon, api):
    assert "128 MiB" in api.put("/v1/rigs/big", b" " * (129 * MIB), expect=413)["detail"]
    assert SANITIZED or daemon.memory("VmHWM") < 64 * MIB
    api.put("/v1/rigs/arm", ARM)


def test_a_chunked_body_is_limited_too(daemon, api):
    with connect(daemon.port) as connection:
        connection.sendall(head("PUT", "/v1/rigs/big", Transfer_Encoding="chunked"))
        for _ in range(129):
            connection.sendall(b"%x\r\n%s\r\n" % (MIB, b" " * MIB))
        connection.sendall(b"0\r\n\r\n")
        assert read_reply(connection).status == 413
    assert gauge(api, "bytes_in_hand") == 0


def test_large_uploads_share_one_total(daemon, api):
    uploads = [connect(daemon.port) for _ in range(3)]
    for upload in uploads[:2]:
        upload.sendall(head("POST", "/v1/imports", Content_Length=500 * MIB))
    wait_until(lambda: gauge(api, "bytes_in_hand") == 1000 * MIB)
    uploads[2].sendall(head("POST", "/v1/imports", Content_Length=500 * MIB, Expect="100-continue"))
    reply = read_reply(uploads[2])
    assert (reply.status, reply.headers["Retry-After"]) == (503, "1")
    api.put("/v1/rigs/arm", ARM)
    for upload in uploads:
        upload.close()
    wait_until(lambda: gauge(api, "bytes_in_hand") == 0)


def test_a_download_counts_towards_that_total(daemon, api):
    api.put("/v1/rigs/big", {**ARM, "meta": "x" * MIB})
    uploads = [connect(daemon.port) for _ in range(2)]
    for upload in uploads:
        upload.sendall(head("POST", "/v1/imports", Content_Length=512 * MIB))
    wait_until(lambda: gauge(api, "bytes_in_hand") == 1024 * MIB)
    api.get("/v1/rigs/big", expect=503)
    uploads.pop().close()
    wait_until(lambda: gauge(api, "bytes_in_hand") == 512 * MIB)
    api.get("/v1/rigs/big")
    uploads.pop().close()


@pytest.mark.skipif(not LONG, reason="takes a gigabyte; set SPLITPIN_LONG")
def test_json_that_swells_when_parsed_meets_a_cap(daemon, api):
    assert "memory" in api.put("/v1/clips/big", b'{"meta":[' + b"{}," * (40 * MIB) + b"{}]}", expect=413)["detail"]
    assert SANITIZED or daemon.memory("VmHWM") < 1300 * MIB


@pytest.mark.parametrize("parts, status, cause", [
    ([{"path": f"P{number}"} for number in range(10001)], 413, "10000 parts"),
    ([{"path": "/".join("a" * depth)} for depth in range(1, 258)], 413, "256 names"),
    ([{"path": "A", "x": 1e10}], 422, "1000000000"),
    ([{"path": "/".join("a" * depth), "scaleX": 1e9} for depth in range(1, 50)], 422, "scales"),
], ids=["parts", "depth", "coordinate", "overflow"])
def test_rigs_past_a_limit(demo, parts, status, cause):
    assert cause in demo.post("/v1/solve/pose", {"rig": {"parts": parts}}, expect=status)["detail"]


def test_a_rig_at_the_limits_is_posed(demo):
    parts = [{"path": "/".join("a" * depth), "x": 1} for depth in range(1, 257)]
    parts += [{"path": f"P{number}"} for number in range(10000 - len(parts))]
    world = demo.post("/v1/solve/pose", {"rig": {"parts": parts}}, check=False)["world"]
    assert len(world) == 10001 and world["/".join("a" * 256)][4] == 256


def test_idle_and_trickling_connections_are_closed(tmp_path):
    with Daemon(tmp_path / "db", "--idle-timeout", 1) as daemon:
        idle, in_headers, in_body = (connect(daemon.port) for _ in range(3))
        in_headers.sendall(b"GET /healthz HTTP/1.1\r\nSlow: ")
        in_body.sendall(head("PUT", "/v1/rigs/slow", Content_Length=100000))
        trickling = [in_headers, in_body]
        for _ in range(1000):
            ended = select.select(trickling, [], [], 0.1)[0]
            trickling = [each for each in trickling if each not in ended]
            if not trickling:
                break
            for each in trickling:
                each.send(b" ")
        assert not trickling and all(is_closed(each) for each in (idle, in_headers, in_body))


def test_a_connection_past_the_limit_is_told_so(daemon, api):
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    if 0 < most < 2000:
        pytest.skip("this user may not open enough files")
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    gauge(api, "connections")
    held = [connect(daemon.port) for _ in range(999)]
    wait_until(lambda: gauge(api, "connections") == 1000)
    told = subprocess.run(["curl", "-s", "--noproxy", "*", daemon.url + "/healthz"], capture_output=True, text=True)
    assert '"status":503' in told.stdout and "1000 connections" in told.stdout
    for connection in held:
        connection.close()
    wait_until(lambda: gauge(api, "connections") == 1)
