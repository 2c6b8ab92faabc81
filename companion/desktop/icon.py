"""The tray's icon: a die."""

from PIL import Image, ImageDraw


def die(active: bool) -> Image.Image:
    image = Image.new("RGBA", (256, 256))
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((8, 8, 248, 248), 52, "#ffd35c" if active else "#a3abba", "#12141a", 12)
    pips = [(76, 76), (180, 76), (128, 128), (76, 180), (180, 180)] if active else [(128, 128)]
    for x, y in pips:
        draw.ellipse((x - 24, y - 24, x + 24, y + 24), "#12141a")
    return image.resize((64, 64), Image.Resampling.LANCZOS)
