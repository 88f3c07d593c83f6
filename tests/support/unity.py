"""Writes small Unity projects, laid out as the editor saves them."""
import hashlib
import io
import math
import struct
import zipfile
import zlib

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
SINGLE = 21300000
LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:" + "0" * 64 + "\nsize 1234\n"
BINARY_ASSET = b"\0\0\x10\x2f\0\0\x1a\xb4\0\0\0\x11\0\0\x10\x40\0\0\0\0" + b"2017.4.1f1\0"


def guid(path):
    return hashlib.md5(path.encode()).hexdigest()


def ref(path, file_id=SINGLE):
    """A reference to an object of the file at `path` below Assets; None gives the null reference."""
    return f"{{fileID: {file_id}, guid: {guid(path)},\n        type: 3}}" if path else "{fileID: 0}"


def vector(values, letters="xyzw"):
    return "{" + ", ".join(f"{letter}: {value}" for letter, value in zip(letters, values)) + "}"


def quaternion(x=0, y=0, z=0):
    """Of Unity's Euler angles."""
    (sx, cx), (sy, cy), (sz, cz) = ((math.sin(math.radians(a) / 2), math.cos(math.radians(a) / 2)) for a in (x, y, z))
    exact = (cy * sx * cz + sy * cx * sz, sy * cx * cz - cy * sx * sz, cy * cx * sz - sy * sx * cz,
             cy * cx * cz + sy * sx * sz)
    return tuple(round(value, 8) for value in exact)


def png(width, height):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = (b"\0" + b"\xc0\x60\x20\xff" * width) * height
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)) +
            chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


def importer(mode=1, alignment=0, pivot=(0.5, 0.5), unit=100, texture_type=8, tables="", slices=(), names=""):
    """`slices` are (name, rect, alignment, pivot, internalID or None)."""
    sprites = "".join(
        f"    - serializedVersion: 2\n      name: {name}\n      rect:\n        serializedVersion: 2\n" +
        "".join(f"        {key}: {value}\n" for key, value in zip(("x", "y", "width", "height"), rect)) +
        f"      alignment: {aligned}\n      pivot: {vector(at)}\n      outline:\n      - - {{x: 0, y: 1}}\n"
        "        - {x: 1, y: 0}\n      bones: []\n" + (f"      internalID: {number}\n" if number is not None else "") +
        "      weights: []\n" for name, rect, aligned, at, number in slices)
    return (f"TextureImporter:\n{tables}  mipmaps:\n    mipMapMode: 0\n  spriteMode: {mode}\n  alignment: {alignment}\n"
            f"  spritePivot: {vector(pivot)}\n  spritePixelsToUnits: {unit}\n  textureType: {texture_type}\n"
            "  platformSettings:\n  - serializedVersion: 3\n    buildTarget: DefaultTexturePlatform\n"
            "  spriteSheet:\n    serializedVersion: 2\n    sprites:" + ("\n" + sprites if slices else " []\n") +
            f"    internalID: 0\n{names}  userData: \n")


def curve_keys(keys):
    """Each is (time, value) or (time, value, slope); a value is a number or a tuple."""
    def spell(value, like):
        return vector(value if isinstance(value, tuple) else (value,) * len(like)) if isinstance(like, tuple) else value

    return "  - curve:\n      serializedVersion: 2\n      m_Curve:\n" + "".join(
        f"      - serializedVersion: 3\n        time: {time}\n        value: {spell(value, value)}\n"
        f"        inSlope: {spell(slope[0] if slope else 0, value)}\n"
        f"        outSlope: {spell(slope[0] if slope else 0, value)}\n        tangentMode: 0\n        weightedMode: 0\n"
        for time, value, *slope in keys) + "      m_PreInfinity: 2\n      m_PostInfinity: 2\n"


