"""This groups the rulesets by what a player wants, and suggests those that fit the game."""

import tomllib
from functools import cache
from importlib.resources import files as package_files

import msgspec
from msgspec import Struct

from companion.referee.phrases import Phrase
from companion.store.rulesets import Rulesets, shelf

OWN = "Your own rules"
OTHER = "Other rules"
EVENTS = "A host's event"  # This is a heading in catalogue.toml.
SUGGESTED = "★ suits your game"  # This explains the mark in a label.


class Entry(Struct, frozen=True, kw_only=True):
    name: str
    title: str
    about: str
    suggested: bool = False

    @property
    def label(self) -> str:
        """Gives the title, with the name that the rules have in chat if the title does not say it."""
        is_plain = self.title.lower().replace(" ", "-").startswith(self.name)
        label = self.title if is_plain else f"{self.title} ({self.name})"
        return f"{label}  ★" if self.suggested else label


class Group(Struct, frozen=True):
    title: str
    entries: tuple[Entry, ...]


class _Listing(Struct, forbid_unknown_fields=True):
    title: str
    games: tuple[str, ...] = ()
    anywhere: bool = False


def grouped(rulesets: Rulesets, profile: str = "") -> list[Group]:
    """Lists every ruleset once. The user's own come first, and within a group so do those that suit the profile."""
    listings = {name: listing for group in _groups().values() for name, listing in group.items()}
    suggested = {name for name, listing in listings.items() if profile in listing.games}
    suggested = suggested or {name for name, listing in listings.items() if listing.anywhere}
    entries: dict[str, list[Entry]] = {OWN: [_entry(rulesets, name, name) for name in rulesets.own]}
    for title, group in _groups().items():
        names = [name for name in group if name in rulesets and name not in rulesets.own]
        names.sort(key=lambda name: name not in suggested)
        entries[title] = [_entry(rulesets, name, group[name].title, name in suggested) for name in names]
    unlisted = [name for name in rulesets if name not in listings and name not in rulesets.own]
    entries[OTHER] = [_entry(rulesets, name, name) for name in unlisted]
    return [Group(title, tuple(found)) for title, found in entries.items() if found]


def _entry(rulesets: Rulesets, name: str, title: str, suggested: bool = False) -> Entry:
    if name in rulesets.own or name in rulesets.in_python:
        about = rulesets[name].words.text(Phrase("about"))
    else:
        about = rulesets.language.says.get(name, {}).get("about") or _about_on_shelf(name)
    return Entry(name=name, title=rulesets.language.tr(title), about=about, suggested=suggested)


@cache
def _about_on_shelf(name: str) -> str:
    """This reads one line of the file, which is far quicker than loading its rules."""
    return str(tomllib.loads(shelf()[name].read_text("utf-8"))["about"])


@cache
def _groups() -> dict[str, dict[str, _Listing]]:
    text = package_files("companion.store").joinpath("catalogue.toml").read_text("utf-8")
    return msgspec.toml.decode(text, type=dict[str, dict[str, _Listing]])
