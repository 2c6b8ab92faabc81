"""`rollref rules list`, `check` and `show`."""

import sys
from pathlib import Path

import click

from companion.cli import shared
from companion.engine.terms import is_file
from companion.referee.state.terms import Terms
from companion.rulesets.rules_file.reading.section import printable
from companion.store import catalogue, own_rules, rulesets
from companion.store.rulesets import Rulesets


@click.group()
def rules() -> None:
    """List, check and explain rules."""


@rules.command("list")
def list_() -> None:
    """List every ruleset, grouped by what it is for."""
    known = Rulesets(rulesets.own_files())
    width = max(map(len, known))
    for group in catalogue.grouped(known):
        print(f"{group.title}:", *(f"  {entry.name:{width}}  {entry.about}" for entry in group.entries), "", sep="\n")
    print(f"Your own rules files go in {rulesets.folder()}")
    for problem in known.broken.values():
        print(f"Left out: {problem}", file=sys.stderr)


@rules.command()
@click.argument("file", type=shared.PATH)
def check(file: Path) -> None:
    """Look for mistakes in a rules file, and say how it plays."""
    from companion.engine.study import must_play_as_it_reads

    terms = _terms(file)
    assert terms.selected
    must_play_as_it_reads(terms.selected, str(file))
    print(f"{file} has no mistakes. Its rules are called {terms.rules}.\n")
    _print_study(terms)


@rules.command()
@click.argument("name")
@click.option("--file", "as_file", is_flag=True, help="Print the rules file itself, to start your own from.")
def show(name: str, as_file: bool) -> None:
    """Say in plain words how some rules play, with the chance of each result and how long a fight lasts."""
    terms = _terms(Path(name) if is_file(name) else name)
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
