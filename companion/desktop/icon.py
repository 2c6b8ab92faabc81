"""The tray's icon: a die. Its face tells the state as well as its colour does."""

from functools import cache
from typing import Literal

from PIL import Image, ImageDraw

State = Literal["following", "waiting", "trouble"]
_INK = "#12141a"
_FACES = {
    "following": ("#ffd35c", [(76, 76), (180, 76), (128, 128), (76, 180), (180, 180)]),
    "waiting": ("#a3abba", [(128, 128)]),
    "trouble": ("#ff7a6e", [(128, 190)]),
}


@cache
def die(state: State) -> Image.Image:
    colour, pips = _FACES[state]
    image = Image.new("RGBA", (256, 256))
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((8, 8, 248, 248), 52, colour, _INK, 12)
    for x, y in pips:
        draw.ellipse((x - 24, y - 24, x + 24, y + 24), _INK)
    if state == "trouble":
        draw.rounded_rectangle((106, 44, 150, 148), 22, _INK)
    return image.resize((64, 64), Image.Resampling.LANCZOS)
