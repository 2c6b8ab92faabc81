"""This writes a profile from a roll line or two, for someone who knows no regex."""

from collections import Counter
from typing import NamedTuple

import regex
from msgspec import convert
from msgspec.structs import replace

from parsers.errors import BadInput
from parsers.fitting import ShapeReader, fitted
from parsers.frame import LineFrame
from parsers.games import Table
from parsers.parser import Parser
from parsers.profile import ChatForm, Profile
from parsers.requests import TypedRoll, dice_of, request_in
from parsers.shape import LINE_END
from parsers.slots import Example
from parsers.text import COLOUR_CODES

LONGEST = 2000  # characters of a line that can be a roll
MOST_LOOKED_AT = 500  # rolls, for who plays and what they type
_SHOWS_DIE = regex.compile(r"[dD][0-9]|-sided|[0-9]\s*(?:-|–|to|\.\.)\s*[0-9]|out of [0-9]")
_ANY_DICE = {"most_sides": 1_000_000_000, "most_dice": 999}


class NumberedLine(NamedTuple):
    number: int
    text: str
    before: str  # This is the line above it.


class LineBody(NamedTuple):
    """This is a line without its start. The game's own lines have no speaker."""

    speaker: str | None
    text: str


class Splitter:
    """Splits a game's lines into who spoke and what they said."""

    def __init__(self, game: Profile) -> None:
        self.game = game
        self._parser = Parser(game)
        self._game_line = game.line(f"{game.roll_prefix}(?P<text>.*)")

    def visible(self, line: str) -> str:
        return self._parser.visible(line)

    def message(self, line: str) -> LineBody | None:
        said = self._parser.as_chat(line)
        if said and said.channel != "emote":
            return None if said.channel == "whisper" else LineBody(said.who, said.text)
        return LineBody(None, text) if (text := self.after_stamp(line)) else None

    def after_stamp(self, line: str) -> str:
        fields = self._game_line.read(self.visible(line))
        return (fields and fields.text) or ""

    def request(self, line: str) -> TypedRoll | None:
        """Some clients log what was typed as it is, with no stamp."""
        said = self.message(line)
        return request_in(said.text if said else self.visible(line))


class Lesson:
    """This is one kind of roll line, with the log's other lines that may be of its kind."""

    def __init__(self, example: Example, splitter: Splitter, with_chat: Splitter) -> None:
        if len(example.line) > LONGEST:
            raise BadInput(f"That line is over {LONGEST:,} characters long. Try another line.")
        self.request, self._with_chat = with_chat.request(example.before), with_chat
        self.is_named_above = example.who not in splitter.visible(example.line) and example.who in example.before
        answer, asked = with_chat.message(example.line), with_chat.message(example.before)
        self.is_answer = bool(  # The line is a bot's, and leaves the roller or the die to the request above it.
            self.request
            and asked
            and asked.speaker == example.who
            and answer
            and answer.speaker
            and (self.is_named_above or (answer.speaker != example.who and not _SHOWS_DIE.search(answer.text)))
        )
        self._splitter = with_chat if self.is_answer else splitter
        if not (message := self._splitter.message(example.line)):
            raise BadInput(
                f"{example.line!r} is a whisper, or does not start as this game's lines do. Try another line."
            )
        self.has_two_lines = self.is_named_above and not self.is_answer
        self.speaker = None if self.has_two_lines else message.speaker
        self.by = "game" if self.speaker is None else "roller" if self.speaker == example.who else "bot"
        self.text = self.text_of(NumberedLine(0, example.line, example.before), any_dice=True) or ""
        if self.request:
            example = example._replace(comment=self.request.comment)
        if self.is_answer and self.request:
            example = example._replace(sides=example.sides or self.request.sides)
        self.example = example._replace(line=f"{example.before} {example.line}") if self.has_two_lines else example

    def text_of(self, line: NumberedLine, any_dice: bool = False) -> str | None:
        """Returns the part of a line that this kind's wording would be in, if it has the same writer."""
        if self.has_two_lines:
            return f" {LINE_END} ".join(map(self._splitter.after_stamp, (line.before, line.text)))
        said = self._splitter.message(line.text)
        if not said or not (said.speaker is not None if self.by == "roller" else said.speaker == self.speaker):
            return None
        if self.is_answer and not any_dice and not regex.search("[dD][0-9]", said.text):
            return said.text if self._with_chat.request(line.before) == self.request else None
        return said.text

    def is_read_by(self, trial: ShapeReader) -> bool:
        roll = trial.roll(self.text)
        return roll is not None and roll.total == sum(self.example.dice) and self.example.sides in (None, roll.high)


class Learnt(NamedTuple):
    table: Table  # This goes in the user's file: additions to a known game, or a whole new one.
    dice: Table  # These keys of `game` say how one rolls, if that is known.
    results: list[str]  # Each of these patterns is found where a line gives its result in a taught way.


