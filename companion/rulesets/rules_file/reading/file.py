"""This reads a whole rules file into a `System`."""

from collections.abc import Collection, Mapping

from companion.rulesets.rules_file import limits
from companion.rulesets.rules_file.mistakes import Mistake, RulesMistake, at
from companion.rulesets.rules_file.reading import misleading, names
from companion.rulesets.rules_file.reading.actions import SectionReader, read_actions, read_bands
from companion.rulesets.rules_file.reading.section import Section, line_of, parse, tidy
from companion.rulesets.rules_file.reading.sheet import read_limits, read_perks, read_recoveries, read_sheet
from companion.rulesets.rules_file.state.vocabulary import check_name
from companion.rulesets.rules_file.steps.kinds import Give
from companion.rulesets.rules_file.steps.reader import split_condition
from companion.rulesets.rules_file.system import (
    Action,
    DamageRules,
    Down,
    Ending,
    EventRules,
    Phase,
    PlainOrder,
    RestRules,
    Status,
    System,
    TurnRules,
)

_SECTIONS = ["about", "rules", "formula", "sheet", "choice", "perks", "limits", "table", "turns", "phase", "action"]
_SECTIONS += ["trigger", "status", "damage", "down", "ending", "rest", "wording", "event", "bands"]
_STATUS_KEYS = ["about", "lasts", "counts", "starts", "stacks", "adds", "skips", "bars", "allows"]
_STATUS_KEYS += ["each_round", "each_turn", "at_end", "must_target_giver", "giver_takes_damage"]
_ORDERS: dict[str, PlainOrder] = {"listed": "listed", "first to roll": "listed", "sides": "sides", "any": "any"}


def read(text: str, commands: Collection[str], house: Mapping[str, int | None], is_strict: bool = False) -> System:
    """Nothing in the file may be named after the referee's `commands`. `house` has the numbers of any house rules.

    With `is_strict`, a file is refused too if it could be played, but not as its writer means.
    """
    try:
        return _system(parse(text), commands, house, is_strict)
    except Mistake as mistake:
        raise RulesMistake(line_of(text, mistake.place), mistake.message, mistake.place) from None


def _system(top: Section, commands: Collection[str], house: Mapping[str, int | None], is_strict: bool) -> System:
    if "extends" in top:
        raise top.mistake("extends", "A file with 'extends' is house rules. Take that line out to state a system.")
    top.allow(_SECTIONS)
    quiet = _take_quiet(top)
    rules, numbers = _rules(top.section("rules"), house)
    vocabulary = names.gather(top, numbers)
    with_uses = [name for key in ("action", "trigger") for name, each in top.sections(key).items() if "uses" in each]
    reader = SectionReader(vocabulary, list(top.sections("action")), with_uses)
    for formula in top.section("formula"):
        vocabulary.meaning(formula)
    sheet, choices = read_sheet(reader, top)
    bands = read_bands(reader, top.section("bands"))
    actions, triggers = read_actions(reader, top, bands)
    if all(action.hidden or action.when for action in actions.values()):
        raise Mistake('Fighters have nothing to do. Add an [action.attack] section, with roll = "d20".', ("action",))
    if "turns" in top and "phase" in top:
        raise top.mistake("phase", "A file has [turns] or phases, and this has both. Keep one or the other.")
    _check_commands(top, commands)
    phases = {name: _phase(reader, section, actions, numbers) for name, section in top.sections("phase").items()}
    for key in () if phases else top.values.keys() & {"event", "bands"}:
        raise top.mistake(key, f"[{key}] is for rules with a host's calls. Add a [phase.NAME] section.")
    for second in [phase for phase in phases.values() if phase.declare == "ahead"][1:]:
        raise Mistake('Only one phase can have declare = "ahead".', ("phase", second.name, "declare"))
    statuses = {name: _status(reader, section, actions) for name, section in top.sections("status").items()}
    for name, section in top.sections("action").items():
        _check_aim(actions[name], section, statuses)
    keepable = [*vocabulary.named("figure", "status"), *actions, *triggers]
    wording = top.section("wording")
    system = System(
        about=top.text("about"),
        rules=rules,
        numbers=numbers,
        formulas=vocabulary.formulas,
        sheet=sheet,
        figures=(*(figure for figure in vocabulary.named("figure") if figure != "bonus"), "bonus"),
        quiet=frozenset(quiet.among("quiet", "figure", vocabulary.named("figure"))),
        choices=choices,
        perks={name: read_perks(reader, section) for name, section in top.sections("perks").items()},
        limits=read_limits(reader, top.section("limits"), bool(house)),
        tables=vocabulary.tables,
        turns=None if phases else _turns(reader, top.section("turns")),
        bands=bands,
        event=reader.filled(EventRules, top.section("event").allow(EventRules.__struct_fields__)),
        phases=phases,
        actions=actions,
        triggers=triggers,
        statuses=statuses,
        damage=_damage(reader, top.section("damage")),
        down=reader.filled(Down, top.section("down").allow(Down.__struct_fields__)),
        ending=_ending(reader, top.section("ending"), keepable),
        rests={name: _rest(reader, section, keepable) for name, section in top.sections("rest").items()},
        wording={key: wording.text(key) for key in wording},
        looks_at_dice=bool({"dice", "their_dice"} & vocabulary.used) or any(s.looks_at_dice for s in reader.every_step),
        steps=frozenset(map(type, reader.every_step)),
        takes_back=any(step.TAKES_BACK for step in reader.every_step),
    )
    if is_strict:
        misleading.refuse(system, vocabulary.used | {step.name for step in reader.every_step})
    return system


