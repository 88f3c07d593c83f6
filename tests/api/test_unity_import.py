"""What an import makes of Unity's prefabs, controllers and clips."""
import pytest

from support.client import quote
from support.program import FIXTURES, splitpin
from support.unity import (BINARY_ASSET, LFS_POINTER, Prefab, Project, anim, controller, guid, importer,
                           override_controller, png, ref, sorting_layers)


class Imported:
    """Documents are named by their paths below Assets."""

    def __init__(self, api, reply):
        self.api, self.reply = api, reply
        self.ids = {item["source"].removeprefix("Assets/"): item["id"] for item in reply["rigs"] + reply["clips"]}

    def parts(self, prefab):
        return {part["path"]: part for part in self.api.get(f"/v1/rigs/{quote(self.ids[prefab])}")["parts"]}

    def clip(self, name):
        return self.api.get(f"/v1/clips/{quote(self.ids[name])}").json

    def joined(self, name):
        clip = self.clip(name)
        return next((path for path, rig in self.ids.items() if rig == clip.get("rig")), None), clip.get("root", "")

    def solve(self, prefab, op="pose", clip=None, **request):
        base = {"clip": self.ids[clip]} if clip else {}
        return self.api.post(f"/v1/rigs/{quote(self.ids[prefab])}/{op}", {**base, **request}, check=False).json

    def says(self, *words, among="warnings"):
        return any(all(word in str(message) for word in words) for message in self.reply[among])


@pytest.fixture
def send(server, request):
    api = server.api
    return lambda project: Imported(api, api.post("/v1/imports", project.zipped(), project=request.node.name))


def skeleton(project, paths, first_id=100):
    """A prefab of `paths`. A name that ends in * shows a sprite, and one in v points down instead of sideways."""
    prefab, picture = Prefab(first_id), project.picture("part.png")
    objects = {"": prefab.add("Root")}
    for path in paths:
        above = ""
        for step in path.split("/"):
            name = step.rstrip("*").removesuffix(" v")
            here = f"{above}/{name}".lstrip("/")
            if here not in objects:
                at = (0.1, -1) if step.rstrip("*").endswith(" v") else (1, 0.3 * (-1) ** here.count("/"))
                objects[here] = prefab.add(name, objects[above], at, sprite=step.endswith("*") and picture)
            above = here
    return prefab, objects


def moving(*paths):
    return anim(position={path: [(0, (1, 2, 0))] for path in paths})


def test_nested_prefabs_and_variants_take_their_overrides(send):
    project = Project()
    steel, gold = project.picture("steel.png"), project.picture("gold.png", 30, 10)
    sword = Prefab()
    grip = sword.add("Sword", sprite=steel)
    gem, tassel = sword.add("Gem", grip, (0, 1), sprite=steel), sword.add("Tassel", grip)
    sword.add("Knot", tassel)
    knight = Prefab()
    root = knight.add("Knight")
    left = knight.instance("Sword.prefab", root, [(grip, "m_Name", "Left"), (grip + 1, "m_LocalPosition.x", -2)],
                           removed_components=[gem + 2], removed_objects=[tassel])
    right = knight.instance("Sword.prefab", root, [(grip + 1, "m_LocalPosition.x", 2), (gem, "m_IsActive", 0),
                                                   (999, "m_Name", "stale"), (grip + 2, "m_Color.g", 0.5)])
    knight.add("Spark", knight.stand_in(left, "Sword.prefab", gem), (0, 3))
    king = Prefab()
    base = king.instance("Knight.prefab", None, [(right ^ (grip + 2), "m_Sprite", gold),
                                                 (root + 1, "m_LocalScale.y", 2)])
    king.component(king.stand_in(base, "Knight.prefab", root), 212, "SpriteRenderer", {"m_Sprite": gold, "m_FlipX": 1})
    result = send(project.add("Sword.prefab", sword).add("Knight.prefab", knight).add("King.prefab", king))

    parts = result.parts("King.prefab")
    assert list(parts) == ["", "Left", "Left/Gem", "Left/Gem/Spark", "Sword", "Sword/Gem", "Sword/Tassel",
                           "Sword/Tassel/Knot"]
    posed = result.solve("King.prefab", draw=True)
    assert posed["world"]["Left/Gem/Spark"] == [1, 0, 0, 2, -2, 8]
    assert [(item["path"], item["sprite"][:32], item["tint"][1]) for item in posed["draw"]] == [
        ("", guid("gold.png"), 1), ("Left", guid("steel.png"), 1), ("Sword", guid("gold.png"), 0.5)]
    assert parts[""]["flipX"] and parts["Sword"]["origin"]["fileID"] == str(base ^ right ^ grip)
    assert result.reply["warnings"] == []


