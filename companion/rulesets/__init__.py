"""Each ruleset is one package, with its wording beside it."""

from typing import Any

from companion.referee.ruleset import Bout
from companion.rulesets.accuracy.bout import Accuracy
from companion.rulesets.d20grid.bout import D20Grid
from companion.rulesets.deathroll.bout import Deathroll
from companion.rulesets.duel.bout import Duel
from companion.rulesets.highest.bout import Highest
from companion.rulesets.hits.bout import Hits
from companion.rulesets.statdice.bout import Statdice

_ALL: list[type[Bout[Any]]] = [Hits, Accuracy, Statdice, D20Grid, Duel, Deathroll, Highest]
RULESETS = {rules.NAME: rules for rules in _ALL}
