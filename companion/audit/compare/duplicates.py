"""This finds the fights that several logs have, so that each is reported once, with every log's result."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from companion.audit.account import Account
from companion.audit.compare.missing import is_same_person
from companion.audit.compare.witnesses import Comparison, Witness
from companion.audit.report import AuditedFight, Retelling
from companion.referee.names import key


class Version(NamedTuple):
    """This is a fight as one account has it."""

    account: Account
    fight: AuditedFight


class Duplicates:
    def __init__(self, accounts: Sequence[Account], comparison: Comparison) -> None:
        self._comparison = comparison
        self._versions = [
            Version(account, fight) for account in accounts for fight in (*account.fights, *account.boards)
        ]
        self._is_one_account = len(accounts) < 2
        self._ids = {} if self._is_one_account else {version: self._ids_of(version) for version in self._versions}

    def each_once(self) -> dict[Version, list[Version]]:
        """Gives the fullest version of each fight, in the order fought, with its other versions."""
        if self._is_one_account:
            return {version: [] for version in self._versions}
        chosen: dict[Version, list[Version]] = {}
        claims: dict[Hashable, Version] = {}
        for version in sorted(self._versions, key=self._shortcomings):
            rivals = (claims[each] for each in self._ids[version] if each in claims)
            if fuller := next((rival for rival in rivals if rival.account is not version.account), None):
                chosen[fuller].append(version)
            else:
                chosen[version] = []
                claims |= dict.fromkeys(self._ids[version], version)
        return dict(sorted(chosen.items(), key=lambda item: item[0].fight.at + self._log_of(item[0]).shift))

    def weigh(self, fullest: Version, others: Sequence[Version]) -> Version:
        """Returns the version that most logs bear out, with every log's result noted on it.

        A fight whose winner is disputed has none, however many logs agree, since a log is easily copied.
        """
        versions = [fullest, *others]
        has_a_say = {_result(each) for each in versions if each is fullest or self._has_a_say(each, fullest)}
        heard = [each for each in versions if _result(each) in has_a_say]
        by_winners, by_result = Counter(_result(each)[0] for each in heard), Counter(map(_result, heard))
        chosen = max(heard, key=lambda each: (by_winners[_result(each)[0]], by_result[_result(each)]))
        is_disputed, shown, retellings = len(by_winners) > 1, {_result(chosen)}, []
        for version in sorted(versions, key=lambda each: each is not chosen)[0 if is_disputed else 1 :]:
            theirs, result = version.fight, _result(version)
            agrees = result == _result(chosen)
            retellings.append(
                Retelling(
                    file=theirs.file,
                    line=theirs.line,
                    winners=theirs.winners,
                    agrees=agrees,
                    partial=self._is_partial(version, fullest) or _lacks_console(version, fullest),
                    disputes=result in has_a_say and (is_disputed or not agrees),
                    rulings=theirs.rulings if result in has_a_say - shown else (),
                )
            )
            shown.add(result)
        chosen.fight.retellings, chosen.fight.disputed = tuple(retellings), is_disputed
        return chosen

    def _has_a_say(self, other: Version, fullest: Version) -> bool:
        """A bystander who was away has no say. If nobody knows whose a log is, it has a say in who won."""
        owner, people = other.account.owner, fullest.fight.people
        is_fighter = bool(owner) and any(is_same_person(owner, name) for name in people)
        may_be_fighter = is_fighter or (not owner and _result(other)[0] != _result(fullest)[0])
        is_whole_enough = not self._is_partial(other, fullest) or (self._lacks_rolls(other, fullest) and may_be_fighter)
        return is_whole_enough and not _lacks_console(other, fullest)

    def _lacks_rolls(self, other: Version, fullest: Version) -> bool:
        return not self._log_of(other).unheard.isdisjoint(self._ids[fullest])

    def _is_partial(self, other: Version, fullest: Version) -> bool:
        return self._lacks_rolls(other, fullest) or self._ids[fullest][0] != self._ids[other][0]

    def _shortcomings(self, version: Version) -> tuple[int, int, int, str]:
        """The order in which the logs were given plays no part."""
        fight, log = version.fight, self._log_of(version)
        return -fight.console_actions, len(log.unheard), -len(fight.rolls), log.name

    def _ids_of(self, version: Version) -> list[Hashable]:
        """Lists what another version of a fight would share: its rolls, and where it began between whom."""
        logs, fight = self._comparison.witnesses, version.fight
        ids = (logs[file].id_at(line) for file, line in fight.rolls if file in logs)
        fighters = _keys([name for side in fight.sides for name in side])
        beginning = self._log_of(version).latest_shared_id(fight.line), fight.rules, *fighters
        return [*(each for each in ids if each is not None), beginning]

    def _log_of(self, version: Version) -> Witness:
        logs = self._comparison.witnesses
        return logs.get(version.fight.file) or logs[version.account.logs[0].name]


def _lacks_console(other: Version, fullest: Version) -> bool:
    return other.fight.console_actions < fullest.fight.console_actions


def _keys(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted(map(key, names)))


def _result(version: Version) -> tuple[Hashable, Hashable]:
    """Gives who won, and everyone's HP."""
    fight = version.fight
    return _keys(fight.winners), frozenset((key(each.name), each.hp) for each in fight.summary.fighters)
