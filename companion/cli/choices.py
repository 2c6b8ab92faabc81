"""Lays the command line's options over the saved settings."""

from pathlib import Path

from msgspec.structs import replace

from companion.rulesets import RULESETS
from companion.store import profiles, rulesets, settings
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
    if not (base.log and Path(base.log).resolve() == log.resolve()):
        base = replace(base, profile="")
        if auditing:  # someone else's log has another owner, and other sheets
            base = replace(base, me="", roster="")
    if auditing:
        base = replace(base, rules="")
    return replace(base, log=str(log), **{option: value for option, value in given.items() if value is not None})