def anim(sprites=None, euler=None, rotation=None, position=None, scale=None, floats=(), events=(), length=1, loop=0):
    """Curves map a path to keys; sprite keys are (time, reference); `floats` are (path, class, attribute, keys)."""
    def listed(name, entries):
        return f"  {name}:\n" + "".join(entries) if entries else f"  {name}: []\n"

    def vectors(name, curves):
        return listed(name, [f"{curve_keys(keys)}    path: {path}\n" for path, keys in (curves or {}).items()])

    def bound(path, class_id, attribute):
        return f"    attribute: {attribute}\n    path: {path}\n    classID: {class_id}\n    script: {{fileID: 0}}\n"

    pointers = ["  - curve:\n" + "".join(f"    - time: {time}\n      value: {value}\n" for time, value in keys) +
                bound(path, 212, "m_Sprite") for path, keys in (sprites or {}).items()]
    return (HEADER + "--- !u!74 &7400000\nAnimationClip:\n  m_ObjectHideFlags: 0\n  m_Name: Clip\n  m_Legacy: 0\n" +
            vectors("m_RotationCurves", rotation) + "  m_CompressedRotationCurves: []\n" +
            vectors("m_EulerCurves", euler) + vectors("m_PositionCurves", position) + vectors("m_ScaleCurves", scale) +
            listed("m_FloatCurves", [curve_keys(keys) + bound(*binding) for *binding, keys in floats]) +
            listed("m_PPtrCurves", pointers) + "  m_SampleRate: 12\n  m_WrapMode: 0\n  m_AnimationClipSettings:\n"
            f"    m_StartTime: 0\n    m_StopTime: {length}\n    m_LoopTime: {loop}\n  m_EditorCurves: []\n" +
            listed("m_Events", [f"  - time: {time}\n    functionName: {name}\n    data: \n" for time, name in events]))


def controller(*clips, blended=()):
    states = "".join(f"--- !u!1102 &{i + 1}\nAnimatorState:\n  m_Name: State\n  m_Motion: {ref(clip, 7400000)}\n"
                     for i, clip in enumerate(clips))
    tree = "--- !u!206 &206\nBlendTree:\n  m_Childs:\n" + "".join(
        f"  - serializedVersion: 2\n    m_Motion: {ref(clip, 7400000)}\n    m_Threshold: 0\n" for clip in blended)
    return HEADER + "--- !u!91 &9100000\nAnimatorController:\n  m_Name: C\n" + states + (tree if blended else "")


def override_controller(base, pairs):
    return (HEADER + f"--- !u!221 &22100000\nAnimatorOverrideController:\n  m_Controller: {ref(base, 9100000)}\n"
            "  m_Clips:\n" + "".join(f"  - m_OriginalClip: {ref(old, 7400000)}\n"
                                     f"    m_OverrideClip: {ref(new, 7400000)}\n" for old, new in pairs.items()))


def sorting_layers(*ids):
    return (HEADER + "--- !u!78 &1\nTagManager:\n  layers:\n  - Default\n  - \n  m_SortingLayers:\n" +
            "".join(f"  - name: Layer\n    uniqueID: {number}\n    locked: 0\n" for number in ids))