def holder(*nested):
    prefab = Prefab()
    root = prefab.add("Holder")
    for path in nested:
        prefab.instance(path, root)
    return prefab


def test_prefabs_past_a_limit_are_refused_and_the_rest_import(send):
    project = Project().add("Self.prefab", holder("Self.prefab"))
    project.add("A.prefab", holder("B.prefab")).add("B.prefab", holder("A.prefab"))
    for level in range(66):
        project.add(f"Deep{65 - level:02}.prefab", holder(*[f"Deep{66 - level:02}.prefab"] * min(level, 1)))
    project.add("Wide0.prefab", holder()).add("Wide1.prefab", holder(*["Wide0.prefab"] * 100))
    project.add("Wide2.prefab", holder(*["Wide1.prefab"] * 100)).add("Wide3.prefab", holder(*["Wide2.prefab"] * 100))
    tall, tip = Prefab(), None
    for _ in range(258):
        tip = tall.add("a", tip)
    result = send(project.add("Tall.prefab", tall))
    refused = {"Self": "contains itself", "A": "contains itself", "B": "contains itself", "Deep00": "64 deep",
               "Wide2": "10000 objects", "Wide3": "10000 objects", "Tall": "256 deep"}
    assert all(result.says(f"{name}.prefab", words, among="errors") for name, words in refused.items())
    assert len(result.reply["errors"]) == len(refused) and len(result.parts("Deep01.prefab")) == 65


def test_what_is_missing_or_unreadable_is_named(send):
    project = Project().add("Binary.prefab", BINARY_ASSET).add("Hero.psb", b"8BPS", "ScriptedImporter:\n")
    project.add("lfs.png", LFS_POINTER, importer()).add("Binary.controller", BINARY_ASSET)
    prefab = holder("Gone.prefab", "Binary.prefab")
    prefab.add("Eye", 110, sprite=ref("gone.png"))
    prefab.add("Ear", 110, sprite=ref("lfs.png"))
    prefab.animator(110, "Binary.controller")
    variant = Prefab()
    variant.instance("Hero.psb")
    result = send(project.add("Holder.prefab", prefab).add("Variant.prefab", variant).add("a.anim", moving("Eye")))
    assert list(result.parts("Holder.prefab")) == ["", "Eye", "Ear"]
    assert result.says("Holder.prefab", guid("Gone.prefab")) and result.says("Binary.prefab", "Force Text")
    assert result.says("Holder.prefab", guid("gone.png")) and result.says("Binary.controller", "Force Text")
    assert result.says("lfs.png", "git lfs pull") or result.says("lfs.png", "git lfs pull", among="errors")
    assert result.says("Binary.prefab", "Force Text", among="errors")
    assert result.says("Variant.prefab", "Hero.psb", "Unpack Completely", among="errors")
    assert result.joined("a.anim") == ("Holder.prefab", "")


def test_every_object_gets_a_path_of_its_own(send):
    prefab = Prefab()
    root = prefab.add("Root")
    for place, name in enumerate(["Bit", "Bit", "Bit [2]", "Bit", "a/b", "", "'007'", "no", '"\\u982D"']):
        prefab.add(name, root, (place, 0))
    prefab.document(1001, 100100000, "\nPrefab:\n  m_Modification:\n    m_TransformParent: {fileID: 0}\n"
                    "    m_Modifications: []\n  m_ParentPrefab: {fileID: 0}\n  m_IsPrefabParent: 1\n")
    result = send(Project().add("P.prefab", prefab))
    assert [(path, part.get("x", 0)) for path, part in result.parts("P.prefab").items()][1:] == list(zip(
        ["Bit", "Bit [2]", "Bit [2] [2]", "Bit [3]", "a_b", "(unnamed)", "007", "no", "頭"], range(9)))
    assert result.says("renamed", "'Bit [3]'")


