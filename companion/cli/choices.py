"""This lays the command line's options over the saved settings."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from fnmatch import fnmatch
from pathlib import Path

from msgspec.structs import replace

from companion.engine.terms import is_file, rulesets_of, terms_of
from companion.referee.state.terms import Terms
from companion.store import profiles, rulesets, settings
from companion.store.journal import PLACE, Journal
from companion.store.settings import Settings
from parsers.errors import BadInput, unknown


def saved() -> Settings:
    loaded = settings.load()
    if loaded.rules and not is_file(loaded.rules) and loaded.rules.lower() not in (known := rulesets.names()):
        raise BadInput(f"{settings.path()}: {unknown('ruleset', loaded.rules, known)}")
    if loaded.profile and loaded.profile.lower() not in (known := profiles.load().names):
        raise BadInput(f"{settings.path()}: {unknown('game', loaded.profile, known)}")
    return loaded


def checked_terms(chosen: Settings, given: dict[str, str | None]) -> Terms:
    """A broken rules file stops a command only if the command asks for those very rules."""
    terms = terms_of(chosen)
    if given.get("rules") and terms.rules is None:
        rulesets_of(terms).named(chosen.rules)
    return terms


def over(base: Settings, given: dict[str, str | None]) -> Settings:
    return replace(base, **{option: value for option, value in given.items() if value is not None})


def for_watch(log: Path, given: dict[str, str | None]) -> Settings:
    base = saved()
    followed = bool(base.log) and _is_part_of(log, base.log)
    return over(replace(base, log=str(log), profile=base.profile if followed else ""), given)


def for_audit(logs: Sequence[Path], given: dict[str, str | None]) -> Settings:
    """The saved owner and roster go with the log that the tray follows."""
    base = saved()
    # With no log chosen, the tray follows whichever was written last, and the journal has each of those.
    targets = [base.log] if base.log else _followed_logs()
    own = next((log for log in logs if any(_is_part_of(log, target) for target in targets)), None)
    if own is None:  # someone else's log has another owner, and other sheets
        base = replace(base, me="", roster="")
    if own is None or len(logs) > 1:  # it may be of another game
        base = replace(base, profile="")
    return over(replace(base, log=str(own if own and not given["me"] else logs[0]), rules=""), given)


def _followed_logs() -> list[str]:
    try:
        with closing(Journal.to_read()) as journal:
            return [*journal.keys(PLACE), *journal.keys("Place")]  # Version 1 spelt it with a capital.
    except (BadInput, sqlite3.Error):  # The audit itself says that the journal is damaged.
        return []


def _is_part_of(log: Path, followed: str) -> bool:
    """What is followed is a file, a folder, or a name with * in it."""
    log, target = log.resolve(), Path(followed).resolve()
    return target in (log, log.parent) or (log.parent == target.parent and fnmatch(log.name, target.name))
