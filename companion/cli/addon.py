"""This is `rollref addon`."""

from pathlib import Path

import click

from companion.cli import shared
from companion.engine.addon import contents, installing
from companion.store import profiles


@click.group()
def addon() -> None:
    """The World of Warcraft addon, which gets the log written in time and shows players the fight."""


@addon.command()
@click.argument("game_folder", required=False, type=shared.PATH)
def install(game_folder: Path | None) -> None:
    """Put the addon into each installed flavour of the game."""
    for folder in installing.install(game_folder, profiles.load()):
        print(f"Installed {folder}")
    print("Restart the game, and type /rollref before a fight. Each roll then adds about 50 KB to the chat log.")


@addon.command("zip")
@click.argument("place", default=".", type=shared.PATH)
def save_zip(place: Path) -> None:
    """Save the players' addon as one zip, in a folder or under a name."""
    print(f"Saved {contents.save_zip(place.expanduser())}")
    print("Send it to your players. They unzip it into the game's Interface/AddOns folder, and restart the game.")
