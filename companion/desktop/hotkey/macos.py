"""macOS has no hotkeys: the menu does the same things."""

from collections.abc import Callable


class Grab:
    POSSIBLE = False
    held = False

    def __init__(self, modifiers: set[str], key: str, pressed: Callable[[], None]) -> None:
        pass

    def release(self) -> None:
        pass