def _rules(section: Section, house: Mapping[str, int | None]) -> tuple[dict[str, int | None], dict[str, int]]:
    """Returns the numbers as the file states them, and as house rules leave them."""
    rules, numbers = dict[str, int | None](), dict[str, int]()
    for name in section:
        followed = numbers.get(tidy(section.text(name)))
        usual = section.number(name, low=-limits.NUMBER, high=limits.NUMBER) if followed is None else followed
        rules[name] = usual if followed is None else None
        numbers[name] = usual if (changed := house.get(name)) is None else changed
    return rules, numbers


def _take_quiet(top: Section) -> Section:
    """Takes the list called quiet out of `[sheet]`, where all else is a figure. A figure can have that name too."""
    sheet = top.section("sheet")
    if not isinstance(sheet.values.get("quiet"), list):
        return Section({})
    quiet = Section({"quiet": sheet.values.pop("quiet")}, sheet.place)
    top.values["sheet"] = sheet.values
    if "hp" in quiet.words("quiet"):
        raise quiet.mistake("quiet", "Rulings always tell HP. Take hp off this list.")
    return quiet


def _check_commands(top: Section, commands: Collection[str]) -> None:
    """An action and a phase may share a name, since only a host calls a phase."""
    for group in (["action"], ["phase", "rest"]):
        taken: dict[str, Section] = {}
        for section in (section for key in group for section in top.sections(key).values()):
            name = section.place[1]
            with at(*section.place):
                check_name(name)
            for word in dict.fromkeys([name, *section.words("words")]):
                key = "" if word == name else "words"
                if word in commands:
                    raise section.mistake(key, f"!{word} is one of the referee's own commands. Pick another name.")
                if taken.setdefault(word.replace("_", " "), section) is not section:
                    raise section.mistake(key, f"'{word}' names two things. Give one of them another name.")
    for section in top.sections("trigger").values():
        with at(*section.place):
            if check_name(section.place[1]) in top.section("action"):
                raise Mistake(f"There is an action called '{section.place[1]}' too. Give one of them another name.")


def _check_aim(action: Action, section: Section, statuses: dict[str, Status]) -> None:
    """An action that only gives a status is for an ally unless it says otherwise, which no stun or taunt means."""
    if "target" in section or action.hidden or action.target != "ally" or action.effects != {Give}:
        return
    given = [statuses.get(step.name) for step in action.steps if isinstance(step, Give) and step.whom.text == "target"]
    if given and all(status and (status.skips or status.must_target_giver) for status in given):
        raise section.mistake("", 'This would stun or taunt an ally. Add target = "enemy", or "ally" if you mean it.')


def _turns(reader: SectionReader, section: Section) -> TurnRules:
    section.allow(["order", "each_round", "finish_round", "acts"])
    order = tidy(section.text("order", "listed"))
    if order.replace(" ", "").isalpha() and order.split()[0] not in (*reader.vocabulary.kinds, "not", "npc"):
        section.word("order", [*_ORDERS, "d20"], "listed")
    ordered_by = _ORDERS.get(order) or reader.formula(section, "order")
    return reader.filled(TurnRules, section, order=ordered_by, starts_with_attack=order == "first to roll")


