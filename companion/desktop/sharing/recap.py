"""A recap tells an evening as a short story, which fits one Discord message."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from PySide6.QtGui import QGuiApplication

from companion.audit.safe import markdown
from companion.desktop.link import Link
from companion.engine.campaign import title_of
from companion.engine.saved_table import BRACKET
from companion.engine.session import Session
from companion.referee.output.summary import FighterSummary, StoredFight, Summary, results_of
from companion.referee.state.brackets import Bracket, pair

LONGEST = 2000  # Discord takes this many characters in a message.
MOST_NAMES = 5
LONGEST_NAME = 40
LONGEST_QUOTE = 240
Emotes = Mapping[tuple[str, int | None, int], str]  # This gives the emote of a roll, by its fight, seat and serial.
_NO_PROSE = re.compile(r"\(\([^()]*\)\)|\([^()]*\)|\[[^\[\]]*\]|\{\w+\}")
_NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]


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
        link.note("The recap is on your clipboard. Paste it into Discord." if text else "There is no fight to tell of.")

    link.ask(write, copy)


def recap(evening: str, stored: Sequence[StoredFight], brackets: Iterable[Bracket], emotes: Emotes) -> str:
    """Tells each fight in full if that fits. If not, it tells them in brief, and then leaves out the earliest."""
    fights = [fight for fight in stored if fight.record.standing.confirmed and _was_fought(fight.summary)]
    if not fights:
        return ""
    heading, honours = f"## {title_of(evening)}", _joined([*_champions(brackets, fights)[-3:], _honours(fights)], " ")
    closing = _joined([_best_moment(fights, emotes), honours], "\n\n")
    opening = _opening(fights)
    text = _joined([heading, opening, *(_story(fight, in_full=True) for fight in fights), closing], "\n\n")
    brief = [_story(fight, in_full=False) for fight in fights]
    told = min(len(brief), LONGEST // 20)
    while _length(text) > LONGEST and told >= 0:
        left_out = len(brief) - told
        bridge = f"After {_count(left_out, 'earlier fight')}:" if left_out and told else ""
        text = _joined([heading, opening, _joined([bridge, *brief[left_out:]], "\n"), closing], "\n\n")
        told -= 1
    return text


def _was_fought(summary: Summary) -> bool:
    return not summary.board and bool(summary.rulings or summary.rounds > 1)


def _opening(fights: Sequence[StoredFight]) -> str:
    players = [fighter.character for fight in fights for fighter in fight.summary.fighters if not fighter.npc]
    if len(fights) < 2 or not players:
        return ""
    return f"{_names(players, most=12)} saw {_count(len(fights), 'fight')}."


def _story(fight: StoredFight, in_full: bool) -> str:
    summary, title = fight.summary, fight.record.standing.title
    sides: dict[int, list[FighterSummary]] = {}
    for fighter in sorted(summary.fighters, key=lambda fighter: fighter.npc):
        sides.setdefault(fighter.side, []).append(fighter)
    first, *others = sides.values()
    opponents = [fighter for side in others for fighter in side]
    has_party = all(fighter.npc for fighter in opponents)
    us = "the party" if has_party and len(first) > 2 else _side(first)
    sentences = [f"**{_name(title)}.**" if title else "", _meeting(summary, us, first, opponents)]
    if in_full:
        sentences += [_hardest_blow(summary), _cost(summary)]
    return _joined(sentences, " ")


def _meeting(summary: Summary, us: str, first: list[FighterSummary], opponents: list[FighterSummary]) -> str:
    rounds, them = _count(_rounds(summary), "round"), _side(opponents)
    winners = [fighter for fighter in summary.fighters if fighter.name in summary.winners]
    if not opponents:
        text = f"{us} faced {rounds} of trials."
    elif not summary.over:
        text = f"{us} met {them}, and the fight is not yet decided."
    elif not winners:
        text = f"{us} fought {them} for {rounds}. {markdown(summary.result[:200])}"
    elif winners[0] in first:
        text = f"{us} beat {them} in {rounds}."
    else:
        losers = (
            us if len(winners) == len(opponents) else _side([each for each in summary.fighters if each not in winners])
        )
        text = f"{_side(winners)} beat {losers} in {rounds}."
    return text[0].upper() + text[1:]


def _rounds(summary: Summary) -> int:
    """Counts the rounds in which something was ruled. A fight's own count may have moved on to the next."""
    played = [ruling.round for ruling in summary.rulings if ruling.rolls or ruling.hp_changes]
    return max(played, default=summary.rounds)


