"""This is the program. Each command is in a module that is imported only when it runs, so start-up stays quick."""

import gc
import sys
from collections import UserDict
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

from parsers.errors import BadInput

_NAMES = ["addon", "audit", "backup", "demo", "doctor", "odds", "profiles", "rolls", "rules", "watch"]


class _Commands(UserDict[str, Any]):
    """It holds the name of each command's module, and gives the command."""

    def __getitem__(self, name: str) -> Any:
        return getattr(import_module(f"companion.cli.{self.data[name]}"), name)


@click.group(
    commands=_Commands({name: name for name in _NAMES}, restore="backup"),
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="rollref", prog_name="rollref")
@click.pass_context
def rollref(context: click.Context) -> None:
    """Referees role-play fights from a game's chat log. With no command, it sits in the tray."""
    if context.invoked_subcommand is None:
        from companion.cli.watch import tray

        tray()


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
