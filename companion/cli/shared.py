"""These are the options and kinds of argument that several commands have."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path, readable=False)
LOG = click.Path(path_type=Path, readable=False, allow_dash=True)
profile = click.option("--profile", metavar="GAME", help="The game that wrote the log. Detected if left out.")
bot = click.option("--bot", metavar="NICK", help="The dice bot's name, on IRC.")
roster = click.option("--roster", metavar="FILE", help="A TOML file of hosts and sheets.")
me = click.option("--me", metavar="NAME", help="Whose log it is, where the log does not say.")
language = click.option("--language", metavar="CODE", help="The table's language: en, de, es, fr or ru.")
since = click.option("--since", metavar="DATE", help='From this day or time on: 2026-11-14, or "14 Nov 20:30".')
until = click.option("--until", metavar="DATE", help="Up to the end of this day or time.")
who = click.option("--who", metavar="NAME", multiple=True, help="Only this person. Repeat it for more.")
headless = click.option("--headless", is_flag=True, help="Use the terminal only: no overlay, tray or clipboard.")
