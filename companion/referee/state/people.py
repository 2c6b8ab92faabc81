"""This knows who is about, whom they play, and the sheets that they have stated."""

from collections.abc import Collection
from contextlib import suppress
from itertools import takewhile
from typing import Any

from msgspec import Struct

from companion.referee import figures, names
from companion.referee.figures import Figures
from companion.referee.moves import Entrant
from companion.referee.names import key, plain
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Rules
from companion.referee.state.clock import HOUR, MINUTE
from companion.referee.state.terms import Character, Roster
from parsers.events import Event, Game, Reported

RECENT = 30 * MINUTE  # A name can be shortened for this long after its bearer was heard.
NPC_HELD_FOR = 12 * HOUR  # After its player has been away this long, someone else may use an NPC's name.
MOST_KEPT = 500  # The journal keeps this many people who have only been heard.
MOST_STATEMENTS = 60
MOST_REPORTED_NAMES = 100
TARGETED_FOR = 15 * MINUTE  # The addon names its target more often than this, while it is on.


class Person(Struct, omit_defaults=True):
    name: str
    minute: int  # This is when they were last heard, on the log's clock.
    realm: str = ""
    rolled: bool = False
    spoke: bool = False
    in_group: bool = False  # They have spoken in a party or a raid, or the addon has listed them in it.
    offline: bool = False  # The addon has said so.
    leads: bool = False  # They last spoke as a raid's leader, so the console offers to make them a host.


class Claimed(Struct, omit_defaults=True):
    """Someone has said that they play this character."""

    name: str
    player: str
    npc: bool = False
    by_host: bool = False  # Any other claim gives way if a real person turns up under that name.
    assumed: bool = False  # Nobody said so. The player had never spoken, and this character owned up to their roll.


class Statement(Struct, omit_defaults=True):
    """These figures were stated in chat. They are read onto a sheet only when a fight needs it."""

    figures: dict[str, Any]
    rules: str = ""  # With no rules, they are for every sheet that has a place for them.
    unchecked: bool = False  # A host stated them, or they are an NPC's, so they may break the ruleset's limits.
    fingerprint: str = ""  # They were stated on this line.


class PastedForm(Struct):
    """This is as much as has arrived of a form that is being pasted line by line."""

    rules: str
    text: str
    at: float
    accepted: bool = False  # It began with `!sheet`, or has shown enough figures to be no ordinary chat.


class Known(Struct):
    """This is what the journal keeps of the people at a table. Each key is a `names.key`."""

    heard: dict[str, Person] = {}  # The one who was heard last comes last.
    claims: dict[str, Claimed] = {}
    statements: dict[str, list[Statement]] = {}
    spellings: dict[str, str] = {}  # These characters have a stated sheet, and are known in no other way.
    forms: dict[str, PastedForm] = {}
    other_names: dict[str, str] = {}  # Each of these names, as it was spelt, is that person's too.
    nicks: dict[str, str] = {}  # The log has that person under this nick, since they changed to it.
    reported_names: dict[str, str] = {}  # The addon last gave this as that person's role-play name.
    hosts: list[str] = []  # The owner has made these people hosts.


