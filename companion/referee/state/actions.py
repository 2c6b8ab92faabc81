"""An action is something that a person asks of the referee. Chat commands and the console's buttons both make them."""

from typing import Any, Literal

from msgspec import Struct

from companion.referee.declarations import Call, Declaration

Ending = Literal["closed", "called off", "flees", "yields", "wins"]


class Action(Struct, frozen=True, kw_only=True, tag=True, omit_defaults=True):
    """Every action extends this. `registry.py` says who may take each one, and what carries it out."""


class InFight(Action, frozen=True, kw_only=True):
    """This action is about one fight."""

    fight: str  # This is the fight's id.


class Newcomer(Struct, frozen=True, omit_defaults=True):
    """This is someone who is to come into a fight."""

    name: str
    npc: bool = False
    figures: dict[str, Any] = {}  # These go on their sheet for this fight, as in {"hp": 2, "marker": "skull"}.
    secret: bool = False  # The players are not told their HP.


# These come before a fight, or between fights.


class StartFight(Action, frozen=True, kw_only=True):
    rules: str
    sides: tuple[tuple[Newcomer, ...], ...]
    options: dict[str, Any] = {}
    roller: str = ""  # This person rolls for the NPCs. If it is empty, whoever takes the action does.
    title: str = ""  # This is the name of a prepared encounter.
    carries_over: bool = False  # It is a part of the host's adventure, which it begins if there is none.
    usual_figures: dict[str, int] = {}  # These hold for each call in which the host gives none, such as the DC.
    secret_dcs: bool = False
    first_call: Call | None = None


class StateSheet(Action, frozen=True, kw_only=True):
    name: str
    figures: dict[str, Any]
    rules: str = ""  # With no rules, the figures go on every sheet that has a place for them.
    unread: tuple[str, ...] = ()  # These words of a pasted form could not be read.


class ForgetStatedSheet(Action, frozen=True, kw_only=True):
    """The roster has a newer sheet than the one that was stated in chat."""

    name: str
    rules: str


class Claim(Action, frozen=True, kw_only=True):
    names: tuple[str, ...]
    as_npcs: bool
    player: str = ""  # The console can make the claim for someone else.


class GiveName(Action, frozen=True, kw_only=True):
    """Someone also goes by this name or, with no `person`, nobody does any longer."""

    name: str
    person: str = ""


class MakeHost(Action, frozen=True, kw_only=True):
    person: str
    on: bool = True


class SetBetweenFights(Action, frozen=True, kw_only=True):
    name: str
    figures: dict[str, str]


class ActBetweenFights(Action, frozen=True, kw_only=True):
    name: str
    rules: str
    verb: str
    text: str


class BeginAdventure(Action, frozen=True, kw_only=True):
    pass


class EndAdventure(Action, frozen=True, kw_only=True):
    pass


class Rest(Action, frozen=True, kw_only=True):
    """Everyone, or only these characters, will start the next fight at full strength."""

    names: tuple[str, ...] = ()
    kind: str = ""  # This is one of a ruleset's `RESTS`. With none, it is a rest from everything.
    rules: str = ""


class DrawBracket(Action, frozen=True, kw_only=True):
    rules: str
    names: tuple[str, ...]  # The top seed comes first.
    options: dict[str, Any] = {}


class RunBracket(Action, frozen=True, kw_only=True):
    step: Literal["show", "next", "all", "advance", "end"]
    name: str = ""  # This fighter is to advance without a fight.


class SetBoard(Action, frozen=True, kw_only=True):
    options: dict[str, str]
    board: str = ""  # With no board's id, it is for the boards that are open, or else for the next one.


class DuelWith(Action, frozen=True, kw_only=True):
    """The log's owner says whom they are fighting. Rolls that the two have made already count."""

    name: str


class NextProposal(Action, frozen=True, kw_only=True):
    """The owner steps to the next person whom their rolls may have been a duel with."""


class AcceptProposal(Action, frozen=True, kw_only=True):
    fight: str


class NotAFight(Action, frozen=True, kw_only=True):
    """The rolls of a proposal were for something else."""

    fight: str


class SetUp(Action, frozen=True, kw_only=True):
    """While this is on, the next roll by this person is only a test. With no name, everyone's rolls are."""

    on: bool
    name: str = ""


class ForgetLooseLines(Action, frozen=True, kw_only=True):
    """The rolls that wait for an answer were only a test."""


class Typed(Action, frozen=True, kw_only=True):
    """The console's user has typed a chat command."""

    text: str
    fight: str = ""  # It is about this fight, unless it names a fighter in another.


class MakeCall(Action, frozen=True, kw_only=True):
    name: str
    fight: str = ""  # With no fight, the call begins an event under `rules`.
    rules: str = ""
    figures: dict[str, int] = {}
    npc: str = ""  # This names the usual target. A new name brings in a new NPC.
    skill: str = ""
    who: tuple[str, ...] = ()  # Only the fighters with these names are called. With none, everyone is.
    times: int = 1
    then: str = ""
    hint: str = ""  # The host asked for a heal or the like in these words, which go with each roll as an emote would.
    since: tuple[float, int] | None = None  # The rolls that have waited from this time and line on answer it.


