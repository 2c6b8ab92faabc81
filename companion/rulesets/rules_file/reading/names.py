"""This gathers every name that a file gives, before any formula is read, so that their order does not matter."""

from companion.rulesets.rules_file import limits, ranges
from companion.rulesets.rules_file.formulas.formula import FIRST_FUNCTIONS
from companion.rulesets.rules_file.mistakes import Mistake, at
from companion.rulesets.rules_file.reading.section import Section, tidy
from companion.rulesets.rules_file.state.vocabulary import Kind, Vocabulary, check_name
from companion.rulesets.rules_file.steps.reader import kinds_in

PERK_KEYS = ("pick", "worth")


def gather(top: Section, numbers: dict[str, int]) -> Vocabulary:
    vocabulary = Vocabulary()

    def declare(section: Section, kind: Kind, but: tuple[str, ...] = ()) -> None:
        for name in section:
            if name not in but:
                with at(*section.place, name):
                    vocabulary.declare(name, kind)

    def declare_listed(section: Section, key: str, kind: Kind) -> None:
        with at(*section.place, key):
            for name in section.words(key):
                vocabulary.declare(name, kind)

    sheet = top.section("sheet")
    figures = tuple(name for name in numbers if tidy(sheet.text(name)) == name)  # These are written as hp = "hp".
    for name in figures:
        sheet.values[name] = sheet.checked(name, numbers[name], 1 if name == "hp" else -limits.FIGURE, limits.FIGURE)
    top.values["sheet"] = sheet.values
    vocabulary.numbers = {name: number for name, number in numbers.items() if name not in figures}
    declare(sheet, "figure")
    declare(top.section("rules"), "number", but=figures)
    declare(top.section("formula"), "formula")
    declare(top.section("status"), "status")
    for choice in top.sections("choice").values():
        declare(choice, "choice")
        for word in choice:
            declare(choice.section(word), "figure")
    for perks in top.sections("perks").values():
        declare(perks, "perk", but=PERK_KEYS)
    for name, section in (top.sections("choice") | top.sections("perks")).items():
        vocabulary.lists[name] = [word for word in section if word not in PERK_KEYS]
    for phase in top.sections("phase").values():
        declare(phase.section("gives", example="dc = 12"), "given")
    acting = [*top.sections("action").values(), *top.sections("trigger").values()]
    for action in acting:
        declare_listed(action, "kind", "kind")
        for picks in (action.section("choose"), action.section("host")):
            declare(picks, "stated")
            for name in picks:
                if isinstance(picks.values[name], list):
                    declare_listed(picks, name, "kind")
    for section in [*acting, *(action.section("on") for action in acting), *top.sections("status").values()]:
        for key, value in section.values.items():
            if isinstance(value, str) and key not in ("about", "by_hand"):
                with at(*section.place, key):
                    for kind in kinds_in(value):
                        vocabulary.declare(kind, "kind")
    vocabulary.formula_texts = {name: top.section("formula").text(name) for name in top.section("formula")}
    vocabulary.tables = {name: _table(section) for name, section in top.sections("table").items()}
    return vocabulary


def _table(section: Section) -> ranges.RangeTable:
    name = section.place[-1]
    with at(*section.place):
        if check_name(name) in FIRST_FUNCTIONS:
            raise Mistake(f"'{name}' has a meaning of its own in formulas. Pick another name, such as my_{name}.")
        if not section.values:
            raise Mistake('This table is empty. Give it rows, as in "15-19" = 1.')
    rows: list[tuple[ranges.Range, int]] = []
    for key in section:
        with at(*section.place, key):
            if not (span := ranges.read(key)):
                raise Mistake(f"'{key}' is not a range. Write it as in '14 or less', '15-19', '20' or '21+'.")
            span.must_avoid([earlier for earlier, _ in rows])
        rows.append((span, section.number(key, low=-limits.NUMBER, high=limits.NUMBER)))
    rows.sort(key=lambda row: row[0].low)
    return ranges.RangeTable(tuple(rows), tuple(span.low for span, _ in rows))
