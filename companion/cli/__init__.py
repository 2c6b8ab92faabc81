"""These are the commands. Each imports what it needs only when it runs, so that start-up stays quick."""

import gc
import sys
from collections.abc import Callable
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import click

from parsers.errors import BadInput

_LOG = click.Path(path_type=Path, readable=False, allow_dash=True)
_profile = click.option("--profile", metavar="GAME", help="The game that wrote the log. Detected if left out.")
_bot = click.option("--bot", metavar="NICK", help="The dice bot's name, on IRC.")
_roster = click.option("--roster", metavar="FILE", help="A TOML file of hosts and sheets.")
_me = click.option("--me", metavar="NAME", help="Whose log it is, where the log does not say.")
_language = click.option("--language", metavar="CODE", help="The table's language: en, de, es, fr or ru.")
_since = click.option("--since", metavar="DATE", help='From this day or time on: 2026-11-14, or "14 Nov 20:30".')
_until = click.option("--until", metavar="DATE", help="Up to the end of this day or time.")
_who = click.option("--who", metavar="NAME", multiple=True, help="Only this person. Repeat it for more.")
_headless = click.option("--headless", is_flag=True, help="Use the terminal only: no overlay, tray or clipboard.")


def _format(*forms: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option("--format", "form", type=click.Choice(forms, case_sensitive=False), default=forms[0])


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rollref", prog_name="rollref")
@click.pass_context
def rollref(context: click.Context) -> None:
    """Referees role-play fights from a game's chat log. With no command, it sits in the tray."""
    if context.invoked_subcommand is None:
        from companion.cli.watch import tray

        tray()


@rollref.command()
@click.option("--rules", metavar="RULESET", default="hits", help="The ruleset to play.")
@_language
@_headless
def demo(rules: str, language: str | None, headless: bool) -> None:
    """Referee a short made-up fight."""
    from companion.cli.demo import demo

    demo(rules, language or "en", headless)


@rollref.command()
@click.argument("log", type=_LOG)
@_profile
@_bot
@click.option("--rules", metavar="RULESET", help="The ruleset for duels that start by themselves.")
@_roster
@_language
@_me
@click.option("--from-start", is_flag=True, help="Also print the rulings on lines that are already in the log.")
@click.option("--poll", is_flag=True, help="Use no notifications from the operating system.")
@_headless
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def watch(log: Path, from_start: bool, poll: bool, headless: bool, as_json: bool, **choices: str | None) -> None:
    """Follow a log, or a folder of logs, and rule on each roll as it lands."""
    from companion.cli.watch import watch

    watch(log, choices, from_start=from_start, poll=poll, headless=headless, as_json=as_json)


@rollref.command()
@click.argument("logs", metavar="LOG...", nargs=-1, required=True, type=_LOG)
@_profile
@_bot
@_since
@_until
@_who
@_format("table", "jsonl", "csv")
def rolls(logs: tuple[Path, ...], profile: str | None, bot: str | None, form: str, **narrowing: Any) -> None:
    """List every genuine roll."""
    from companion.audit.scope import scope_of
    from companion.cli.rolls import rolls

    rolls(logs, profile, bot, form, scope_of(**narrowing))


@rollref.command()
@click.argument("logs", metavar="LOG...", nargs=-1, required=True, type=_LOG)
@_profile
@_bot
@click.option("--rules", metavar="RULESET", help="Also referee duels that nobody declared, under this ruleset.")
@_roster
@_language
@click.option("--me", "owners", metavar="NAME", multiple=True, help="Whose log it is. Repeat it for each log.")
@click.option("--journal", metavar="FILE", type=_LOG, help="The fights as the host ruled them, from Export.")
@_since
@_until
@_who
@click.option("--format", "form", type=click.Choice(["text", "json", "html", "md", "csv"], case_sensitive=False))
@click.option("-o", "--output", metavar="FILE", type=_LOG, help="Save it, as .html, .md, .txt, .csv or .json.")
@click.option("--afresh", is_flag=True, help="Referee every fight again, whatever was ruled on this computer.")
@click.option("--anonymize", is_flag=True, help="Replace every name.")
@click.option("--chat", is_flag=True, help="Include what was said nearby during each fight.")
@click.option("--whispers", is_flag=True, help="Include whispers and officer chat.")
@click.option("--folders", is_flag=True, help="Show each log's folder as well as its name.")
@click.option("--full", is_flag=True, help="Add log lines, rounds, dice and checksums to JSON. It takes longer.")
@click.option("--strict", is_flag=True, help="Exit with status 1 if there are findings, or the logs disagree.")
def audit(logs: tuple[Path, ...], form: str | None, output: Path | None, strict: bool, **options: Any) -> None:
    """Report the fights in a log, and anything amiss in them. Several people's logs are compared."""
    from companion.audit.options import Options
    from companion.audit.scope import scope_of
    from companion.cli.audit import audit

    scope = scope_of(*map(options.pop, ["since", "until", "who"]))
    choices = {name: options.pop(name) for name in ["profile", "bot", "rules", "roster", "language"]}
    choices["me"] = next(iter(options["owners"]), None)
    is_clean = audit(logs, choices, Options(scope=scope, **options), form, output)
    if strict and not is_clean:
        sys.exit(1)


@rollref.command()
@click.argument("fight", nargs=-1, required=True)
@click.option("--rules", metavar="RULESET", help="The ruleset, or a file of house rules.")
@_roster
@click.option("--sheet", "sheets", multiple=True, help='A sheet that the roster lacks, as in "Troll hits=9".')
def odds(fight: tuple[str, ...], sheets: tuple[str, ...], **choices: str | None) -> None:
    """Work out each side's chance in a FIGHT, such as: Ann, Cid vs Troll"""
    from companion.cli.odds import odds

    odds(" ".join(fight), sheets, choices)


@rollref.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
def backup(file: Path) -> None:
    """Save the campaign, with your settings, roster, rules, wording and taught games, as one file."""
    from companion.cli.backup import backup

    backup(file)


@rollref.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
def restore(file: Path) -> None:
    """Take everything from a backup. What is here now is first saved as another backup."""
    from companion.cli.backup import restore

    restore(file)


@rollref.command()
def doctor() -> None:
    """Say which logs were found, what works on this desktop, and what to do about the rest."""
    from companion.cli.doctor import doctor

    doctor()


@rollref.group()
def profiles() -> None:
    """List, check and teach the games that rollref reads."""


@profiles.command("list")
@click.option("--markdown", is_flag=True, help="As a table.")
def list_(markdown: bool) -> None:
    """Show each game, how to turn its log on, and how sure its format is."""
    from companion.cli.profiles import list_

    list_(markdown)


@profiles.command()
@click.argument("which", metavar="[GAME or FILE]...", nargs=-1)
def check(which: tuple[str, ...]) -> None:
    """Test patterns against their examples."""
    from companion.cli.profiles import check

    check(which)


@profiles.command()
@click.argument("log", type=_LOG)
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
    lines: tuple[str, ...],
    who: tuple[str, ...],
    rolled: tuple[str, ...],
    sides: int | None,
    name: str,
    command: str,
) -> None:
    """Teach rollref a game's roll line. It asks for whatever you leave out."""
    from companion.cli.profiles import teach

    teach(log, lines, who, rolled, sides, name, command)