class Prefab:
    """An object is known by its GameObject's id. Its Transform is that plus 1, and its SpriteRenderer plus 2."""

    def __init__(self, first_id=100):
        self.documents, self.children, self.next_id = [], {}, first_id

    def new_id(self):
        self.next_id += 10
        return self.next_id

    def document(self, class_id, file_id, text):
        self.documents.append((class_id, file_id, text))

    def component(self, owner, class_id, name, members, file_id=None):
        file_id = file_id or self.new_id()
        self.document(class_id, file_id, f"\n{name}:\n  m_GameObject: {{fileID: {owner}}}\n" +
                      "".join(f"  {key}: {value}\n" for key, value in members.items()))
        return file_id

    def hang(self, parent, transform):
        self.children.setdefault(parent and parent + 1, []).append(transform)
        return f"{{fileID: {parent + 1 if parent else 0}}}"

    def add(self, name, parent=None, at=(0, 0, 0), turn=(0, 0, 0), scale=(1, 1, 1), sprite=None, active=1, **renderer):
        number = self.new_id()
        self.document(1, number, f"\nGameObject:\n  m_Layer: 0\n  m_Name: {name}\n  m_IsActive: {active}\n")
        self.component(number, 4, "Transform", {
            "m_LocalRotation": vector(quaternion(*turn)), "m_LocalPosition": vector((*at, 0)[:3]),
            "m_LocalScale": vector(scale), "m_Children": "CHILDREN", "m_Father": self.hang(parent, number + 1),
            "m_LocalEulerAnglesHint": vector((12, 34, 56))}, number + 1)
        if sprite:
            self.component(number, 212, "SpriteRenderer", {"m_Enabled": 1, "m_Sprite": sprite, **renderer}, number + 2)
        return number

    def animator(self, owner, controller_path=None):
        return self.component(owner, 95, "Animator", {"m_Enabled": 1, "m_Controller": ref(controller_path, 9100000)})

    def script(self, owner, **members):
        return self.component(owner, 114, "MonoBehaviour", {"m_Script": ref("Script.cs", 11500000), **members})

    def instance(self, path, parent=None, changes=(), removed_components=(), removed_objects=(), root=110):
        """`changes` are (id in the nested prefab, property, value or reference)."""
        number = self.new_id() << 40

        def listed(ids):
            return "".join(f"\n    - {ref(path, file_id)}" for file_id in ids) or " []"

        def change(target, name, value):
            value, reference = ("", value) if str(value).startswith("{") else (value, ref(None))
            return (f"\n    - target: {ref(path, target)}\n      propertyPath: {name}\n      value: {value}\n"
                    f"      objectReference: {reference}")

        father = self.hang(parent, self.stand_in(number, path, root) + 1)
        self.document(1001, number, f"\nPrefabInstance:\n  m_Modification:\n    m_TransformParent: {father}\n"
                      f"    m_Modifications:{''.join(change(*row) for row in changes) or ' []'}\n"
                      f"    m_RemovedComponents:{listed(removed_components)}\n"
                      f"    m_RemovedGameObjects:{listed(removed_objects)}\n  m_SourcePrefab: {ref(path, 100100000)}\n")
        return number

    def stand_in(self, instance, path, source):
        """An object of this file for one of a nested prefab, to add children and components to."""
        number = self.new_id()
        for class_id, name, offset in ((1, "GameObject", 0), (4, "Transform", 1)):
            self.document(class_id, number + offset, f" stripped\n{name}:\n"
                          f"  m_CorrespondingSourceObject: {ref(path, source + offset)}\n"
                          f"  m_PrefabInstance: {{fileID: {instance}}}\n")
        return number

    def __str__(self):
        """Backwards, since Unity's documents come in no useful order."""
        def children(transform):
            return "".join(f"\n  - {{fileID: {child}}}" for child in self.children.get(transform, ())) or " []"

        return HEADER + "".join(f"--- !u!{class_id} &{file_id}" + text.replace(" CHILDREN", children(file_id))
                                for class_id, file_id, text in reversed(self.documents))


class Project:
    def __init__(self):
        self.files = {}

    def add(self, path, content, meta="DefaultImporter:\n  userData: \n"):
        self.files[f"Assets/{path}"] = content if isinstance(content, bytes) else str(content).encode()
        self.files[f"Assets/{path}.meta"] = f"fileFormatVersion: 2\nguid: {guid(path)}\n{meta}".encode()
        return self

    def picture(self, path, width=10, height=10, **settings):
        """Adds a PNG and gives the reference to its single sprite."""
        self.add(path, png(width, height), importer(**settings))
        return ref(path)

    def write(self, folder):
        for path, content in self.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
        return folder

    def zipped(self):
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as zipped:
            for path, content in self.files.items():
                zipped.writestr(path, content)
        return archive.getvalue()
