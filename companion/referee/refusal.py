"""The referee's way to say no."""

from collections.abc import Mapping

from companion.referee.notices import Kind


class Refusal(Exception):
    """Raised before anything has changed. `key` picks the wording, and a `kind` makes it a finding too."""

    def __init__(self, key: str, kind: Kind | None = None, /, **fields: object) -> None:
        self.key = key
        self.kind = kind
        self.fields = fields

    def worded(self, words: Mapping[str, str]) -> str:
        return words[self.key].format_map(self.fields)


def illegal(key: str, /, **fields: object) -> Refusal:
    return Refusal(key, "illegal-action", **fields)


class Misworded(Refusal):
    """A command is not in its form. The reply shows the form."""

    def __init__(self) -> None:
        super().__init__("usage")
