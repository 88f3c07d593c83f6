"""Small animations on disk, each of a square that moves inside frames of one size."""
import hashlib
import json

from PIL import Image

SIDE = 100
DROP = [80, 60, 30, 0, 2, 0]  # the square's height above the frame's bottom, in pixels; it lands at index 3


def frame(height, alpha=255):
    picture = Image.new("RGBA", (SIDE, SIDE))
    picture.paste((200, 40, 40, alpha), (45, SIDE - height - 10, 55, SIDE - height))
    return picture


def trimmed_sheet(file, tags, heights=DROP):
    """Aseprite's JSON with trimmed frames of 100 ms, so that bounds see the fall. Every tag spans all frames."""
    frames = [{"filename": str(i), "frame": {"x": 0, "y": 0, "w": 10, "h": 10}, "rotated": False, "trimmed": True,
               "spriteSourceSize": {"x": 45, "y": SIDE - height - 10, "w": 10, "h": 10},
               "sourceSize": {"w": SIDE, "h": SIDE}, "duration": 100} for i, height in enumerate(heights)]
    spans = [{"name": tag, "from": 0, "to": len(heights) - 1, "direction": "forward"} for tag in tags]
    meta = {"app": "https://www.aseprite.org/", "image": "sheet.png", "size": {"w": 10, "h": 10}, "frameTags": spans}
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"frames": frames, "meta": meta}))
    Image.new("RGBA", (10, 10), "red").save(file.parent / "sheet.png")
    return file


def unity_clip(file, heights=DROP, events=()):
    """A clip at 10 frames a second on the path Body, with an untrimmed PNG and its .meta for each frame."""
    file.parent.mkdir(parents=True, exist_ok=True)
    keys = ""
    for i, height in enumerate(heights):
        picture = file.with_name(f"{file.stem}_{i}.png")
        guid = hashlib.md5(str(picture).encode()).hexdigest()
        frame(height).save(picture)
        picture.with_suffix(".png.meta").write_text(
            f"fileFormatVersion: 2\nguid: {guid}\nTextureImporter:\n  spriteMode: 1\n  alignment: 7\n"
            "  spritePixelsToUnits: 100\n  textureType: 8\n")
        keys += f"    - time: {i / 10}\n      value: {{fileID: 21300000, guid: {guid}, type: 3}}\n"
    marks = "".join(f"\n  - time: {time}\n    functionName: {name}" for name, time in events) or " []"
    file.write_text(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!74 &7400000\nAnimationClip:\n"
        f"  m_Name: {file.stem}\n  m_PPtrCurves:\n  - curve:\n{keys}    attribute: m_Sprite\n    path: Body\n"
        "    classID: 212\n  m_SampleRate: 10\n  m_AnimationClipSettings:\n    m_StartTime: 0\n"
        f"    m_StopTime: {len(heights) / 10}\n    m_LoopTime: 0\n  m_Events:{marks}\n")
    return file
