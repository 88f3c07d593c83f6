"""Host, Origin, CORS and tokens."""
import re
import stat

import pytest

from support.client import Client
from support.contract import API
from support.daemon import Daemon
from support.program import splitpin
from support.samples import ARM, ARM_DRAG

WRITER, READER = "writer-5f1c0a", "reader-77be21"
OPEN_PATHS = {"/", "/editor/{file}", "/healthz"}


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    arguments = ["--allow-origin", "https://tools.example/", "--allow-host", "studio.example"]
    with Daemon(tmp_path_factory.mktemp("plain") / "db", *arguments) as running:
        yield running.api


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locked")
    (folder / "tokens").write_bytes(f"\ufeff# the team\r\n{WRITER}\r\n\r\n  {READER}\tread-only # CI\r\n".encode())
    with Daemon(folder / "db", "--token-file", folder / "tokens", "--log-requests", token=WRITER) as running:
        yield running


@pytest.mark.parametrize("header, text, status", [
    ("Host", "localhost:7745", 200), ("Host", "LOCALHOST", 200), ("Host", "[::1]:80", 200), ("Host", "192.0.2.1", 200),
    ("Host", "studio.example:7745", 200), ("Host", "other.example", 403), ("Host", "localhost.other.example", 403),
    ("Host", "127.0.0.1.other.example", 403), ("Host", "localhost:80@other.example", 403),
    ("Origin", "http://localhost:3000", 200), ("Origin", "https://127.0.0.2", 200), ("Origin", "http://[::1]:1", 200),
    ("Origin", "https://tools.example", 200), ("Origin", "http://tools.example", 403), ("Origin", "null", 403),
    ("Origin", "https://tools.example.other.example", 403), ("Origin", "http://127.other.example", 403),
    ("Origin", "http://192.0.2.1", 403),
])
def test_hosts_and_origins(plain, header, text, status):
    reply = plain.get("/v1/rigs", headers={header: text}, expect=status)
    assert reply.headers["Access-Control-Allow-Origin"] == (text if (header, status) == ("Origin", 200) else None)


def test_its_own_origin_is_allowed(plain):
    plain.get("/v1/rigs", headers={"Host": "studio.example:8443", "Origin": "https://studio.example:8443"})


def test_a_refused_page_stores_nothing(plain):
    plain.put("/v1/rigs/arm", ARM, headers={"Origin": "https://other.example"}, expect=403)
    plain.get("/v1/rigs/arm", expect=404)


def test_a_preflight_needs_no_token(locked):
    asking = {"Origin": "http://localhost:3000", "Access-Control-Request-Method": "PUT"}
    headers = Client(locked.port).request("OPTIONS", "/v1/rigs/arm", headers=asking, expect=204).headers
    assert headers["Access-Control-Allow-Origin"] == "http://localhost:3000"
    assert "PUT" in headers["Access-Control-Allow-Methods"]
    assert {"Authorization", "If-Match"} <= set(headers["Access-Control-Allow-Headers"].split(", "))
    Client(locked.port).request("OPTIONS", "/v1/rigs/arm", headers={**asking, "Origin": "http://a.example"}, expect=403)


def test_every_route_asks_for_what_it_does(locked):
    nobody, reader = Client(locked.port), Client(locked.port, READER)
    for template, item in API["paths"].items():
        path = re.sub(r"\{\w+\}", "1", template.replace("{op}", "drag"))
        for method in {"get", "put", "post", "delete"} & set(item):
            refused = nobody.request(method.upper(), path, expect=(200, 401, 404))
            assert (refused.status == 401) == (template not in OPEN_PATHS), template
            writes = method != "get" and "{op}" not in template and "/solve/" not in template
            status = reader.request(method.upper(), path + "?unknown=1", expect=(200, 403, 404, 422)).status
            assert (status == 403) == writes, (method, template)


def test_tokens(locked):
    locked.api.put("/v1/rigs/arm", ARM, headers={"Host": "any.example"})
    reader = Client(locked.port, READER)
    assert reader.post("/v1/rigs/arm/drag", ARM_DRAG)["reached"]
    assert (reader.get("/v1/access")["write"], locked.api.get("/v1/access")["write"]) == (False, True)
    for wrong in (WRITER[:-1], WRITER + "0", "read-only", "#", " "):
        assert Client(locked.port, wrong).get("/v1/rigs", expect=401).headers["WWW-Authenticate"] == "Bearer"
    locked.api.get("/v1/rigs", token=WRITER, expect=422)
    assert " PUT /v1/rigs/arm 201 " in locked.log()
    assert WRITER[:-1] not in locked.log() and READER not in locked.log()


@pytest.mark.parametrize("content, cause", [
    (b"# ours\rs3cret\r\ns3cret\r", "line 3 is listed twice"),
    (b"", "no token"), (b"s3cret readonyl\n", "line 1"), (b"s3cret\ns3cret read-only\n", "twice"),
    (b"read-only\n", "line 1"), ("s3cret\n".encode("utf-16"), "UTF-8"),
])
def test_a_doubtful_token_file_is_refused(tmp_path, content, cause):
    (tmp_path / "tokens").write_bytes(content)
    message = splitpin("serve", "--db", tmp_path / "db", "--token-file", tmp_path / "tokens", expect=1).stderr
    assert cause in message and "s3cret" not in message


def test_a_wider_bind_needs_a_token(tmp_path):
    assert "--token-file" in splitpin("serve", "--db", tmp_path / "db", "--bind", "0.0.0.0", expect=2).stderr
    assert not (tmp_path / "db").exists()


def test_a_token_is_made_once_and_kept_private(tmp_path):
    file = tmp_path / "new/tokens"
    with Daemon(tmp_path / "db", env={"SPLITPIN_TOKEN_FILE": file, "SPLITPIN_CREATE_TOKEN": "true"}) as daemon:
        token = file.read_text().strip()
        assert len(token) == 48 and token not in daemon.log() and stat.S_IMODE(file.stat().st_mode) == 0o600
        daemon.restart()
        daemon.api.get("/v1/rigs", expect=401)
        Client(daemon.port, token).put("/v1/rigs/arm", ARM)
