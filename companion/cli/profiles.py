"""These are the `rollref profiles` commands."""

import sys
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

import click

from companion.cli import shared
from companion.engine.teaching import Teacher, example
from companion.store.profiles import load
from parsers import check as checks
from parsers.errors import BadInput
from parsers.profile import Profile


@click.group()
def profiles() -> None:
    """List, check and teach the games that rollref reads."""


@profiles.command("list")
@click.option("--markdown", is_flag=True, help="As a table.")
def list_(markdown: bool) -> None:
    """Show each game, how to turn its log on, and how sure its format is."""
    games = load().all()
    if markdown:
        print(table_of(games))
        return
    for game in games:
        print(f"{game.name}: {game.title} ({game.file})" if game.file else f"{game.name}: {game.title}")
        facts = {
            "Evidence:": game.evidence,
            "Logging:": game.turn_on,
            "Who sees a roll?": game.seen_by,
            "Can a typed roll pass?": game.typed_rolls,
        }
        print(*(f"    {label} {fact}" for label, fact in facts.items() if fact), sep="\n")


def table_of(games: list[Profile]) -> str:
    heads = ["profile", "game", "turning the log on", "who sees a roll?", "can a typed roll pass?", "evidence"]
    rows = [[f"`{g.name}`", g.title, g.turn_on, g.seen_by, g.typed_rolls, g.evidence] for g in games]
    return "\n".join(f"| {' | '.join(row)} |" for row in [heads, ["---"] * len(heads), *rows])


@profiles.command()
@click.argument("which", metavar="[GAME or FILE]...", nargs=-1)
def check(which: Sequence[str]) -> None:
    """Test patterns against their examples."""
    paths = [Path(name) for name in which if name.lower().endswith(".toml")]
    games = load(*paths)
    chosen = [games[Path(name).stem if name.lower().endswith(".toml") else name] for name in which] or games.all()
    faults = [f"{game.file or game.name}: {fault}" for game in chosen for fault in checks.faults(game)]
    if faults:
        raise BadInput("\n".join(faults))
    print(f"Every pattern and example agrees in {', '.join(game.name for game in chosen)}.")


@profiles.command()
@click.argument("log", type=shared.LOG)
@click.option(
    "--line", "lines", multiple=True, help="A roll's line in the log, or its number. Two teach more than one."
)
@click.option("--who", multiple=True, help="Who rolled, for each line.")
@click.option("--rolled", multiple=True, help='What they rolled, for each line: 17, or "3 5" for two dice.')
@click.option("--sides", type=click.IntRange(1), help="Of the die, if the line does not show it.")
@click.option("--name", default="", help="For the profile of a new game.")
@click.option("--command", default="", help='What was typed for the first roll, as in "/roll 20".')
def learn(
    log: Path,
    lines: Sequence[str],
    who: Sequence[str],
    rolled: Sequence[str],
    sides: int | None,
    name: str,
    command: str,
) -> None:
    """Teach rollref a game's roll line. It asks for whatever you leave out."""
    teacher, examples = Teacher(log), []
    for given, person, dice in zip_longest(lines or [""], who, rolled):
        line = teacher.line(given or _ask("A roll's line, or its number"))
        person = person or _ask(f"Who rolled in {line!r}")
        examples.append(example(line, person, dice or _ask("What did they roll"), sides))
    taught = teacher.teach(examples, name, command)
    print(f"Saved {taught.profile.file}")
    print(taught.summary())


def _ask(question: str) -> str:
    if not sys.stdin.isatty():
        raise BadInput("Give a roll's line with --line, who rolled with --who, and what they rolled with --rolled.")
    return str(click.prompt(question))
