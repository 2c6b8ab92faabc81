"""Writes a profile from a roll line or two, for someone who knows no regex."""

from typing import Any, NamedTuple

import regex

from parsers.errors import BadInput
from parsers.profile import Profile

_NAME = r"(?P<who>[\p{L}\p{N}][\p{L}\p{M}\p{N}_'’.-]{0,40}?(?: [\p{Lu}\p{N}][\p{L}\p{M}\p{N}_'’.-]{0,40}?){0,3})"
_NUMBER = "[0-9]{1,10}"
_COLOUR = r"\|c[0-9A-Fa-f]{8}"
_TOKEN = regex.compile(rf"{_COLOUR}|\0|[0-9]+|\p{{L}}+|\s+|.")
_WHO = "\0"
_CLOCK = regex.compile(r"(?<![0-9:])(\d\d?:\d\d(?::\d\d)?)(\s?[AaPp][Mm]\b)?")
_STAMP = regex.compile(rf"(?:[\d\W]|\p{{L}}{{3}}\b|T(?=\d)){{0,30}}?{_CLOCK.pattern}[\d.:+Z/ -]{{0,16}}?[\])>|]*\s+")
_RANGE = regex.compile(
    r"(?<![0-9])([01])\s*(?:-|–|to|and|\.\.)\s*([0-9]+)|(?:(?<![a-z])d|out of )([0-9]+)|([0-9]+)-sided"
)
_SAID = r"(?:\[[^\]]{1,40}\]\s*)*"
_CHAT = [
    (
        "whisper",
        rf"\[[^\]]*(?i:whisper|tell|\bto\b|\bfrom\b)[^\]]*\]\s*(?P<text>.*)|{_NAME} (?:whispers|tells you)(?P<text>.*)",
    ),
    ("public", rf"\[[^\]]*(?i:trade|general|global|world)[^\]]*\]\s*{_NAME}\s?:\s*(?P<text>.*)"),
    ("say", rf"{_SAID}{_NAME}(?: says)?[:,]\s*(?:\"(?P<text>.*)\"|'(?P<text>.*)'|(?P<text>.*))"),
    ("say", rf"{_SAID}[<\[]{_NAME}[>\]]:?\s*(?P<text>.*)"),
]


class Example(NamedTuple):
    line: str
    who: str
    dice: tuple[int, ...]
    sides: int | None


class _Reading(NamedTuple):
    """One way to read an example: its tokens, with those that are figures replaced by their groups."""

    tokens: list[str]
    groups: dict[int, str]
    unstated: tuple[int, int] | None


def learn(examples: list[Example], known: Profile | None, sample: list[str]) -> dict[str, Any]:
    """What to put in the user's file: additions to a known game, or a whole new one."""
    table: dict[str, Any] = {} if known else _frame(examples[0].line, sample)
    stamp = known.stamp if known else table["stamp"]
    bodies = [_body(example, stamp, known) for example in examples]
    options = [_readings(example, body) for example, (body, _, _) in zip(examples, bodies, strict=True)]
    alike = [(a, b) for a in options[0] for b in options[-1] if (len(a.tokens), a.groups) == (len(b.tokens), b.groups)]
    if len(alike) > 1 and len(examples) > 1:
        alike = [(a, b) for a, b in alike if a.unstated == b.unstated]
    for example, readings in zip(examples, options, strict=True):
        if len(alike or readings) > 1:
            raise BadInput(
                f"In {example.line!r}, the roll could be more than one number. Give a line where they differ."
            )
    pairs = alike or [(readings[0], readings[0]) for readings in options]
    table["roll"] = [_form(*pair, by) for pair, (_, by, _) in zip(pairs, bodies, strict=False)]
    table["bots"] = [*{bot for _, _, bot in bodies if bot}]
    table["examples"] = table.get("examples", []) + [
        {"line": e.line, "who": e.who, "total": sum(e.dice)} for e in examples
    ]
    if not known:
        kinds = [*(form["pattern"] for form in table["roll"]), *(form["pattern"] for form in table["chat"] if stamp)]
        table["mark"] = f"{{stamp}}(?:{'|'.join(kinds)})$"
    return table


def _frame(line: str, sample: list[str]) -> dict[str, Any]:
    found = _STAMP.match(line)
    stamp = ""
    if found:
        before, after = found[0][: found.start(1)], found[0][max(found.end(1), found.end(2)) :]
        clock = r"(?P<clock>\d\d?:\d\d(?::\d\d)?)(?:\s?(?P<half>[AaPp][Mm]))?"
        stamp = _loosely(before) + clock + _loosely(after)
    chat, examples = [], []
    for channel, pattern in _CHAT:
        form = regex.compile(f"{stamp}(?:{pattern})")
        if said := next((text for text in sample if text != line and form.fullmatch(text)), None):
            sample = [text for text in sample if not form.fullmatch(text)]
            chat.append({"channel": channel, "pattern": pattern})
            words = form.fullmatch(said)
            assert words
            # The example keeps the line's shape, and not what somebody said.
            examples.append(
                {"line": f"{said[: words.start('text')]}hello{said[words.end('text') :]}", "channel": channel}
            )
    return {"stamp": stamp, "chat": chat, "examples": examples}


