"""Revisions, undo and redo."""
import itertools
import random

import pytest

from support.editing import ARM, HAND, RIG, TAIL, Stored, keys, rig_and_clip
from support.program import LONG

names = (f"history{number}" for number in itertools.count())


@pytest.fixture
def stored(demo_daemon):
    demo_daemon.api.close()  # it may have been idle for too long
    return rig_and_clip(demo_daemon, next(names))


def test_history_outlives_a_delete_and_a_restart(daemon):
    _, clip = rig_and_clip(daemon, "a")
    original = clip.get().body
    keyed = clip.key(1, {TAIL: {"x": 1}}, headers={"Splitpin-Author": "Zo%C3%AB"})["revision"]
    edited = clip.get().body
    clip.delete()
    daemon.restart()
    first = clip.get("/revisions", limit=2)
    assert [(item["action"], item["author"], item["deleted"]) for item in first["items"]] == [
        ("delete", None, True), ("keys", "Zoë", False)]
    assert clip.get("/revisions", after=first["next"])["items"][0]["revision"] == keyed - 1
    assert clip.get(f"/revisions/{keyed}").body == edited and clip.get(f"/revisions/{keyed - 1}").body == original
    for revision, status in ((keyed + 1, 404), (1, 404), (99, 404), ("latest", 422)):
        clip.get(f"/revisions/{revision}", expect=status)
    clip.undo(keyed, expect=409)
    assert not clip.undo()["deleted"] and clip.get().body == edited
    assert clip.undo()["reverted"] == keyed and clip.get().body == original
    assert clip.undo()["deleted"]
    clip.undo(expect=409)
    daemon.restart()
    for expected in (original, edited):
        clip.redo()
        assert clip.get().body == expected
    assert clip.redo()["deleted"]
    clip.redo(expect=409)


def test_each_author_undoes_their_own_key(stored):
    _, clip = stored
    clip.key(5, {TAIL: {"x": 1}}, author="a")
    clip.key(4, {HAND: {"x": 2}}, author="b")
    clip.undo(author="a")
    assert clip.track(TAIL, "x") is None and clip.track(HAND, "x") and clip.get()["length"] == 4
    clip.undo(author="a", expect=409)
    clip.redo(author="b", expect=409)
    clip.key(6, {HAND: {"x": 3}}, author="b")
    clip.redo(author="a")
    assert clip.track(TAIL, "x") == keys((0, -0.5), (5, 1)) and clip.get()["length"] == 6
    clip.undo(author="a")
    assert clip.track(TAIL, "x") is None and clip.get()["length"] == 6


def test_the_author_may_be_in_the_body(stored):
    rig, clip = stored
    post = clip.daemon.api.post
    post(clip.url + "/keys", {"time": 1, "pose": {TAIL: {"x": 1}}, "author": "a"}, author="query")
    post(clip.url + "/edit", {"edits": [{"op": "add-event", "time": 0, "name": "go"}], "author": "b"})
    post(clip.url + "/undo", {"author": "a"})
    assert clip.track(TAIL, "x") is None and len(clip.get()["events"]) == 2
    post(clip.url + "/redo", {"author": "b"}, expect=409)
    post(clip.url + "/redo", {"author": "a"})
    assert [change["author"] for change in clip.get("/revisions")["items"]] == ["a", "a", "b", "a", None]
    post(rig.url + "/edit", {"edits": [{"op": "remove-part", "path": TAIL}], "author": "c"})
    assert rig.get("/revisions")["items"][0]["author"] == "c"
    assert post(clip.url + "/undo", {"author": "a" * 257}, expect=422)["pointer"] == "/author"


def test_naming_a_revision(stored):
    _, clip = stored
    keyed = clip.key(1, {TAIL: {"x": 1}})["revision"]
    clip.redo(keyed, expect=409)
    undone = clip.undo(keyed)["revision"]
    clip.undo(keyed, expect=409)
    clip.key(1, {HAND: {"x": 1}})
    clip.redo(expect=409)
    clip.redo(undone)
    assert clip.track(TAIL, "x")
    clip.redo(undone, expect=409)
    clip.undo(keyed)
    assert not clip.track(TAIL, "x")
    clip.redo(keyed)
    assert clip.track(TAIL, "x") and clip.track(HAND, "x")
    assert clip.undo(10 ** 9, expect=404)["pointer"] == "/revision"


