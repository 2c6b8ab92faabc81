"""Events are what a log can tell, and the only part of the parsers that the referee sees."""

from typing import Literal

from msgspec import Struct

Channel = Literal["say", "emote", "group", "officer", "public", "whisper"]
Rank = Literal["", "leader", "warning"]
PRIVATE = ("whisper", "officer")  # What is said in these channels is never stored.

MARK = "Ref:"  # starts every line that a referee writes, so that none is ever read back as play


class _Written(Struct, kw_only=True, gc=False, tag=True, omit_defaults=True):
    """These details of an event are given by keyword."""

    realm: str = ""  # The realm or world of whoever spoke or rolled, where the line gives one.
    file: str = ""  # The path of the log.
    quote: str = ""  # The line as the log has it.
    fingerprint: str = ""  # It is the same whenever this line is read again, and differs for every other line.


class Event(_Written, gc=False):
    line: int
    time: str | None  # ISO 8601
    at: float  # seconds on the log's own clock
    who: str


class Roll(Event, gc=False):
    dice: tuple[int, ...]  # empty where the log gives only a sum
    low: int
    high: int
    total: int
    verifiable: bool
    count: int = 1  # of dice
    namesake: bool = False  # Two people of this name are about, and the line does not say which of them rolled.
    or_whose: str = ""  # The bot named nobody, and this other person had asked for the same dice.


class Chat(Event, gc=False):
    channel: Channel
    text: str
    rank: Rank = ""  # The game shows that the group's leader said it, or that it is a warning to the raid.


class Forgery(Chat, gc=False):
    """This chat has the form of the game's roll line."""

    in_name_of: str = ""  # It passes for this person's roll.


class Owner(Event, gc=False):
    """The log names the person whose log it is."""


class Renamed(Event, gc=False):
    """Someone has changed their nick. `who` is the old one, or the owner where the line says only "You"."""

    to: str
    verifiable: bool = True  # Some clients log the change just as they log an emote, so `who` may have typed it.


class Reported(Event, gc=False):
    """The owner's addon has told what the game does not log. No other player can write such a line.

    "group" begins a new list of the group, and each "member", "leader" or "offline" adds `who` to it. "name" gives
    their role-play name as `text`. "target" says that the owner has selected them or, with no `who`, nobody.
    """

    kind: str
    text: str = ""


class Game(Struct, frozen=True, eq=False, forbid_unknown_fields=True):
    """This is how one types and rolls in a game."""

    limit: int  # bytes in a chat message
    roll: str  # with {sides}, and {count} where one command rolls several dice
    plain_roll: dict[str, str] = {}  # shorter commands, by number of sides
    from_zero: bool = False  # 0-S counts as a die of S sides, and the shorter commands roll from 0.
    range_roll: str = ""  # with {low} and {high}, where the game can roll any range
    sides: list[int] = []  # the only dice that `roll` has, where it has only some
    fewest_sides: int = 1
    most_sides: int = 1_000_000_000
    fewest_dice: int = 1  # in one roll
    most_dice: int = 999
    say: str = ""  # what must come before a line of chat, where a bare line is taken for a command
    charset: str = "utf-8"
    unsafe: str = ""  # characters that the chat box would act on
    harmless: str = ""  # a pattern for the uses of those characters that may stay
    spaces_matter: bool = False  # "Ann Lee" and "An Nlee" are two people.
    realms: bool = False  # Players are on realms or worlds, which a roster may give after a name.
    frames: bool = False  # Players may have an addon that draws the fight from the pasted lines.
    loot: tuple[str, ...] = ()  # The game says that an item was handed out in a line of chat that holds one of these.

    @property
    def one_die_to_a_line(self) -> bool:
        return "{count}" not in self.roll

    def hands_out(self, chat: Chat) -> bool:
        """Says whether a line is the game's own word that someone has been given an item."""
        return chat.channel == "emote" and any(words in chat.text for words in self.loot)

    def command(self, number: int, low: int, high: int) -> str:
        """Returns what to type to roll these dice at once. It is empty if the game would refuse."""
        most_dice = self.fewest_dice if self.one_die_to_a_line else self.most_dice
        if not self.fewest_dice <= number <= most_dice:
            return ""
        if number == 1 and (low == 1 or (low == 0 and self.from_zero)) and str(high) in self.plain_roll:
            return self.plain_roll[str(high)]
        if high - low + 1 < self.fewest_sides or high > self.most_sides or low < 0:
            return ""
        if low != 1:
            return self.range_roll.format(low=low, high=high) if number == 1 else ""
        has_the_die = high in self.sides if self.sides else "{sides}" in self.roll
        return self.roll.format(count=number, sides=high) if has_the_die else ""
