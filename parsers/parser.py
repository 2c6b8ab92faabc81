"""Turns one line of a known game into an event."""

from collections.abc import Iterator
from functools import cached_property

from regex import Pattern

from parsers.clock import Clock
from parsers.events import MARK, Channel, Chat, Event, Forgery, Owner, Roll
from parsers.namesakes import Namesakes
from parsers.profile import Profile, RollForm

Fields = dict[str, str]

UNNAMED_OWNER = "You"
REALM_SAMPLE = 2000  # lines at the top of a log that show whether its chat names carry realms
SECOND_LINE_WITHIN = 3  # lines: a log that was saved again may have gained blank ones


class RollPatterns:
    """One wording of a roll. Each pattern is compiled when first needed, as most logs use one language."""

    def __init__(self, form: RollForm, profile: Profile) -> None:
        self.form = form
        self._profile = profile

    @cached_property
    def line(self) -> Pattern[str]:
        return self._profile.line(f"{self._profile.roll_prefix}(?:{self.form.pattern})")

    @cached_property
    def second_line(self) -> Pattern[str]:
        return self._profile.line(self.form.second_line)

    @cached_property
    def as_text(self) -> Pattern[str]:
        profile, wording = self._profile, "|".join(filter(None, [self.form.pattern, self.form.second_line]))
        return profile.compile(f"(?:{profile.stamp})?(?:{profile.roll_prefix})?(?:{wording})")


class Parser:
    def __init__(self, profile: Profile, clock: Clock, owner: str | None = None) -> None:
        self.profile = profile
        self.clock = clock
        self.owner = owner
        self._rolls = [(form.literal, RollPatterns(form, profile)) for form in profile.roll]
        self._namesakes = Namesakes()
        self._first_half: tuple[int, Fields] | None = None
        self._realm_votes = 0

    def needs_line(self, number: int) -> bool:
        return self.profile.realms_prove_rolls and number <= REALM_SAMPLE

    def parse(self, number: int, line: str) -> Event | None:
        line = line.strip()
        for literal, patterns in self._rolls:
            if literal not in line or patterns.form.typed:
                continue
            form = patterns.form
            if match := patterns.line.fullmatch(line):
                if not form.second_line:
                    return self._roll(number, match.groupdict(), form)
                self._first_half = number, match.groupdict()
                return None
            if form.second_line and self._first_half and (match := patterns.second_line.fullmatch(line)):
                (first, fields), self._first_half = self._first_half, None
                adjacent = number - first <= SECOND_LINE_WITHIN
                return self._roll(first, match.groupdict() | fields, form) if adjacent else None
        if said := self.said(line):
            return self._chat(number, *said)
        if self._owner_line and (match := self._owner_line.fullmatch(line)):
            self.owner = match["who"]
            return Owner(number, *self.clock.read(number, match.groupdict()), match["who"])
        return None

    def said(self, line: str) -> tuple[Channel, Fields] | None:
        for channel, pattern in self._chats:
            if match := pattern.fullmatch(line):
                return channel, match.groupdict()
        return None

    @cached_property
    def _chats(self) -> list[tuple[Channel, Pattern[str]]]:
        return [(form.channel, self.profile.line(form.pattern)) for form in self.profile.chat]

    @cached_property
    def _owner_line(self) -> Pattern[str] | None:
        return self.profile.line(self.profile.owner.pattern) if self.profile.owner.pattern else None

    def who(self, fields: Fields, at: float) -> str:
        name = fields.get("who") or self.owner or UNNAMED_OWNER
        realm = fields.get("realm") or self.profile.home_realm
        return self._namesakes.name(name, realm, at) if realm else name

    def _roll(self, number: int, fields: Fields, form: RollForm) -> Roll | None:
        time, at = self.clock.read(number, fields)
        if several := fields.get("dice"):
            dice = tuple(map(int, several.split()))
            if len(dice) != int(fields["count"]):
                return None
        else:
            dice = (int(fields["value"]),)
        low, high = (int(fields.get("low") or 1), int(top)) if (top := fields.get("high")) else form.unstated
        verifiable = not form.typed and (self._realm_votes > 0 or not self.profile.realms_prove_rolls)
        return Roll(number, time, at, self.who(fields, at), dice, low, high, sum(dice), verifiable)

    def _chat(self, number: int, channel: Channel, fields: Fields) -> Event | None:
        text = fields["text"]
        for escape, character in self.profile.escapes.items():
            text = text.replace(escape, character)
        if channel != "emote" and self.needs_line(number):
            self._realm_votes += 1 if fields.get("realm") else -1
        time, at = self.clock.read(number, fields)
        if channel in ("public", "whisper"):
            who = fields.get("who") or self.owner or UNNAMED_OWNER  # a voice from afar takes nobody's name
        else:
            who = self.who(fields, at)
        for form, roll in self._rolls_typed_in(text, f"{fields.get('who')} {text}" if channel == "emote" else text):
            if not form.typed:
                return Forgery(number, time, at, who, channel, text)
            if channel != "whisper":
                return self._roll(number, fields | roll, form)
        return Chat(number, time, at, who, channel, text)

    def _rolls_typed_in(self, text: str, as_shown: str) -> Iterator[tuple[RollForm, Fields]]:
        for literal, patterns in self._rolls:
            if literal in as_shown and MARK not in text:
                match = patterns.as_text.fullmatch(text) or patterns.as_text.fullmatch(as_shown)
                if match:
                    yield patterns.form, {name: value for name, value in match.groupdict().items() if value}