class People:
    """People and characters are held by `names.key`. Everyone plays the character that has their own name."""

    def __init__(self, known: Known, roster: Roster, game: Game) -> None:
        self.known = known
        self.owner: str | None = None  # This is the owner's name, as the log has it.
        self._given_owner: str | None = None
        self._game = game
        self._now = 0
        self._target: Reported | None = None
        self._claims_by: dict[str, dict[str, None]] = {}
        for character, claim in known.claims.items():
            self._claims_by.setdefault(claim.player, {})[character] = None
        self.agree(roster)

    def take_game(self, game: Game) -> None:
        self._game = game
        self.agree(self._roster)

    def take_owner(self, name: str | None) -> None:
        if name != self._given_owner:
            self._given_owner = name
            self.agree(self._roster)

    def agree(self, roster: Roster) -> None:
        self._roster = roster
        players = [character.player for character in roster.characters.values() if character.player]
        owner = [self._given_owner] if self._given_owner else []
        spelt = self._as_in_the_log([*owner, *roster.hosts, *roster.characters, *players])
        self.owner = spelt[owner[0]] if owner else None
        self.hosts = {key(spelt[name]) for name in roster.hosts}
        self.agreed: dict[str, Character] = {key(spelt[name]): each for name, each in roster.characters.items()}
        self._listed = {key(name): name for name in spelt.values()}
        self._agreed_players = {c: key(spelt[each.player]) for c, each in self.agreed.items() if each.player}
        self.hosts |= {self._agreed_players[host] for host in self.hosts if host in self._agreed_players}
        self._agreed_by: dict[str, list[str]] = {}
        for character, player in self._agreed_players.items():
            if character != player:
                self._agreed_by.setdefault(player, []).append(character)

    def _as_in_the_log(self, listed: list[str]) -> dict[str, str]:
        """Gives each name its bearer's accents, and takes off its realm unless another differs only by realm."""
        parts = {name: names.split_realm(name) if self._game.realms else (name, "") for name in listed}
        heard, exact = self.known.heard, {key(bare) for bare, _ in parts.values()}
        self._unheard = {plain(person) for person in exact - heard.keys()}
        alike = (
            {plain(each): heard[each].name for each in reversed(heard) if each not in exact} if self._unheard else {}
        )
        self._realms: dict[str, str] = {}  # These names were given with a realm.
        spelt = {}
        for name, (bare, realm) in parts.items():
            bare = bare if key(bare) in heard else alike.get(plain(bare), bare)
            is_namesake = realm and self._realms.setdefault(key(bare), key(realm)) != key(realm)
            spelt[name] = f"{bare}-{realm}" if is_namesake else bare
        return spelt

    def name_of(self, event: Event, is_fighting: bool) -> str:
        """Returns the name that a line's author goes by. A namesake never gets that of a host or of a fighter."""
        if not event.realm:
            name, person = event.who, key(event.who)
            if person in self.known.nicks:
                return self.spelling(self.known.nicks[person])
            known = self.known.heard.get(person) if self._game.spaces_matter else None
            differs = known and known.name != name and known.name.casefold().split() != name.casefold().split()
            return f"{name}-2" if differs else name
        bare = event.who.removesuffix(f"-{event.realm}")
        person = key(bare)
        holder = self._realms.get(person)
        if holder is None and (is_fighting or person in self.hosts) and person in self.known.heard:
            holder = key(self.known.heard[person].realm)
        if not holder:
            return event.who
        return bare if holder == key(event.realm) else f"{bare}-{event.realm}"

    def meet(self, name: str, at: float, realm: str = "", rolled: bool = False) -> Person:
        """Notes a speaker or a roller."""
        heard, person, self._now = self.known.heard, key(name), int(at // MINUTE)
        known = heard.get(person)
        is_new = known is None
        if known is None or known.minute != self._now:
            heard.pop(person, None)
            known = heard[person] = known or Person(name, self._now)
            known.minute = self._now
        if rolled:
            known.rolled = True
        else:
            known.spoke, known.realm = True, realm or known.realm
        if is_new and plain(person) in self._unheard:
            self.agree(self._roster)
        return known

    def take_report(self, report: Reported) -> None:
        if report.kind == "target":
            self._target = report
        elif report.kind == "group":
            for known in self.known.heard.values():
                known.in_group = known.leads = known.offline = False
        elif report.kind == "name":
            self._take_role_play_name(report.who, report.text)
        elif report.who:
            spoke = self.has_spoken(key(report.who))
            met = self.meet(report.who, report.at)
            met.spoke, met.in_group = spoke, True
            met.leads, met.offline = report.kind == "leader", report.kind == "offline"

    def _take_role_play_name(self, who: str, name: str) -> None:
        """Anyone can choose any such name, so one that is in use stays with its bearer. A host may forget one."""
        known, person = self.known, key(who)
        if known.reported_names.get(person) == name or not names.is_a_name(name):
            return
        for each in (person, *list(known.reported_names)[:-MOST_REPORTED_NAMES]):
            if known.other_names.get(earlier := known.reported_names.pop(each, "")) == each:
                del known.other_names[earlier]
        if not self.is_known(name) and plain(name) not in map(plain, known.other_names):
            known.reported_names[person], known.other_names[name] = name, person
            known.spellings.setdefault(person, who)

    def targeted_with(self, person: str, at: float) -> list[str]:
        """Gives the owner for the person whom they have targeted, and that person for the owner."""
        target = self._target
        if not (target and target.who and self.owner) or abs(at - target.at) > TARGETED_FOR:
            return []
        pair = {key(self.owner), key(target.who)}
        return list(pair - {person}) if person in pair else []

    def forget_the_oldest(self) -> None:
        heard = self.known.heard
        if len(heard) > 2 * MOST_KEPT:
            needed = {*self._listed, *self.known.hosts, *self.known.other_names.values(), *self.known.nicks.values()}
            for person in list(heard)[:-MOST_KEPT]:
                if not (person in self.known.statements or person in self._claims_by or person in needed):
                    del heard[person]

    def spelling(self, person: str) -> str:
        known = self.known.heard.get(person) or self.known.claims.get(person)
        return known.name if known else self._listed.get(person) or self.known.spellings.get(person, person)

    def has_realm(self, person: str) -> bool:
        """Says whether the settings or the roster give this person's realm, so that no namesake can pass for them."""
        return person in self._realms

    def has_rolled(self, person: str) -> bool:
        return person in self.known.heard and self.known.heard[person].rolled

    def has_spoken(self, person: str) -> bool:
        return person in self.known.heard and self.known.heard[person].spoke

    def recent(self) -> list[str]:
        """Lists who has been heard lately, the latest first."""
        heard = self.known.heard
        return list(takewhile(lambda person: abs(self._now - heard[person].minute) * MINUTE < RECENT, reversed(heard)))

    def group(self) -> set[str]:
        return {person for person, heard in self.known.heard.items() if heard.in_group}

    def is_known(self, name: str) -> bool:
        character = key(name)
        return character in self.known.heard or character in self.known.claims or character in self._listed

    def resolve(self, typed: str, beginnings: bool = True) -> str:
        """Returns the name of whoever `typed` stands for, or else `typed` itself. All typed names come here."""
        if self.is_known(typed) or self.is_known(typed := names.checked(typed)):  # A nick may hold marks such as |.
            return self.spelling(key(typed))
        about = [character for person in self.recent() for character in self.characters(person)]
        bearers = {self.spelling(each): each for each in (*about, *self._listed)} | self.known.other_names
        found = names.find(typed, bearers | self.known.nicks, beginnings)
        return self.spelling(found) if found else typed

    def npc_named(self, typed: str) -> str:
        """Returns the name of a foe. It is never taken for the beginning of the name of someone who has been heard."""
        name = self.resolve(typed)
        return self.resolve(typed, beginnings=False) if key(name) in self.known.heard else name

    def character_named(self, typed: str, beginnings: bool = True) -> str:
        """Returns the character whom a name stands for. A player's own name stands for the character they play."""
        name = self.resolve(typed, beginnings)
        has_own_sheet = key(name) in self.agreed or key(name) in self.known.statements
        return name if has_own_sheet or self.main(key(name)) == key(name) else self.spelling(self.main(key(name)))

    def other_names(self, character: str) -> list[str]:
        """Lists what else a character is called: their player's name, and any that either has been given."""
        if not (self.known.other_names or self.known.nicks or self.known.claims or self._agreed_players):
            return []
        people = [person for person in self.players(character) if self.main(person) == character]
        given = (*self.known.other_names.items(), *self.known.nicks.items())
        also = [name for name, person in given if person == character or person in people]
        taken_up = [self.spelling(main)] if (main := self.main(character)) != character else []  # They said `!iam`.
        return [*(self.spelling(person) for person in people if person != character), *taken_up, *also]

    def is_played(self, character: str) -> bool:
        """Says whether anyone is known to roll for this character."""
        if character in self.known.heard or character in self.hosts or character in self._agreed_players:
            return True
        claim = self.known.claims.get(character)
        if claim is None:
            return False
        player = self.known.heard.get(claim.player)
        return not (claim.npc and player and abs(self._now - player.minute) * MINUTE > NPC_HELD_FOR)

    def is_npc(self, character: str) -> bool:
        if claim := self.known.claims.get(character):
            return claim.npc
        agreed = self.agreed.get(character)
        played_by_host = character not in self.hosts and self._agreed_players.get(character) in self.hosts
        return bool(agreed and (agreed.npc or played_by_host))

    def characters(self, person: str) -> list[str]:
        return [person, *self._agreed_by.get(person, ()), *self._claims_by.get(person, ())]

    def players(self, character: str) -> list[str]:
        """Lists who rolls for a character. Someone who has its name does, unless it is an NPC or has been claimed."""
        claim, agreed = self.known.claims.get(character), self._agreed_players.get(character)
        if claim:
            return [claim.player, *([character] if character in self.known.heard else [])]
        if agreed and agreed != character:
            return [agreed] if self.is_npc(character) else [agreed, character]
        return [character]

    def main(self, person: str) -> str:
        """Returns the character whom this person means by "me"."""
        for character in reversed(self._claims_by.get(person, {})):
            if not self.known.claims[character].npc:
                return character
        agreed = [character for character in self._agreed_by.get(person, ()) if not self.is_npc(character)]
        return agreed[0] if len(agreed) == 1 else person

    def claim(self, claim: Claimed) -> None:
        character = key(claim.name)
        earlier = self.known.claims.get(character)
        self.end_claim(character, forget_sheet=bool(earlier and earlier.player != claim.player))
        self.known.claims[character] = claim
        self._claims_by.setdefault(claim.player, {})[character] = None

    def end_claim(self, character: str, forget_sheet: bool = True) -> None:
        """Ends the claim on a character, if there is one. A sheet that its claimant stated goes with it."""
        if claim := self.known.claims.pop(character, None):
            del self._claims_by[claim.player][character]
            if forget_sheet:
                self.known.statements.pop(character, None)

    def state(self, character: str, statement: Statement) -> None:
        """Adds a statement. When there are too many, those go first that a later one has wholly replaced."""
        statements = [*self.known.statements.get(character, ()), statement]
        if len(statements) > MOST_STATEMENTS:
            latest = {(each.rules, *_flat_keys(each.figures)): each for each in statements}
            statements = [each for each in statements if each in latest.values()][-MOST_STATEMENTS:]
        self.known.statements[character] = statements

    def agreed_sheet(self, character: str, rules: Rules) -> Figures | None:
        agreed = self.agreed.get(character)
        return agreed.sheets.get(rules.NAME) if agreed else None

    def sheet(self, character: str, rules: Rules, kept: Any = None, too_late: Collection[str] = ()) -> Figures:
        """Returns the roster's sheet or the usual one, with all that has been stated in chat and fits it."""
        sheet = self.agreed_sheet(character, rules) or rules.usual_sheet()
        for statement in self.known.statements.get(character, ()):
            if statement.rules in ("", rules.NAME) and statement.fingerprint not in too_late:
                with suppress(Refusal):
                    stated = figures.read(rules.SHEET, statement.figures, sheet)
                    # Figures that were stated for these very rules were checked against their limits at the time.
                    checked = statement.rules or statement.unchecked
                    if checked or not rules.faults(Entrant(character, 0, stated, kept=kept or {})):
                        sheet = stated
        return sheet


def _flat_keys(stated: dict[str, Any]) -> list[str]:
    return sorted(name for name, _ in figures.flat(stated))
