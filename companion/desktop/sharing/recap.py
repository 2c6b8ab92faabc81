"""A recap tells an evening as a short story, which fits one Discord message."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QDate, QLocale, Qt
from PySide6.QtGui import QGuiApplication

from companion.audit.safe import markdown
from companion.desktop.link import Link
from companion.desktop.texts import language, tr
from companion.engine.saved_table import BRACKET
from companion.engine.session import Session
from companion.referee.output.summary import FighterSummary, RulingSummary, StoredFight, Summary, results_of
from companion.referee.state.brackets import Bracket, pair

LONGEST = 2000  # Discord takes this many characters in a message.
MOST_NAMES = 5
LONGEST_NAME = 40
LONGEST_QUOTE = 240
Emotes = Mapping[tuple[str, int | None, int], str]  # This gives the emote of a roll, by its fight, seat and serial.
_NO_PROSE = re.compile(r"\(\([^()]*\)\)|\([^()]*\)|\[[^\[\]]*\]|\{\w+\}")
_NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]


class _Deed(NamedTuple):
    """One fighter has changed another's HP, or their own."""

    by: FighterSummary
    seat: int  # This is the seat of `by`.
    to: FighterSummary
    change: int
    ruling: RulingSummary


def copy_recap(link: Link, evening: str = "") -> None:
    """Puts the recap of an evening on the clipboard. With no evening, it is the latest."""
    emotes = {(roll.fight, roll.seat, roll.serial): roll.emote for roll in link.snapshot.table.rolls}

    def write(session: Session) -> str:
        chosen = evening or next((date for date, _ in session.journal.evenings()), "")
        brackets = session.journal.documents(BRACKET, Bracket).values()
        return recap(chosen, session.journal.summaries(chosen), brackets, emotes)

    def copy(text: str) -> None:
        if text:
            link.clipboard_wanted.emit()
            QGuiApplication.clipboard().setText(text)
            link.note(tr("The recap is on your clipboard. Paste it into Discord."))
        else:
            link.note(tr("There is no fight to tell of."))

    link.ask(write, copy)