def _hardest_blow(summary: Summary) -> str:
    blows = [
        (change.before - change.after, ruling.round, summary.fighters[change.by], summary.fighters[change.seat])
        for ruling in summary.rulings
        for change in ruling.hp_changes
        if change.by is not None and change.by != change.seat and change.after < change.before
    ]
    if not blows:
        return ""
    damage, in_round, striker, victim = max(blows, key=lambda blow: blow[0])
    if damage == min(blow[0] for blow in blows):
        winning = [blow[2] for blow in blows if blow[2].name in summary.winners]
        return f"{_name(winning[-1].name)} struck the last blow." if winning and len(summary.winners) > 1 else ""
    return f"The hardest blow was {_name(striker.name)}'s, for {damage} on {_name(victim.name)} in round {in_round}."


def _cost(summary: Summary) -> str:
    """Says who fell, apart from a beaten side, and who was nearest to falling."""
    own = [each for each in summary.fighters if not each.npc and (each.name in summary.winners or not summary.winners)]
    if fallen := [fighter.character for fighter in own if fighter.out and fighter.hp == 0]:
        return f"{_names(fallen)} fell{' along the way' if summary.winners else ''}."
    close = [each for each in own if each.hp and each.max_hp and each.hp * 3 <= each.max_hp]
    if close and summary.over:
        return f"{_names([fighter.name for fighter in close])} barely stayed standing."
    return ""


def _champions(brackets: Iterable[Bracket], fights: Sequence[StoredFight]) -> list[str]:
    """A bracket belongs to the evening on which its last match was fought."""
    fought, sentences = {fight.record.id for fight in fights}, []
    for bracket in brackets:
        final, last = bracket.rounds()[-1][0], next(reversed(bracket.fights.values()), "")
        if final.winner and bracket.fights.get(pair(final.one, final.other), last) in fought:
            sentences.append(f"**{_name(final.winner)} is the champion** of a bracket of {len(bracket.names)}.")
    return sentences


def _best_moment(fights: Sequence[StoredFight], emotes: Emotes) -> str:
    """Quotes the emote behind a player's greatest blow or heal. Of equal ones, it takes the latest with an emote."""
    moments = []
    for fight in fights:
        fighters = fight.summary.fighters
        for ruling in fight.summary.rulings:
            for change in ruling.hp_changes:
                if change.by is None or change.by == change.seat or fighters[change.by].npc:
                    continue
                actor, amount = fighters[change.by], abs(change.after - change.before)
                emote = next(
                    filter(None, (emotes.get((fight.record.id, change.by, roll)) for roll in ruling.rolls)), ""
                )
                prose = " ".join(_NO_PROSE.sub(" ", emote).split())
                deed = "healed" if change.after > change.before else "hit"
                told = f"{_name(actor.name)} {deed} {_name(fighters[change.seat].name)} for {amount}"
                moments.append((amount, len(prose.split()) > 2, told, prose))
    _, has_emote, told, prose = max(reversed(moments), key=lambda moment: moment[:2], default=(0, False, "", ""))
    quoted = markdown(textwrap.shorten(prose, LONGEST_QUOTE, placeholder="…"))
    return f"The best moment came when {told}:\n> {quoted}" if has_emote else ""


def _honours(fights: Sequence[StoredFight]) -> str:
    dealt, healed, wins, exp = Counter[str](), Counter[str](), Counter[str](), Counter[str]()
    for fight in fights:
        for result in results_of(fight.summary):
            wins[result.name] += result.won
            dealt[result.name] += result.dealt
            exp[result.name] += result.exp
        for change in (change for ruling in fight.summary.rulings for change in ruling.hp_changes):
            if change.by is not None and not (healer := fight.summary.fighters[change.by]).npc:
                healed[healer.character] += max(0, change.after - change.before)
    sentences = []
    if len(fights) > 1 and len(leaders := _leaders(wins)) == 1:
        sentences.append(f"{_names(leaders)} won the most fights ({wins[leaders[0]]}).")
    if len(dealt) > 2 and 0 < len(leaders := _leaders(dealt)) <= 3:
        sentences.append(f"{_names(leaders)} dealt the most damage ({dealt[leaders[0]]}).")
    if healers := [f"{_name(name)} {amount}" for name, amount in healed.most_common(MOST_NAMES) if amount]:
        sentences.append(f"HP healed: {', '.join(healers)}.")
    if earners := [f"{_name(name)} {amount}" for name, amount in exp.most_common(10) if amount]:
        sentences.append(f"EXP earned: {', '.join(earners)}.")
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
        shown[most - 1 :] = [_count(len(shown) - most + 1, "other")]
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else "".join(shown)


def _name(name: str) -> str:
    return markdown(name[:LONGEST_NAME])


def _count(number: int, thing: str) -> str:
    return f"{_NUMBERS[number] if number < len(_NUMBERS) else number} {thing}{'' if number == 1 else 's'}"


def _joined(parts: Sequence[str], between: str) -> str:
    return between.join(filter(None, parts))


def _length(text: str) -> int:
    """An emoji is counted twice, to be on the safe side."""
    return len(text.encode("utf-16-le")) // 2
