"""This turns one line of a known game into an event."""

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

import regex
from msgspec import Struct, field
from msgspec.structs import replace

from parsers.askers import Askers
from parsers.clock import Clock, When
from parsers.events import MARK, Chat, Event, Forgery, Owner, Renamed, Reported, Roll
from parsers.fields import Fields, LinePattern
from parsers.namesakes import Namesakes, is_short_for
from parsers.pasted import MARKUP_ENDS, MARKUP_FIRST, MARKUP_STARTS, without_markup, without_tags
from parsers.patterns import AddonPatterns, RollPatterns
from parsers.playback import Playback
from parsers.profile import Profile, RollForm
from parsers.requests import request_in
from parsers.unread import UnreadRolls, may_be_a_roll, shows_die_and_result
from parsers.verdicts import AddonVerdicts, AnyEvent
from parsers.working import dice_in, modifier_terms

_DIGITS = re.compile("[0-9]+")
_FIRST_DICE = LinePattern(r"(?:.*?(?<![0-9])(?P<count>[0-9]+)?[dD](?P<high>[0-9]+))?.*")

UNNAMED_OWNER = "You"
REALM_SAMPLE = 2000  # lines at the top of a log that show whether its chat names carry realms
MOST_DICE = 999
TOO_LARGE = 10**13  # for a roll's total or range
SECOND_LINE_WITHIN = 3  # lines: a log that was saved again may have gained blank ones


class FirstHalf(Struct, frozen=True):
    """This is the first line of a roll that takes two."""

    number: int
    line: str
    fields: Fields


class ParserState(Struct):
    """This is all that a parser has learnt from earlier lines. With it, a new parser reads on as the old one would."""

    clock: Clock
    owner: str | None
    lines_to_sample: int
    realm_votes: int = 0
    first_half: FirstHalf | None = None
    unnamed_owner_spoke: bool = False
    namesakes: Namesakes = field(default_factory=Namesakes)
    askers: Askers = field(default_factory=Askers)
    verdicts: AddonVerdicts = field(default_factory=AddonVerdicts)
    unread: UnreadRolls = field(default_factory=UnreadRolls)
    playback: Playback = field(default_factory=Playback)


