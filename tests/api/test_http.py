"""Routing, problems and the server's own routes."""
import json
import re

import pytest

from support.contract import API, document_validator
from support.program import TOP
from support.samples import ARM, ARM_DRAG
from support.wire import connect, head, read_reply


def test_the_route_table_and_the_description_agree(demo):
    table = re.findall(r'\{METHOD_(\w+), "([^"]+)"', (TOP / "src/http/routes.c").read_text())
    described = [(method.upper(), path) for path, item in API["paths"].items() for method in item
                 if method != "parameters"]
    assert sorted(table) == sorted(described)
    assert demo.get("/openapi.json").json == API


def test_every_reference_in_the_description_resolves(demo):
    for reference in set(re.findall(r'"\$ref": "([^"]+)"', json.dumps(API))):
        file, _, pointer = reference.partition("#")
        node = demo.get(file.removeprefix("..")).json if file else API
        for segment in pointer.split("/")[1:]:
            node = node[segment]
        assert node


def test_the_demo_meets_the_schemas(demo):
    for kind in ("rig", "clip"):
        for item in demo.get(f"/v1/{kind}s")["items"]:
            document_validator(kind).validate(demo.get(f"/v1/{kind}s/{item['id']}", check=False).json)
    assert not document_validator("rig").is_valid({"parts": [{"path": "A", "rotaton": 1}]})


@pytest.mark.parametrize("method, target, body, status, cause", [
    ("GET", "/v1/nothing", None, 404, "/openapi.json"),
    ("POST", "/v1/solve/twist", {}, 404, "fk, ik"),
    ("GET", "/v1/clips/a/b", None, 404, "%2F"),
    ("GET", "/editor/../api/openapi.json", None, 404, "no file"),
    ("PATCH", "/v1/rigs/giant", {}, 405, "PATCH"),
    ("GET", "/v1/rigs/a%zz", None, 400, "%25"),
    ("GET", "/v1/rigs/a%2", None, 400, "%25"),
    ("GET", "/v1/rigs/giant%00", None, 422, "%00"),
    ("GET", "/v1/rigs/%FF", None, 422, "UTF-8"),
    ("GET", "/v1/rigs?prefx=a", None, 422, "'prefix'"),
    ("GET", "/v1/rigs?prefix=a&prefix=b", None, 422, "twice"),
    ("POST", "/v1/rigs/giant/pose", b'{"time": 1,\n}', 400, "line 2"),
    ("POST", "/v1/rigs/giant/pose", b'{"time": 1, "time": 2}', 400, "duplicate"),
    ("POST", "/v1/rigs/giant/pose", b'{"part": "\xe9"}', 400, "UTF-8"),
    ("POST", "/v1/rigs/giant/pose", b"[]", 422, "object"),
    ("POST", "/v1/rigs/giant/pose", b"[" * 65 + b"]" * 65, 413, "64 levels"),
    ("POST", "/v1/rigs/giant/pose", b"[" * 20000, 413, "64 levels"),
], ids=lambda each: repr(each)[:40])
def test_problems_name_their_cause(demo, method, target, body, status, cause):
    reply = demo.request(method, target, body, expect=status)
    assert cause in reply["detail"] and reply["status"] == status
    assert not reply.headers["Connection"] == "close"


def test_allow_comes_from_the_table(demo):
    assert demo.post("/v1/rigs/giant", expect=405).headers["Allow"] == "GET, HEAD, PUT, DELETE, OPTIONS"
    assert demo.request("HEAD", "/v1/rigs/giant").headers["ETag"] == demo.get("/v1/rigs/giant").headers["ETag"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_body_is_read_however_it_was_saved(demo, encoding):
    text = json.dumps({"rig": {**ARM, "meta": "tête 🦒"}, **ARM_DRAG}, ensure_ascii=False, indent=1)
    body = text.replace("\n", "\r\n").encode(encoding)
    reply = demo.post("/v1/solve/drag", body, headers={"Content-Type": "application/x-www-form-urlencoded"})
    assert reply.body == demo.post("/v1/solve/drag", {"rig": ARM, **ARM_DRAG}).body


def test_a_chunked_body_and_pipelined_requests(demo_daemon):
    body = json.dumps({"rig": ARM, **ARM_DRAG}).encode()
    chunks = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (body[:50], body[50:], b""))
    with connect(demo_daemon.port) as connection:
        connection.sendall(head("POST", "/v1/solve/drag", Transfer_Encoding="chunked") + chunks)
        assert read_reply(connection)["reached"]
        connection.sendall(head("GET", "/v1/rigs") + head("GET", "/healthz", Connection="close"))
        assert connection.makefile("rb").read().count(b"HTTP/1.1 200") == 2


def test_the_editor_is_served_under_a_strict_policy(demo):
    policy = demo.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


def test_metrics_go_by_route_template(api):
    for name in ("one", "two"):
        api.get(f"/v1/rigs/{name}", expect=404)
    api.get("/elsewhere", expect=404)
    text = api.get("/metrics").body.decode()
    assert 'splitpin_requests_total{method="GET",route="/v1/rigs/{id}",status="404"} 2\n' in text
    assert 'splitpin_request_duration_seconds_bucket{method="GET",route="/v1/rigs/{id}",le="+Inf"} 2\n' in text
    assert "two" not in text and "elsewhere" not in text
