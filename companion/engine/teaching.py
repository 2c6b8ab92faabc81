"""Teaches rollref a log's roll line, checks it against the whole log, and saves it as one of the user's profiles."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path, PurePath
from typing import NamedTuple

import regex

from companion.follow.finished_log import read_finished
from companion.follow.opening import open_log
from companion.follow.pieces import whole
from companion.store import files, profiles
from parsers import check
from parsers.detect import detect
from parsers.errors import BadInput
from parsers.events import MARK, Event, Forgery, Roll
from parsers.games import Games, Table
from parsers.learn import LONGEST, Learnt, NumberedLine, learn
from parsers.profile import Profile
from parsers.reader import Reader, Reading
from parsers.recode import RecoderState, lines_in
from parsers.slots import Example
from parsers.text import COLOUR_CODES, encoding_of
from parsers.unread import shows_die_and_result

END = 64 * 1024  # bytes at the end of a log, from which the user picks a line
TOP = 2000  # lines at the top of a log, from which a new game's chat is learnt
MOST_SIMILAR = 20_000  # lines that a wording is fitted to; the check that follows reads them all
SHOWN = 10
NO_COMMAND = "roll d{sides}"
OTHER_ENCODINGS = ("gb18030", "cp950", "cp932", "cp949", "cp1251", "cp1252", "cp1250", "cp1253", "cp1254", "cp1257")
_MARKUP = regex.compile(rf"{COLOUR_CODES}|</\w+>|<(?:\w+ [^<>]*=[^<>]*|[biu]|br ?/?)>")


def example(line: str, who: str, rolled: str, sides: int | None) -> Example:
    numbers = rolled.replace(",", " ").split()
    if not numbers or not all(number.isascii() and number.isdigit() and len(number) < 10 for number in numbers):
        raise BadInput(f"What was rolled is a number, or one for each die, and not {rolled!r}.")
    return Example(line, who, tuple(map(int, numbers)), sides)


class Taught(NamedTuple):
    """This is a saved profile, with what it finds and misses in the log that it was learnt from."""

    profile: Profile
    rolls: list[Roll]  # Those with the new wording come first.
    missed: list[tuple[int, str]]  # Each line comes with its number.
    at_table: Profile  # It has the roll command of this log's dice bot.

    def summary(self) -> str:
        lines = [f"It finds {_counted(len(self.rolls), 'roll')} in the log. Check them against it:"]
        for roll in self.rolls[:SHOWN]:
            dice = f"{roll.count} dice of " if roll.count > 1 else ""
            lines.append(f"{roll.line:>8}  {roll.who} rolled {roll.total} ({dice}{roll.low}-{roll.high})")
        if any("<bonus>" in form.pattern for form in self.profile.roll):
            lines.append("Any modifier is left out of what was rolled.")
        game = self.at_table.game
        if game.roll == NO_COMMAND:
            lines.append(
                'Prompts will say "roll d20". Teach it again with --command to have them give the real command.'
            )
        else:
            lines.append(f"Prompts will give the command as {game.roll.format(count=1, sides=20)!r}.")
        if self.missed:
            lines.append(f"It does not read {_counted(len(self.missed), 'line')} that may be rolls too:")
            lines += [f"{number:>8}  {_plain(line)[:200]!r}" for number, line in self.missed[:SHOWN]]
            lines.append("If a kind of roll is missing, teach one of its lines.")
        return "\n".join(lines)


class Teacher:
    def __init__(self, log: Path) -> None:
        self._games, head = profiles.load(), next(whole(log), None)
        if head is None:
            raise BadInput(f"{log}: this file is empty. Turn the game's logging on, and roll.")
        self._log, self._head = log, head.data
        found = detect(head.data, self._games, None)
        self._guessed = found[0] if found else None
        self._encoding = self._guessed_encoding = found[1] if found else encoding_of(head.data)

    def last_lines(self) -> list[str]:
        with open_log(self._log) as file:
            start = file.seek(max(0, file.seek(0, 2) - END) // 2 * 2)
            mark = self._head[:2] if start else b""  # In UTF-16, these two bytes say how the rest is read.
            lines = list(self._split([mark, file.read(END + 1)], self._encoding))
        return list(filter(None, lines[1:] if start else lines))

    def line(self, given: str) -> str:
        """Returns a whole line of the log, from its number or a part of it."""
        part = given.replace("\xa0", " ").strip()  # The log's lines come with plain spaces.
        for encoding in [self._encoding, *([] if part.isascii() else OTHER_ENCODINGS)]:
            for line in self._lines(encoding):
                if str(line.number) == part if given.isdigit() else part in f"{line.text}\n{_plain(line.text)}":
                    self._encoding = encoding
                    return line.text
        raise BadInput(f"{self._log} has no line {given!r}. Copy it exactly, or give its number.")

    def teach(self, examples: list[Example], name: str = "", typed: str = "") -> Taught:
        """`typed` is the command for the first roll. Raises BadInput, and saves nothing, if a value would be wrong."""
        examples = self._in_their_places(examples)
        top, similar = list(self._split([self._head], self._encoding))[:TOP], self._similar_lines(examples)
        known, is_that_game = self._known_game(name.lower(), top)
        name = self._profile_name(name, known if is_that_game else None)
        path = profiles.folder() / f"{name}.toml"
        learnt = learn(examples, known, top, similar, typed)
        table = _added_to(files.read(path) if path.exists() else {}, _about(name, known, is_that_game) | learnt.table)
        table |= {key: learnt.table[key] for key in ("ask", "hidden") if key in learnt.table}
        if learnt.dice:
            table["game"] = table.get("game", {}) | learnt.dice
        if self._encoding != self._guessed_encoding:
            table["encoding"] = self._encoding
        if not known and self._guessed and not self._guessed.plain_chat:  # It must now win against that guess.
            table["mark"] += f"|{self._guessed.mark}"
        games = profiles.with_draft(path, table)
        if fault := next(check.faults(games[name]), None):
            raise BadInput(f"No profile could be made from that: {fault}. Try another line.")
        taught = self._tried_on_log(games, name, similar, learnt)
        files.write(path, table)
        return taught

    def _in_their_places(self, examples: list[Example]) -> list[Example]:
        """Gives each example the line above it. If the log garbles a name, the name shows the log's true encoding."""
        wanted = {each.line for each in examples}
        places = [line for line in self._lines(self._encoding) if line.text in wanted]
        numbers = {line.number for line in places}

        def placed(lines: list[NumberedLine]) -> list[Example]:
            found = []
            for each in examples:
                own = [line for line, was in zip(lines, places, strict=True) if was.text == each.line]
                line = max(own, key=lambda line: each.who in line.before, default=NumberedLine(0, each.line, ""))
                found.append(each._replace(line=line.text, before=line.before))
            return found

        def are_named(found: list[Example]) -> bool:
            return all(each.who.isascii() or each.who in _plain(each.before + each.line) for each in found)

        for encoding in [] if are_named(placed(places)) else OTHER_ENCODINGS:
            lines = [line for line in self._lines(encoding) if line.number in numbers]
            if len(lines) == len(places) and are_named(placed(lines)):
                self._encoding = encoding
                return placed(lines)
        return placed(places)

    def _known_game(self, name: str, top: list[str]) -> tuple[Profile | None, bool]:
        """Returns the profile whose lines the log has, if any, and whether the log is of that very game.

        Lines with no time could be many a game's, and two games may write their time alike.
        """
        game, text = self._guessed, "\n".join(top)
        if game is None:
            return None, False
        if name == game.name or any(isinstance(event, Roll) for event in check.events(game, text, all_chat=False)):
            return game, True
        if game.plain_chat:
            is_firm = bool(game.marks.search(text))
        else:
            is_named_so = any(fnmatch(self._log.name, PurePath(logs).name) for logs in game.logs)
            is_firm = bool(not game.roll or game.file or is_named_so or not game.pattern(game.stamp).read(""))
        return (game, not name or not game.roll) if is_firm else (None, False)

    def _profile_name(self, given: str, known: Profile | None) -> str:
        name = given.lower() or (known.name if known else "mygame")
        if not name.replace("-", "").isalnum():
            raise BadInput(f"{name!r} can't name a profile. Use letters and digits.")
        if name in self._games.names and not (known and known.name == name):
            raise BadInput(f"There is a profile called {name} already. Pick another name.")
        return name

    def _similar_lines(self, examples: list[Example]) -> list[NumberedLine]:
        """Returns the latest lines that show a die, or share a word or the signs between numbers with an example."""
        signs = {"[dD][0-9]", "-sided"}
        for shown in examples:
            after_name = _plain(shown.line).rpartition(shown.who)[2]
            signs |= {re.escape(sign) for sign in re.findall(r"[^\W\d]{4,}|(?<=\d)\W+[^\W\d]?\W+(?=\d)", after_name)}
        similar, own = re.compile("|".join(signs)).search, {each.line for each in examples}
        lines = (line for line in self._lines(self._encoding) if len(line.text) <= LONGEST)
        found = (line for line in lines if similar(line.text) or shows_die_and_result(line.text) or line.text in own)
        return list(deque(found, maxlen=MOST_SIMILAR))

    def _tried_on_log(self, games: Games, name: str, similar: list[NumberedLine], learnt: Learnt) -> Taught:
        profile = games[name]
        reader = Reader(self._log, Reading(games, profile))
        events = [item for item in read_finished(self._log, reader) if isinstance(item, Event)]
        rolls = [event for event in events if isinstance(event, Roll)]
        if not rolls:
            raise BadInput(f"The profile made from that finds no roll in {self._log}. Try another line.")
        read = {event.line for event in events if isinstance(event, Roll | Forgery)}
        if any(form.second_line for form in profile.roll):
            read |= {number + 1 for number in read}
        shows_a_result = regex.compile("|".join(learnt.results) or "(?!)").search
        unread = ((line, _plain(line.text)) for line in similar if line.number not in read and MARK not in line.text)
        missed = [
            (line.number, line.text) for line, text in unread if shows_die_and_result(text) or shows_a_result(text)
        ]
        new = {line.number for line in similar if any(form["literal"] in line.text for form in learnt.table["roll"])}
        return Taught(profile, sorted(rolls, key=lambda roll: roll.line not in new), missed, reader.profile or profile)

    def _lines(self, encoding: str) -> Iterator[NumberedLine]:
        before = ""
        for number, text in enumerate(self._split((piece.data for piece in whole(self._log)), encoding), 1):
            yield NumberedLine(number, text, before)
            before = text[:LONGEST] or before

    def _split(self, pieces: Iterable[bytes], encoding: str) -> Iterator[str]:
        line_break = self._guessed.line_break if self._guessed else ""
        return map(str.rstrip, lines_in(pieces, RecoderState.at_top(encoding, line_break, self._head)))


def _about(name: str, known: Profile | None, is_that_game: bool) -> Table:
    """Returns what a profile says of itself. It takes over nothing that is true only of another game."""
    about: Table = {"typed_rolls": "A taught roll may, and so is marked unverifiable."}
    if not known or known.name != name:
        about |= {"title": name, "evidence": "Taught from your own log."}
    if known and known.name != name:
        about["extends"] = known.name
    if not is_that_game:
        about |= {"turn_on": "", "seen_by": "Not known.", "game": {"limit": 255, "roll": NO_COMMAND}}
    return about


def _plain(line: str) -> str:
    """Returns a line without colour codes and HTML. A nick in angle brackets stays."""
    return _MARKUP.sub("", line)


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _added_to(old: Table, new: Table) -> Table:
    """Adds the new table's items to the old one. A new roll comes first, as it may be a wider form of an old one."""
    table = new | old
    for key, items in new.items():
        if isinstance(items, list):
            table[key] = [item for item in items if item not in old.get(key, [])] + old.get(key, [])
    return {key: value for key, value in table.items() if value != []}