def test_half_turns_mirror_and_other_tilts_are_flattened(send):
    prefab = Prefab()
    root = prefab.add("Root")
    for name, turn in {"y": (0, 180, 30), "x": (180, 0, 30), "both": (180, 180, 30), "tilt": (20, 10, 30)}.items():
        prefab.add(name, root, turn=turn, scale=(2, 1, 1))
    clip = anim(euler={"y": [(0, (0, 0, 30))], "x": [(0, (0, 0, 0)), (1, (0, 180, 0))]},
                scale={"both": [(0, (4, 1, 1))]})
    result = send(Project().add("P.prefab", prefab).add("a.anim", clip))
    cos = 3 ** 0.5 / 2
    rest, played = (result.solve("P.prefab", **base)["world"] for base in ({}, {"clip": "a.anim", "time": 0.6}))
    got = [rest["y"], rest["x"], rest["both"], rest["tilt"], played["y"], played["x"], played["both"]]
    wanted = [[-2 * cos, 1, 0.5, cos], [2 * cos, -1, -0.5, -cos], [-2 * cos, -1, 0.5, -cos], [2 * cos, 1, -0.5, cos],
              [2 * cos, 1, -0.5, cos], [-2, 0, 0, 1], [-4 * cos, -2, 0.5, -cos]]
    assert [matrix[:4] for matrix in got] == [pytest.approx(matrix, abs=1e-6) for matrix in wanted]
    assert result.says("P.prefab", "turns 'tilt' out of") and result.says("a.anim", "turns 'x' out of")


@pytest.mark.parametrize("settings", [True, False])
def test_draw_order_ranks_layers_then_order_then_depth_and_keeps_groups_together(send, settings):
    project, prefab = Project(), Prefab()
    picture, root = project.picture("p.png"), prefab.add("Root")
    saved = (lambda rank: 0) if settings else (lambda rank: rank)
    if settings:
        project.files["ProjectSettings/TagManager.asset"] = sorting_layers(77, 0, 2 ** 32 - 5).encode()
    prefab.add("front", root, sprite=picture, m_SortingLayerID=-5, m_SortingLayer=saved(1), m_SortingOrder=-9)
    prefab.add("near", root, (0, 0, -1), sprite=picture, m_SortingOrder=2)
    prefab.add("far", root, (0, 0, 1), sprite=picture, m_SortingOrder=2)
    prefab.add("back", root, sprite=picture, m_SortingLayerID=77, m_SortingLayer=saved(-1), m_SortingOrder=99)
    prefab.add("off", root, sprite=picture, m_Enabled=0)
    project.add("Plain.prefab", prefab)
    group = prefab.add("group", root, sprite=picture, m_SortingOrder=50)
    prefab.component(group, 210, "SortingGroup", {"m_Enabled": 1, "m_SortingOrder": 1})
    prefab.add("under", group, sprite=picture, m_SortingOrder=40)
    result = send(project.add("Grouped.prefab", prefab))
    plain, grouped = ([item["path"] for item in result.solve(name, draw=True)["draw"]]
                      for name in ("Plain.prefab", "Grouped.prefab"))
    assert plain == ["back", "far", "near", "front"]
    assert grouped == ["back", "group/under", "group", "far", "near", "front"]


def test_a_clip_keeps_its_flags_tint_events_and_slices(send):
    project = Project().add("sheet.png", png(32, 16), importer(mode=2, slices=[("a", (4, 2, 8, 6), 3, (0, 0), 5)]))
    prefab, _ = skeleton(project, ["Eye*"])
    step = [(0, 0, "Infinity"), (0.5, 1, "Infinity")]
    floats = [("Eye", 212, name, step) for name in ("m_FlipX", "m_FlipY", "m_Enabled")] + [
        ("Eye", 1, "m_IsActive", step), ("Eye", 212, "m_Color.a", [(0, 1), (1, 0)]),
        ("Eye", 4, "m_LocalPosition.y", [(0, 0, 4), (1, 4, 4)]), ("Eye", 108, "m_Enabled", step)]
    clip = anim({"Eye": [(0, ref("sheet.png", 5))]}, floats=floats, events=[(1.1, "Land")], length=1.1, loop=1)
    result = send(project.add("P.prefab", prefab).add("a.anim", clip))
    early, late = (result.solve("P.prefab", clip="a.anim", time=time)["pose"]["Eye"] for time in (0.25, 0.5))
    assert all((early[flag], late[flag]) == (False, True) for flag in ("flipX", "flipY", "drawn", "visible"))
    assert early["tint"] == pytest.approx([1, 1, 1, 0.84375], abs=2e-3) and (early["x"], early["y"]) == (1, 1)
    stored = result.clip("a.anim")
    assert (stored["length"], stored["loop"], stored["events"]) == (1.1, True, [{"time": 1.1, "name": "Land"}])
    sprite = stored["sprites"][f"{guid('sheet.png')}:5"]
    assert (sprite["rect"], sprite["pivot"], sprite["name"]) == ([4, 8, 8, 6], [1, 1], "a")
    assert result.says("a.anim", "'m_Enabled' are not evaluated")


