"""What a still looks like, pixel by pixel."""
import io

import pytest
from PIL import Image, ImageChops, ImageStat

from support.pictures import COLOURS, DEMO, Studio, keys, picture, spelt
from support.program import splitpin

ONE_PART = [{"path": "A", "sprite": "s"}]


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path)


@pytest.mark.parametrize("filter", ["smooth", "nearest"])
@pytest.mark.parametrize("state, expected", [
    ({}, "rgb yw."),
    ({"x": 0.37, "y": -5.5}, "rgb yw."),
    ({"flipX": True}, "bgr .wy"),
    ({"flipY": True}, "yw. rgb"),
    ({"scaleX": -1, "flipX": True}, "rgb yw."),
    ({"rotation": 90}, "b. gw ry"),
    ({"tint": [1, 0, 0, 1]}, "rkk rr."),
])
def test_a_sprite_keeps_its_pixels(studio, filter, state, expected):
    sprites = {"s": studio.sprite("rgb yw.", pivot=[0.5, 0.5])}
    assert spelt(studio.draw(sprites, [{"path": "A", "sprite": "s", **state}], "--filter", filter)) == expected


@pytest.mark.parametrize("first, second, expected", [
    ({}, {}, "rgg"),
    ({"order": 1}, {}, "rrg"),
    ({}, {"drawn": False}, "rr"),
    ({"drawn": False}, {}, "gg"),
    ({"flipX": True}, {}, "rr.gg"),
    ({"scaleX": -1}, {}, "ggr"),
    ({"tint": [0, 0, 0, 1]}, {}, "kgg"),
    ({}, {"visible": False}, "rr"),
])
def test_order_and_what_reaches_a_child(studio, first, second, expected):
    sprites = {"red": studio.sprite("rr"), "green": studio.sprite("gg")}
    parts = [{"path": "A", "sprite": "red", **first}, {"path": "A/B", "sprite": "green", "x": 1, **second}]
    assert spelt(studio.draw(sprites, parts)) == expected


def test_tint_and_background_blend(studio):
    sprites, parts = {"s": studio.sprite("w")}, [{"path": "A", "sprite": "s", "tint": [1, 0.5, 0, 0.5]}]
    assert studio.draw(sprites, parts).getpixel((0, 0)) == pytest.approx((255, 128, 0, 128), abs=1)
    on_blue = studio.draw(sprites, parts, "--background", "#00f")
    assert on_blue.getpixel((0, 0)) == pytest.approx((128, 64, 127, 255), abs=1)


def test_a_turned_atlas_frame_is_drawn_upright(studio):
    atlas = Image.new("RGBA", (5, 5), COLOURS["k"])
    atlas.paste(picture("rgb yw.").transpose(Image.ROTATE_270), (2, 1))
    sprites = {"s": studio.sprite(atlas, size=[3, 2], rect=[2, 1, 2, 3], rotated=True)}
    assert spelt(studio.draw(sprites, ONE_PART)) == "rgb yw."


@pytest.mark.parametrize("zoom", [0.13, 0.7, 1, 5.3])
def test_neither_atlas_neighbours_nor_clear_pixels_bleed(studio, zoom):
    atlas = Image.new("RGBA", (64, 64), COLOURS["r"])
    atlas.paste(COLOURS["g"], (15, 15, 48, 48))
    atlas.paste((0, 0, 255, 0), (25, 25, 35, 35))
    sprites = {"s": studio.sprite(atlas, size=[33, 33], rect=[15, 15, 33, 33])}
    image = studio.draw(sprites, [{"path": "A", "sprite": "s", "rotation": 25}], "--zoom", zoom)
    assert {pixel[:3] for pixel in image.getdata() if pixel[3]} == {(0, 255, 0)}


def test_enlarging(studio):
    sprites, parts = {"s": studio.sprite("kw")}, ONE_PART
    assert spelt(studio.draw(sprites, parts, "--zoom", 3, "--filter", "nearest")) == "kkkwww kkkwww kkkwww"
    smooth = studio.draw(sprites, parts, "--zoom", 4)
    assert spelt(smooth).split() == ["kk????ww"] * 4
    assert smooth.getchannel("A").getextrema() == (255, 255)


@pytest.mark.parametrize("scale", [{}, {"scaleY": 8}])
def test_shrinking_averages_fine_detail(studio, scale):
    sprites = {"s": studio.sprite(" ".join(["kw" * 64] * 64))}
    image = studio.draw(sprites, [{"path": "A", "sprite": "s", **scale}], "--size", 45)
    darkest, lightest = image.crop((1, 1, image.width - 1, image.height - 1)).getchannel("R").getextrema()
    assert 125 <= darkest <= lightest <= 130


@pytest.mark.parametrize("image, warning", [({}, ""), ({"image": "0" * 64}, "drawn as outlines")])
def test_a_sprite_without_pixels_is_an_outline(studio, image, warning):
    drawn = studio.draw({"s": {"size": [30, 20], **image}}, ONE_PART)
    assert drawn.size == (30, 20)
    assert [drawn.getpixel(at)[3] for at in [(0, 10), (29, 10), (15, 0), (15, 19), (15, 10)]] == [255] * 4 + [51]
    assert warning in studio.warnings and bool(warning) == bool(studio.warnings)