def recap(evening: str, stored: Sequence[StoredFight], brackets: Iterable[Bracket], emotes: Emotes) -> str:
    """Tells each fight in full if that fits. If not, it tells them in brief, and then leaves out the earliest."""
    fights = [fight for fight in stored if fight.record.situation.confirmed and _was_fought(fight.summary)]
    if not fights:
        return ""
    day = QLocale(language().code).toString(QDate.fromString(evening, Qt.DateFormat.ISODate), tr("dddd d MMMM yyyy"))
    heading, honours = f"## {day}", _joined([*_champions(brackets, fights)[-3:], _honours(fights)], " ")
    closing = _joined([_best_moment(fights, emotes), honours], "\n\n")
    opening = _opening(fights)
    text = _joined([heading, opening, *(_story(fight, in_full=True) for fight in fights), closing], "\n\n")
    brief = [_story(fight, in_full=False) for fight in fights]
    told = min(len(brief), LONGEST // 20)
    while _length(text) > LONGEST and told >= 0:
        left_out = len(brief) - told
        bridge = tr("After {spelt} earlier {count:fight|fights}:", **_count(left_out)) if left_out and told else ""
        text = _joined([heading, opening, _joined([bridge, *brief[left_out:]], "\n"), closing], "\n\n")
        told -= 1
    return text


def _was_fought(summary: Summary) -> bool:
    return not summary.board and bool(summary.fighters) and bool(summary.rulings or summary.rounds > 1)


def _opening(fights: Sequence[StoredFight]) -> str:
    players = [fighter.character for fight in fights for fighter in fight.summary.fighters if not fighter.npc]
    if len(fights) < 2 or not players:
        return ""
    return tr("{names} saw {spelt} {count:fight|fights}.", names=_names(players, most=12), **_count(len(fights)))


def _story(fight: StoredFight, in_full: bool) -> str:
    summary, title = fight.summary, fight.record.terms.arrangement.title
    sides: dict[int, list[FighterSummary]] = {}
    for fighter in sorted(summary.fighters, key=lambda fighter: fighter.npc):
        sides.setdefault(fighter.side, []).append(fighter)
    first, *others = sides.values()
    opponents = [fighter for side in others for fighter in side]
    has_party = all(fighter.npc for fighter in opponents)
    us = tr("the party") if has_party and len(first) > 2 else _side(first)
    sentences = [f"**{_name(title)}.**" if title else "", _meeting(summary, us, first, opponents)]
    if in_full:
        sentences += [_hardest_blow(summary), _cost(summary)]
    return _joined(sentences, " ")


def _meeting(summary: Summary, us: str, first: list[FighterSummary], opponents: list[FighterSummary]) -> str:
    rounds, them = _count(_rounds(summary)), _side(opponents)
    winners = [fighter for fighter in summary.fighters if fighter.name in summary.winners]
    if not opponents:
        text = tr("{us} faced {spelt} {count:round|rounds} of trials.", us=us, **rounds)
    elif not summary.over:
        text = tr("{us} met {them}, and the fight is not yet decided.", us=us, them=them)
    elif not winners:
        fought = tr("{us} fought {them} for {spelt} {count:round|rounds}.", us=us, them=them, **rounds)
        text = f"{fought} {markdown(summary.result[:200])}"
    else:
        if winners[0] not in first:
            losers = [each for each in summary.fighters if each not in winners]
            us, them = _side(winners), us if len(winners) == len(opponents) else _side(losers)
        text = tr("{us} beat {them} in {spelt} {count:round|rounds}.", us=us, them=them, **rounds)
    return text[0].upper() + text[1:]


def _rounds(summary: Summary) -> int:
    """Counts the rounds in which something was ruled. A fight's own count may have moved on to the next."""
    played = [ruling.round for ruling in summary.rulings if ruling.rolls or ruling.hp_changes]
    return max(played, default=summary.rounds)


def _deeds(summary: Summary) -> Iterator[_Deed]:
    for ruling in summary.rulings:
        for change in ruling.hp_changes:
            if change.by is not None:
                by, to = summary.fighters[change.by], summary.fighters[change.seat]
                yield _Deed(by, change.by, to, change.after - change.before, ruling)


def _hardest_blow(summary: Summary) -> str:
    blows = [deed for deed in _deeds(summary) if deed.change < 0 and deed.by is not deed.to]
    if len({blow.change for blow in blows}) < 2:
        winning = [blow.by for blow in blows if blow.by.name in summary.winners]
        is_shared = winning and len(summary.winners) > 1
        return tr("{name} struck the last blow.", name=_name(winning[-1].name)) if is_shared else ""
    blow = min(blows, key=lambda blow: blow.change)
    facts = {"name": _name(blow.by.name), "target": _name(blow.to.name), "round": blow.ruling.round}
    return tr("The hardest blow was {name}'s, for {damage} on {target} in round {round}.", damage=-blow.change, **facts)


def _cost(summary: Summary) -> str:
    """Says who fell, apart from a beaten side, and who was nearest to falling."""
    own = [each for each in summary.fighters if not each.npc and (each.name in summary.winners or not summary.winners)]
    downed = (change.seat for ruling in summary.rulings for change in ruling.hp_changes if change.after == 0)
    was_down = {summary.fighters[seat].name for seat in downed if summary.fighters[seat].max_hp}
    if fallen := [each.character for each in own if each.name in was_down or (each.out and each.hp == 0)]:
        names = _names(fallen)
        return tr("{names} fell along the way.", names=names) if summary.winners else tr("{names} fell.", names=names)
    close = [each for each in own if each.hp and each.max_hp and each.hp * 3 <= each.max_hp]
    if close and summary.over:
        return tr("{names} barely stayed standing.", names=_names([each.name for each in close]))
    return ""


def _champions(brackets: Iterable[Bracket], fights: Sequence[StoredFight]) -> list[str]:
    """A bracket belongs to the evening on which its last match was fought."""
    fought, sentences = {fight.record.id for fight in fights}, []
    for bracket in brackets:
        final, last = bracket.rounds()[-1][0], next(reversed(bracket.fights.values()), "")
        if final.winner and bracket.fights.get(pair(final.one, final.other), last) in fought:
            name, count = _name(final.winner), len(bracket.names)
            sentences.append(tr("**{name} is the champion** of a bracket of {count}.", name=name, count=count))
    return sentences


def _best_moment(fights: Sequence[StoredFight], emotes: Emotes) -> str:
    """Quotes the emote behind a player's greatest blow or heal. Of equal ones, it takes the latest with an emote."""
    moments = []
    for fight in reversed(fights):
        for deed in reversed([deed for deed in _deeds(fight.summary) if not (deed.by.npc or deed.by is deed.to)]):
            written = (emotes.get((fight.record.id, deed.seat, roll)) for roll in deed.ruling.rolls)
            moments.append((deed, _NO_PROSE.sub(" ", next(filter(None, written), "")).split()))
    best = max(moments, key=lambda each: (abs(each[0].change), len(each[1]) > 2), default=None)
    if best is None or len(best[1]) <= 2:
        return ""
    deed, prose = best
    facts = {"name": _name(deed.by.name), "target": _name(deed.to.name), "amount": abs(deed.change)}
    if deed.change > 0:
        told = tr("The best moment came when {name} healed {target} for {amount}:", **facts)
    else:
        told = tr("The best moment came when {name} hit {target} for {amount}:", **facts)
    return f"{told}\n> {markdown(textwrap.shorten(' '.join(prose), LONGEST_QUOTE, placeholder='…'))}"


def _honours(fights: Sequence[StoredFight]) -> str:
    dealt, healed, wins, exp = Counter[str](), Counter[str](), Counter[str](), Counter[str]()
    for fight in fights:
        for result in results_of(fight.summary):
            wins[result.name] += result.won
            dealt[result.name] += result.dealt
            exp[result.name] += result.exp
        for deed in _deeds(fight.summary):
            healed[deed.by.character] += 0 if deed.by.npc else max(0, deed.change)
    sentences = []
    if len(fights) > 1 and len(leaders := _leaders(wins)) == 1:
        sentences.append(tr("{name} won the most fights ({count}).", name=_names(leaders), count=wins[leaders[0]]))
    if len(dealt) > 2 and 0 < len(leaders := _leaders(dealt)) <= 3:
        sentences.append(
            tr("{names} dealt the most damage ({damage}).", names=_names(leaders), damage=dealt[leaders[0]])
        )
    if healers := [f"{_name(name)} {amount}" for name, amount in healed.most_common(MOST_NAMES) if amount]:
        sentences.append(tr("HP healed: {names}.", names=", ".join(healers)))
    if earners := [f"{_name(name)} {amount}" for name, amount in exp.most_common(10) if amount]:
        sentences.append(tr("EXP earned: {names}.", names=", ".join(earners)))
    return " ".join(sentences)


def _leaders(scores: Counter[str]) -> list[str]:
    best = max(scores.values(), default=0)
    return [name for name, score in scores.items() if score == best > 0]


def _side(fighters: Sequence[FighterSummary]) -> str:
    """Names a side. NPCs that differ only by a number are named once, with their count."""
    kinds: dict[str, list[str]] = {}
    for fighter in fighters:
        kind = re.sub(r"\s*#?\d+$", "", fighter.character) if fighter.npc else fighter.character
        kinds.setdefault(kind, []).append(fighter.character)
    return _names([f"{len(names)} × {kind}" if len(set(names)) > 1 else names[0] for kind, names in kinds.items()])


def _names(names: Sequence[str], most: int = MOST_NAMES) -> str:
    shown = list(map(_name, dict.fromkeys(names)))
    if len(shown) > most:
        shown[most - 1 :] = [tr("{spelt} {count:other|others}", **_count(len(shown) - most + 1))]
    return tr("{names} and {last}", names=", ".join(shown[:-1]), last=shown[-1]) if len(shown) > 1 else "".join(shown)


def _name(name: str) -> str:
    return markdown(name[:LONGEST_NAME])


def _count(number: int) -> dict[str, object]:
    """Gives a number, and its English word. Other languages use the number, since their words for it are declined."""
    return {"count": number, "spelt": _NUMBERS[number] if number < len(_NUMBERS) else number}


def _joined(parts: Sequence[str], between: str) -> str:
    return between.join(filter(None, parts))


def _length(text: str) -> int:
    """An emoji is counted twice, to be on the safe side."""
    return len(text.encode("utf-16-le")) // 2