def arm_key(time, value, **rest):
    return {"op": "set-key", "path": ARM, "property": "rotation", "time": time, "value": value, **rest}


def arm(**settings):
    return {"op": "set-part", "path": ARM, "set": settings}


def event(name, op="add-event"):
    return {"op": op, "time": 1, "name": name}


@pytest.mark.parametrize("kind, first, later", [
    ("clip", arm_key(0.5, 1), arm_key(1.5, 2)),
    ("clip", arm_key(0, 1), {"op": "ease-keys", "time": 0, "ease": "smooth"}),
    ("clip", {"op": "delete-keys", "time": 2}, arm_key(1, 7)),
    ("clip", event("a"), event("b")),
    ("clip", event("step", "remove-event"), arm_key(1, 7)),
    ("clip", {"op": "set-clip", "loop": True}, {"op": "set-clip", "length": 7}),
    ("rig", arm(pinned=True, x=None), arm(limits=[0, 90])),
    ("rig", arm(meta={"a": 1}), {"op": "add-part", "part": {"path": "Prop"}}),
    ("rig", {"op": "remove-part", "path": HAND}, {"op": "set-sprite", "id": "open", "set": {"pivot": [0, 0]}}),
])
def test_undo_leaves_what_later_work_alone_would_have_made(demo_daemon, kind, first, later):
    both, alone = (rig_and_clip(demo_daemon, next(names))[kind == "clip"] for _ in range(2))
    revision = both.edit(first)["revision"]
    both.edit(later)
    both.undo(revision)
    alone.edit(later)
    assert {**both.get(check=False).json, "rig": 0} == {**alone.get(check=False).json, "rig": 0}


@pytest.mark.parametrize("kind, first, later, named", [
    ("clip", arm_key(1, 1), arm_key(1, 2), "rotation key of 'Trunk/Arm' at 1"),
    ("clip", arm_key(1, 1), {"op": "retime", "scale": 3}, "at 1"),
    ("clip", {"op": "delete-keys", "time": 2}, arm_key(2, 7), "at 2"),
    ("clip", event("a"), {"op": "retime", "offset": 1}, "event"),
    ("clip", {"op": "set-clip", "length": 3}, {"op": "set-clip", "length": 4}, "'length'"),
    ("rig", arm(x=1), arm(x=2), "'x' of 'Trunk/Arm'"),
    ("rig", arm(x=1), {"op": "move-part", "path": ARM, "to": "Arm"}, "part 'Trunk/Arm'"),
    ("rig", {"op": "add-part", "part": {"path": "A"}}, {"op": "add-part", "part": {"path": "A/B"}}, "no parent"),
])
def test_later_work_in_the_way_is_named_and_kept(stored, kind, first, later, named):
    document = stored[kind == "clip"]
    revision = document.edit(first)["revision"]
    tag = document.edit(later).headers["ETag"]
    assert named in document.undo(revision, expect=409)["detail"]
    assert document.get(check=False).headers["ETag"] == tag
    document.undo()
    document.undo(revision)


def test_keys_cut_into_one_weighted_span_undo_in_either_order(stored):
    _, clip = stored
    clip.edit(arm_key(0, 0, outSlope=10, outWeight=0.6))
    clip.key(1, {ARM: {"rotation": 20}}, author="a")
    clip.key(0.5, {ARM: {"rotation": 5}}, author="b")
    clip.undo(author="a")
    assert [key["time"] for key in clip.track(ARM, "rotation")] == [0, 0.5, 2]
    clip.undo(author="b")
    assert [key["time"] for key in clip.track(ARM, "rotation")] == [0, 2]


def test_a_rename_is_undone_in_every_document_or_in_none(stored):
    rig, clip = stored
    original = clip.get().body
    renamed = rig.edit({"op": "move-part", "path": ARM, "to": "Limb"})["revision"]
    clip.key(1, {"Limb": {"x": 1}})
    assert "'Limb'" in rig.undo(renamed, expect=409)["detail"]
    clip.undo()
    clip.undo()
    assert rig.get().json == RIG and clip.get().body == original


