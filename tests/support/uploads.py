"""A small Unity project as a table of paths and contents, and the archives that carry such tables."""
import io
import tarfile
import zipfile

from bench.unity_project import HEADER, SINGLE_ID, clip_text, guid_of, picture_meta, plain_meta, png
from support import aseprite

WALK, HERO, SHEET = "Assets/Clips/Walk.anim", "Assets/Hero.prefab", "Assets/Art/hero.png"
PARTS = {"Body": 1, "Body/Arm": 2, "Body/Arm/Forearm": 3, "Body/Arm/Forearm/Hand": 4}


def prefab(parts=PARTS, x=None):
    """`parts` gives each path its number, which is its identity. The root has the sprite and the Animator."""
    numbers, text = {"": 0, **parts}, HEADER
    for path, number in numbers.items():
        parent, _, name = path.rpartition("/")
        children = ", ".join(f"{{fileID: {400 + n}}}" for p, n in parts.items() if p.rpartition("/")[0] == path)
        text += (f"--- !u!1 &{100 + number}\nGameObject:\n  m_Name: {name or 'Hero'}\n  m_IsActive: 1\n"
                 f"--- !u!4 &{400 + number}\nTransform:\n  m_GameObject: {{fileID: {100 + number}}}\n"
                 f"  m_LocalPosition: {{x: {(x or {}).get(path, 1 if path else 0)}, y: 0, z: 0}}\n"
                 f"  m_Children: [{children}]\n  m_Father: {{fileID: {400 + numbers[parent] if path else 0}}}\n")
    return (f"{text}--- !u!212 &21200\nSpriteRenderer:\n  m_GameObject: {{fileID: 100}}\n  m_Enabled: 1\n"
            f"  m_Sprite: {{fileID: {SINGLE_ID}, guid: {guid_of('sheet')}, type: 3}}\n"
            "--- !u!95 &9500\nAnimator:\n  m_GameObject: {fileID: 100}\n"
            f"  m_Controller: {{fileID: 9100000, guid: {guid_of('controller')}, type: 2}}\n")


def walk(swing=30, frames=(0, 1, 2)):
    return clip_text([(guid_of("sheet"), SINGLE_ID + 2 * frame) for frame in frames], {"Body/Arm": [0, swing]})


def sheet_meta(lifts=(2, 1, 1, 0)):
    """As it stands, Walk lands at index 1 and Fall at index 1, by steps of 1 and 2."""
    return picture_meta(guid_of("sheet"), slices=lifts)


def project(**changes):
    states = "".join(f"--- !u!1102 &{1102 + index}\nAnimatorState:\n  m_Name: {name}\n"
                     f"  m_Motion: {{fileID: 7400000, guid: {guid_of(name)}, type: 2}}\n"
                     for index, name in enumerate(("walk", "fall")))
    files = {
        WALK: walk(), WALK + ".meta": plain_meta(guid_of("walk")),
        "Assets/Clips/Fall.anim": walk(frames=(0, 3)), "Assets/Clips/Fall.anim.meta": plain_meta(guid_of("fall")),
        HERO: prefab(), HERO + ".meta": plain_meta(guid_of("hero")),
        "Assets/Hero.controller": f"{HEADER}--- !u!91 &9100000\nAnimatorController:\n  m_Name: Hero\n{states}",
        "Assets/Hero.controller.meta": plain_meta(guid_of("controller")),
        SHEET: png(64, 16), SHEET + ".meta": sheet_meta(),
    }
    return {**files, **changes}


def blob_sprite(colour=255, tags=("idle", "hop")):
    """An Aseprite file whose one pixel drops a row in its second frame."""
    frames = [[aseprite.cel([[(colour, 0, 0, 255)]], at=(0, min(row, 1)))] for row in range(3)]
    frames[0] = [aseprite.layer(), aseprite.tags(*((tag, 0, 2, "forward", 0) for tag in tags))] + frames[0]
    return aseprite.sprite((4, 4), frames)


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def under(folder, files):
    return {folder + path: content for path, content in files.items()}


def write_files(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(as_bytes(content))
    return folder


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", compression) as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path), content, compression)
    return out.getvalue()


def entry(name, **fields):
    info = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(info, field, value)
    return info


def tarred(files, mode="w", extra=(), **options):
    """`extra` has entries with no content, such as links."""
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode=mode, **options) as archive:
        for path, content in files.items():
            archive.addfile(entry(path, size=len(as_bytes(content))), io.BytesIO(as_bytes(content)))
        for info in extra:
            archive.addfile(info)
    return out.getvalue()


def unitypackage(files):
    members = {}
    for path in (path for path in files if not path.endswith(".meta")):
        members |= under(f"./{guid_of(path)}/", {"asset": files[path], "asset.meta": files[path + ".meta"],
                                                 "pathname": path + "\n00", "preview.png": png(1, 1)})
    return tarred(members, "w:gz")