def test_a_rect_past_its_image_is_clear_there_and_reported(studio):
    sprites = {"s": studio.sprite("rg", size=[4, 1], rect=[1, 0, 4, 1])}
    assert spelt(studio.draw(sprites, ONE_PART)) == "g..."
    assert "reaches outside" in studio.warnings


SLIDE = {"frameRate": 1, "tracks": {"A": {"x": keys((0, 0), (4, 4))}}}


@pytest.mark.parametrize("options, expected", [
    ([], "w...."),
    (["--time", 3], "...w."),
    (["--time", 99], "....w"),
    (["--time", 3, "--crop"], "w"),
    (["--time", 3, "--view", "2,0,4,2"], ".. .w"),
    (["--time", 1, "--onion", 2], "?w??."),
])
def test_time_and_framing(studio, options, expected):
    image = studio.draw({"s": studio.sprite("w")}, ONE_PART, "--filter=nearest", *options, clip=SLIDE)
    assert spelt(image) == expected


def test_a_clip_that_grows_from_nothing_is_drawn_at_the_rigs_scale(studio):
    growing = {"tracks": {"A": {scale: keys((0, 0.001), (1, 1)) for scale in ("scaleX", "scaleY")}}}
    image = studio.draw({"s": studio.sprite("rg by")}, ONE_PART, "--time", 1, "--crop", clip=growing)
    assert spelt(image) == "rg by"
    assert studio.draw({"s": studio.sprite("rg by")}, ONE_PART, clip=growing).width <= 3


def test_onion_skins_are_red_before_and_blue_after_and_fade(studio):
    image = studio.draw({"s": studio.sprite("w")}, ONE_PART, "--time", 2, "--onion", 2, clip=SLIDE)
    far_before, before, now, after, far_after = image.getdata()
    assert now == COLOURS["w"] and before[0] > before[2] and after[2] > after[0]
    assert 0 < far_before[3] < before[3] < 255 and far_after[3] == far_before[3]


def test_a_key_rounded_to_float32_shows_at_its_frame(studio):
    clip = studio.flip_book([(0, "r"), (0.083333336, "g")])
    assert spelt(Image.open(io.BytesIO(studio.export(clip, "png", "--time", 1 / 12)))) == "g"


def test_the_skeleton_joins_the_parts(studio):
    parts = [{"path": "A", "role": "limb"}, {"path": "A/B", "role": "anchor", "x": 2, "y": 2}]
    image = studio.draw({}, parts, "--size", 100)
    assert image.size == (100, 100) and "skeleton is shown" in studio.warnings
    assert [image.getpixel(at)[3] for at in [(6, 93), (49, 50), (93, 6), (6, 6)]] == [255, 255, 255, 0]
    parts[0]["sprite"] = "s"
    sprites = {"s": studio.sprite("rr rr")}
    assert studio.draw(sprites, parts, "--size", 100).getpixel((49, 50)) == COLOURS["r"]
    assert studio.draw(sprites, parts, "--size", 100, "--skeleton").getpixel((49, 50))[2] > 200


@pytest.mark.parametrize("scale", [0, 1e-9, 1e9])
def test_extreme_scales_still_draw(studio, scale):
    parts = [{"path": "Dot", "sprite": "s"}] + [
        {"path": "/".join("A" * depth), "sprite": "s", "scaleX": scale, "scaleY": scale, "rotation": 30, "order": -1}
        for depth in range(1, 50)]
    assert spelt(studio.draw({"s": studio.sprite("r")}, parts, "--view", "0,0,1,1", "--size", 2)) == "rr rr"


def test_the_giant_matches_the_flip_book_drawing_of_its_rest_pose():
    """The flip-book was composited by Pillow, so this holds two independent renderers against each other."""
    def drawn(name, *options):
        png = splitpin("export", DEMO / name, "--format", "png", "-o", "-", "--background", "888", *options, text=False)
        return Image.open(io.BytesIO(png.stdout)).convert("RGB")

    rig = drawn("giant.rig.json", "--view=-3,-0.52,3,7.48", "--size=100")  # the stilts' rims are below their anchors
    standing = drawn("giant-entrance.clip.json", "--view=-3,-0.5,3,7.5", "--size=100", "--time=5.2")
    assert min(ImageStat.Stat(rig).stddev) > 15
    assert max(ImageStat.Stat(ImageChops.difference(rig, standing)).mean) < 4


def test_red_runner_is_red_with_two_dark_eyes(corpus):
    prefab = corpus / "ProntoStudios-RedRunner/Assets/Prefabs/RedRunner.prefab"
    done = splitpin("export", prefab, "--format=png", "--size=380", "-o", "-", text=False)
    image = Image.open(io.BytesIO(done.stdout))
    assert image.getpixel((190, 220)) == pytest.approx((239, 83, 80, 255), abs=4)
    assert all(image.getpixel(eye)[0] < 160 and image.getpixel(eye)[3] == 255 for eye in [(145, 120), (286, 120)])
    assert image.getpixel((180, 365))[3] == 0, "the gap between the feet"