class Parser:
    def __init__(self, profile: Profile, owner: str | None = None) -> None:
        self.profile = profile
        self.has_read_a_roll = False
        self.state = ParserState(Clock(date.today()), owner, REALM_SAMPLE if profile.realms_prove_rolls else 0)

        self._rolls = [(literal, RollPatterns(form, profile)) for form in profile.roll for literal in form.literals]
        spoken = [form.literal for form in profile.roll if form.by == "roller"]
        self._signs_of_a_roll_in_chat = [*profile.bots, *profile.ask_literals, *spoken]
        self._rolls_come_as_chat = not profile.roll or any(form.by != "game" for form in profile.roll)
        self._names_vary = bool(profile.home_realm or profile.short_names)
        self._hidden = regex.compile(profile.hidden) if profile.hidden else None
        self._ask = profile.pattern(profile.ask) if profile.ask else None
        self._chat_line = profile.line("|".join(f"(?P<{form.channel}>{form.pattern})" for form in profile.chat))
        self._owner_line, self._date_line = profile.line(profile.owner.pattern), profile.pattern(profile.date_line)
        self._rename_line = profile.line(profile.rename.pattern if profile.rename else "")
        self._rejoin_line, self._rejoined_line = profile.line(profile.rejoin), profile.line(profile.rejoined)
        self._addon_lines = AddonPatterns(profile.addon, profile) if profile.addon else None
        self._with_bot = lru_cache(maxsize=1)(profile.with_bot)

    def state_to_save(self) -> ParserState:
        """Leaves out the people who have long been silent. It is no copy, so later lines change it."""
        return replace(self.state, namesakes=self.state.namesakes.still_about(self.state.clock.at))

    def go_on_from(self, earlier: ParserState, keep_owner: bool) -> None:
        """Takes over from the parser of the file that this one continues."""
        state = self.state
        state.clock, state.namesakes = earlier.clock, earlier.namesakes
        state.askers, state.playback = earlier.askers, earlier.playback
        state.clock.line, state.clock.latest_days = 0, []
        if earlier.first_half:
            state.first_half = replace(earlier.first_half, number=1)
        if keep_owner:
            state.owner = earlier.owner

    @property
    def owner(self) -> str | None:
        return self.state.owner

    @property
    def at_table(self) -> Profile:
        """Gives the profile with the roll command that this table's dice bot answers."""
        askers = self.state.askers
        return self._with_bot(askers.bot, askers.commands.get(askers.bot, "")) if askers.bot else self.profile

    @property
    def needs_every_line(self) -> bool:
        """Says whether the next line must be given to `take`, even if it holds no literal."""
        state = self.state
        return bool(state.lines_to_sample or state.verdicts.held or state.playback.held)

    @property
    def unread_rolls(self) -> str:
        """Tells the user of the lines that look like rolls and were not read. It is empty if there are none."""
        return self.state.unread.sentence()

    @property
    def unknown_owner(self) -> str:
        """Tells the user if the owner's chat cannot be matched to their rolls, and is otherwise empty."""
        if self.owner or not self.state.unnamed_owner_spoke:
            return ""
        return (
            f'The file\'s name does not say whose log this is, so what "{UNNAMED_OWNER}" said is not matched to '
            'anybody\'s rolls. Name the character with --me, or under "My character" in the tray.'
        )

    @property
    def year_is_guessed(self) -> bool:
        return self.state.clock.year_is_guessed

    def take(self, number: int, line: str, chat: bool) -> Iterable[Event]:
        """Returns the events that this line completes. Without `chat`, only rolls and the owner need be found."""
        state, addon = self.state, self.profile.addon
        if addon and addon.literal in line and self._take_addon_line(number, self.visible(line)):
            return state.verdicts.release()
        event = self.parse(number, line, chat or self.needs_every_line)
        if state.lines_to_sample:
            state.lines_to_sample -= 1
        if event and state.verdicts.watching:
            state.verdicts.hold(event, line)
            return state.verdicts.release()
        if not event:
            return self._take_rejoin_line(number, line) if self.profile.rejoin else ()
        # Chat that is not wanted matters to a playback only as a sign that its time is up.
        if self.profile.rejoin and (chat or type(event) is not Chat or state.playback.until is not None):
            return state.playback.without(event)
        return (event,)

    def rest(self) -> Iterable[Event]:
        """Returns what still waits for the addon's verdict, or for the end of a playback, when the log ends."""
        self.state.verdicts.stop_waiting()
        return [*self.state.verdicts.release(), *self.state.playback.stop()]

    def parse(self, number: int, line: str, chat: bool = True) -> AnyEvent | None:
        """Returns what the line says by itself, with no regard to the addon."""
        line, resembles, literal_found = self.visible(line), [], ""
        for literal, patterns in self._rolls:
            if literal not in line:
                continue
            resembles.append(patterns)
            literal_found, form = literal, patterns.form
            if form.by != "game" or (form.ending and not line.endswith(form.ending)):
                continue
            if form.literal in line and (fields := patterns.line.read(line)):
                if form.second_line:
                    self._hold_first_half(FirstHalf(number, line, fields))
                elif roll := self._roll(number, self.state.clock.read(number, fields), fields, form):
                    return roll
                else:
                    self.state.unread.add(number, line)
                return None
            if form.second_line and (fields := patterns.second_line.read(line)):
                return self._complete_roll(number, line, fields, form)
        return self._parse_other(number, line, chat, resembles, literal_found)

    def as_chat(self, line: str) -> Chat | None:
        """Returns the line as plain chat, whatever its text. It changes nothing in the parser."""
        if not (fields := self._chat_line.read(self.visible(line))):
            return None
        return Chat(0, None, 0, self._name(fields), fields.channel, self._text(fields), realm=fields.realm or "")

    def visible(self, line: str) -> str:
        """Returns the line as patterns see it: without colour codes, and without the markup of a paste."""
        line = line.replace("\xa0", " ").rstrip()
        if line[-2:] in MARKUP_ENDS or (line[:1] in MARKUP_FIRST and line.startswith(MARKUP_STARTS)):
            continues_a_message = self.profile.indents_continue and line.startswith(" ")
            line = line if continues_a_message else without_markup(line)
        if self._hidden:
            return self._hidden.sub("", line, 0, None, None, False, self.profile.timeout).rstrip()  # keeping the GIL
        return line

    def _parse_other(
        self, number: int, line: str, chat: bool, resembles: list[RollPatterns], literal: str
    ) -> AnyEvent | None:
        """Reads a line that is not the game's own roll. If it holds a roll's literal, that is given."""
        profile = self.profile
        if profile.rename and profile.rename.literal in line and (fields := self._rename_line.read(line)) and fields.to:
            if not (who := fields.who or self.owner):  # Nothing says what the owner was called before.
                return None
            return Renamed(number, *self.state.clock.read(number, fields), who, fields.to, fields.forgeable is None)
        if self._ask and not (askers := self.state.askers).commands:
            for form in profile.roll:
                if form.nick and form.nick in line:
                    askers.bot = form.literal
                    break
        if not literal:
            for other in profile.other_rolls:
                if other in line:
                    literal = other
        if not chat:
            for sign in self._signs_of_a_roll_in_chat:
                if sign in line:
                    chat = True
                    break
        if chat or may_be_a_roll(line, literal):
            if fields := self._chat_line.read(line):
                event = self._chat(number, line, fields, resembles, literal)
                return event if chat else None
            if may_be_a_roll(line, literal) and not request_in(line):  # Some clients log what the user typed.
                self.state.unread.add(number, line)
                return None
        if profile.owner.pattern and (fields := self._owner_line.read(line)) and fields.who:
            self.state.owner = fields.who
            return Owner(number, *self.state.clock.read(number, fields), fields.who)
        if profile.date_line and (fields := self._date_line.read(line)):
            self.state.clock.set_date(number, fields)
        return None

    def _take_rejoin_line(self, number: int, line: str) -> list[AnyEvent]:
        if fields := self._rejoin_line.read(line):
            return self.state.playback.rejoin(self.state.clock.read(number, fields)[1])
        return self.state.playback.stop() if self._rejoined_line.read(line) else []

    def _hold_first_half(self, half: FirstHalf) -> None:
        if (earlier := self.state.first_half) and earlier.number < half.number:
            self.state.unread.add(earlier.number, earlier.line)
        self.state.first_half = half

    def _complete_roll(self, number: int, line: str, fields: Fields, form: RollForm) -> Roll | None:
        half, self.state.first_half = self.state.first_half, None
        if half and number - half.number <= SECOND_LINE_WITHIN:
            fields = half.fields | fields
            if roll := self._roll(half.number, self.state.clock.read(half.number, fields), fields, form):
                return roll
        self.state.unread.add(number, line)
        return None

    def _take_addon_line(self, number: int, line: str) -> bool:
        """Acts on a line of the addon's, and returns False if it is none."""
        patterns, verdicts = self._addon_lines, self.state.verdicts
        assert patterns
        if fields := patterns.real.read(line):
            verdicts.mark_real(fields)
        elif fields := patterns.typed.read(line):
            verdicts.mark_typed(fields)
        elif fields := patterns.owner.read(line):
            if fields.who and fields.who != verdicts.owner:
                verdicts.owner = fields.who
                # The addon's first release gave only the first word of a two-word name.
                if not (self.owner and self.owner.startswith(f"{fields.who} ")):
                    self.state.owner = fields.who
                verdicts.hold(Owner(number, *self.state.clock.read(number, fields), self.owner or ""), line)
            verdicts.stop_waiting()
        elif fields := patterns.report.read(line):
            told = fields.who or "", fields.label or "", fields.text or ""
            verdicts.hold(Reported(number, *self.state.clock.read(number, fields), *told), line)
        elif patterns.paused.read(line):
            verdicts.pause()
            return True
        else:
            return False
        verdicts.note_line(self.state.clock.read(number, fields)[1])
        return True

    def _text(self, fields: Fields) -> str:
        text = without_tags(fields.html).strip() if fields.html else fields.text or ""
        for escape, character in self.profile.escapes.items():
            text = text.replace(escape, character)
        return text

    def _name(self, fields: Fields) -> str:
        return fields.who or self.state.owner or UNNAMED_OWNER

    def _who(self, fields: Fields, at: float, may_be_owner: bool) -> str:
        name = self._name(fields)
        if may_be_owner and "." in name and self.profile.short_names and not fields.realm:
            name = self.owner if self.owner and is_short_for(name, self.owner) else name
        realm = fields.realm or self.profile.home_realm
        return self.state.namesakes.name(name, realm, at) if realm else name

    def _roll(self, number: int, when: When, fields: Fields, form: RollForm) -> Roll | None:
        time, at = when
        try:
            low, high = (int(fields.low or 1), int(fields.high)) if fields.high else form.unstated
            if fields.dice:
                dice = tuple(map(int, _DIGITS.findall(fields.dice)))
                count, total = len(dice), sum(dice)
                if count != int(fields.count or count):
                    return None
            elif fields.working:
                count = int(fields.count or 1)
                if not (found := dice_in(fields.working, count, high, fields.bonus)):
                    return None
                dice, total = found
            else:
                count, total = int(fields.count or 1), int(fields.value or "")
                if fields.bonus:
                    total -= sum(modifier_terms(fields.bonus))
                if form.zero_is_top and total == 0:
                    total = high
                dice = (total,) if count == 1 else ()
        except ValueError:  # A user's pattern can capture anything.
            return None
        if count > MOST_DICE or abs(total) + abs(low) + abs(high) >= TOO_LARGE:
            return None
        self.has_read_a_roll = True
        proven = self.state.realm_votes > 0 or not self.profile.realms_prove_rolls
        verifiable = proven and form.by != "roller" and fields.forgeable is None
        who, namesakes = fields.who, self.state.namesakes
        if not who or fields.realm or self._names_vary:
            # The game calls the owner "You" in its own rolls, so a short name there is somebody else's.
            who = self._who(fields, at, may_be_owner=form.by == "roller")
        roll = Roll(number, time, at, who, dice, low, high, total, verifiable, count)
        if fields.realm:
            roll.realm = fields.realm
        elif who in namesakes.others and not self.profile.home_realm and namesakes.is_shared(who, at):
            roll.verifiable, roll.namesake = False, True
        return roll

    def _chat(
        self, number: int, line: str, fields: Fields, resembles: list[RollPatterns], literal: str
    ) -> AnyEvent | None:
        """Reads a chat line. If it holds a roll's literal, that is given."""
        channel, text, profile = fields.channel, self._text(fields), self.profile
        if channel == "emote" and profile.surnames_like_owner and self.owner and " " in self.owner:
            surname, _, rest = text.partition(" ")
            if surname[:1].isupper() and not fields.realm:
                fields.who, text = f"{fields.who} {surname}", rest
        if self.state.lines_to_sample and channel != "emote":
            self.state.realm_votes += 1 if fields.realm else -1
        when = time, at = self.state.clock.read(number, fields)
        if channel in ("public", "whisper"):  # Somebody who speaks from afar is no namesake of anybody nearby.
            who = self._name(fields)
        else:
            who = self._who(fields, at, may_be_owner=True)
            if who == UNNAMED_OWNER and profile.owner.file and channel != "emote":
                self.state.unnamed_owner_spoke = True
        if who in profile.bots:
            roll = self._bot_roll(number, when, fields, text, resembles) if channel != "emote" else None
            if roll or channel == "whisper":
                return roll
            if may_be_a_roll(line, literal) and (resembles or shows_die_and_result(text)):
                self.state.unread.add(number, line)
            return None
        if self._ask and (asked := self._ask.read(text)):
            self.state.askers.add(who, at, asked)
        elif literal and MARK not in text:
            for patterns in resembles:
                typed = patterns.typed.read(text)
                if not typed and channel == "emote":
                    typed = patterns.typed.read(f"{fields.who} {text}")
                if typed and patterns.form.by != "roller":
                    return Forgery(
                        number, time, at, who, channel, text, realm=fields.realm or "", in_name_of=typed.who or ""
                    )
                if typed and channel != "whisper" and (roll := self._roll(number, when, fields | typed, patterns.form)):
                    return roll
            where_rolls_come = channel == "emote" or (self._rolls_come_as_chat and channel in ("say", "group"))
            if where_rolls_come and may_be_a_roll(line, literal) and shows_die_and_result(text):
                self.state.unread.add(number, line)
        rank = profile.rank_of.get(fields.label, "") if fields.label else ""
        return Chat(number, time, at, who, channel, text, rank, realm=fields.realm or "")

    def _bot_roll(self, number: int, when: When, said: Fields, text: str, resembles: list[RollPatterns]) -> Roll | None:
        askers, at, to_the_minute = self.state.askers, when[1], (said.clock or "").count(":") == 1
        for patterns in resembles:
            form = patterns.form
            if form.by != "bot" or not (fields := patterns.from_bot.read(text)):
                continue
            is_named, rival = bool(fields.who), ""
            if self._ask:
                answered = askers.answer(at, fields, form.literal, form.game.get("roll", ""), to_the_minute)
                if form.needs_request and not answered:
                    continue
                askers.bot = form.literal
                if answered and (form.needs_request or not is_named):
                    request, rival = answered.request, answered.rival
                    fields.who = request.who
                    if rival or request.contested:
                        fields.forgeable = ""
                    if not fields.high:
                        fields.count, fields.high, fields.bonus = request.count, request.sides, request.bonus
            if said.forgeable is not None:
                fields.forgeable = ""
            if fields.who and (roll := self._roll(number, when, fields, form)):
                roll.or_whose = rival
                return roll
            return None
        # The request must not be left to take the next answer.
        if askers.waiting and not askers.refuse(text) and shows_die_and_result(text):
            askers.answer(at, _FIRST_DICE.read(text) or said, "", "", to_the_minute)
        return None
