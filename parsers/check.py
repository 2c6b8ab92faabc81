"""Tests a profile against its own examples, both ways."""

from collections.abc import Iterator
from datetime import date
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from parsers.events import Event, Roll
from parsers.games import Games, shipped_names
from parsers.profile import Profile
from parsers.reader import Reader, Reading, opened


def events(profile: Profile, text: str, all_chat: bool = True) -> list[Event]:
    """Returns what the profile reads in the text, even if the text looks like another game's log."""
    marking_every_line = replace(profile, mark="")
    reader = Reader(Path("the example"), Reading(given=marking_every_line, prefix="!"))
    items = chain(
        reader.read(text.encode(profile.encoding, "replace") + b"\n", date.today()), reader.finish(date.today())
    )
    found = [item for item in (opened(items) if all_chat else items) if isinstance(item, Event)]
    reader.raise_if_unreadable()
    return found


def faults(profile: Profile) -> Iterator[str]:
    for example in profile.examples:
        line = str(example.get("line", ""))
        found = events(profile, line, all_chat="channel" in example)
        if not found:
            yield f"no pattern matches the example {line!r}"
            continue
        for field, stated in example.items():
            read = getattr(found[-1], field, None)
            if field != "line" and (list(read) if isinstance(read, tuple) else read) != stated:
                yield f"the example {line!r} gives {field} = {read!r}, not {stated!r}"
    for line in profile.near_misses:
        if any(isinstance(event, Roll) for event in events(profile, line)):
            yield f"the near miss {line!r} counts as a roll"
    lines = [str(example.get("line", "")) for example in profile.examples]
    # What it has from a shipped profile is tested there.
    inherited = {form.pattern for name in profile.extends if name in shipped_names() for form in Games()[name].roll}
    for number, form in enumerate(profile.roll, 1):
        alone = replace(profile, roll=[form])
        shown = any(isinstance(event, Roll) for line in lines if form.literal in line for event in events(alone, line))
        if not shown and form.pattern not in inherited:
            yield f"no example shows roll {number}: {form.pattern}"
    for number, chat in enumerate(profile.chat, 1):
        alone = replace(profile, chat=[chat], roll=[], ask="")
        if not any(events(alone, line) for line in lines):
            yield f"no example shows chat {number}: {chat.pattern}"
