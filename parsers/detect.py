"""This tells which game wrote a log, from its first lines."""

from collections.abc import Iterator
from itertools import islice

import regex

from parsers.events import Chat, Event, Roll
from parsers.games import Games
from parsers.parser import Parser
from parsers.pasted import with_optional_stamps, without_markup
from parsers.profile import Profile
from parsers.text import COLOUR_CODES, encoding_of

HEAD = 256 * 1024  # bytes
_SAMPLE = 100  # lines
_LONGEST = 1000  # characters of a line
_COLOURS = regex.compile(COLOUR_CODES)


def detect(head: bytes, games: Games, given: Profile | None) -> tuple[Profile, str] | None:
    """Returns the profile and the encoding under which the head reads best, or None if it reads as no game."""
    saved_as = encoding_of(head[: len(head) // 2 * 2])  # the head may end inside a UTF-16 line end
    # The first few lines nearly always settle it, and the rest are then never prepared.
    first_lines = list(islice(_lines(head, saved_as), _SAMPLE))
    profile = _marked([given] if given else games.all(), first_lines)
    profile = profile or _best(list(_lines(head, saved_as)), games, given)
    if profile is None:
        return None
    if head.isascii() and saved_as == "utf-8" and profile.encoding == "cp1252" and "".join(profile.literals).isascii():
        return profile, "utf-8"  # Stray bytes are read as cp1252, so the rest is read well in either encoding.
    if saved_as == profile.encoding:
        return profile, profile.encoding
    # Games write the odd broken character, so the game's own encoding stands unless the other reads better.
    # Letters outside ASCII are hardly ever valid UTF-8 by chance, so there the other need only read as well.
    is_utf_8 = saved_as == "utf-8" and not head.isascii()
    preferred_first = [saved_as, profile.encoding] if is_utf_8 else [profile.encoding, saved_as]
    return profile, max(preferred_first, key=lambda name: _understood(profile, list(_lines(head, name))))


def _best(lines: list[str], games: Games, given: Profile | None) -> Profile | None:
    if given:
        return _marked([given], lines) or _marked(games.all(), lines) or _given_without_stamps(given, lines) or given
    known = games.all()
    return _marked(known, lines) or _without_stamps(known, lines) or _plain(known, lines[:_SAMPLE])


def _lines(head: bytes, encoding: str) -> Iterator[str]:
    lines = head.decode(encoding, "replace").replace("\0", "").replace("\ufeff", "").splitlines()
    return (without_markup(_COLOURS.sub("", line[:_LONGEST]).replace("\xa0", " ")) for line in lines if line.strip())


def _marked(known: list[Profile], lines: list[str]) -> Profile | None:
    """Returns the game with the most lines of its own.

    On a tie, the user's own knows more, and so does one that extends another. One with no roll line claims less.
    """
    preferred_first = sorted(known, key=lambda each: (not each.file, not each.extends, bool(each.roll)))
    for sample in (lines[:_SAMPLE], lines):
        text, counts = "\n".join(sample), {}
        for profile in preferred_first:
            counts[profile] = sum(1 for _ in profile.marks.finditer(text, timeout=profile.timeout))
            if sample and counts[profile] == len(sample):
                break  # No game can have more, and compiling the other marks takes time.
        if any(counts.values()):
            return max(counts, key=counts.__getitem__)
    return None


def _without_stamps(known: list[Profile], lines: list[str]) -> Profile | None:
    """Returns the game that finds the most rolls in chat that was copied without the start of its lines."""
    counts, text = {}, "\n".join(lines)
    for profile in known:
        if any(form.literal in text for form in profile.roll):
            loose = with_optional_stamps(profile)
            counts[loose] = sum(isinstance(event, Roll) for event in _events(loose, lines))
    if not any(counts.values()):
        return None
    return max(counts, key=lambda profile: (counts[profile], not profile.extends))


def _given_without_stamps(given: Profile, lines: list[str]) -> Profile | None:
    """With the game named, chat is enough. Nearly anything passes for an emote, so those do not count."""
    loose = with_optional_stamps(given)
    if any(not (isinstance(event, Chat) and event.channel == "emote") for event in _events(loose, lines)):
        return loose
    return None


def _plain(known: list[Profile], lines: list[str]) -> Profile | None:
    """Much text looks like "Name: words", so with no mark there must be little else."""
    return next((p for p in known if p.plain_chat and len(list(_events(p, lines))) > len(lines) * 0.7), None)


def _events(profile: Profile, lines: list[str]) -> Iterator[Event]:
    parser = Parser(profile)
    return filter(None, (parser.parse(1, line) for line in lines))


def _understood(profile: Profile, lines: list[str]) -> int:
    """Counts the lines with a whole name and the game's own wording in them. Nearly anything passes for an emote."""
    telling = [line for line in lines if not line.isascii()][:_SAMPLE]
    events = _events(profile, telling)
    whole = sum("\ufffd" not in e.who and not (isinstance(e, Chat) and e.channel == "emote") for e in events)
    recognised = _marked([profile], lines[:_SAMPLE]) or _plain([profile], lines[:_SAMPLE])
    return whole + _SAMPLE if recognised else whole