def test_a_controller_joins_its_clips_and_fills_the_switch_lists(send):
    project = Project()
    shut, wink = project.picture("shut.png"), project.picture("wink.png")
    for name in ("Cat", "Dog"):
        prefab, objects = skeleton(project, ["Model/Eye*"])
        animator = prefab.animator(objects["Model"], f"{name}.controller")
        project.add(f"{name}.prefab", prefab)
    puppy = Prefab()
    puppy.instance("Dog.prefab", None, [(animator, "m_Controller", ref("Puppy.overrideController", 22100000))])
    legacy, objects = skeleton(project, ["Eye"])
    legacy.component(objects[""], 111, "Animation", {"m_Animations": f"\n  - {ref('old.anim', 7400000)}"})
    project.add("Puppy.prefab", puppy).add("Legacy.prefab", legacy).add("A level.prefab", holder("Dog.prefab"))
    project.add("Cat.controller", controller("blink.anim", blended=["wink.anim"]))
    project.add("Dog.controller", controller("bark.anim", "sit.anim"))
    project.add("Puppy.overrideController", override_controller("Dog.controller", {"bark.anim": "yap.anim"}))
    project.add("blink.anim", anim({"Eye": [(0, shut), (1, ref("part.png")), (2, shut)]}))
    project.add("wink.anim", anim({"Eye": [(0, wink), (1, ref(None)), (2, ref("gone.png"))]}))
    for name in ("bark", "sit", "yap", "old"):
        project.add(f"{name}.anim", moving("Eye"))
    result = send(project)
    assert {name: result.joined(f"{name}.anim") for name in ("blink", "wink", "bark", "sit", "yap", "old")} == {
        "blink": ("Cat.prefab", "Model"), "wink": ("Cat.prefab", "Model"), "bark": ("Dog.prefab", "Model"),
        "sit": ("Dog.prefab", "Model"), "yap": ("Puppy.prefab", "Model"), "old": ("Legacy.prefab", "")}
    assert [sprite[:32] for sprite in result.parts("Cat.prefab")["Model/Eye"]["switch"]] == [
        guid("part.png"), guid("shut.png"), guid("wink.png")]


def test_importing_a_prefab_sends_what_it_refers_to(daemon):
    splitpin("import", FIXTURES / "unity/Assets/Knight.prefab", "--server", daemon.url)
    rigs, clips = ([item["id"] for item in daemon.api.get(f"/v1/{kind}")["items"]] for kind in ("rigs", "clips"))
    assert [name.split("/")[-1].split(".")[0] for name in rigs + clips] == ["Knight", "Swing"]
    rig = daemon.api.get(f"/v1/rigs/{quote(rigs[0])}")
    assert "Hips/Arm/Hand/Sword" in [part["path"] for part in rig["parts"]]
    assert len(rig["sprites"]) == 3 and all("image" in sprite for sprite in rig["sprites"].values())


def test_without_a_controller_the_one_best_fit_is_joined(send):
    project = Project()
    project.add("Cat.prefab", skeleton(project, ["Body/Tail", "Body/Paw"])[0])
    project.add("Bird.prefab", skeleton(project, ["Body*/Wing"])[0])
    kitten = Prefab()
    kitten.instance("Cat.prefab")
    project.add("Kitten.prefab", kitten).add("wag.anim", moving("Body", "Body/Tail")).add("bob.anim", moving("Body"))
    project.add("swim.anim", moving("Body/Wing", "Fin", "Gill")).add("spin.anim", moving(""))
    result = send(project.add("moult.anim", anim({"Body": [(0, ref("part.png"))]})))
    assert [result.joined(f"{name}.anim")[0] for name in ("wag", "moult", "bob", "swim", "spin")] == [
        "Cat.prefab", "Bird.prefab", None, None, None]
    assert result.says("bob.anim", "Cat.prefab", "Bird.prefab") and result.says("swim.anim", "Bird.prefab")
    assert not result.says("spin.anim")


def test_a_path_that_many_prefabs_share_joins_none_of_them(send):
    project = Project()
    for number in range(70):
        prefab, objects = skeleton(project, ["Body", f"Badge{number}"])
        if number in (0, 69):
            prefab.animator(objects[""])
        project.add(f"P{number:02}.prefab", prefab)
    result = send(project.add("bob.anim", moving("Body")).add("own.anim", moving("Body", "Badge68")))
    assert (result.joined("bob.anim")[0], result.joined("own.anim")[0]) == (None, "P68.prefab")


