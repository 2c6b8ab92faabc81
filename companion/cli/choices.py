"""Lays the command line's options over the saved settings."""

from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from msgspec.structs import replace

from companion.rulesets import RULESETS
from companion.store import profiles, rulesets, settings
from companion.store.journal import Journal, Place
from companion.store.settings import Settings
from parsers.errors import BadInput, unknown


def saved() -> Settings:
    loaded = settings.load()
    for what, name, known in [
        ("ruleset", loaded.rules, list(rulesets.load(RULESETS))),
        ("game", loaded.profile, profiles.load().names),
    ]:
        if name and name.lower() not in known:
            raise BadInput(f"{settings.path()}: {unknown(what, name, known)}")
    return loaded


def over(base: Settings, given: dict[str, str | None]) -> Settings:
    return replace(base, **{option: value for option, value in given.items() if value is not None})


def for_watch(log: Path, given: dict[str, str | None]) -> Settings:
    base = saved()
    followed = bool(base.log) and _is_part_of(log, base.log)
    return over(replace(base, log=str(log), profile=base.profile if followed else ""), given)


def for_audit(logs: Sequence[Path], given: dict[str, str | None]) -> Settings:
    """A `--me` is of the first log. The saved owner and roster go with the log that the tray follows."""
    base = saved()
    # With no log chosen, the tray follows whichever was written last, and the journal has each of those.
    targets = [base.log] if base.log else list(Journal.read().all(Place))
    own = next((log for log in logs if any(_is_part_of(log, target) for target in targets)), None)
    if own is None:  # someone else's log has another owner, and other sheets
        base = replace(base, me="", roster="")
    if own is None or len(logs) > 1:  # it may be of another game
        base = replace(base, profile="")
    return over(replace(base, log=str(own if own and not given["me"] else logs[0]), rules=""), given)


def _is_part_of(log: Path, followed: str) -> bool:
    """What is followed is a file, a folder, or a name with * in it."""
    log, target = log.resolve(), Path(followed).resolve()
    return target in (log, log.parent) or (log.parent == target.parent and fnmatch(log.name, target.name))