def _phase(reader: SectionReader, section: Section, actions: dict[str, Action], numbers: Mapping[str, int]) -> Phase:
    section.allow(["actions", "call", "gives", "declare", "npc", "who", "acts"])
    gives = section.section("gives")
    listed = section.among("actions", "action", actions)
    for name in listed[1:]:  # A bare roll reaches the first.
        if actions[name].hidden:
            raise section.mistake("actions", f"'{name}' is hidden, so only a then can reach it. Take it off this list.")
    gives.values = {name: numbers.get(tidy(gives.text(name)), value) for name, value in gives.values.items()}
    listed = listed if "actions" in section else tuple(name for name in actions if not actions[name].hidden)
    phase = Phase(
        name=section.place[1],
        actions=listed,
        to_start=tuple(actions[name] for name in listed if not actions[name].when),
        calls=section.words("call"),
        gives={name: gives.number(name) for name in gives},
        declare=section.word("declare", ["before", "any time", "ahead"], "any time"),
        npc=section.word("npc", ["optional", "needed", "none"], "optional"),
        who=section.word("who", ["players", "npcs", "everyone"], "players"),
        acts="any" if tidy(section.text("acts")) == "any" else reader.optional(section, "acts", dice=False),
    )
    for action in phase.to_start:
        if (action.hidden or phase.declare == "ahead") and (action.host or not action.roll):
            raise section.mistake(
                "actions", f"Only a roll can start '{action.name}' here. Give it a roll, and no host."
            )
    return phase


def _status(reader: SectionReader, section: Section, actions: dict[str, Action]) -> Status:
    section.allow(_STATUS_KEYS)
    adds = section.section("adds", example="bonus = 2")
    if "hp" in adds:
        raise section.mistake("adds", "A status cannot add to hp. For a higher maximum, write adds = { max.hp = 5 }.")
    if isinstance(adds.values.get("max"), dict):  # TOML reads max.hp as a section called max.
        adds.values |= {f"max.{name}": value for name, value in Section(adds.values.pop("max")).values.items()}
    with at(*section.place, "lasts"):
        lasts = reader.duration(tidy(section.text("lasts", "fight")))
    barrable = [*actions, *reader.vocabulary.named("kind")]
    return reader.filled(
        Status,
        section,
        name=section.place[1],
        lasts=lasts,
        starts_next_fight=section.word("starts", ["now", "next fight"], "now") == "next fight",
        adds=reader.by_figure(adds, may_be_max=True),
        bars=frozenset(section.among("bars", "action or kind", barrable)),
        allows=frozenset(section.among("allows", "action or kind", barrable)),
    )


def _damage(reader: SectionReader, section: Section) -> DamageRules:
    section.allow(["reduce_by", "at_least", "at_most", "absorbed_by"])
    absorbed_by = []
    with at(*section.place, "absorbed_by"):
        for figure, condition in map(split_condition, section.words("absorbed_by")):
            if reader.vocabulary.must_be(figure, "figure") == "hp":
                raise Mistake("absorbed_by names a figure that is used up before hp, such as armour.")
            absorbed_by.append((figure, reader.from_text(condition, dice=False) if condition else None))
    reduce_by = reader.optional(section, "reduce_by")
    return reader.filled(DamageRules, section, reduce_by=reduce_by, absorbed_by=tuple(absorbed_by))


def _ending(reader: SectionReader, section: Section, keepable: list[str]) -> Ending:
    section.allow(Ending.__struct_fields__)
    can_tie = "rounds" in section or "minutes" in section or "wins" in section
    if section.flag("play_on") and not (can_tie and "score" in section and "turns" not in section):
        cure = "It needs score, with rounds, minutes or wins, and no turns."
        raise section.mistake("play_on", f"play_on adds rounds to break a tie. {cure}")
    do = reader.steps(section, "do")
    if any(step.has_dice or not step.ENDS_FIGHTS for step in do):
        raise section.mistake(
            "do", "When a fight is over, only set, add, recover, regain, lose and say work, with no dice."
        )
    return reader.filled(Ending, section, do=do, keeps=section.among("keeps", "figure, action or status", keepable))


def _rest(reader: SectionReader, section: Section, keepable: list[str]) -> RestRules:
    section.allow(["call", "restores", "recovers"])
    return RestRules(
        name=section.place[1],
        calls=section.words("call"),
        restores=section.among("restores", "figure, action or status", keepable),
        recovers=read_recoveries(reader, section.section("recovers", example="hp = 3")),
    )
