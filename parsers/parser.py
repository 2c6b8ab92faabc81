"""Turns one line of a known game into an event."""

from functools import cached_property

from parsers.clock import Clock
from parsers.events import MARK, Chat, Event, Forgery, Owner, Roll
from parsers.fields import Fields, LinePattern
from parsers.namesakes import Namesakes
from parsers.profile import Profile, RollForm

UNNAMED_OWNER = "You"
REALM_SAMPLE = 2000  # lines at the top of a log that show whether its chat names carry realms
SECOND_LINE_WITHIN = 3  # lines: a log that was saved again may have gained blank ones


class RollPatterns:
    """One wording of a roll. Each pattern is compiled when first needed, as most logs use one language."""

    def __init__(self, form: RollForm, profile: Profile) -> None:
        self.form = form
        self._profile = profile

    @cached_property
    def line(self) -> LinePattern:
        return self._profile.line(f"{self._profile.roll_prefix}(?:{self.form.pattern})")

    @cached_property
    def second_line(self) -> LinePattern:
        return self._profile.line(self.form.second_line)

    @cached_property
    def as_text(self) -> LinePattern:
        profile, wording = self._profile, "|".join(filter(None, [self.form.pattern, self.form.second_line]))
        return LinePattern(profile.compile(f"(?:{profile.stamp})?(?:{profile.roll_prefix})?(?:{wording})"))


class Parser:
    def __init__(self, profile: Profile, clock: Clock, owner: str | None = None) -> None:
        self.profile = profile
        self.clock = clock
        self.owner = owner
        self.needs_lines = REALM_SAMPLE * profile.realms_prove_rolls  # up to this one, whatever is in them
        self._rolls = [(form.literal, RollPatterns(form, profile)) for form in profile.roll]
        self._namesakes = Namesakes()
        self._first_half: tuple[int, Fields] | None = None
        self._realm_votes = 0

    def parse(self, number: int, line: str) -> Event | None:
        line, resembles = line.strip(), []
        for literal, patterns in self._rolls:
            if literal not in line:
                continue
            resembles.append(patterns)
            form = patterns.form
            if not form.typed and (fields := patterns.line.read(line)):
                if not form.second_line:
                    return self._roll(number, fields, form)
                self._first_half = number, fields
                return None
            if form.second_line and self._first_half and (fields := patterns.second_line.read(line)):
                (first, first_half), self._first_half = self._first_half, None
                return self._roll(first, first_half | fields, form) if number - first <= SECOND_LINE_WITHIN else None
        if fields := self._chat_line.read(line):
            return self._chat(number, fields, resembles)
        if self._owner_line and (fields := self._owner_line.read(line)) and fields.who:
            self.owner = fields.who
            return Owner(number, *self.clock.read(number, fields), fields.who)
        return None

    def speaker(self, line: str) -> str | None:
        """Who said this nearby. Unlike `parse`, it leaves the clock alone."""
        fields = self._chat_line.read(line.strip())
        if fields and fields.who and not fields.public:
            return self._who(fields, self.clock.at)
        return None

    @cached_property
    def _chat_line(self) -> LinePattern:
        return self.profile.line("|".join(f"(?P<{form.channel}>{form.pattern})" for form in self.profile.chat))

    @cached_property
    def _owner_line(self) -> LinePattern | None:
        return self.profile.line(self.profile.owner.pattern) if self.profile.owner.pattern else None

    def _who(self, fields: Fields, at: float) -> str:
        name = fields.who or self.owner or UNNAMED_OWNER
        realm = fields.realm or self.profile.home_realm
        return self._namesakes.name(name, realm, at) if realm else name

    def _roll(self, number: int, fields: Fields, form: RollForm) -> Roll | None:
        time, at = self.clock.read(number, fields)
        if fields.dice:
            dice = tuple(map(int, fields.dice.split()))
            if len(dice) != int(fields.count or len(dice)):
                return None
        else:
            dice = (int(fields.value or 0),)
        low, high = (int(fields.low or 1), int(fields.high)) if fields.high else form.unstated
        verifiable = not form.typed and (self._realm_votes > 0 or not self.needs_lines)
        return Roll(number, time, at, self._who(fields, at), dice, low, high, sum(dice), verifiable)

    def _chat(self, number: int, fields: Fields, resembles: list[RollPatterns]) -> Event | None:
        channel, text = fields.channel, fields.text or ""
        for escape, character in self.profile.escapes.items():
            text = text.replace(escape, character)
        if number <= self.needs_lines and channel != "emote":
            self._realm_votes += 1 if fields.realm else -1
        time, at = self.clock.read(number, fields)
        afar = channel in ("public", "whisper")  # such a voice takes nobody's name
        who = (fields.who or self.owner or UNNAMED_OWNER) if afar else self._who(fields, at)
        for patterns in resembles if MARK not in text else ():
            roll = patterns.as_text.read(text) or (channel == "emote" and patterns.as_text.read(f"{fields.who} {text}"))
            if roll and not patterns.form.typed:
                return Forgery(number, time, at, who, channel, text)
            if roll and channel != "whisper":
                return self._roll(number, fields | roll, patterns.form)
        return Chat(number, time, at, who, channel, text)
