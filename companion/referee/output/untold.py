"""The line to paste is what is true of a fight, and has not been told. This works it out, and knows it when posted."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice
from typing import Any

from msgspec import Struct, field

from companion.referee.features import PLAYERS, HostCalled, RollBoard
from companion.referee.fighter import Fighter
from companion.referee.moves import Rolled
from companion.referee.output import chat_lines, describing
from companion.referee.output.frames import Frames, lists_hp
from companion.referee.phrases import Phrase, Text
from companion.referee.state.fight import Change, Fight
from companion.referee.state.play import Ruled
from companion.referee.state.record import Called, FiguresSet, HpChanged
from parsers.events import MARK

MOST_RULINGS = 3  # Of any rulings before these, a line gives only the HP that they left.
MOST_PROPOSED = 12  # A proposal's line is the first that anyone hears of the duel, so it holds more.
MOST_RETOLD = 2  # If a correction changes more told rulings than this, a line gives only the HP.
MOST_CORRECTIONS = 3  # Of any before these, a line gives only the HP that they left.
FEWEST_LETTERS = 15  # A line that the game has cut shorter than this could be any line.
_NOT_A_LETTER = re.compile(r"[\W_]+")
_NUMBER = re.compile(r"\d+")


class OfferedLine(Struct):
    """These chat lines were put on the clipboard when the fight's record had so many moves."""

    parts: tuple[str, ...]
    moves: int
    remarks: list[Text]
    frames: Frames
    onlookers: set[str]  # They gave these people all that their frames need.


class Told(Struct):
    """This is what a fight's players have been told, and what there is to say besides its rulings."""

    moves: int  # They have heard of this many moves of the record.
    corrections: dict[int, list[Text]] = {}  # These sentences tell of each correction since, by its last move.
    changed: set[int] = set()  # Corrections have changed the HP in these seats since.
    remarks: list[Text] = []  # These answer the latest line that led to no ruling.
    frames: Frames = Frames()  # This is what their addons show.
    onlookers: set[str] = set()  # These members of the group are not in the fight, and have had everyone's frame.
    offers: deque[OfferedLine] = field(default_factory=lambda: deque(maxlen=8))

    def note_correction(self, fight: Fight, change: Change, said: Sequence[Text]) -> None:
        """To take back what nobody has been told needs no word."""
        if all(ruled.move.serial > self.moves for ruled in change.gone):
            said = [each for each in said if each != Phrase("undone")]
        else:
            self.changed |= {fighter.seat for fighter in change.changed}
        moves = fight.record.moves
        struck = {serial for move in moves[max(self.corrections, default=len(moves)) :] for serial in move.strikes}
        earlier = [(serial, each) for serial, each in self.corrections.items() if serial not in struck]
        latest = len(moves), [*said, *describing.dropped_rolls(fight, change)]
        self.corrections, self.remarks = dict([*earlier, latest][-MOST_CORRECTIONS:]), []

    def take(self, offer: OfferedLine, fight: Fight) -> None:
        """Notes that an offer has been posted."""
        self.moves, self.frames = max(self.moves, offer.moves), offer.frames
        self.onlookers |= offer.onlookers
        if self.remarks is offer.remarks:
            self.remarks = []
        if not any(move.strikes or move.before for move in fight.record.moves[self.moves :]):
            self.corrections, self.changed = {}, set()
        self.corrections = {serial: said for serial, said in self.corrections.items() if serial > self.moves}