@rollref.group("rules")
def rules_() -> None:
    """List, check and explain rules."""


@rules_.command("list")
def list_rules() -> None:
    """List every ruleset, grouped by what it is for."""
    from companion.cli.rules import list_

    list_()


@rules_.command("check")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
def check_rules(file: Path) -> None:
    """Look for mistakes in a rules file, and say how it plays."""
    from companion.cli.rules import check

    check(file)


@rules_.command("show")
@click.argument("name")
@click.option("--file", "as_file", is_flag=True, help="Print the rules file itself, to start your own from.")
def show_rules(name: str, as_file: bool) -> None:
    """Say in plain words how some rules play, with the chance of each result and how long a fight lasts."""
    from companion.cli.rules import show

    show(name, as_file)


@rollref.group()
def addon() -> None:
    """The World of Warcraft addon, which gets the log written in time and shows players the fight."""


@addon.command()
@click.argument("game_folder", required=False, type=click.Path(path_type=Path, readable=False))
def install(game_folder: Path | None) -> None:
    """Put the addon into each installed flavour of the game."""
    from companion.cli.addon import install

    install(game_folder)


@addon.command("zip")
@click.argument("place", default=".", type=click.Path(path_type=Path, readable=False))
def addon_zip(place: Path) -> None:
    """Save the players' addon as one zip, in a folder or under a name."""
    from companion.cli.addon import save_zip

    save_zip(place)


def main() -> None:
    gc.set_threshold(20_000)  # Starting makes many objects and no garbage, so it is looked for less often.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # a Windows pipe would choke on names
    try:
        # On Windows click expands a * itself, but `watch` needs the pattern for the files that are yet to come.
        rollref(prog_name="rollref", windows_expand_args=sys.argv[1:2] != ["watch"])
    except BadInput as error:
        click.echo(f"rollref: {error}", err=True)
        sys.exit(2)
