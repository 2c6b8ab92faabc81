"""A ruleset that needs one of these features inherits from its class, in place of `Bout` or beside another feature."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

from companion.referee.declarations import Call, CallForm
from companion.referee.figures import Figures
from companion.referee.maps import MapView
from companion.referee.moves import Dice, Entrant, Rolled, Setup
from companion.referee.phrases import Text
from companion.referee.refusal import Refusal
from companion.referee.ruleset import Bout, F

PLAYERS, NPCS = 0, 1  # These are the two sides of an event that a host began with a call.
Verdict = Literal["hit", "miss", "critical", ""]


class Result(NamedTuple):
    """This is what a roll in a called round came to."""

    action: str
    targets: tuple[int, ...] = ()  # These are seats.
    total: int | None = None
    bonus: int = 0  # So much of the total comes from the sheet and the host, and not from the dice or a status.
    verdict: Verdict = ""
    effects: tuple[Text, ...] = ()
    lacks_target: bool = False


class HostCalled(Bout[F]):
    """A host calls for rolls. A call can begin an event with no entrants, and whoever answers it is in."""

    CALLS: ClassVar[Mapping[str, CallForm]]

    @abstractmethod
    def on_call(self, call: Call) -> None:
        """Opens the round or the phase that the host has called."""

    @abstractmethod
    def welcomes(self, dice: Dice) -> bool:
        """Says whether this roll would answer the call that is open, if a newcomer made it."""

    def stand_in(self) -> F | None:
        """Where declaring an action answers the open call too, returns a fighter by whom to read a newcomer's words."""
        return None

    def rolls_can_win(self) -> bool:
        """Says whether other rolls could have given this event other winners. An audit replays it only if so."""
        return True

    def late_answer(self, fighter: F, total: int) -> Text | None:
        """Says what a roll comes to, if the fight has ended before this fighter could answer its last call."""
        return None

    def result_of(self, roll: Rolled) -> Result | None:
        """Says what a roll came to, for the host's sheet."""
        return None

    def take_otherwise(self, fighter: F, roll: Rolled, effects: list[Text]) -> None:
        """Spends a fighter's action on a roll that the host has ruled. Its effects have been made and told."""
        self.skip([fighter])

    @abstractmethod
    def plain_calls(self) -> Iterator[Call]:
        """Gives what to call next, when the odds are being worked out and nobody owes a roll."""


class HasRests(Bout[F]):
    """Something that fighters use up stays spent from fight to fight, by `Fighter.keep`, until a host calls a rest."""

    RESTS: ClassVar[Mapping[str, CallForm]] = {}  # A host calls one as they would a phase, but it begins no event.

    @abstractmethod
    def on_rest(self, name: str) -> None:
        """Rests everyone in this fight."""

    @classmethod
    @abstractmethod
    def after_rest(cls, kept: Mapping[str, Any], name: str) -> Mapping[str, Any]:
        """Returns what a character who is in no fight still keeps after this rest."""


class ReadsChat(Bout[F]):
    """Fighters give figures, or post their turns, in plain chat that is no declaration."""

    HEARS_BEFORE_THE_FIGHT: ClassVar[bool] = False  # What is said in brackets can begin a duel.

    @abstractmethod
    def heeds(self, fighter: F, text: str) -> bool:
        """Says whether this chat means something. If so, it becomes a move, which `hear` is given."""

    @abstractmethod
    def hear(self, fighter: F, text: str) -> None:
        """Acts on chat that the ruleset heeds."""

    def nearness(self, fighter: F, text: str) -> int:
        """Ranks the several fighters whom one speaker plays. The chat is taken as the highest one's."""
        return 0

    @classmethod
    def answers_in_chat(cls, text: str) -> bool:
        """Says whether saying this takes up someone's opening roll."""
        return False

    @classmethod
    def owns_a_roll(cls, text: str) -> bool:
        """Says whether saying this shows that the latest opening roll was made for the speaker."""
        return False


class HasMap(Bout[F]):
    """The fighters stand on squares."""

    @abstractmethod
    def map_view(self) -> MapView | None:
        """Describes the map for a window to draw, if this fight has one."""

    @classmethod
    @abstractmethod
    def map_names(cls, agreed: Mapping[str, Mapping[str, Any]]) -> Sequence[str]:
        """Lists what the option `map` can be, given the roster's tables."""


class EarnsExp(Bout[F]):
    """Characters earn something for good. The journal keeps what each fight gave, and adds it up for the next."""

    EARNED: ClassVar[tuple[str, ...]] = ("level", "exp")  # Only a real host may `!set` these figures of the sheet.

    @abstractmethod
    def earnings(self, fighter: F) -> Mapping[str, Any]:
        """Returns what the fighter has earned in this fight alone, as values that JSON can hold."""

    @classmethod
    @abstractmethod
    def add_up(cls, kept: Mapping[str, Any], earnings: Mapping[str, Any]) -> Mapping[str, Any]:
        """Adds one fight's earnings to the total so far, which is in the form of `Entrant.kept`."""

    @classmethod
    @abstractmethod
    def advanced(cls, sheet: Any, kept: Mapping[str, Any]) -> Figures:
        """Returns the sheet with what its owner has earned written in."""

    @classmethod
    def reached(cls, kept: Mapping[str, Any]) -> dict[str, int]:
        """Returns the figures that a character has come to by what they have earned, such as their level."""
        return {}

    @classmethod
    def hints(cls, sheet: Any) -> list[Refusal]:
        """Lists what someone who is filling in a legal sheet would still want to know, such as unspent points."""
        return []


class ActsBetweenFights(Bout[F]):
    """In an adventure, a character can use something up while no fight is running, if a host allows it."""

    BETWEEN_FIGHTS: ClassVar[tuple[str, ...]] = ("ally",)  # These are the verbs that can be used so.

    @classmethod
    @abstractmethod
    def between_fights(cls, entrant: Entrant, verb: str, typed: str) -> tuple[str, Text] | None:
        """Returns the resource that the command spends and what to say, or None if it is only for a fight."""


class Lulls(NamedTuple):
    """After so many seconds with no roll, a board takes no more from such a person."""

    newcomer: int
    repeater: int
    tied: int


class RollBoard(Bout[F]):
    """This is no fight. Whoever rolls is on the board, nothing is owed, and it has a result at all times."""

    STRAY: ClassVar[str] = "stray"  # A board's first roll has this as its `why` if it may belong to another board.

    def __init__(self, setup: Setup) -> None:
        if setup.entrants:
            raise Refusal("just_roll", rules=self.NAME)
        super().__init__(setup)
        self.winners = []

    @classmethod
    @abstractmethod
    def lulls(cls) -> Lulls:
        """Says how long a board stays open."""

    @classmethod
    @abstractmethod
    def shortfall(cls, options: Any, total: int) -> int:
        """Measures a total so that the smallest measure wins."""

    @abstractmethod
    def gather(self, roll: Rolled) -> None:
        """Puts the roll of `roll.event.who` on the board. Its range may differ from the board's."""

    @abstractmethod
    def set_options(self, options: Any) -> None:
        """Ranks the board again, after a host has said what wins."""

    @abstractmethod
    def summary(self) -> list[Text]:
        """Says how the board stands."""

    def settle(self) -> None:
        pass

    def skip(self, fighters: list[F]) -> None:
        pass
