"""This learns how a new game's lines start, and how its chat looks."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

import regex

from parsers.games import Table
from parsers.shape import DATE_WORD, tokens_of
from parsers.slots import NAME

MOST_LEARNT = 6  # forms of chat
_NAME = f"(?P<who>{NAME})"
_CLOCK = r"(?<![0-9:])(\d\d?:\d\d(?::\d\d)?)(\s?[AaPp][Mm]\b)?"
_STAMP = regex.compile(
    rf"(?:[\d\W]|{DATE_WORD}|\p{{L}}{{3}}\b|T(?=\d)){{0,30}}?{_CLOCK}[\d.:+Z/ -]{{0,16}}?(?:[\])>|]*\s+|[\])]+)"
)
_ISO_DATE = r"(?P<year>\d{4})[-/.](?P<month>\d\d)[-/.](?P<day>\d\d)"
_PRIVATE, _PUBLIC = r"(?i:whisper|tell|priv|\bpm\b|\bto\b|\bfrom\b)", r"(?i:trade|general|global|world)"
_LABELS = r"(?:\[[^\]]{1,40}\]\s*)*"
_WORDS = r"""(?:"(?P<text>.*)"|'(?P<text>.*)'|(?P<text>.*))"""


class LineForm(NamedTuple):
    channel: str
    pattern: str
    example: str  # It has the shape of such a line, and nothing that anybody said.


_USUAL = [
    LineForm("say", rf"(?:<\w+ [^<>]*=[^<>]*>)+{_NAME}:(?P<html>.*)", '<font color="red">Ann: hello'),
    LineForm(
        "whisper", rf"\[(?i:to) [^\]]*\]:?\s*(?P<text>.*)|\[(?i:from) {_NAME}\]:?\s*(?P<text>.*)", "[To Ann] hello"
    ),
    LineForm("whisper", rf"\[[^\]]*{_PRIVATE}[^\]]*\]\s*{_NAME}\s?:\s*(?P<text>.*)", "[Whisper] Ann: hello"),
    LineForm("whisper", rf"{_NAME} (?:whispers|tells you)(?P<text>.*)", "Ann whispers: hello"),
    LineForm("public", rf"\[[^\]]*{_PUBLIC}[^\]]*\]\s*{_NAME}\s?:\s*(?P<text>.*)", "[Trade] Ann: hello"),
    LineForm("say", rf"{_LABELS}(?:You say|{_NAME}(?: says)?)[:,]\s*{_WORDS}", "Ann: hello"),
    LineForm("say", rf"{_LABELS}[<\[]{_NAME}[>\]]:?\s*(?P<text>.*)", "<Ann> hello"),
    LineForm("emote", rf"{_LABELS}\* (?P<who>\w{{1,40}}) (?P<text>.*)", "* Ann bows"),
]


class LineFrame:
    def __init__(self, line: str) -> None:
        """It is given one of the game's lines."""
        found = _STAMP.match(line)
        self.stamp, self._stamped = "", found[0] if found else ""
        if found:
            before, after = found[0][: found.start(1)], found[0][max(found.end(1), found.end(2)) :]
            clock = r"(?P<clock>\d\d?:\d\d(?::\d\d)?)(?:\s?(?P<half>[AaPp][Mm]))?"
            self.stamp = _with_any_date(before) + clock + _with_any_date(after)

    def usual_chat(self) -> list[Table]:
        return [{"channel": form.channel, "pattern": form.pattern} for form in _USUAL]

    def chat(self, lines: list[str], people: Collection[str]) -> tuple[list[Table], list[Table], list[str]]:
        """Returns the forms of chat, an example of each, and the patterns of those that the lines have.

        They are the usual forms, and any other in which the lines have one of these people speak.
        """
        stamp = regex.compile(self.stamp)
        texts = [line[found.end() :] for line in lines if (found := stamp.match(line))]
        counts = Counter(form for text in texts for form in _forms_in(text, people))
        learnt = list({form.pattern: form for form, _ in counts.most_common(MOST_LEARNT)}.values())
        forms = sorted([*learnt, *_USUAL], key=lambda form: form.channel == "emote")
        seen = [form for form in forms if form.channel != "emote" and any(map(_reader(form), texts))]
        return (
            [{"channel": form.channel, "pattern": form.pattern} for form in forms],
            [{"line": self._stamped + form.example, "channel": form.channel} for form in forms],
            [form.pattern for form in seen],
        )


def _reader(form: LineForm) -> Callable[[str], regex.Match[str] | None]:
    return regex.compile(form.pattern).fullmatch


def _forms_in(text: str, people: Collection[str]) -> Iterator[LineForm]:
    """Yields the form of a line in which one of the people speaks or acts, unless a usual form reads it."""
    names = "|".join(map(regex.escape, people))
    found = regex.match(rf"(.{{0,60}}?)(?<!\w)({names})([>\]]:? |: | > | says[,:]? | (?=\p{{Ll}}))", text)
    if not people or not found:
        return
    before, who, after = found.groups()
    if any((usual := _reader(form)(text)) and (form.channel == "whisper" or usual["who"] == who) for form in _USUAL):
        return
    start = "".join(token.pattern for token in tokens_of(before))
    if after != " ":
        channel = "whisper" if regex.search(_PRIVATE, before) else "public" if regex.search(_PUBLIC, before) else "say"
        yield LineForm(channel, f"{start}{_NAME}{regex.escape(after)}{_WORDS}", f"{before}Ann{after}hello")
    elif not before or before.endswith("* "):
        yield LineForm("emote", rf"{start}(?=\p{{Lu}}){_NAME} (?P<text>\p{{Ll}}.*)", f"{before}Ann bows")


def _with_any_date(stamp: str) -> str:
    kinds = {_ISO_DATE: _ISO_DATE, r"[0-9]+": r"\d+", r"\p{L}{2,}": r"\p{L}+", r"\s+": r"\s+"}
    tokens = [found[0] for found in regex.finditer(rf"{_ISO_DATE}|[0-9]+|\p{{L}}+|\s+|.", stamp)]
    return "".join(next((v for k, v in kinds.items() if regex.fullmatch(k, t)), regex.escape(t)) for t in tokens)
