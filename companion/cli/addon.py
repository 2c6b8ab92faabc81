"""This is `rollref addon`."""

from pathlib import Path

from companion.engine.addon import contents, installing
from companion.store import profiles


def install(game_folder: Path | None) -> None:
    for folder in installing.install(game_folder, profiles.load()):
        print(f"Installed {folder}")
    print("Restart the game, and type /rollref before a fight. Each roll then adds about 50 KB to the chat log.")


def save_zip(place: Path) -> None:
    print(f"Saved {contents.save_zip(place.expanduser())}")
    print("Send it to your players. They unzip it into the game's Interface/AddOns folder, and restart the game.")
