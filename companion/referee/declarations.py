"""These values say what a fighter does, or what a host calls for, however it was typed or clicked."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

DC = "dc"  # This is the figure of a call that a roll must reach.


class Option(Struct, frozen=True):
    """This is something that a fighter can declare. The referee reads chat by these, and the console offers them."""

    verb: str  # It is one of the ruleset's `VERBS`.
    thing: str = ""  # This is the weapon, spell, special, ability or ally, as the sheet spells it.
    words: tuple[str, ...] = ()  # Players may call it by these names too.
    targeted: bool = True  # It can be aimed at a fighter.
    more: str = ""  # In brackets it may be followed by text that fits this pattern, such as a square.
    hinted: bool = True  # The referee offers it when an emote names it. That is wrong for what a bare roll does anyway.
    for_friends: bool = False  # It helps whoever it is aimed at.
    shares: bool = False  # Its amount can be shared out, as a signed result does.

    @property
    def name(self) -> str:
        return self.thing or self.verb


class Declaration(Struct, frozen=True, omit_defaults=True):
    """A fighter says what they do. `!use Fire Bob`, `(Fire on Bob)` and a click all come to the same declaration."""

    verb: str = ""  # It is empty where only a target was named, by a name, a raid marker or a signed result.
    thing: str = ""  # It is the `thing` of one of the fighter's options.
    targets: tuple[int, ...] = ()  # These are seats, in the order named.
    amounts: tuple[int, ...] = ()  # A signed result such as `(-4 Troll, +2 Bob)` has one for each target.
    number: int | None = None  # It was stated with the action, as in `(strike 2 Goblin)`.
    text: str = ""  # This is whatever else was typed: a square, a word, or a name that the referee does not know.


class CallForm(Struct, frozen=True):
    """This describes one of the calls that a host can make, such as a round of attacks."""

    phrases: tuple[str, ...] = ()  # A host's message that holds one of these makes the call, with no command.
    figures: tuple[str, ...] = ()  # The host may give these, as in `dc=12`. A bare number is the first of them.
    usual: tuple[int, ...] = ()  # These are the values of those figures, where the host gives none.
    ties_fail: bool = False  # A roll must beat the DC, so "13 or higher" is DC 12.
    brings_npc: bool = False  # In a command, a name that is not in the fight brings in a new NPC.
    needs_npc: bool = False  # It cannot be made while no NPC is standing.
    names_skill: bool = False  # In a command, a word that is no fighter's name is the skill, as in `!check stealth`.
    aimed: bool = True  # Those who answer it can aim at an NPC, so the console asks which one.
    actions: tuple[str, ...] = ()  # Only these verbs answer it. With none, any of them may.


def form_of(calls: Mapping[str, CallForm], name: str, then: str = "") -> CallForm:
    """Describes a call. One for two kinds of roll takes the figures of both."""
    first, second = calls[name], calls[then or name]
    figures = tuple(dict.fromkeys(first.figures + second.figures))
    usual = dict(zip(second.figures + first.figures, second.usual + first.usual, strict=False))
    return replace(first, figures=figures, usual=tuple(usual[each] for each in figures if each in usual))


class Call(Struct, frozen=True, omit_defaults=True):
    """A host calls on the players to roll."""

    name: str  # It is a key of the ruleset's `CALLS`.
    figures: dict[str, int] = {}  # These are only the ones that the host gave.
    npc: int | None = None  # This is the seat of the NPC whom the call names.
    skill: str = ""  # A check may name one, such as "perception".
    who: tuple[int, ...] = ()  # Only those in these seats are called. With none, everyone is.
    times: int = 1  # Each of them rolls so often.
    secret: bool = False  # The players are not told its DC.
    then: str = ""  # Each of them makes a second roll, for this other call. The two share their figures.
