"""Tiny pictures spelt in letters, and what exports make of them."""
import hashlib
import io
import json
import zipfile

from PIL import Image, ImageSequence

from support.program import TOP, splitpin

DEMO = TOP / "demo"
COLOURS = {"r": (255, 0, 0, 255), "g": (0, 255, 0, 255), "b": (0, 0, 255, 255), "y": (255, 255, 0, 255),
           "w": (255, 255, 255, 255), "k": (0, 0, 0, 255), ".": (0, 0, 0, 0)}
LETTERS = {colour: letter for letter, colour in COLOURS.items()}


def picture(rows):
    """Rows are separated by spaces."""
    image = Image.new("RGBA", (len(rows.split()[0]), len(rows.split())))
    image.putdata([COLOURS[letter] for letter in rows.replace(" ", "")])
    return image


def spelt(image):
    """The inverse of `picture`, with '?' for any other colour."""
    letters = "".join(LETTERS.get(pixel, "?") if pixel[3] else "." for pixel in image.convert("RGBA").getdata())
    return " ".join(letters[start:start + image.width] for start in range(0, len(letters), image.width))


def keys(*pairs):
    return [{"time": time, "value": value} for time, value in pairs]


def gif_frames(content):
    """Each frame as a viewer shows it, with its milliseconds."""
    frames = ImageSequence.Iterator(Image.open(io.BytesIO(content)))
    return [(frame.convert("RGBA"), frame.info["duration"]) for frame in frames]


def open_sheet(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        description = json.loads(archive.read(next(name for name in archive.namelist() if name.endswith(".json"))))
        return description, Image.open(io.BytesIO(archive.read(description["meta"]["image"])))


class Studio:
    """A folder of documents and their pictures. A sprite's pixel is one unit, and its pivot its bottom left."""

    def __init__(self, folder):
        self.folder = folder
        self.warnings = ""

    def sprite(self, rows, **settings):
        image = picture(rows) if isinstance(rows, str) else rows
        path = self.folder / f"{len(list(self.folder.glob('*.png')))}-art.png"
        image.save(path)
        return {"size": image.size, "pivot": [0, 0], "pixelsPerUnit": 1,
                "image": hashlib.sha256(path.read_bytes()).hexdigest(), **settings}

    def write(self, name, document):
        (self.folder / name).write_text(json.dumps(document))
        return self.folder / name

    def export(self, clip, format, *options, rig=None):
        """With no clip, the rig."""
        source = rig and self.write("doll.rig.json", rig)
        if clip is not None:
            source = self.write("move.clip.json", {**clip, "rig": "doll"} if rig else clip)
        done = splitpin("export", source, "--format", format, "-o", "-", *options, text=False)
        self.warnings = done.stderr.decode()
        return done.stdout

    def draw(self, sprites, parts, *options, clip=None):
        return Image.open(io.BytesIO(self.export(clip, "png", *options, rig={"sprites": sprites, "parts": parts})))

    def flip_book(self, timed_rows, **settings):
        sprites = {rows: self.sprite(rows) for _, rows in timed_rows if rows}
        return {"sprites": sprites, "tracks": {"": {"sprite": keys(*timed_rows)}}, **settings}