def untold(fight: Fight, told: Told) -> list[Text]:
    """Gives the sentences that would bring a fight's players up to date."""
    fresh = _since(fight, told.moves)
    pasted = _worth_pasting(fight, fresh)
    retold = _ruled_again(fight, told.moves) if told.corrections else []
    summed_up = {ruled.round for ruled in pasted if _is_summary(ruled)}
    retold = [ruled for ruled in retold if not (ruled.outcome.paste == [] and ruled.round in summed_up)]
    if len(retold) > MOST_RETOLD:
        pasted, retold = pasted or _latest_summary(fight, retold), []
    news = (said for serial, said in told.corrections.items() if not _is_news_itself(fight, told, serial, pasted))
    correction = [sentence for said in news for sentence in said]
    correction = [each for place, each in enumerate(correction) if each not in correction[:place]]
    said = [*correction, *(sentence for ruled in retold for sentence in ruled.outcome.sentences)]
    for ruled in pasted:
        said += _to_paste(ruled)
    said[len(correction) :] = [each for each in said[len(correction) :] if each not in correction]
    if isinstance(fight.bout, RollBoard):
        return [*said, *fight.bout.summary()] if correction and not (pasted or retold) else said
    if len(pasted) < len(fresh) or told.changed:
        said += _hp_left_unsaid(fight, told, fresh, [*retold, *pasted])
    result = fight.bout.result if fight.bout.over else ""
    if result and result not in said and (told.changed or any(result in _to_paste(ruled) for ruled in fresh)):
        said.append(result)
    return without_false_win(fight, said)


def without_false_win(fight: Fight, said: list[Text]) -> list[Text]:
    return said if _is_won(fight) else [each for each in said if not _names_winners(each)]


def _is_won(fight: Fight) -> bool:
    """A win does not stand once the fight is resumed, or while the host has more in store for the winners."""
    winners, has_more = fight.bout.winners, fight.arrangement.more_to_come
    return winners is not None and not (has_more and any(each.side == PLAYERS for each in winners))


def _names_winners(sentence: Text) -> bool:
    return isinstance(sentence, Phrase) and sentence.key in ("win", "wins")


def _latest_summary(fight: Fight, retold: list[Ruled]) -> list[Ruled]:
    """Gives the summary of the one round whose rulings have changed, unless its HP is out of date."""
    for ruled in islice(reversed(fight.play.rulings), _looks_back(fight)):
        if _is_summary(ruled):
            return [ruled] if all(each.round == ruled.round for each in retold) else []
        if ruled.outcome.hp_changes:
            break
    return []


def _is_summary(ruled: Ruled) -> bool:
    return ruled.outcome.paste not in (None, [], ruled.outcome.sentences)


def _is_news_itself(fight: Fight, told: Told, serial: int, pasted: list[Ruled]) -> bool:
    """Says whether a correction only read a roll anew, in a called round whose summary is yet to be told."""
    if not (isinstance(fight.bout, HostCalled) and any(each.outcome.paste for each in pasted)):
        return False
    latest = next((move for move in reversed(fight.record.moves[:serial]) if move.strikes), None)
    if not isinstance(latest, Rolled) or not isinstance(first := fight.first_made(latest), Rolled):
        return False
    return first.serial > told.moves and first.natural == latest.natural


def ends_a_round(fight: Fight, told: Told) -> bool:
    """Says whether what is untold holds a round's summary."""
    return any(map(_is_summary, _since(fight, told.moves)))


def _to_paste(ruled: Ruled) -> list[Text]:
    return ruled.outcome.sentences if ruled.outcome.paste is None else ruled.outcome.paste


def _looks_back(fight: Fight) -> int:
    """Counts the rulings that a line may draw on, which is enough for a few rounds."""
    return MOST_PROPOSED + 3 * len(fight.bout.fighters)


def _since(fight: Fight, moves: int) -> list[Ruled]:
    fresh = []
    for ruled in islice(reversed(fight.play.rulings), _looks_back(fight)):
        if fight.first_made(ruled.move).serial <= moves:
            break
        fresh.append(ruled)
    return fresh[::-1]


def _ruled_again(fight: Fight, moves: int) -> list[Ruled]:
    """Lists the rulings that were told, and that a correction has changed since."""
    again = fight.situation.ruled_again
    changed = (ruled for ruled in fight.play.rulings if again.get(ruled.move.serial, 0) > moves)
    return [ruled for ruled in changed if fight.first_made(ruled.move).serial <= moves]


