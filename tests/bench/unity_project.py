#!/usr/bin/env python3
"""Writes a Unity project of any size, with files as large as those of real 2D projects.

    unity_project.py FOLDER [--clips 2000] [--assets 20000]

Real clips average 11 kB (most are 3 kB flip-books; one in five is a cut-out with curves), and pictures' .meta files
5 kB (one in five is a sliced sheet). Every asset here is a picture, the worst case, since any picture may hold a
clip's sprites. FOLDER/read.txt lists the clips and the .meta files that they refer to, for a baseline, and
FOLDER/expected.json has each clip's last moving frame on the bottom edge at a threshold of 0.1.
"""
import argparse
import functools
import hashlib
import json
import pathlib
import random
import struct
import zlib

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
SINGLE_ID = 21300000
FRAMES = 8  # in a clip
SLICES = 3 * FRAMES  # in a sheet
CELL = 16  # pixels

IMPORT_SWITCHES = """mipMapMode enableMipMap sRGBTexture linearTexture fadeOut borderMipMap mipMapsPreserveCoverage
    alphaTestReferenceValue mipMapFadeDistanceStart mipMapFadeDistanceEnd convertToNormalMap externalNormalMap
    heightScale normalMapFilter flipGreenChannel isReadable streamingMipmaps streamingMipmapsPriority vTOnly
    ignoreMipmapLimit grayScaleToAlpha generateCubemap cubemapConvolution seamlessCubemap textureFormat filterMode aniso
    mipBias wrapU wrapV wrapW nPOTScale lightmap compressionQuality spriteExtrude spriteMeshType alphaUsage
    spriteGenerateFallbackPhysicsShape alphaIsTransparency spriteTessellationDetail singleChannelComponent flipbookRows
    flipbookColumns maxTextureSizeSet compressionQualitySet textureFormatSet ignorePngGamma
    applyGammaDecoding""".split()
PLATFORM_SWITCHES = """maxTextureSize resizeAlgorithm textureFormat textureCompression compressionQuality overridden
    crunchedCompression allowsAlphaSplitting ignorePlatformSupport androidETC2FallbackOverride
    forceMaximumCompressionQuality_BC6H_BC7""".split()
CLIP_SWITCHES = """m_AdditiveReferencePoseTime m_StartTime m_OrientationOffsetY m_Level m_CycleOffset m_LoopTime
    m_HasAdditiveReferencePose m_LoopBlend m_LoopBlendOrientation m_LoopBlendPositionY m_LoopBlendPositionXZ m_Mirror
    m_KeepOriginalOrientation m_KeepOriginalPositionY m_KeepOriginalPositionXZ m_HeightFromFeet""".split()


def guid_of(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:32]


def zeroes(names: list[str], indent: int) -> str:
    return "".join(f"{' ' * indent}{name}: 0\n" for name in names)


@functools.lru_cache(maxsize=None)
def png(width: int, height: int, seed: int = 0) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    noise = random.Random(seed)
    rows = b"".join(b"\0" + noise.randbytes(3 * width) for _ in range(height))
    head = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def plain_meta(guid: str) -> str:
    return (f"fileFormatVersion: 2\nguid: {guid}\nNativeFormatImporter:\n  externalObjects: {{}}\n"
            "  mainObjectFileID: 7400000\n  userData: \n  assetBundleName: \n  assetBundleVariant: \n")


def slice_text(index: int, lift: float) -> str:
    return (f"    - serializedVersion: 2\n      name: frame_{index}\n      rect:\n        serializedVersion: 2\n"
            f"        x: {index * CELL}\n        y: 0\n        width: {CELL}\n        height: {CELL}\n"
            f"      alignment: 9\n      pivot: {{x: 0.5, y: {-lift:g}}}\n      border: {{x: 0, y: 0, z: 0, w: 0}}\n"
            "      outline: []\n      physicsShape: []\n      tessellationDetail: 0\n      bones: []\n"
            f"      spriteID: {guid_of(str(index))}\n      internalID: {SINGLE_ID + 2 * index}\n"
            "      vertices: []\n      indices: \n      edges: []\n      weights: []\n")


