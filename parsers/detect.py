"""Tells which game wrote a log, from its first lines."""

from collections.abc import Iterator
from datetime import date

from parsers import profile as profiles
from parsers.clock import Clock
from parsers.events import Chat, Event, Roll
from parsers.parser import Parser
from parsers.profile import Profile
from parsers.text import encoding_of

HEAD = 64 * 1024  # bytes
_SAMPLE = 60  # lines
_LONGEST = 1000  # characters of a line


def detect(head: bytes, given: Profile | None = None) -> tuple[Profile, str] | None:
    """The profile and the encoding under which the head reads best. None if it reads as no game."""
    saved_as = encoding_of(head)
    lines = _lines(head, saved_as)
    fits = given and any(_events(given, lines))
    profile = given if fits else _game(lines) or given
    if profile is None:
        return None
    if saved_as in ("ascii", profile.encoding):
        return profile, profile.encoding
    # Games write the odd broken character, so the game's own encoding stands unless the other reads better.
    return profile, max(profile.encoding, saved_as, key=lambda name: _understood(profile, _lines(head, name)))


def _lines(head: bytes, encoding: str) -> list[str]:
    return [line[:_LONGEST] for line in head.decode(encoding, "replace").splitlines() if line.strip()]


def _game(lines: list[str]) -> Profile | None:
    known = [profiles.load(name) for name in profiles.names()]
    sample = lines[:_SAMPLE]
    stamped = {p.name: sum(bool(p.start.match(line)) for line in sample) for p in known if not p.stamp_optional}
    best = max(stamped, key=stamped.__getitem__)
    if stamped[best] * 4 >= len(sample) > 0:
        return profiles.load(best)
    # Much plain text looks like "Name: words", so a game with no stamp needs a roll, or little besides chat.
    for profile in (profile for profile in known if profile.stamp_optional):
        mostly_chat = len(list(_events(profile, sample))) > len(sample) * 0.7
        if mostly_chat or any(isinstance(event, Roll) for event in _events(profile, lines)):
            return profile
    return None


def _events(profile: Profile, lines: list[str]) -> Iterator[Event]:
    parser = Parser(profile, Clock(date.today()))
    return filter(None, (parser.parse(1, line) for line in lines))


def _understood(profile: Profile, lines: list[str]) -> int:
    """Lines with a whole name and the game's own wording in them. Nearly anything passes for an emote."""
    named = (event for event in _events(profile, lines) if "\ufffd" not in event.who)
    return sum(not (isinstance(event, Chat) and event.channel == "emote") for event in named)
