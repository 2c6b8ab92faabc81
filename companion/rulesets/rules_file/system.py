"""A `System` is a rules file, read and checked. Formulas and steps keep the text that they were written as."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, Self

from msgspec import Struct

from companion.referee.features import Verdict
from companion.referee.phrases import Phrase, phrase, term
from companion.rulesets.rules_file.formulas.formula import Formula
from companion.rulesets.rules_file.ranges import Range, RangeTable

Target = Literal["enemy", "ally", "any", "self", "other", "other ally"]
PlainOrder = Literal["listed", "sides", "any"]
Counted = Literal["round", "turn", "roll", "action", "hit"]
Unit = Counted | Literal["this round", "this turn", "until next turn", "until giver's next turn", "fight", "rest"]

# An action or a trigger can answer these, which have just happened to a fighter.
DAMAGE = ("hurt", "ally hurt")
ROLLS = ("rolled", "ally rolled", "enemy rolled", "anyone rolled")
ACTS = ("acted", "ally acted", "enemy acted", "anyone acted")
INTERRUPTS = ("about to roll", "any time")
REACTIONS = (*DAMAGE, *ROLLS, *ACTS, "attacked", *INTERRUPTS)
MOMENTS = ("fight starts", "round starts", "round ends", "turn starts", "turn ends")
TRIGGERS = (*MOMENTS, *DAMAGE, *ACTS, "attacked", "healed", "deals damage", "fells", "ally falls")

DEFENCE, ARMOUR = Phrase("why_defence"), Phrase("why_armour")
VERDICTS: dict[str, Verdict] = {
    "critical": "critical",
    "success": "hit",
    "failure": "miss",
    "fumble": "miss",
}  # by band
NO_BAND = "failure"  # A roll that fits no band is in this one.
SKILL, SKILLS = "skill", "skills"
MAX_HP = "max.hp"  # Steps, statuses and hosts can change this as they can a figure.


class _Shared:
    """A part of the rules never changes, so a copy of a fight shares it."""

    __slots__ = ()

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Whom(Struct, frozen=True):
    """This is whoever a step is done to, such as `target`, `self`, `attacker` or `allies`."""

    text: str
    find: Callable[[Any], list[Any]]  # It is given a scene, and returns the fighters.
    needs_target: bool = False


class Duration(Struct, frozen=True):
    unit: Unit
    count: Formula | None = None  # None counts as 1.


class StepForm(NamedTuple):
    """This is one way to write a step."""

    pattern: str  # Its groups can be `amount`, `whom`, `name` and `lasts`.
    example: str
    # With one of these the step is done to the target, and an action that names no `target` is for such a one.
    # With None it is done to the actor. Either way it can name someone else.
    aims: Target | None = None


class Step(ABC):
    """Each kind of step is one subclass of this, in `steps/kinds.py`."""

    # Every form of every step is here, by its first word.
    BY_WORD: ClassVar[dict[str, tuple[type["Step"], StepForm]]] = {}

    FORMS: ClassVar[Sequence[StepForm]] = ()
    NAMED: ClassVar[str] = ""  # The name in it must be that of a "status", "figure", "action" or "action with uses".
    WORDS: ClassVar[str]  # A card says this. `PlainWords.step` fills in its blanks.
    OWN_WORDS: ClassVar[str] = ""  # If there are these, they are for a step that is done to the actor.
    ANSWERS: ClassVar[tuple[str, ...]] = ()  # The step belongs only in a reaction to one of these.
    WHY: ClassVar[Phrase | None] = None  # Its amount is HP, so it is never below 0, and 0 needs no target.
    ENDS_FIGHTS: ClassVar[bool] = False  # It can be among the steps of `[ending]`.
    TAKES_BACK: ClassVar[bool] = False  # It needs the copies that are made as an action goes along.

    name = ""  # This is the status, the figure, the action, the kind of damage, or the words to say.
    amount: Formula | None = None
    lasts: Duration | None = None
    condition: Formula | None = None
    asked: "Step | None" = None
    follows = ""  # This action is played next.
    looks_at_dice = False

    def __init_subclass__(cls) -> None:
        Step.BY_WORD |= {form.example.split()[0].rstrip(","): (cls, form) for form in vars(cls).get("FORMS", ())}

    def __init__(self, text: str, whom: Whom, aims: Target | None) -> None:
        self.text, self.whom, self.aims = text, whom, aims
        self.needs_target = whom.needs_target
        self.is_for_each_target = whom.text == "target"  # Otherwise it is done only for the first of several.

    def read(self, reader: Any) -> None:  # noqa: B027
        """Checks and completes a step whose parts have been read. It raises a `Mistake`."""

    @abstractmethod
    def run(self, scene: Any, fighter: Any, amount: Any) -> Iterable[Any] | None:
        """Does the step to one fighter. A step that may have to wait for dice is a generator."""

    @property
    def words(self) -> str:
        return self.OWN_WORDS if self.OWN_WORDS and self.whom.text == "self" else self.WORDS

    @property
    def has_dice(self) -> bool:
        return any(each and each.has_dice for each in (self.amount, self.condition, self.lasts and self.lasts.count))


Steps = tuple[Step, ...]


class Row(Struct, frozen=True, kw_only=True):
    key: str  # as written, such as "win", "15-19" or "roll = 20"
    condition: Formula
    span: Range | None  # where the key is a range of the total
    steps: Steps = ()
    is_for_the_die: bool = False  # It goes by what the dice themselves show, and does the actor no harm.


class Pick(Struct, frozen=True, kw_only=True):
    """This is a number, a word or a status that is stated with an action."""

    usual: Formula | None = None  # A number has this value unless one is stated.
    low: Formula | None = None
    high: Formula | None = None
    words: tuple[str, ...] = ()
    of_status: bool = False


class Action(Struct, _Shared, frozen=True, kw_only=True, eq=False, dict=True):
    """A trigger is an action too, which the referee starts by itself."""

    name: str
    about: str
    words: tuple[str, ...]
    kinds: frozenset[str]
    roll: Formula | None
    against: Formula | None
    unopposed: Formula | None
    contest: bool
    rows: tuple[Row, ...]
    do: Steps
    target: Target
    targets: int | None  # None is "all".
    reaches: Formula | None
    requires: Formula | None
    cost: dict[str, Formula]
    uses: Formula | None
    cooldown: int
    free: bool
    when: str
    hidden: bool
    by_hand: str
    choose: dict[str, Pick]
    host: dict[str, Pick]
    is_trigger: bool
    has_bands: bool  # Its rows are the bands of the file.
    effects: frozenset[type[Step]]  # all that it can do to its target, through `then` too

    @cached_property
    def label(self) -> str:
        return label(self.name)

    @cached_property
    def why(self) -> Phrase | None:
        """Says what a roll for this action is for, in a prompt. A roll for a band is prompted by its dice alone."""
        return None if self.has_bands else phrase("why_action", action=self.label)

    @cached_property
    def why_answered(self) -> Phrase:
        """Says what the target's roll is for."""
        return phrase("why_contest", action=self.label) if self.contest else DEFENCE

    @cached_property
    def is_unlimited(self) -> bool:
        return not (self.requires or self.cost or self.uses or self.cooldown or self.choose)

    @cached_property
    def has_dice(self) -> bool:
        """Says whether the action can ask for a roll."""
        formulas = [self.roll, self.against, self.reaches, *(row.condition for row in self.rows)]
        return any(step.follows or step.has_dice for step in self.steps) or any(f and f.has_dice for f in formulas)

    @cached_property
    def steps(self) -> list[Step]:
        return every_step(*(row.steps for row in self.rows), self.do)


