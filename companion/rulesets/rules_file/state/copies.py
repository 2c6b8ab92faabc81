"""State is copied before it changes, so that a change can be taken back without any step knowing how."""

from collections.abc import Sequence
from typing import Any, ClassVar

Copy = dict[str, Any]


class Copied:
    """Each attribute is a value that is replaced and never changed, or a dict of such values."""

    COUNTS: ClassVar[tuple[str, ...]] = ()  # Changes to these add up, so one can be taken back from under a later one.

    def copy(self) -> Copy:
        return {name: value.copy() if type(value) is dict else value for name, value in vars(self).items()}

    def restore(self, copy: Copy) -> None:
        vars(self).update(copy)


class StateChange:
    """This is a stretch of one action. Once it has ended, only what it has changed is kept."""

    def __init__(self, parts: Sequence[Copied]) -> None:
        self._copies = [(part, part.copy()) for part in parts]
        self._changed: list[tuple[Copied, dict[str, tuple[Any, Any]]]] = []

    def end(self) -> None:
        for part, before in self._copies:
            if (after := part.copy()) != before:
                self._changed.append(
                    (part, {name: (was, after[name]) for name, was in before.items() if was != after[name]})
                )
        self._copies = []

    def take_back(self) -> None:
        """Restores the copy from before. What others have done since stays, as when several act in one phase."""
        for part, changed in self._changed:
            now = part.copy()
            part.restore(
                now | {name: _without(now[name], *both, name in part.COUNTS) for name, both in changed.items()}
            )

    def forget(self) -> None:
        self._changed = []


def _without(now: Any, before: Any, after: Any, is_count: bool) -> Any:
    if before == after:
        return now
    if isinstance(now, dict):
        values = {key: _without(now.get(key), before.get(key), after.get(key), is_count) for key in now | before}
        return {key: value for key, value in values.items() if value is not None}
    return (now or 0) + (before or 0) - (after or 0) if is_count else before