def test_undo_keeps_clips_and_their_rigs_together(stored):
    rig, clip = stored
    rig.undo(expect=409)
    clip.delete()
    rig.delete()
    assert "deleted" in clip.undo(expect=409)["detail"]
    rig.undo()
    clip.undo()
    assert clip.track(ARM, "rotation")


def random_clip(dice):
    def track():
        return keys(*((dice.randrange(5), dice.randrange(3)) for _ in range(dice.randrange(6))))

    return {"length": dice.randrange(1, 4), "meta": dict.fromkeys(dice.sample("abc", 2), 1),
            "sprites": {name: {"size": [1, dice.randrange(2)]} for name in dice.sample("abcde", 3)},
            "tracks": {path: {"x": track(), "y": track()} for path in dice.sample("pqrs", 3)},
            "events": [{"time": dice.randrange(2), "name": dice.choice("ab")} for _ in range(dice.randrange(5))]}


def random_write(dice, clip):
    time, options = dice.randrange(10) / 2, {"expect": (200, 201, 204, 404, 422), "check": False}
    edits = [
        {"op": "set-key", "path": dice.choice("pqrs"), "property": "x", "time": time, "value": dice.random(),
         **dice.choice([{}, {"ease": "smooth"}, {"outSlope": 2, "outWeight": dice.random()}])},
        {"op": "move-keys", "time": time, "to": dice.randrange(6)},
        {"op": "delete-keys", "time": time},
        {"op": dice.choice(["add-event", "remove-event"]), "time": time, "name": "a"},
        {"op": "retime", "offset": dice.choice([-0.5, 0.5])},
        {"op": "set-clip", "length": dice.choice([None, time])},
    ]
    roll = dice.random()
    if roll < 0.04:
        clip.delete(**options)
    elif roll < 0.25:
        clip.put(random_clip(dice), **options)
    else:
        clip.edit(*dice.sample(edits, dice.randint(1, 2)), **options)


@pytest.mark.parametrize("seed", range(40 if LONG else 1))
def test_undo_and_redo_walk_a_stack_of_states(daemon, seed):
    dice, clip = random.Random(seed), Stored(daemon, "/v1/clips/walk")

    def state():
        reply = clip.get(expect=(200, 404), check=False)
        return reply.body if reply.status == 200 else None

    clip.put({})
    done, undone, versions = [None, state()], [], {}
    for step in range(900 if LONG else 250):
        roll = dice.random()
        if roll < 0.25:
            clip.undo(expect=200 if len(done) > 1 else 409, check=False)
            undone += [done.pop()] if len(done) > 1 else []
        elif roll < 0.4:
            clip.redo(expect=200 if undone else 409, check=False)
            done += [undone.pop()] if undone else []
        else:
            random_write(dice, clip)
            if (now := state()) != done[-1]:
                done, undone = done + [now], []
        if step % 100 == 99:
            daemon.restart()
        assert state() == done[-1]
        if done[-1]:
            versions[clip.get("/revisions", limit=1, check=False)["items"][0]["revision"]] = done[-1]
    for revision, expected in versions.items():
        assert clip.get(f"/revisions/{revision}", check=False).body == expected


@pytest.mark.parametrize("seed", range(20 if LONG else 1))
def test_authors_on_their_own_keys_never_meet(stored, seed):
    """They share tracks, and each has times of their own."""
    dice, (_, clip) = random.Random(seed), stored
    done, undone = {author: [{}] for author in "abc"}, {author: [] for author in "abc"}
    for step in range(120):
        author, roll = dice.choice("abc"), dice.random()
        if roll < 0.3 and len(done[author]) > 1:
            clip.undo(author=author, check=False)
            undone[author].append(done[author].pop())
        elif roll < 0.5 and undone[author]:
            clip.redo(author=author, check=False)
            done[author].append(undone[author].pop())
        else:
            time = dice.randrange(4) + ("abc".index(author) + 1) / 4
            clip.key(time, {ARM: {"rotation": step}}, author=author, check=False)
            done[author], undone[author] = done[author] + [{**done[author][-1], time: step}], []
        expected = sorted({0: 0, 2: 90, **done["a"][-1], **done["b"][-1], **done["c"][-1]}.items())
        now = clip.get(check=False)
        assert now["tracks"][ARM]["rotation"] == keys(*expected) and now["length"] >= expected[-1][0]
