"""One package for each ruleset, with its wording beside it."""

from typing import Any

from companion.referee.ruleset import Bout
from companion.rulesets.hits.bout import Hits

RULESETS: dict[str, type[Bout[Any]]] = {rules.NAME: rules for rules in [Hits]}