class Status(Struct, _Shared, frozen=True, kw_only=True, eq=False):
    name: str
    about: str
    lasts: Duration
    counts: Formula | None
    starts_next_fight: bool
    stacks: bool
    adds: dict[str, Formula]
    skips: bool
    bars: frozenset[str]
    allows: frozenset[str]  # If there are any of these, it bars all the others.
    must_target_giver: bool
    giver_takes_damage: bool
    each_round: Steps
    each_turn: Steps
    at_end: Steps


class TurnRules(Struct, frozen=True, kw_only=True):
    order: Formula | PlainOrder
    starts_with_attack: bool  # A first attack and its answer start a duel with no command.
    each_round: bool  # The order is worked out again for each round.
    finish_round: bool
    acts: Formula | None


class EventRules(Struct, frozen=True, kw_only=True):
    """These are the keys of `[event]`."""

    players_vs_npcs: bool = False
    unknown_hp: bool = False
    whole_rounds: bool = False


class Phase(Struct, _Shared, frozen=True, kw_only=True, eq=False):
    name: str
    actions: tuple[str, ...]
    calls: tuple[str, ...]
    gives: dict[str, int]
    declare: Literal["any time", "before", "ahead"]
    npc: Literal["optional", "needed", "none"]
    who: Literal["players", "npcs", "everyone"]
    acts: Formula | Literal["any"] | None
    to_start: tuple[Action, ...]  # These are those of its actions that are no reactions.


class Perks(Struct, frozen=True, kw_only=True):
    """A fighter picks several from one list of perks, and their figures add up."""

    pick: int | None
    worth: tuple[int, ...]  # of the first pick, the second and so on, where that is not 1
    figures: dict[str, dict[str, int]]  # by perk


class DamageRules(Struct, frozen=True, kw_only=True):
    reduce_by: Formula | None = None
    at_least: Formula | None = None
    at_most: Formula | None = None
    absorbed_by: tuple[tuple[str, Formula | None], ...] = ()  # each figure, and the condition on which it absorbs


class Down(Struct, frozen=True, kw_only=True):
    revive: bool = False
    do: Steps = ()


class Ending(Struct, frozen=True, kw_only=True):
    rounds: Formula | None = None
    turns: Formula | None = None
    minutes: Formula | None = None
    score: Formula | None = None
    play_on: bool = False  # Sides that tie for the best score play more rounds.
    wins: Formula | None = None
    loses: Formula | None = None
    do: Steps = ()
    keeps: tuple[str, ...] = ()


