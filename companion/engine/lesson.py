"""Teaches rollref a log's roll line, and saves that as one of the user's profiles."""

from pathlib import Path

from companion.follow.opening import open_log
from companion.follow.pieces import whole
from companion.store import files, profiles
from parsers import check
from parsers.detect import detect
from parsers.errors import BadInput
from parsers.games import Table
from parsers.learn import Example, learn
from parsers.profile import Profile
from parsers.text import encoding_of

END = 64 * 1024  # bytes


def example(line: str, who: str, rolled: str, sides: int | None) -> Example:
    numbers = rolled.replace(",", " ").split()
    if not numbers or not all(number.isascii() and number.isdigit() and len(number) < 10 for number in numbers):
        raise BadInput(f"What was rolled is a number, or one for each die, and not {rolled!r}.")
    return Example(line, who, tuple(map(int, numbers)), sides)


class Lesson:
    def __init__(self, log: Path) -> None:
        self.games, head = profiles.load(), next(whole(log), None)
        if head is None:
            raise BadInput(f"{log}: this file is empty. Turn the game's logging on, and roll.")
        self._log, self._head = log, head.data
        found = detect(head.data, self.games, None)
        self._known = found[0] if found else None
        self.encoding = found[1] if found else encoding_of(head.data)

    def last_lines(self) -> list[str]:
        with open_log(self._log) as file:
            start = file.seek(max(0, file.seek(0, 2) - END) // 2 * 2)
            return [line.rstrip() for line in self._lines(file.read(END))[bool(start) :] if line.strip()]

    def teach(self, examples: list[Example], name: str = "") -> Profile:
        known = self._known
        name = name.lower() or (known.name if known else "mygame")
        if not name.replace("-", "").isalnum():
            raise BadInput(f"{name!r} can't name a profile. Use letters and digits.")
        if name in self.games.names and not (known and known.name == name):
            raise BadInput(f"There is a profile called {name} already. Pick another name.")
        path = profiles.folder() / f"{name}.toml"
        learnt = learn(examples, known, self._lines(self._head)[:2000])
        table = _added_to(files.read(path) if path.exists() else {}, learnt)
        table |= {"extends": known.name, "title": known.title} if known and known.name != name else {}
        game = profiles.with_draft(path, table)[name]
        for fault in check.faults(game):
            raise BadInput(f"No profile could be made from that: {fault}. Try another line.")
        files.write(path, table)
        return game

    def _lines(self, data: bytes) -> list[str]:
        return data.decode(self.encoding, "replace").replace("\ufeff", "").splitlines()


def _added_to(old: Table, new: Table) -> Table:
    lists = {key: value for key, value in new.items() if isinstance(value, list)}
    merged = {
        key: old.get(key, []) + [item for item in value if item not in old.get(key, [])] for key, value in lists.items()
    }
    return {key: value for key, value in (new | old | merged).items() if value != []}