def picture_meta(guid: str, lift: float = 0, slices: tuple[float, ...] = ()) -> str:
    """A sprite is one unit high, and its lift is its bottom edge. `slices` makes a sheet, with a lift for each."""
    platforms = "".join(f"  - serializedVersion: 4\n    buildTarget: {target}\n{zeroes(PLATFORM_SWITCHES, 4)}"
                        for target in ("DefaultTexturePlatform", "Standalone", "Android", "WebGL"))
    sprites = "".join(slice_text(index, each) for index, each in enumerate(slices))
    return (f"fileFormatVersion: 2\nguid: {guid}\nTextureImporter:\n  internalIDToNameTable: []\n"
            f"  serializedVersion: 13\n{zeroes(IMPORT_SWITCHES, 2)}  spriteMode: {2 if slices else 1}\n  alignment: 9\n"
            f"  spritePivot: {{x: 0.5, y: {-lift:g}}}\n  spritePixelsToUnits: {CELL}\n  textureType: 8\n"
            f"  textureShape: 1\n  platformSettings:\n{platforms}  spriteSheet:\n    serializedVersion: 2\n"
            f"    sprites:{'' if slices else ' []'}\n{sprites}    outline: []\n    physicsShape: []\n    bones: []\n"
            "  spritePackingTag: \n  userData: \n  assetBundleName: \n  assetBundleVariant: \n")


def curve_text(path: str, angles: list[float], attribute: str = "") -> str:
    """The curve of a turn about Z: of vectors, or with `attribute` of the scalars that Unity's editor keeps."""
    def spelt(z: float) -> str:
        return f"{z:.8g}" if attribute else f"{{x: 0, y: 0, z: {z:.8g}}}"

    keys = "".join(f"      - serializedVersion: 3\n        time: {index / 12:.8g}\n        value: {spelt(angle)}\n"
                   f"        inSlope: {spelt(0)}\n        outSlope: {spelt(0)}\n        tangentMode: 136\n"
                   f"        weightedMode: 0\n        inWeight: {spelt(1 / 3)}\n        outWeight: {spelt(1 / 3)}\n"
                   for index, angle in enumerate(angles))
    binding = f"    attribute: {attribute}\n    classID: 4\n    script: {{fileID: 0}}\n" if attribute else ""
    return (f"  - curve:\n      serializedVersion: 2\n      m_Curve:\n{keys}      m_PreInfinity: 2\n"
            f"      m_PostInfinity: 2\n      m_RotationOrder: 4\n    path: {path}\n{binding}")


def clip_text(sprites: list[tuple[str, int]], turns: dict[str, list[float]] | None = None, path: str = "") -> str:
    """`sprites` has a guid and a fileID for each frame of `path`, and `turns` a part's angle at each frame."""
    def listed(name: str, items: str) -> str:
        return f"  {name}:\n{items}" if items else f"  {name}: []\n"

    turns = turns or {}
    refs = [f"{{fileID: {file_id}, guid: {guid}, type: 3}}" for guid, file_id in sprites]
    keys = "".join(f"    - time: {index / 12:.8g}\n      value: {ref}\n" for index, ref in enumerate(refs))
    binding = f"    attribute: m_Sprite\n    path: {path}\n    classID: 212\n    script: {{fileID: 0}}\n"
    editor = "".join(curve_text(part, angles, f"localEulerAnglesRaw.{axis}") for part, angles in turns.items()
                     for axis in "xyz")
    return (f"{HEADER}--- !u!74 &7400000\nAnimationClip:\n  m_ObjectHideFlags: 0\n  m_PrefabInstance: {{fileID: 0}}\n"
            "  m_Name: Clip\n  serializedVersion: 7\n  m_Legacy: 0\n  m_Compressed: 0\n  m_UseHighQualityCurve: 1\n"
            "  m_RotationCurves: []\n  m_CompressedRotationCurves: []\n"
            + listed("m_EulerCurves", "".join(curve_text(part, angles) for part, angles in turns.items()))
            + "  m_PositionCurves: []\n  m_ScaleCurves: []\n  m_FloatCurves: []\n"
            + listed("m_PPtrCurves", keys and f"  - curve:\n{keys}{binding}")
            + "  m_SampleRate: 12\n  m_WrapMode: 0\n  m_Bounds:\n    m_Center: {x: 0, y: 0, z: 0}\n"
            "    m_Extent: {x: 0, y: 0, z: 0}\n  m_ClipBindingConstant:\n    genericBindings: []\n"
            + "  " + listed("pptrCurveMapping", "".join(f"    - {ref}\n" for ref in refs))
            + f"  m_AnimationClipSettings:\n    serializedVersion: 2\n{zeroes(CLIP_SWITCHES, 4)}"
            f"    m_StopTime: {FRAMES / 12:.8g}\n" + listed("m_EditorCurves", editor)
            + "  m_EulerEditorCurves: []\n  m_HasGenericRootTransform: 0\n  m_Events: []\n")