def _loosely(stamp: str) -> str:
    kinds = {r"[0-9]+": r"\d+", r"\p{L}{3,}": r"\p{L}+", r"\s+": r"\s+"}
    tokens = _TOKEN.findall(stamp)
    return "".join(next((v for k, v in kinds.items() if regex.fullmatch(k, t)), regex.escape(t)) for t in tokens)


def _body(example: Example, stamp: str, known: Profile | None) -> tuple[str, str, str]:
    """The wording with the roller's name marked, who writes it, and the bot's name if it is one."""
    line = regex.sub(known.hidden, "", example.line) if known and known.hidden else example.line
    start = regex.match(stamp, line)
    if start is None:
        raise BadInput(f"{example.line!r} does not start as this game's lines do. Give the whole line.")
    body, by, bot = line[start.end() :], "game", ""
    spoken = (known.line(form.pattern).read(line) for form in known.chat if form.channel != "emote") if known else ()
    if said := next(filter(None, spoken), None):
        body, by = said.text or "", "roller" if said.who == example.who else "bot"
        bot = (said.who or "") * (by == "bot")
    marked, count = regex.subn(rf"(?<![\p{{L}}]){regex.escape(example.who)}(?!\p{{Ll}})", _WHO, body, count=1)
    if not count and by != "roller":
        raise BadInput(f"{example.who!r} is not in the line {example.line!r}. Spell the name as the line does.")
    return marked, by, bot


def _readings(example: Example, body: str) -> list[_Reading]:
    tokens: list[str] = _TOKEN.findall(body)
    numbers = [place for place, token in enumerate(tokens) if token.isascii() and token.isdigit()]
    values, count = [int(tokens[place]) for place in numbers], len(example.dice)
    runs = [numbers[at : at + count] for at in range(len(numbers)) if tuple(values[at : at + count]) == example.dice]
    if not runs:
        raise BadInput(f"The roll {' '.join(map(str, example.dice))} is not in the line {example.line!r}.")
    shown = _RANGE.search(body)
    sides = example.sides or (int(shown[2] or shown[3] or shown[4]) if shown else 0)
    if not sides:
        raise BadInput(f"The line {example.line!r} does not show the die. Say how many sides it has with --sides.")
    in_range: dict[int, str] = {}
    if shown and sides == int(shown[2] or shown[3] or shown[4]):
        starts = {len("".join(tokens[:place])): place for place in numbers}
        in_range = {starts[shown.start(n)]: "high" if n > 1 else "low" for n in range(1, 5) if shown.start(n) in starts}
    tops = [in_range] if in_range else [{p: "high"} for p in numbers if int(tokens[p]) == sides] or [{}]
    readings = []
    for run, top in ((run, top) for run in runs for top in tops if not top.keys() & set(run)):
        joined = [*tokens[: run[0]], "".join(tokens[run[0] : run[-1] + 1]), *tokens[run[-1] + 1 :]]
        groups = {place - (run[-1] - run[0]) * (place > run[0]): name for place, name in top.items()}
        readings.append(
            _Reading(joined, groups | {run[0]: "dice" if count > 1 else "value"}, None if top else (1, sides))
        )
    return readings or [_Reading(tokens, {runs[0][0]: "value"}, (1, sides))]


def _form(one: _Reading, other: _Reading, by: str) -> dict[str, Any]:
    pattern, fixed = "", [""]
    for place, (token, twin) in enumerate(zip(one.tokens, other.tokens, strict=True)):
        if group := one.groups.get(place):
            piece = f"(?P<dice>{_NUMBER}(?:[\\s,+]+{_NUMBER})*)" if group == "dice" else f"(?P<{group}>{_NUMBER})"
        elif token == _WHO:
            piece = _NAME
        elif token[0].isdigit() or regex.fullmatch(_COLOUR, token):
            piece = _NUMBER if token[0].isdigit() else _COLOUR
        elif token != twin:
            piece = (
                r"\p{L}+" if token.isalpha() and twin.isalpha() else f"(?:{regex.escape(token)}|{regex.escape(twin)})"
            )
        else:
            pattern += regex.escape(token, literal_spaces=True)
            fixed[-1] += token
            continue
        pattern += piece
        fixed.append("")
    literal = max(fixed, key=lambda text: len(text.strip()))
    if not literal.strip():
        raise BadInput("That line has no wording besides the name and the numbers, so chat could not be told from it.")
    form = {"literal": literal, "pattern": f"(?P<forgeable>){pattern}", "by": by}
    return form | ({"unstated": list(one.unstated)} if one.unstated else {})
