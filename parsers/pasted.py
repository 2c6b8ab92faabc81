"""Undoes what Discord, a forum or a web page does to a log that is pasted there."""

import html
import re

from msgspec.structs import replace

from parsers.profile import Profile

# A line needs a closer look only if it starts with one of these, or if its last two characters are among those.
MARKUP_STARTS = (" ", "`", ">", "\t", "[code", "[CODE", "[quote", "[QUOTE", "[spoiler", "[SPOILER")
MARKUP_FIRST = frozenset(start[0] for start in MARKUP_STARTS)
MARKUP_ENDS = frozenset(["``", "d)", "e]", "E]", "r]", "R]"])

_OPENING = re.compile(r"(?i)(?:\s|`|>+ |\[(?:code|quote|spoiler)(?:[= ][^\]]{0,200})?\])*")
_CLOSING = re.compile(r"(?i)(?:\s|```|\(edited\)|\[/(?:code|quote|spoiler)\])*\Z")
_TAG = re.compile("<([Bb][Rr])?[^<>]*>|&#[0-9]{20,};?")  # or a number that is too long for `html` to read
_LONGEST_CLOSING = 80
_TIME_IN_A_CHAT_WINDOW = r"[\[(]?(?P<clock>\d\d?:\d\d(?::\d\d)?)(?: ?(?P<half>[AaPp][Mm]))?[\])]?\s+"


def without_markup(line: str) -> str:
    """Returns the line without indentation, quoting, code fences and the like."""
    opening, closing = _OPENING.match(line), _CLOSING.search(line, max(0, len(line) - _LONGEST_CLOSING))
    assert opening and closing  # Both match the empty text.
    bare = line[opening.end() : closing.start()]
    return bare.rstrip("`") if "`" in opening[0] else bare


def without_tags(text: str) -> str:
    """Returns the text that some HTML shows."""
    return html.unescape(_TAG.sub(lambda tag: " " if tag[1] else "", text))


def with_optional_stamps(profile: Profile) -> Profile:
    """Returns the profile for chat that has lost the start of its lines. A roll on such a line is unverifiable."""
    return replace(
        profile,
        stamp=f"(?:{profile.stamp}|(?P<unstamped>)(?P<forgeable>)(?:{_TIME_IN_A_CHAT_WINDOW})?)",
        roll_prefix=f"(?(unstamped)|(?:{profile.roll_prefix}))",
        end=f"(?(unstamped)|(?:{profile.end}))",
    )