def fall(landing: int) -> tuple[float, ...]:
    return tuple(max(landing - frame, 0) / 2 for frame in range(FRAMES))


class Project:
    def __init__(self, folder: pathlib.Path):
        self.folder = folder
        self.read: list[str] = []
        self.pictures = 0

    def add(self, path: str, content: bytes, meta: str) -> None:
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        file.with_name(file.name + ".meta").write_text(meta)

    def add_picture(self, lift: float = 0, slices: tuple[float, ...] = (), used: bool = True) -> str:
        group = hashlib.sha256(str(self.pictures // 40).encode()).hexdigest()
        path = f"Assets/Art/Set {group[0]}/Pack {group[1:7]}/picture_{self.pictures}.png"
        self.add(path, png(CELL * max(len(slices), 1), CELL), picture_meta(guid_of(path), lift, slices))
        self.pictures += 1
        self.read += [path + ".meta"] if used else []
        return guid_of(path)


def generate(folder: pathlib.Path, clips: int, assets: int) -> dict[str, int]:
    """Gives each clip's landing by its path. There are more than `assets` pictures if the clips need them."""
    project, chance, expected = Project(folder), random.Random(1), {}
    spare: list[tuple[int, list[tuple[str, int]]]] = []
    for number in range(clips):
        if number % 10 < 3:
            landing = chance.randrange(1, FRAMES)
            sprites = [(project.add_picture(lift), SINGLE_ID) for lift in fall(landing)]
        else:
            if not spare:
                landings = [chance.randrange(1, FRAMES) for _ in range(SLICES // FRAMES)]
                sheet = project.add_picture(slices=sum(map(fall, landings), ()))
                spare = [(each, [(sheet, SINGLE_ID + 2 * (row * FRAMES + frame)) for frame in range(FRAMES)])
                         for row, each in enumerate(landings)]
            landing, sprites = spare.pop()
        limbs = 5 if number % 5 == 4 else 0
        turns = {f"Body/Limb {limb}": [chance.uniform(-90, 90) for _ in range(FRAMES)] for limb in range(limbs)}
        path = f"Assets/Animations/Character {number // 20}/Clip {number}.anim"
        project.add(path, clip_text(sprites, turns).encode(), plain_meta(guid_of(path)))
        project.read.append(path)
        expected[path] = landing
    while project.pictures < assets:
        project.add_picture(slices=(0,) * SLICES if project.pictures % 5 == 0 else (), used=False)
    (folder / "read.txt").write_text("".join(path + "\n" for path in project.read))
    (folder / "expected.json").write_text(json.dumps(expected))
    return expected


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=pathlib.Path)
    parser.add_argument("--clips", type=int, default=2000)
    parser.add_argument("--assets", type=int, default=20000)
    arguments = parser.parse_args()
    generate(arguments.folder, arguments.clips, arguments.assets)
