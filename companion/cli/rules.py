"""`rollref rules list`, `check` and `show`."""

import sys
from pathlib import Path

from companion.engine.terms import is_file
from companion.referee.state.terms import Terms
from companion.rulesets.rules_file.reading.section import printable
from companion.store import catalogue, own_rules, rulesets
from companion.store.rulesets import Rulesets


def list_() -> None:
    known = Rulesets(rulesets.own_files())
    width = max(map(len, known))
    for group in catalogue.grouped(known):
        print(f"{group.title}:", *(f"  {entry.name:{width}}  {entry.about}" for entry in group.entries), "", sep="\n")
    print(f"Your own rules files go in {rulesets.folder()}")
    for problem in known.broken.values():
        print(f"Left out: {problem}", file=sys.stderr)


def check(file: Path) -> None:
    terms = _terms(file)
    print(f"{file} has no mistakes. Its rules are called {terms.rules}.\n")
    _print_study(terms)


def show(which: str, as_file: bool) -> None:
    terms = _terms(Path(which) if is_file(which) else which)
    assert terms.selected
    if as_file:
        print(printable(own_rules.text_of(terms.selected)), end="")
    else:
        _print_study(terms)


def _terms(which: Path | str) -> Terms:
    """Selects rules by their name, or from a file, whatever its name ends in."""
    given = [which] if isinstance(which, Path) else []
    known = Rulesets([*rulesets.own_files(), *given])
    ruleset = known.from_file(which) if isinstance(which, Path) else known.named(which)
    return Terms(rulesets=known, words=known.words, language=known.language, rules=ruleset.rules.NAME)


def _print_study(terms: Terms) -> None:
    from companion.engine.study import study  # The list is quicker without the interpreter.

    print(*study(terms).lines(), sep="\n")
