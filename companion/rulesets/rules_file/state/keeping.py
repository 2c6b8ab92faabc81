"""Figures, uses and statuses can go on from one fight to the next, until a rest restores them."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from companion.referee.kit.statuses import Status as Held
from companion.rulesets.rules_file.system import System


class Kept(Struct):
    """The journal stores this. A figure is kept as what is spent of it, so that a better sheet still counts."""

    spent: dict[str, int] = {}
    used: dict[str, int] = {}
    statuses: list[Held] = []
    recovers: dict[str, dict[str, int]] = {}  # This is what each rest gives back, since no sheet is at hand by then.

    @staticmethod
    def read(plain: Mapping[str, Any]) -> "Kept":
        return msgspec.convert(dict(plain), Kept)

    def plain(self) -> Mapping[str, Any]:
        plain: dict[str, Any] = msgspec.to_builtins(self)
        return plain

    def after_rest(self, system: System, name: str) -> "Kept":
        """Any rest ends a status that lasts until one, unless a particular rest names it."""
        restores, recovered = system.rests[name].restores, self.recovers.get(name, {})
        spent = {figure: _still_spent(amount, recovered.get(figure, 0)) for figure, amount in self.spent.items()}
        lasting = [held for held in self.statuses if held.counted_in != "rest" or held.name in system.kept]
        return Kept(
            spent={figure: amount for figure, amount in spent.items() if amount and figure not in restores},
            used={action: count for action, count in self.used.items() if action not in restores},
            statuses=[held for held in lasting if held.name not in restores],
            recovers=self.recovers,
        )


def _still_spent(spent: int, recovered: int) -> int:
    """A figure moves towards its sheet's value and never past it: up by a positive amount, or down by a negative."""
    return spent - max(min(spent, 0), min(recovered, max(spent, 0)))
