"""A refusal is how the referee, or a ruleset, says no."""

from typing import Literal

from companion.referee.phrases import Text, phrase

FindingKind = Literal[
    "forged-roll",
    "wrong-die",
    "extra-roll",
    "out-of-turn",
    "illegal-action",
    "wrong-claim",
    "bad-sheet",
    "impossible-roll",
    "unclear-roll",
    "override",
    "unwitnessed",
]


class Refusal(Exception):
    """The move is not made, and the fight is put back as it was. With a `kind`, the refusal is a finding too."""

    def __init__(self, key: str, kind: FindingKind | None = None, /, **blanks: Text) -> None:
        self.key = key
        self.kind = kind
        self.reason = phrase(key, **blanks)
        self.holds_the_roll = False  # It refuses a declaration, and the fighter's roll waits until they declare again.


def illegal(key: str, /, **blanks: Text) -> Refusal:
    """Makes the refusal of something that the rules forbid."""
    return Refusal(key, "illegal-action", **blanks)


class Misaimed(Refusal):
    """The rules allow the action, but not on that target."""

    def __init__(self, key: str, /, **blanks: Text) -> None:
        super().__init__(key, "illegal-action", **blanks)
        self.holds_the_roll = True


class Misworded(Refusal):
    """A command is not in its proper form, so the reply shows that form."""

    def __init__(self) -> None:
        super().__init__("usage")
