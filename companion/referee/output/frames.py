"""Players' addons draw frames from pasted lines. This adds to a line whatever those frames would otherwise lack.

The addon reads two things, and packaging/addon/rollref/reading.lua must agree with this on both: the sentences that
are made here, and any "2/3", which is the HP of the fighter last named before it if 3 is their maximum.
"""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from companion.referee.fighter import Fighter
from companion.referee.output import chat_lines, describing
from companion.referee.phrases import Listed, Phrase, Text, listed, phrase, term
from companion.referee.state.fight import Fight

MOST_NAMED = 6  # Of more players than this on a side, those who stand alike are given together, as the others.
_HP = re.compile(r"([0-9]+)/([0-9]+)")


class Frame(NamedTuple):
    side: int
    health: str
    notes: tuple[str, ...]


class Frames(NamedTuple):
    """This is what the addon shows, by fighter's name."""

    named: Mapping[str, Frame] = {}
    others: Mapping[str, Frame] = {}  # These share one frame, and the addon does not know their names.


def completed(
    fight: Fight, said: list[Text], before: Frames, is_summary: bool, has_new_readers: bool
) -> tuple[list[Text], Frames]:
    """Gives the sentences to paste, and what the frames will show after them. `before` is what they show now.

    A round's summary lists everyone, unless that would take one more paste and nobody has arrived who needs it.
    """

    def pastes(choice: tuple[list[Text], Frames]) -> int:
        return len(chat_lines.fit(fight.words.sentences_of(choice[0]), fight.setup.game))

    fullest = _completed(fight, said, before, lists_everyone=is_summary)
    if has_new_readers or not is_summary:
        return fullest
    return min(fullest, _completed(fight, said, before, lists_everyone=False), key=pastes)


def _completed(fight: Fight, said: list[Text], before: Frames, lists_everyone: bool) -> tuple[list[Text], Frames]:
    bout = fight.bout
    staying = () if lists_everyone else {*before.named, *before.others}  # Whoever leaves keeps a frame until a summary.
    fighters = [each for each in bout.fighters if each.shown and (not each.left or each.name in staying)]
    is_end_shown = any(before) and bout.result in said
    if (bout.over and not is_end_shown) or not any(_is_hp(each, each.health) for each in fighters):
        return said, Frames()
    status = describing.status(fight) if said and type(said[-1]) is Phrase and said[-1].key == "sentence" else []
    is_status = bool(status) and said[-len(status) :] == status
    now = {fighter.name: _frame(fight, fighter, is_status) for fighter in fighters}
    if is_status or lists_everyone or _sides(now) != _sides({**before.named, **before.others}):
        after = _grouped(now, [fighter.name for fighter in fighters if not fighter.npc])
        said = [each for each in (said[: -len(status)] if is_status else said) if not lists_hp(each)]
        said = _with(fight, said, _everyones_hp(after))
    else:
        others = {name: frame for name, frame in before.others.items() if frame == now[name]}
        after = Frames({name: frame for name, frame in now.items() if name not in others}, others)
        said = _with_changes(fight, said, before, after)
    return said, Frames() if bout.over else after


def _with_changes(fight: Fight, said: list[Text], before: Frames, after: Frames) -> list[Text]:
    """Adds each frame that has changed, unless the addon can read its HP from what is said."""
    if after == before:
        return said

    def unsaid_by(sentences: list[Text]) -> list[Text]:
        read = _read(" ".join(fight.words.sentences_of(sentences)), before.named)
        return [_entry(name, frame) for name, frame in after.named.items() if frame != read.get(name)]

    if not unsaid_by(said):
        return said
    said = [each for each in said if not lists_hp(each)]
    return _with(fight, said, phrase("standing_now", fighters=listed(unsaid_by(said))))


def _is_hp(fighter: Fighter[Any], health: Text) -> bool:
    """Some rules show a roll in place of HP."""
    return bool(fighter.max_hp) and isinstance(health, Phrase) and health.key.startswith("health")


def _frame(fight: Fight, fighter: Fighter[Any], in_full: bool) -> Frame:
    words, health = fight.words, fighter.health
    notes = describing.notes(fighter, words) if in_full else describing.states(fighter, words)
    if not _is_hp(fighter, health):
        health, notes = phrase("health", hp="?", most="?"), [health, *notes] if in_full else notes
    if marker := fighter.raid_marker.strip("{} "):
        notes.insert(0, term(marker))
    return Frame(fighter.side, words.text(health), tuple(filter(None, map(words.text, notes))))


def _sides(frames: Mapping[str, Frame]) -> dict[str, int]:
    return {name: frame.side for name, frame in frames.items()}


def _read(text: str, before: Mapping[str, Frame]) -> dict[str, Frame]:
    """Works out what the addon makes of the HP in some sentences."""
    frames = dict(before)
    for figure in _HP.finditer(text):
        starts = {name: text.rfind(name, 0, figure.start()) for name in frames}
        _, _, name = max(((at + len(name), -at, name) for name, at in starts.items() if at >= 0), default=(0, 0, ""))
        if name and frames[name].health.partition("/")[2] == figure[2]:
            frames[name] = frames[name]._replace(health=figure[0])
    return frames


def _grouped(frames: dict[str, Frame], players: list[str]) -> Frames:
    if len(players) <= MOST_NAMED:
        return Frames(frames)
    ((usual, alike),) = Counter(frames[name] for name in players).most_common(1)
    if alike < 3 or sum(frames[name].side == usual.side for name in players) <= MOST_NAMED:
        return Frames(frames)
    others = {name: frames[name] for name in players if frames[name] == usual}
    return Frames({name: frame for name, frame in frames.items() if name not in others}, others)


def _entry(name: Text, frame: Frame) -> Text:
    who = phrase("name_and_health", name=name, health=frame.health)
    return phrase("with_note", what=who, note=listed(frame.notes)) if frame.notes else who


def _everyones_hp(frames: Frames) -> Phrase:
    rows: list[tuple[Text, Frame]] = [*frames.named.items()]
    for frame in set(frames.others.values()):
        has_named_friends = any(each.side == frame.side for each in frames.named.values())
        rows.append((Phrase("the_others" if has_named_friends else "whole_side"), frame))
    numbers = sorted({frame.side for _, frame in rows})
    sides = (listed(_entry(name, frame) for name, frame in rows if frame.side == side) for side in numbers)
    return phrase("standing", sides=listed(sides, "versus"))


def _with(fight: Fight, said: list[Text], sentence: Phrase) -> list[Text]:
    """Puts a sentence before the fight's result, since it would bring the frames back after it."""
    place = said.index(fight.bout.result) if fight.bout.over and fight.bout.result in said else len(said)
    return [*said[:place], sentence, *said[place:]]


def lists_hp(sentence: Text) -> bool:
    """Says whether a sentence gives only some fighters' HP. A line leaves it out where it gives everyone's."""
    match sentence:
        case (
            Phrase("left", ((_, Listed()),))
            | Phrase("sentence", ((_, Phrase("name_and_health")),))
            | Phrase("many_start_on")
        ):
            return True
    return False