# A fighter takes these.


class Declare(InFight, frozen=True, kw_only=True):
    seat: int
    declaration: Declaration


class DeclareInWords(InFight, frozen=True, kw_only=True):
    """The console's user has typed what a fighter does, as a player would type it."""

    seat: int
    text: str


class SayWhatWasMeant(InFight, frozen=True, kw_only=True):
    """This answers the question on an unclear declaration. With no declaration, the roll counts as a bare one."""

    seat: int
    declaration: Declaration | None = None


class Leave(InFight, frozen=True, kw_only=True):
    seat: int


class Join(InFight, frozen=True, kw_only=True):
    newcomer: Newcomer
    friend: int  # The newcomer joins the side of the fighter in this seat.
    roller: str = ""


class ShowStatus(InFight, frozen=True, kw_only=True):
    pass


class Answer(Action, frozen=True, kw_only=True):
    """This is `!allow` or `!deny`."""

    allowed: bool
    fight: str = ""
    asker: str = ""  # It says whose request is meant, where several wait.
    text: str = ""  # This says more, such as how a called ally changes a roll: by a total, a fighter, or "story".


# A host takes these. In a fight with no host they wait for the other side.


class Undo(InFight, frozen=True, kw_only=True):
    pass


class VoidRoll(InFight, frozen=True, kw_only=True):
    seat: int
    serial: int = 0  # With no serial, it is the fighter's last roll.


class EnterRoll(InFight, frozen=True, kw_only=True):
    seat: int
    total: int
    faces: tuple[int, ...] = ()
    rolled_by_console: bool = False


class CountRoll(InFight, frozen=True, kw_only=True):
    """A roll that did not count is given to a fighter who owes one."""

    seat: int
    fingerprint: str


class BringIn(InFight, frozen=True, kw_only=True):
    """Whoever made this roll joins a side, and the roll counts if they then owe one like it."""

    fingerprint: str
    side: int


class AddToRoll(InFight, frozen=True, kw_only=True):
    serial: int
    amount: int


class RedeclareRoll(InFight, frozen=True, kw_only=True):
    """A roll is aimed elsewhere, or made another action, as if this had been declared before it."""

    serial: int
    declaration: Declaration


class RuleOtherwise(InFight, frozen=True, kw_only=True):
    """A roll in a called round does what the host says, and nothing that the rules do."""

    serial: int
    what: str = ""
    shares: tuple[tuple[int, int], ...] = ()  # Each is a seat, and a change to its HP.


class ChangeCall(InFight, frozen=True, kw_only=True):
    """A round is ruled again, as if this had been its call."""

    serial: int  # This is the move by which the round was first called.
    call: Call


class SetFigures(InFight, frozen=True, kw_only=True):
    seat: int
    figures: dict[str, str]  # A key that ends in + or - changes its figure.


class ChangeHp(InFight, frozen=True, kw_only=True):
    seats: tuple[int, ...]
    amount: int  # Damage is below 0.


class GiveStatus(InFight, frozen=True, kw_only=True):
    seats: tuple[int, ...]
    name: str
    bonus: int = 0  # It is added to their rolls.
    rounds: int | None = None  # This round is the first of them. None lasts until it is cleared, or a rest.


class ClearStatus(InFight, frozen=True, kw_only=True):
    seats: tuple[int, ...]
    name: str


class Bench(InFight, frozen=True, kw_only=True):
    seat: int
    back: bool = False


class Skip(InFight, frozen=True, kw_only=True):
    seats: tuple[int, ...] = ()  # With no seats, the fight goes on without everyone who is awaited.


class End(InFight, frozen=True, kw_only=True):
    how: Ending = "closed"
    side: int | None = None  # This side flees, yields or wins.


class Resume(InFight, frozen=True, kw_only=True):
    pass


class StartAfresh(InFight, frozen=True, kw_only=True):
    """The fight is closed unfinished, and the same people begin another."""

    start: StartFight


class TakeSeat(InFight, frozen=True, kw_only=True):
    """This person is the fighter whose name is so like their own."""

    seat: int
    person: str


class NotACall(InFight, frozen=True, kw_only=True):
    """What the host said, and was asked about, was only talk."""


class SetUsualFigures(InFight, frozen=True, kw_only=True):
    """From the next call on, these figures hold where the host gives none, such as the DC."""

    figures: dict[str, int]


class SetMoreToCome(InFight, frozen=True, kw_only=True):
    """This says whether the host has more in store for when the last foe falls."""

    on: bool


class DismissHost(InFight, frozen=True, kw_only=True):
    pass


class RollOnceForAll(InFight, frozen=True, kw_only=True):
    """While this is on, one roll of this fighter's stands against everyone whom they owe one."""

    seat: int
    on: bool


# These can wait in a request, and so are kept in the journal.
Wish = (
    ActBetweenFights | Declare | Join | Leave | Undo | VoidRoll | EnterRoll | RedeclareRoll | SetFigures | ChangeHp
    | GiveStatus | ClearStatus | Bench | Skip | End | Resume | StartAfresh | TakeSeat | DismissHost
    | RollOnceForAll
)  # fmt: skip