def learn(
    examples: list[Example], known: Profile | None, top: list[str], similar: list[NumberedLine], typed: str
) -> Learnt:
    """`top` is the log's first lines, `similar` all its lines that may be rolls, and `typed` the first's command."""
    frame = LineFrame(regex.sub(COLOUR_CODES, "", examples[0].line))
    table: Table = {}
    game = known or Profile(name="", title="", mark="", stamp=frame.stamp)
    if COLOUR_CODES not in game.hidden:
        game = replace(game, hidden="|".join(filter(None, [game.hidden, COLOUR_CODES])))
        table["hidden"] = game.hidden
    splitter = Splitter(game)
    with_chat = splitter if known else Splitter(replace(game, chat=convert(frame.usual_chat(), list[ChatForm])))
    lessons = [Lesson(example, splitter, with_chat) for example in examples]
    kinds: list[tuple[Lesson, ShapeReader]] = []
    shown = []
    for example, lesson in zip(examples, lessons, strict=True):
        trial = next((trial for other, trial in kinds if other.by == lesson.by and lesson.is_read_by(trial)), None)
        if trial is None:
            log = list(dict.fromkeys(filter(None, map(lesson.text_of, similar))))
            by = "roller" if lesson.is_answer else lesson.by  # An answer needs no name, like the roller's own words.
            kinds.append((lesson, trial := fitted(lesson.example, lesson.text, by, log, [o.text for o in lessons])))
        roll = trial.roll(lesson.text)
        assert roll
        line = f"{example.before}\n{example.line}" if lesson.is_named_above or lesson.is_answer else example.line
        shown.append({"line": line, "who": example.who, "total": roll.total})
        if typed and len(shown) == 1:
            table["game"] = dice_of(typed, roll.count, roll.high)

    people, commands = {example.who for example in examples}, Counter[str]()
    for lesson, trial in kinds:
        for each in similar[-MOST_LOOKED_AT:]:
            if (text := lesson.text_of(each)) and (roll := trial.roll(text)):
                people.add(roll.who)
                if (request := with_chat.request(each.before)) and request.sides == roll.high:
                    commands[request.command] += 1
    dice = table.pop("game", {"roll": commands.most_common(1)[0][0]} if commands else {})
    visible = list(map(splitter.visible, top))
    forms = [_form(lesson, trial, visible) for lesson, trial in kinds]
    if game.ask and all(lesson.by == "bot" for lesson in lessons):  # The table's other bots keep their commands.
        forms, dice = [form | {"game": _ANY_DICE | dice} for form in forms], {}
    table |= {"roll": forms, "examples": shown, "bots": [*{each.speaker: 0 for each in lessons if each.by == "bot"}]}
    table |= _asking(lessons, game, with_chat)
    if not known:
        chat, chat_examples, seen = frame.chat(visible, sorted(people - {"You"})[:50])
        rolls = [form["pattern"] for form in forms if form["by"] == "game"]
        telling = [*rolls, *seen] if frame.stamp else rolls
        mark = "|".join(
            [*(f"{pattern}$" for pattern in telling), *(_bots_mark(each) for each in lessons if each.speaker)]
        )
        table |= {"stamp": frame.stamp, "mark": f"{{stamp}}(?:{mark})", "chat": chat, "examples": shown + chat_examples}
    return Learnt(table, dice, [pattern for _, trial in kinds if (pattern := trial.shape.round_the_result())])


def _bots_mark(lesson: Lesson) -> str:
    return rf"\W{{0,3}}{regex.escape(lesson.speaker or '')}\W"


def _asking(lessons: list[Lesson], game: Profile, with_chat: Splitter) -> Table:
    """Returns the keys by which a profile knows the requests that a bot answers with no name."""
    patterns, words = [game.ask] if game.ask else [], []
    for lesson in lessons:
        asked = with_chat.message(lesson.example.before)
        if lesson.is_answer and lesson.request and asked and not any(regex.fullmatch(p, asked.text) for p in patterns):
            patterns.append(lesson.request.pattern)
            words.append(lesson.request.word)
    return {"ask": "|".join(f"(?:{pattern})" for pattern in patterns), "ask_literals": words} if words else {}


def _form(lesson: Lesson, trial: ShapeReader, top: list[str]) -> Table:
    """A literal is one word or sign, since a colour code may come between two. The rarest makes the search quickest."""
    literals = [
        min(
            (token for token in tokens if token in lesson.example.line), default="", key=lambda token: _rank(token, top)
        )
        for tokens in trial.shape.fixed_tokens()
    ]
    if not all(literals):
        raise BadInput("That line has no wording besides the name and the numbers, so chat could not be told from it.")
    first, _, second = (half.strip(" ") for half in trial.form.pattern.partition(LINE_END))
    form: Table = {"literal": literals[0], "pattern": f"(?P<forgeable>){first}", "by": lesson.by}
    if second:
        form |= {"second_literal": literals[1], "second_line": second}
    if trial.shape.unstated:
        form["unstated"] = list(trial.shape.unstated)
    if lesson.is_answer and not lesson.is_named_above:
        form["needs_request"] = True
    return form


def _rank(token: str, lines: list[str]) -> tuple[int, int]:
    return sum(token in line for line in lines), -len(token)
