"""This turns one line of a known game into an event."""

import re
from collections.abc import Iterable
from copy import copy, deepcopy
from functools import cached_property

import regex
from msgspec import Struct, field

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
_FIRST_DICE = LinePattern(regex.compile(r"(?:.*?(?<![0-9])(?P<count>[0-9]+)?[dD](?P<high>[0-9]+))?.*"), None)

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
    namesakes: Namesakes
    lines_to_sample: int
    realm_votes: int
    first_half: FirstHalf | None
    askers: Askers
    verdicts: AddonVerdicts
    unread: UnreadRolls
    unnamed_owner_spoke: bool
    playback: Playback = field(default_factory=Playback)


class Parser:
    def __init__(self, profile: Profile, clock: Clock, owner: str | None = None) -> None:
        self.profile = profile
        self.at_table = profile  # Its roll command is the one that this table's dice bot answers.
        self.has_read_a_roll = False
        self.clock = clock
        self.owner = owner
        self._namesakes = Namesakes()
        self._lines_to_sample = REALM_SAMPLE if profile.realms_prove_rolls else 0
        self._realm_votes = 0
        self._first_half: FirstHalf | None = None
        self._askers = Askers()
        self._verdicts = AddonVerdicts()
        self._unread = UnreadRolls()
        self._unnamed_owner_spoke = False
        self._playback = Playback()
        self._bot_and_command = "", ""

        self._rolls = [(literal, RollPatterns(form, profile)) for form in profile.roll for literal in form.literals]
        spoken = [form.literal for form in profile.roll if form.by == "roller"]
        self._signs_of_a_roll_in_chat = [*profile.bots, *profile.ask_literals, *spoken]
        self._rolls_come_as_chat = not profile.roll or any(form.by != "game" for form in profile.roll)
        self._names_vary = bool(profile.home_realm or profile.short_names)
        self._hidden = regex.compile(profile.hidden) if profile.hidden else None
        self._ask = profile.pattern(profile.ask) if profile.ask else None

    def state(self) -> ParserState:
        """Returns a copy, which later lines do not change."""
        return ParserState(
            clock=copy(self.clock),
            owner=self.owner,
            namesakes=self._namesakes.still_about(self.clock.at),
            lines_to_sample=self._lines_to_sample,
            realm_votes=self._realm_votes,
            first_half=self._first_half,
            askers=deepcopy(self._askers) if self._ask else self._askers,
            verdicts=self._verdicts.copy(),
            unread=copy(self._unread),
            unnamed_owner_spoke=self._unnamed_owner_spoke,
            playback=copy(self._playback),
        )

    def restore(self, state: ParserState) -> None:
        state = deepcopy(state)
        self.clock, self.owner, self._namesakes = state.clock, state.owner or self.owner, state.namesakes
        self._lines_to_sample, self._realm_votes = state.lines_to_sample, state.realm_votes
        self._first_half, self._askers, self._verdicts = state.first_half, state.askers, state.verdicts
        self._unread, self._unnamed_owner_spoke = state.unread, state.unnamed_owner_spoke
        self._playback = state.playback
        self._follow_the_bot()

    def go_on_from(self, earlier: "Parser", keep_owner: bool) -> None:
        """Takes over from the parser of the file that this one continues."""
        self.clock, self._namesakes, self._askers = earlier.clock, earlier._namesakes, earlier._askers
        self._playback = earlier._playback
        self._follow_the_bot()
        self.clock.line, self.clock.latest_days = 0, []
        if half := earlier._first_half:
            self._first_half = FirstHalf(1, half.line, half.fields)
        if keep_owner:
            self.owner = earlier.owner

    @property
    def needs_every_line(self) -> bool:
        """Says whether the next line must be given to `take`, even if it holds no literal."""
        return bool(self._lines_to_sample or self._verdicts.held or self._playback.held)

    @property
    def unread_rolls(self) -> str:
        """Tells the user of the lines that look like rolls and were not read. It is empty if there are none."""
        return self._unread.sentence()

    @property
    def unknown_owner(self) -> str:
        """Tells the user if the owner's chat cannot be matched to their rolls, and is otherwise empty."""
        if self.owner or not self._unnamed_owner_spoke:
            return ""
        return (
            f'The file\'s name does not say whose log this is, so what "{UNNAMED_OWNER}" said is not matched to '
            'anybody\'s rolls. Name the character with --me, or under "My character" in the tray.'
        )

    @property
    def year_is_guessed(self) -> bool:
        return self.clock.year_is_guessed

    def take(self, number: int, line: str, chat: bool) -> Iterable[Event]:
        """Returns the events that this line completes. Without `chat`, only rolls and the owner need be found."""
        addon, verdicts = self.profile.addon, self._verdicts
        if addon and addon.literal in line and self._take_addon_line(number, self.visible(line)):
            return verdicts.release()
        event = self.parse(number, line, chat)
        if self._lines_to_sample:
            self._lines_to_sample -= 1
        if event and verdicts.watching:
            verdicts.hold(event, line)
            return verdicts.release()
        if self.profile.rejoin:
            return self._playback.without(event) if event else self._take_rejoin_line(number, line)
        return (event,) if event else ()

    def rest(self) -> Iterable[Event]:
        """Returns what still waits for the addon's verdict, or for the end of a playback, when the log ends."""
        self._verdicts.stop_waiting()
        return [*self._verdicts.release(), *self._playback.stop()]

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
                elif roll := self._roll(number, self.clock.read(number, fields), fields, form):
                    return roll
                else:
                    self._unread.add(number, line)
                return None
            if form.second_line and (fields := patterns.second_line.read(line)):
                return self._complete_roll(number, line, fields, form)
        return self._parse_other(number, line, chat, resembles, literal_found)

    def as_chat(self, line: str) -> Chat | None:
        """Returns the line as plain chat, whatever its text. It changes nothing in the parser."""
        if not (fields := self._chat_line.read(self.visible(line))):
            return None
        who = fields.who or self.owner or UNNAMED_OWNER
        return Chat(0, None, 0, who, fields.channel, self._text(fields), realm=fields.realm or "")

    def visible(self, line: str) -> str:
        """Returns the line as patterns see it: without colour codes, and without the markup of a paste."""
        line = line.replace("\xa0", " ").rstrip()
        if line[-2:] in MARKUP_ENDS or (line[:1] in MARKUP_FIRST and line.startswith(MARKUP_STARTS)):
            continues_a_message = self.profile.indents_continue and line.startswith(" ")
            line = line if continues_a_message else without_markup(line)
        return self._hidden.sub("", line, timeout=self.profile.timeout).rstrip() if self._hidden else line

    def _parse_other(
        self, number: int, line: str, chat: bool, resembles: list[RollPatterns], literal: str
    ) -> AnyEvent | None:
        """Reads a line that is not the game's own roll. If it holds a roll's literal, that is given."""
        profile = self.profile
        if profile.rename and profile.rename.literal in line and (fields := self._rename_line.read(line)) and fields.to:
            if not (who := fields.who or self.owner):  # Nothing says what the owner was called before.
                return None
            return Renamed(number, *self.clock.read(number, fields), who, fields.to, fields.forgeable is None)
        if self._ask and not self._askers.commands:
            self._askers.bot = next((f.literal for f in profile.roll if f.nick and f.nick in line), self._askers.bot)
            self._follow_the_bot()
        if not literal and profile.other_rolls:
            for other in profile.other_rolls:
                if other in line:
                    literal = other
        suspect = literal and may_be_a_roll(line, literal)
        if not chat:
            for sign in self._signs_of_a_roll_in_chat:
                if sign in line:
                    chat = True
                    break
        if (chat or suspect) and (fields := self._chat_line.read(line)):
            event = self._chat(number, line, fields, resembles, bool(suspect))
            return event if chat else None
        if suspect and not request_in(line):  # Some clients log what the user typed.
            self._unread.add(number, line)
        elif profile.owner.pattern and (fields := self._owner_line.read(line)) and fields.who:
            self.owner = fields.who
            return Owner(number, *self.clock.read(number, fields), fields.who)
        elif profile.date_line and (fields := self._date_line.read(line)):
            self.clock.set_date(number, fields)
        return None

    def _take_rejoin_line(self, number: int, line: str) -> list[AnyEvent]:
        if fields := self._rejoin_line.read(line):
            return self._playback.rejoin(self.clock.read(number, fields)[1])
        return self._playback.stop() if self._rejoined_line.read(line) else []

    def _follow_the_bot(self) -> None:
        now = self._askers.bot, self._askers.commands.get(self._askers.bot, "")
        if now != self._bot_and_command:
            self._bot_and_command, self.at_table = now, self.profile.with_bot(*now)

    def _hold_first_half(self, half: FirstHalf) -> None:
        if self._first_half and self._first_half.number < half.number:
            self._unread.add(self._first_half.number, self._first_half.line)
        self._first_half = half

    def _complete_roll(self, number: int, line: str, fields: Fields, form: RollForm) -> Roll | None:
        half, self._first_half = self._first_half, None
        if half and number - half.number <= SECOND_LINE_WITHIN:
            fields = half.fields | fields
            if roll := self._roll(half.number, self.clock.read(half.number, fields), fields, form):
                return roll
        self._unread.add(number, line)
        return None

    def _take_addon_line(self, number: int, line: str) -> bool:
        """Acts on a line of the addon's, and returns False if it is none."""
        patterns, verdicts = self._addon_patterns, self._verdicts
        if fields := patterns.real.read(line):
            verdicts.mark_real(fields)
        elif fields := patterns.typed.read(line):
            verdicts.mark_typed(fields)
        elif fields := patterns.owner.read(line):
            if fields.who and fields.who != verdicts.owner:
                verdicts.owner = fields.who
                # The addon's first release gave only the first word of a two-word name.
                if not (self.owner and self.owner.startswith(f"{fields.who} ")):
                    self.owner = fields.who
                verdicts.hold(Owner(number, *self.clock.read(number, fields), self.owner), line)
            verdicts.stop_waiting()
        elif fields := patterns.report.read(line):
            told = fields.who or "", fields.label or "", fields.text or ""
            verdicts.hold(Reported(number, *self.clock.read(number, fields), *told), line)
        elif patterns.paused.read(line):
            verdicts.pause()
            return True
        else:
            return False
        verdicts.note_line(self.clock.read(number, fields)[1])
        return True

    @cached_property
    def _chat_line(self) -> LinePattern:
        forms = "|".join(f"(?P<{form.channel}>{form.pattern})" for form in self.profile.chat)
        return self.profile.line(forms or "(?!)")

    @cached_property
    def _addon_patterns(self) -> AddonPatterns:
        assert self.profile.addon
        return AddonPatterns(self.profile.addon, self.profile)

    @cached_property
    def _owner_line(self) -> LinePattern:
        return self.profile.line(self.profile.owner.pattern)

    @cached_property
    def _rename_line(self) -> LinePattern:
        assert self.profile.rename
        return self.profile.line(self.profile.rename.pattern)

    @cached_property
    def _rejoin_line(self) -> LinePattern:
        return self.profile.line(self.profile.rejoin)

    @cached_property
    def _rejoined_line(self) -> LinePattern:
        return self.profile.line(self.profile.rejoined or "(?!)")

    @cached_property
    def _date_line(self) -> LinePattern:
        return self.profile.pattern(self.profile.date_line)

    def _text(self, fields: Fields) -> str:
        text = without_tags(fields.html).strip() if fields.html else fields.text or ""
        for escape, character in self.profile.escapes.items():
            text = text.replace(escape, character)
        return text

    def _who(self, fields: Fields, at: float, may_be_owner: bool) -> str:
        name = fields.who or self.owner or UNNAMED_OWNER
        if may_be_owner and "." in name and self.profile.short_names and not fields.realm:
            name = self.owner if self.owner and is_short_for(name, self.owner) else name
        realm = fields.realm or self.profile.home_realm
        return self._namesakes.name(name, realm, at) if realm else name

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
        proven = self._realm_votes > 0 or not self.profile.realms_prove_rolls
        verifiable = proven and form.by != "roller" and fields.forgeable is None
        who = fields.who
        if not who or fields.realm or self._names_vary:
            # The game calls the owner "You" in its own rolls, so a short name there is somebody else's.
            who = self._who(fields, at, may_be_owner=form.by == "roller")
        if fields.realm:
            return Roll(number, time, at, who, dice, low, high, total, verifiable, count, realm=fields.realm)
        if who in self._namesakes.others and not self.profile.home_realm and self._namesakes.is_shared(who, at):
            return Roll(number, time, at, who, dice, low, high, total, False, count, namesake=True)
        return Roll(number, time, at, who, dice, low, high, total, verifiable, count)

    def _chat(
        self, number: int, line: str, fields: Fields, resembles: list[RollPatterns], suspect: bool
    ) -> AnyEvent | None:
        """Reads a chat line. It is `suspect` if it has the numbers of a roll."""
        channel, text, profile = fields.channel, self._text(fields), self.profile
        if channel == "emote" and profile.surnames_like_owner and self.owner and " " in self.owner:
            surname, _, rest = text.partition(" ")
            if surname[:1].isupper() and not fields.realm:
                fields.who, text = f"{fields.who} {surname}", rest
        if self._lines_to_sample and channel != "emote":
            self._realm_votes += 1 if fields.realm else -1
        when = time, at = self.clock.read(number, fields)
        if channel in ("public", "whisper"):  # Somebody who speaks from afar is no namesake of anybody nearby.
            who = fields.who or self.owner or UNNAMED_OWNER
        else:
            who = self._who(fields, at, may_be_owner=True)
            if who == UNNAMED_OWNER and profile.owner.file and channel != "emote":
                self._unnamed_owner_spoke = True
        if who in profile.bots:
            roll = self._bot_roll(number, when, fields, text, resembles) if channel != "emote" else None
            if not roll and channel != "whisper" and suspect and (resembles or shows_die_and_result(text)):
                self._unread.add(number, line)
            return roll
        if self._ask and (asked := self._ask.read(text)):
            self._askers.add(who, at, asked)
        elif (resembles or suspect) and MARK not in text:
            for patterns in resembles:
                typed = patterns.typed.read(text)
                if not typed and channel == "emote":
                    typed = patterns.typed.read(f"{fields.who} {text}")
                if typed and patterns.form.by != "roller":
                    return Forgery(number, time, at, who, channel, text, realm=fields.realm or "")
                if typed and channel != "whisper" and (roll := self._roll(number, when, fields | typed, patterns.form)):
                    return roll
            where_rolls_come = channel == "emote" or (self._rolls_come_as_chat and channel in ("say", "group"))
            if suspect and where_rolls_come and shows_die_and_result(text):
                self._unread.add(number, line)
        rank = profile.rank_of.get(fields.label, "") if fields.label else ""
        return Chat(number, time, at, who, channel, text, rank, realm=fields.realm or "")

    def _bot_roll(self, number: int, when: When, said: Fields, text: str, resembles: list[RollPatterns]) -> Roll | None:
        askers, at, to_the_minute = self._askers, when[1], (said.clock or "").count(":") == 1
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
                self._follow_the_bot()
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
