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


def for_log(log: Path, given: dict[str, str | None], auditing: bool) -> Settings:
    base = saved()
    if not (auditing or base.log) or not _is_followed(log, base):
        base = replace(base, profile="")
        if auditing:  # someone else's log has another owner, and other sheets
            base = replace(base, me="", roster="")
    if auditing:
        base = replace(base, rules="")
    return replace(base, log=str(log), **{option: value for option, value in given.items() if value is not None})


def for_audit(logs: Sequence[Path], given: dict[str, str | None]) -> Settings:
    """A `--me` is of the first log. The saved owner and roster go with the log that the tray follows."""
    base = saved()
    own = next((log for log in logs if _is_followed(log, base)), logs[0])
    chosen = for_log(own, given, auditing=True)
    if len(logs) > 1 and not given["profile"]:  # the others may be of another game
        chosen = replace(chosen, profile="")
    return replace(chosen, log=str(logs[0])) if given["me"] else chosen


def _is_followed(log: Path, base: Settings) -> bool:
    """With no log chosen, the tray follows whichever was written last, and the journal has each of those."""
    followed = [Path(target).resolve() for target in ([base.log] if base.log else Journal.read().all(Place))]
    log = log.resolve()
    return any(
        log.parent == target or (log.parent == target.parent and fnmatch(log.name, target.name)) or log == target
        for target in followed
    )