def _worth_pasting(fight: Fight, fresh: list[Ruled]) -> list[Ruled]:
    """Picks the latest rulings. A round's summary stands for its call, and a list of HP for a host's changes."""
    pasted = [ruled for ruled in fresh if _to_paste(ruled)]
    if len(pasted) < 2:
        return pasted
    if isinstance(fight.bout, RollBoard):
        return pasted[-1:]
    by_hand = [ruled for ruled in pasted if isinstance(ruled.move, HpChanged | FiguresSet) and ruled.outcome.hp_changes]
    if len(by_hand) > 1:
        pasted = [ruled for ruled in pasted if ruled not in by_hand]
    if isinstance(fight.bout, HostCalled):
        summaries = [ruled for ruled in pasted if _is_summary(ruled)][-1:]
        later = pasted[pasted.index(summaries[0]) + 1 :] if summaries else pasted
        return summaries + [each for each in later if type(each.move) is not Called or each.round == fight.bout.round]
    return pasted[-MOST_RULINGS if fight.situation.confirmed else -MOST_PROPOSED :]


def _hp_left_unsaid(fight: Fight, told: Told, fresh: list[Ruled], said: list[Ruled]) -> list[Text]:
    """Gives the HP of each fighter whose latest change is in none of the rulings that are said."""
    said_rounds = {ruled.round for ruled in said} | ({fight.bout.round} if fight.wait.awaited() else set())
    said_serials, unsaid = {ruled.move.serial for ruled in said}, set(told.changed)
    if len(fresh) == _looks_back(fight):  # Still earlier rulings may be untold.
        unsaid.update(each.seat for each in fight.bout.fighters if each.lost)
    is_latest_retold = bool(said) and said[-1] is fight.play.rulings[-1]
    for ruled in fresh or (said if is_latest_retold else []):
        if not (seats := {change.seat for change in ruled.outcome.hp_changes}):
            continue
        waits_for_summary = ruled.outcome.paste == [] and ruled.round in said_rounds
        unsaid = unsaid - seats if ruled.move.serial in said_serials or waits_for_summary else unsaid | seats
    latest = fight.words.sentences_of(_to_paste(said[-1])) if is_latest_retold and unsaid else []
    fighters = (each for each in fight.bout.fighters if each.seat in unsaid)
    return describing.condition_of([each for each in fighters if not _gives_hp(latest, each)], fight.words)


def _gives_hp(sentences: list[str], fighter: Fighter[Any]) -> bool:
    hp = f" {fighter.hp}/{fighter.max_hp}"
    in_a_list = re.compile(rf"[:,] {re.escape(fighter.name)}{hp}\b")
    own = (each for each in sentences if each.startswith(fighter.name))
    return any(f"{hp} " in f"{each[:-1]} " for each in own) or any(map(in_a_list.search, sentences))


def shown_rulings(fight: Fight, post: str, recorded: Fight | None) -> Iterator[Ruled]:
    """Gives each ruling of a proposal that a post tells, the latest first. Those of the `recorded` fight are old."""
    for ruled in reversed(fight.play.rulings[len(recorded.play.rulings) if recorded else 0 :][-MOST_PROPOSED:]):
        sentences = fight.words.sentences_of([each for each in _to_paste(ruled) if not lists_hp(each)])
        parts = chat_lines.fit(sentences, fight.setup.game) if sentences else ()
        if parts and _NUMBER.search(parts[0]) and shows(post, parts[0], is_whole=False):
            yield ruled


def shows(post: str, line: str, is_whole: bool = True) -> bool:
    """Says whether a post is this chat line or, if it need not be whole, holds it. It may be slurred or cut."""
    posted, wanted = post.partition(MARK)[2], line.partition(MARK)[2]
    if wanted == posted:
        return True
    is_cut = "))" not in posted
    figures, wanted_figures = (" ".join(_NUMBER.findall(each)) for each in (posted, wanted))
    posted, wanted = (_NOT_A_LETTER.sub("", each).casefold() for each in (posted, wanted))
    if is_cut and FEWEST_LETTERS <= len(posted) < len(wanted):
        has_figures, wanted = wanted_figures.startswith(figures), wanted[: len(posted)]
    else:
        has_figures = figures == wanted_figures if is_whole else f" {wanted_figures} " in f" {figures} "
    if not has_figures or (is_whole and len(posted) > 1.5 * len(wanted)):
        return False
    blocks = SequenceMatcher(None, wanted, posted, autojunk=False).get_matching_blocks
    return wanted in posted or sum(block.size for block in blocks()) >= 0.9 * len(wanted)
