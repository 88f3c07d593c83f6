"""Storing, listing and deleting rigs, clips and images."""
import concurrent.futures
import hashlib

import pytest

from support.client import Client, quote
from support.editing import ARM, RIG, Stored, keys, png, rig_and_clip

EVERYTHING = {
    "root": "Trunk", "length": 3.5, "frameRate": 12, "loop": True,
    "sprites": {"q\"uote\\, {é}": {"size": [1, 2], "pivot": [0.25, -5.5]}},
    "tracks": {
        "b": {"x": [{"time": 0, "value": 0.1, "ease": "smooth", "outSlope": 1e20, "outWeight": 0.25},
                    {"time": 1 / 3, "value": -1e-300, "inSlope": -2, "inWeight": 1}, {"time": 1 / 3, "value": 5}],
              "sprite": keys((0, None), (1, "q\"uote\\, {é}"), (2, "")), "flipX": keys((-1, True), (1, False))},
        "": {"tint": [{"time": 0, "value": [0, 0.5, 1, 0.1], "ease": "step"}], "bend": keys((0, -1), (1, 1))},
    },
    "events": [{"time": 1, "name": "b"}, {"time": 1, "name": "a:,\"", "meta": {"x": [1]}}, {"time": 1, "name": "b"}],
    "origin": {"project": "p", "source": "Assets/a.anim", "guid": "g", "bytes": "0" * 64},
    "meta": {"z": 9007199254740993, "parts": [{"path": "\\"}], "a": None},
}


def test_a_document_comes_back_as_it_was_put_also_after_a_restart(daemon):
    clip, rig = Stored(daemon, "/v1/clips/" + quote("a/Tête +1%")), Stored(daemon, "/v1/rigs/r")
    created = clip.put(EVERYTHING, expect=201)
    rig.put(RIG, expect=201)
    first = clip.get()
    assert first.json == EVERYTHING and first.headers["ETag"] == created.headers["ETag"] == f'"{created["revision"]}"'
    daemon.restart()
    assert clip.get().body == first.body and rig.get().json == RIG
    assert clip.put(first.body, expect=200).json == {"id": "a/Tête +1%", "revision": created["revision"],
                                                     "changed": False, "warnings": []}


def test_preconditions(demo_daemon):
    clip = Stored(demo_daemon, "/v1/clips/conditional")
    clip.put({}, headers={"If-Match": "*"}, expect=412)
    old = clip.put({}, headers={"If-None-Match": "*"}, expect=201).headers["ETag"]
    clip.put({"loop": True}, headers={"If-None-Match": "*"}, expect=412)
    tag = clip.put({"length": 1}, headers={"If-Match": f'"x,y", {old}'}, expect=200).headers["ETag"]
    for stale in (old, "W/" + tag, '"*"', '"', tag[:-1] + '0"'):
        clip.put({"loop": True}, headers={"If-Match": stale}, expect=412)
    stale = {"headers": {"If-Match": old}, "expect": 412}
    clip.key(0, {"a": {"x": 1}}, **stale)
    clip.edit({"op": "set-clip", "loop": True}, **stale)
    clip.undo(**stale)
    clip.delete(**stale)
    clip.get(**stale)
    assert clip.get(headers={"If-None-Match": "W/" + tag}, expect=304).headers["ETag"] == tag
    assert clip.get(headers={"If-None-Match": old}, expect=200).headers["ETag"] == tag
    clip.delete(headers={"If-Match": tag.strip('"')}, expect=204)
    assert clip.put({}, expect=201).headers["ETag"] not in (old, tag)


@pytest.mark.parametrize("url, body, status, pointer", [
    ("/v1/clips/refused", b"", 400, None),
    ("/v1/clips/refused", b"{", 400, None),
    ("/v1/clips/refused", {"lenght": 1}, 422, "/lenght"),
    ("/v1/clips/refused", {"rig": "nobody"}, 422, "/rig"),
    ("/v1/clips/refused", {"sprites": {"a/b": {"size": [1, 1], "image": "0" * 64}}}, 422, "/sprites/a~1b/image"),
    ("/v1/rigs/refused", {"parts": [{"path": "a/b"}]}, 422, "/parts/0/path"),
    ("/v1/rigs/refused", {"parts": [], "sprites": {"a": {"size": [1, 1], "image": "a.png"}}}, 422, "/sprites/a/image"),
    ("/v1/rigs/a%0Ab", RIG, 422, None),
])
def test_a_refused_document_stores_nothing(demo, url, body, status, pointer):
    assert demo.put(url, body, expect=status).json.get("pointer") == pointer
    demo.get(url + "/revisions", expect=(404, 422))


def test_lists_are_paged_and_filtered(api):
    api.put("/v1/rigs/r", RIG)
    names = ["a", "a%", "a/1", "a/2", "a/é", "a_", "b", "gone"]
    for name in reversed(names):
        api.put("/v1/clips/" + quote(name), {"rig": "r"} if "/" in name else {})
    api.delete("/v1/clips/gone")

    def listed(**query):
        page = api.get("/v1/clips", **query)
        rest = listed(**{**query, "after": page["next"]}) if page["next"] else []
        return [item["id"] for item in page["items"]] + rest

    assert listed() == listed(limit=1) == listed(limit=7) == names[:-1]
    assert listed(prefix="a/", limit=2) == listed(rig="r", limit=2) == ["a/1", "a/2", "a/é"]
    assert listed(prefix="a%") == ["a%"] and listed(prefix="A") == [] and listed(prefix="b", after="a") == ["b"]
    assert api.get("/v1/rigs").json == {"items": [{"id": "r", "revision": 1}], "next": None}
    api.get("/v1/rigs", rig="r", expect=422)


def test_a_rig_stays_while_a_clip_uses_it(demo_daemon):
    rig, clip = rig_and_clip(demo_daemon, "used")
    (warning,) = clip.put({"rig": "used", "tracks": {"Wing": {"x": keys((0, 1)), "y": keys((0, 1))}}})["warnings"]
    assert "'Wing'" in warning and clip.track("Wing", "x")
    assert "'used'" in rig.delete(expect=409)["detail"]
    clip.delete(expect=204)
    rig.delete(expect=204)
    rig.delete(expect=404)
    assert "undo" in rig.get(expect=404)["detail"]


def test_images(demo):
    picture = png(7)
    name = hashlib.sha256(picture).hexdigest()
    assert demo.post("/v1/images", picture, expect=201).json == {"sha256": name, "size": [2, 3]}
    demo.post("/v1/images", picture, expect=200)
    fetched = demo.get("/v1/images/" + name)
    assert fetched.body == picture and fetched.headers["Content-Type"] == "image/png"
    demo.put("/v1/clips/pictured", {"sprites": {"a": {"size": [2, 3], "image": name}}})
    for bad in (b"", b"GIF89a", picture[:45]):
        demo.post("/v1/images", bad, expect=(400, 422))
        demo.get("/v1/images/" + hashlib.sha256(bad).hexdigest(), expect=404)


def test_people_keying_at_once_all_land(demo_daemon):
    _, clip = rig_and_clip(demo_daemon, "crowd")

    def animate(name):
        client = Client(demo_daemon.port)
        return [client.post(clip.url + "/keys", {"time": time, "pose": {ARM: {name: time}}}, check=False)["revision"]
                for time in range(10)]

    with concurrent.futures.ThreadPoolExecutor() as pool:
        revisions = sum(pool.map(animate, ("x", "y", "scaleX")), [])
    assert len(set(revisions)) == 30
    for name in ("x", "y", "scaleX"):
        assert clip.track(ARM, name) == keys(*((time, time) for time in range(10)))
