"""The journal keeps what a host has prepared: parties, the scenes of each evening, and how far they have got."""

from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from companion.referee.figures import LARGEST
from companion.store.journal import Journal

ENCOUNTER, PARTY, PROGRESS = "encounter", "party", "evening's progress"  # A scene is stored as an encounter was.
FIRST_EVENING = "My evening"
MOST_OF_A_KIND = 50
MOST_ROWS = 20  # A scene has at most this many kinds of foe, and this many twists.
Amount = Annotated[int, Meta(ge=0, le=LARGEST)]


class Party(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    members: tuple[str, ...] = ()
    away: tuple[str, ...] = ()  # They belong to it, but are left out of its fights for now.


class Foes(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """These are one or several NPCs of a kind, such as four ghouls."""

    name: str = ""
    count: Annotated[int, Meta(ge=1, le=MOST_OF_A_KIND)] = 1
    hp: Amount = 0  # With 0, they have what their sheet or the rules give them.
    marker: str = ""  # The first of them has this raid marker, and the others have the next ones that are free.
    figures: str = ""  # These are typed as for `!sheet`.
    secret: bool = False  # The players are not told their HP.


class Twist(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """This happens in the course of a fight: a wave of foes, or a change in a boss."""

    boss: str = ""  # It is due when this foe is down to `at_hp`. With no boss, it is due when no foe is standing.
    at_hp: Amount = 0
    narration: str = ""
    figures: str = ""  # The boss is given these, as for `!set`. A figure of a call, such as `dc`, is for the fight.
    foes: tuple[Foes, ...] = ()


class Check(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    skill: str = ""
    dc: Amount = 0  # With 0, it is the rules' usual one.


class Scene(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A scene is played in this order: its narration, its check, its fight and its twists. Each may be missing."""

    id: str = ""
    name: str
    rules: str
    evening: str = FIRST_EVENING
    place: int = 0  # The scenes of an evening are in this order, and else in the order in which they were made.
    party: str = ""  # This is a party's id.
    narration: str = ""
    notes: str = ""  # Only the host sees these.
    check: Check | None = None
    foes: tuple[Foes, ...] = ()
    dc: Amount = 0  # This holds for each call in the fight that gives no DC. With 0, it is the rules' usual one.
    damage: Amount = 0  # This is the same for the damage of a failed defence.
    secret_dcs: bool = False
    twists: tuple[Twist, ...] = ()
    options: dict[str, Any] = {}
    roller: str = ""  # This person rolls for the NPCs. If it is empty, the log's owner does.
    carries_over: bool = True


class Progress(Struct, frozen=True, kw_only=True):
    """This is the scene that the host is playing."""

    id: str = "host"
    scene: str = ""
    done: tuple[str, ...] = ()  # These are the keys of the steps that have been taken or skipped.


class Stored(NamedTuple):
    scenes: dict[str, Scene]
    parties: dict[str, Party]
    progress: Progress


Document = Scene | Party | Progress
_KINDS = {Scene: ENCOUNTER, Party: PARTY, Progress: PROGRESS}


def load(journal: Journal) -> Stored:
    progress = next(iter(journal.documents(PROGRESS, Progress).values()), Progress())
    return Stored(journal.documents(ENCOUNTER, Scene), journal.documents(PARTY, Party), progress)


def save(journal: Journal, *documents: Document) -> None:
    with journal.changing():
        for document in documents:
            journal.put(_KINDS[type(document)], document.id, msgspec.json.encode(document))


def remove(journal: Journal, *documents: Document) -> None:
    with journal.changing():
        for document in documents:
            journal.remove(_KINDS[type(document)], document.id)