class RestRules(Struct, frozen=True, kw_only=True, eq=False):
    name: str
    calls: tuple[str, ...]
    restores: tuple[str, ...]  # figures, the uses of actions, and statuses
    recovers: dict[str, Formula]  # So much of each of these figures comes back.


class System(Struct, _Shared, frozen=True, kw_only=True, eq=False, dict=True):
    about: str
    rules: dict[str, int | None]  # With None, a number follows another until house rules state it.
    numbers: dict[str, int]  # These are the values of the rules, as any house rules have left them.
    formulas: dict[str, Formula]
    sheet: dict[str, Formula]  # Each figure comes after those that it is worked out from.
    figures: tuple[str, ...]  # in the file's order
    quiet: frozenset[str]  # No ruling tells of a change to these figures.
    choices: dict[str, dict[str, dict[str, Formula]]]  # by choice, word and figure
    perks: dict[str, Perks]
    limits: tuple[tuple[Formula, str], ...]  # what a sheet must meet, and what to say if it does not
    tables: dict[str, RangeTable]
    bands: dict[str, Row]  # These are the rows of every action that has a roll. They have no steps here.
    turns: TurnRules | None
    event: EventRules
    phases: dict[str, Phase]
    actions: dict[str, Action]
    triggers: dict[str, Action]
    statuses: dict[str, Status]
    damage: DamageRules
    down: Down
    ending: Ending
    rests: dict[str, RestRules]
    wording: dict[str, str]
    looks_at_dice: bool  # The sum of a roll's dice is not enough.
    takes_back: bool  # Some step can take back an action, or damage.
    steps: frozenset[type[Step]]  # The file uses these kinds.

    # The interpreter looks these up often.

    @cached_property
    def adding(self) -> dict[str, list[Status]]:
        """Gives the statuses that add to each figure."""
        statuses = self.statuses.values()
        return {name: [status for status in statuses if name in status.adds] for name in (*self.figures, MAX_HP)}

    @cached_property
    def pools(self) -> tuple[str, ...]:
        """Lists the figures that are used up: by a cost, or by damage."""
        return self._used_up_by(self.actions.values())

    @cached_property
    def npcs_pools(self) -> tuple[str, ...]:
        """Where the host never calls on NPCs, they can spend nothing but by a reaction or a trigger."""
        if self.turns or any(phase.who != "players" for phase in self.phases.values()):
            return self.pools
        return self._used_up_by(action for action in self.actions.values() if action.when)

    def _used_up_by(self, actions: Iterable[Action]) -> tuple[str, ...]:
        spent = {name for action in (*actions, *self.triggers.values()) for name in action.cost}
        spent.update(name for name, _ in self.damage.absorbed_by)
        return tuple(name for name in self.figures if name in spent and name != "hp")

    @cached_property
    def has_skills(self) -> bool:
        """Says whether a sheet can name skills, which add to the figure `skill` when a call names them."""
        return bool(self.phases) and SKILL in self.figures and SKILLS not in (*self.figures, *self.choices, *self.perks)

    @cached_property
    def kept(self) -> frozenset[str]:
        """Gives the figures, actions and statuses that carry over to the next fight."""
        return frozenset(self.ending.keeps).union(*((*rest.restores, *rest.recovers) for rest in self.rests.values()))

    @cached_property
    def turn_actions(self) -> list[Action]:
        """Lists the actions with which a fighter can begin a turn."""
        return [action for action in self.actions.values() if not (action.hidden or action.when)]

    @cached_property
    def has_plain_turns(self) -> bool:
        """Says whether nothing can happen as a turn or a round begins or ends."""
        return not (self.statuses or self.triggers)

    @cached_property
    def declared_ahead(self) -> Phase | None:
        return next((phase for phase in self.phases.values() if phase.declare == "ahead"), None)

    @cached_property
    def reactions(self) -> list[Action]:
        return [action for action in self.actions.values() if action.when and action.when not in INTERRUPTS]

    @cached_property
    def triggered(self) -> dict[str, list[Action]]:
        """Gives the triggers of each moment that has any."""
        triggers = self.triggers.values()
        return {each.when: [trigger for trigger in triggers if trigger.when == each.when] for each in triggers}

    @cached_property
    def answered(self) -> frozenset[str]:
        """Gives all that some reaction or trigger answers."""
        return frozenset([*self.triggered, *(action.when for action in self.reactions)])

    @property
    def first_die(self) -> int | None:
        """Gives the size of the first die that is the same for everyone, for an invitation to name."""
        formulas = [self.turns and self.turns.order, *(action.roll for action in self.actions.values())]
        return next(
            (each.first_dice.dice.sides for each in formulas if isinstance(each, Formula) and each.first_dice), None
        )


def label(name: str) -> str:
    """Writes a name from the file as a ruling shows it."""
    return "max hp" if name == MAX_HP else name.replace("_", " ")


def band_in_words(band: str) -> Phrase:
    """The wording has a word for each of the usual bands."""
    return Phrase(band) if band in VERDICTS else term(label(band))


def every_step(*lists: Steps) -> list[Step]:
    """This lists the steps in order, with each `ask` followed by the step that it asks for."""
    return [each for steps in lists for step in steps for each in (step, step.asked) if each]