# Each gives the parts that are not plain, as name:role; ! marks a pinned one, and = one that is fixed.
BODIES = {
    "sprites as bones": (
        ["Hips*/Chest*/Neck*/Head*/Eye*", "Hips/Chest/Shoulder.L/UpperArm*/Forearm*/Hand*/Sword*",
         "Hips/Thigh v*/Shin v*/Foot v*/Shoe*", "Hips/Tail1*/Tail2*/Tail3*", "Ground Check", "Hand Target"],
        "Hips:trunk Chest:spine Neck:spine Head:anchor Shoulder.L:limb UpperArm:limb Forearm:limb Hand:anchor "
        "Thigh:limb Shin:limb Foot:anchor! Tail1:spine Tail2:spine Tail3:anchor"),
    "bones with pictures": (
        ["Rig/Body/BodySprite*", "Rig/Body/Arm/gfx*", "Rig/Body/Arm/LowerArm/lower_arm*",
         "Rig/Body/Arm/LowerArm/b7/hand*", "Rig/Body/Head/Face*", "Rig/Body/Leg v/Knee v/end v"],
        "Body:trunk Arm:limb LowerArm:limb b7:anchor Head:limb Leg:limb Knee:limb end:anchor!"),
    "pivots over sprites": (
        ["Body*/ArmPivot/Arm*/ElbowPivot/Forearm*/Hand*"],
        "Body:trunk ArmPivot:limb Arm:limb= ElbowPivot:limb Forearm:limb= Hand:anchor"),
    "shape alone": (
        ["bone_1/bone_2/bone_3/bone_4", "bone_1/bone_5 v/bone_6 v/bone_7 v", "bone_1/a*/b*/c*/d*/e*"],
        "bone_1:trunk bone_2:limb bone_3:limb bone_4:anchor bone_5:limb bone_6:limb bone_7:anchor! "
        "a:spine b:spine c:spine d:spine e:anchor"),
    "scenery": (["Wall*", "Props/Crate*", "Props/Barrel*", "Spawn/Point/Marker"], ""),
}


def roles(parts):
    return " ".join(f"{path.split('/')[-1]}:{part['role']}{'!' * part.get('pinned', 0)}{'=' * part.get('fixed', 0)}"
                    for path, part in parts.items() if "role" in part)


@pytest.mark.parametrize("body", BODIES)
def test_roles_are_guessed_so_that_every_anchor_takes_a_drag(send, body):
    project = Project()
    paths, wanted = BODIES[body]
    result = send(project.add("P.prefab", skeleton(project, paths)[0]))
    parts, world = result.parts("P.prefab"), result.solve("P.prefab")["world"]
    assert roles(parts) == wanted and result.says("guessed") == bool(wanted)
    for path in (path for path, part in parts.items() if part.get("role") == "anchor"):
        above = world[path.rsplit("/", 2)[0]]
        target = [0.8 * own + 0.2 * other for own, other in zip(world[path][4:], above[4:])]
        assert result.solve("P.prefab", "drag", part=path, to=target)["reached"], path


def test_ik_and_skinning_are_reported_and_a_target_is_no_anchor(send):
    project = Project()
    prefab, objects = skeleton(project, ["root/b1/b2/tip", "Left/Foot", "Hand", "Head*"])
    prefab.script(objects["Left"], m_Chain=f"\n    m_EffectorTransform: {{fileID: {objects['root/b1/b2/tip'] + 1}}}\n"
                  f"    m_TargetTransform: {{fileID: {objects['Left/Foot'] + 1}}}\n    m_TransformCount: 3")
    prefab.script(objects["Hand"], m_Target="{fileID: 0}", m_RestoreDefaultPose=1)
    prefab.script(objects["Head"], m_RootBone="{fileID: 0}", m_BoneTransforms="\n  - {fileID: 121}")
    prefab.script(objects["root"], m_Chain=3, endTransform="{fileID: 131}", m_Text="'two\n\n    lines\n\n'")
    result = send(project.add("P.prefab", prefab))
    assert roles(result.parts("P.prefab")) == "b1:limb b2:limb tip:anchor"
    assert result.says("IK components on 'Left', 'Hand' are") and result.says("skinning on 'Head' is")
