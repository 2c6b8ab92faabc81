"""This compares the rulings that were posted in a log with the audit's own.

A posted sentence is judged only if it is in wording that the fight's rules have, so a group's own wording
accuses nobody.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from companion.audit.post_languages import language_of, worded_in
from companion.audit.what_if import replayed
from companion.referee.features import PLAYERS, HostCalled, RollBoard
from companion.referee.moves import ConsoleEvent
from companion.referee.outcome import Outcome
from companion.referee.output import chat_lines, describing
from companion.referee.phrases import phrase
from companion.referee.ruleset import Rules
from companion.referee.state import clock
from companion.referee.state.fight import Fight
from companion.referee.state.record import Undone
from companion.referee.state.table import PAUSES_AFTER
from companion.referee.state.terms import Terms
from companion.referee.wording import Words
from companion.rulesets import RULESETS
from companion.store import wording
from companion.store.rulesets import Rulesets
from parsers.events import MARK, Chat
from parsers.parser import UNNAMED_OWNER

LATEST = 3  # A post is nearly always about one of this many latest rulings, fights or corrections.
RULINGS_BACK = 200
USUAL_EVENT = "host-d20"  # Rules files share their wording, so this one stands for them all.
SHORT_WORD = 2  # It has this many letters.
MOST_UNEXPLAINED = 200  # This many posts are enough to tell which rules they are under.
# A host's correction is posted in one of these sentences.
_CORRECTIONS = (
    *("set", "voided", "added", "becomes", "rolls_again", "redeclared", "host_damages", "host_heals", "skipped"),
    *("benched", "back_in", "console_rolled", "joins", "leaves", "set_to"),
)
_HEALTH_ALONE = "@ #/#."  # A sentence of this shape can be an answer to `!status`, about any fight.
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_NUMBER = re.compile(r"\d+")
_MAXIMUM = re.compile(r"\d/(\d+)")
_BLANK = re.compile(r"\{[^{}]*\}")
_NOTES = re.compile(r" \([^()]*\)")
_REST_OF_A_LIST = re.compile(r"[^,:]+ \d+/\d+[^.]* \d+/\d+")  # A long list of HP goes on in the next post.


class Mismatch(NamedTuple):
    post: Chat
    posted: str  # These are the sentences that the audit would not have said.
    ruled: str  # This is the audit's own ruling.
    names_a_winner: bool


class PostedRulings:
    def __init__(self, has_export: bool, rulesets: Rulesets) -> None:
        self.languages = Counter[str]()  # This counts the posts in each language.
        self._rulesets = rulesets
        self.mismatches: dict[str, list[Mismatch]] = {}  # The key is a fight's id.
        self.corrected: dict[str, Chat] = {}  # These posts tell of a correction that the audit knows nothing of.
        self.on_other_figures: dict[str, Chat] = {}  # These give a fighter another maximum HP.
        self._has_export = has_export
        self._agrees: dict[str, bool] = {}  # This says whether each fight's latest post was right.
        self._unexplained: list[Chat] = []
        self._without_a_fight: list[Chat] = []
        self._with_unknown_foes: Chat | None = None

    def take(self, post: Chat, recent: Iterable[Fight]) -> None:
        """Judges a post by the fights as they stand when it is made."""
        fights = _fights_for(post, recent)
        if fights and self._may_lack_corrections(fights[0]) and _lists_unknown_foes(post, fights[0]):
            self.corrected.setdefault(fights[0].id, post)
            self._with_unknown_foes = self._with_unknown_foes or post
        code = (fights[0] if fights else self._rulesets).language.code
        if sentences := self._in_doubt(post, fights):
            code = language_of(sentences, fights, code)
            with worded_in(code, fights, self._rulesets):
                if sentences := self._in_doubt(post, fights):
                    self._judge(post, sentences, fights)
        self.languages[code] += 1

    def _may_lack_corrections(self, fight: Fight) -> bool:
        """A fight that has anything from the console comes from the host's own record."""
        events = (fight.record.opening, *(move.event for move in fight.record.moves))
        return not (self._has_export or any(isinstance(event, ConsoleEvent) for event in events))

    def _in_doubt(self, post: Chat, fights: list[Fight]) -> list[str]:
        """Lists a post's sentences, unless it is plainly right."""
        sentences = [each for each in _sentences(post.text[:1000]) if not any(_lists_hp(each, f) for f in fights)]
        if sentences and fights and _has_just_said(fights[0], sentences):
            self._agrees[fights[0].id] = True
            return []
        return sentences

    def _judge(self, post: Chat, sentences: list[str], fights: list[Fight]) -> None:
        if any(_is_unknown_correction(each, fights) for each in sentences) and self._may_lack_corrections(fights[0]):
            self.corrected.setdefault(fights[0].id, post)
            return
        judged = [(fight, found) for fight in fights if (found := _compare_then_and_now(post, sentences, fight))]
        if right := next((fight for fight, found in judged if not found.posted), None):
            self._agrees[right.id] = True
            return
        if len(self._unexplained) < MOST_UNEXPLAINED:
            self._unexplained.append(post)
            if not (fights or self._has_export):
                self._without_a_fight.append(post)
        if judged:
            self._note(*judged[0])

    def _note(self, fight: Fight, mismatch: Mismatch) -> None:
        """One wrong figure makes the next ones wrong too, so only the first of a run is noted."""
        was_right, self._agrees[fight.id] = self._agrees.get(fight.id), False
        if fight.id in self.corrected or fight.id in self.on_other_figures:
            return
        maxima = {str(fighter.max_hp) for fighter in fight.bout.fighters} | set(_MAXIMUM.findall(mismatch.ruled))
        if not maxima.issuperset(_MAXIMUM.findall(mismatch.posted)):
            self.on_other_figures[fight.id] = mismatch.post
        elif was_right is not False or mismatch.names_a_winner:
            self.mismatches.setdefault(fight.id, []).append(mismatch)

    @property
    def mostly_differ(self) -> bool:
        """Says whether so many fights differ that they must have been played under house rules."""
        return len(self.mismatches) >= LATEST and 2 * len(self.mismatches) > len(self._agrees)

    def of_an_unknown_event(self, terms: Terms) -> Chat | None:
        """Returns a ruling of the selected rules that was posted for an unknown event, if those rules have calls."""
        selected = terms.selected
        if selected is None or not issubclass(selected.rules, HostCalled):
            return None
        own = set(selected.words.sentences.values()) - set(terms.words.sentences.values())
        for post in self._without_a_fight:
            if any(_NUMBER.search(each) and _best_fit(each, own) > SHORT_WORD for each in _sentences(post.text)):
                return post
        return self._with_unknown_foes

    def under_other_rules(self, played: Iterable[Words]) -> tuple[str, list[Chat]]:
        """Returns the rules that the unexplained posts read like, if they are not those played, and those posts."""
        if not self._unexplained:
            return "", []
        known = {text for words in played for text in words.sentences.values()}

        def fit(name: str, rules: Rules, but: Iterable[str] = ()) -> tuple[int, str, list[Chat]]:
            templates = set(wording.original(rules, self._rulesets.language).values()) - known - set(but)
            gains = [(_gain(post.text, templates, known), post) for post in self._unexplained]
            return sum(gain for gain, _ in gains), name, [post for gain, post in gains if gain]

        found = [fit(name, rules) for name, rules in RULESETS.items() if not issubclass(rules, RollBoard)]
        found.append(fit("check", self._rulesets["check"].rules, self._rulesets.original_wording(USUAL_EVENT).values()))
        if any(gain for gain, _, _ in found):  # A rules file's loose templates would also fit a group's own wording.
            found.append(fit(USUAL_EVENT, self._rulesets[USUAL_EVENT].rules))
        _, name, posts = max(found, key=lambda each: each[0])
        return name, posts


def _gain(text: str, templates: Collection[str], known: Collection[str]) -> int:
    """Counts how many more letters of a post these templates account for than the known ones do."""
    gain = 0
    for place, sentence in enumerate(_sentences(text)):
        fit = _best_fit(sentence, templates) if len(_NUMBER.findall(sentence)) > 1 else 0
        if fit > (SHORT_WORD if place else 0):  # One short word shows nothing, unless it is in the line of the rolls.
            refusal = sentence.partition(": ")[2]  # A refusal follows the name of whoever it is addressed to.
            gain += max(0, fit - max(_best_fit(sentence, known), _best_fit(refusal, known)))
    return gain


def _sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(" ".join(text.partition(MARK)[2].partition("))")[0].split()))


def _fights_for(post: Chat, recent: Iterable[Fight]) -> list[Fight]:
    """Lists the fights that a post may be about: the latest of those whose fighters it names, if it names any."""
    fights = [
        fight
        for fight in dict.fromkeys(recent)
        if clock.between(fight.last_event, post) <= PAUSES_AFTER and not isinstance(fight.bout, RollBoard)
    ]
    fights.sort(key=lambda fight: (fight.last_event.at, fight.last_event.line), reverse=True)
    named = [fight for fight in fights if any(fighter.name in post.text for fighter in fight.bout.fighters)]
    return (named or fights)[:LATEST]


def _as_posted(fight: Fight, sentences: Sequence[str]) -> list[str]:
    """Gives sentences as the game's chat would carry them."""
    parts = chat_lines.fit(sentences, fight.record.terms.setup.game)
    return [each for part in parts for each in _sentences(part)]


def _said_in(fight: Fight, outcome: Outcome, words: Words) -> list[str]:
    return _as_posted(fight, words.sentences_of([*outcome.sentences, *(outcome.paste or ()), *outcome.notes]))


def _lists_hp(sentence: str, fight: Fight) -> bool:
    """Says whether a sentence is a list for the players' frames, with only HP that fighters have lately had."""
    said = fight.words.sentences
    labels = tuple(said[key].partition("{")[0] for key in ("standing", "standing_now"))
    if not (sentence.startswith(labels) or _REST_OF_A_LIST.match(sentence)):
        return False
    fighters = fight.bout.fighters
    had = {(each.seat, each.hp) for each in fighters}
    for ruled in fight.play.rulings[-LATEST * len(fighters) :]:
        had.update((change.seat, max(0, change.before)) for change in ruled.outcome.hp_changes)
    rest = _NOTES.sub("", sentence)
    for seat, hp in had:
        for name in (fighters[seat].name, said["the_others"]):
            rest = rest.replace(f"{name} {hp}/{fighters[seat].max_hp}", "")
    is_corrected = any(move.strikes or move.before for move in fight.record.moves[-LATEST:])
    # An open event may have had calls at the console, which the log lacks.
    return is_corrected or not fight.setup.entrants or not _MAXIMUM.search(rest)


def _lists_unknown_foes(post: Chat, fight: Fight) -> bool:
    """Says whether a post lists the HP of two sides where the log shows an event with one, as after a scene's start."""
    said = fight.words.sentences
    if not isinstance(fight.bout, HostCalled) or any(each.side != PLAYERS for each in fight.bout.fighters):
        return False
    label = said["standing"].partition("{")[0]
    return any(each.startswith(label) and said["versus"] in each for each in _sentences(post.text))


def _has_just_said(fight: Fight, sentences: list[str]) -> bool:
    """Says whether a post is simply one of the latest rulings, perhaps with a prompt after it."""
    closed = {each for each in sentences if each.endswith((".", "!"))}
    outcomes = [fight.bout.draft, *(ruled.outcome for ruled in reversed(fight.play.rulings[-LATEST:]))]
    said = (_said_in(fight, outcome, fight.words) for outcome in outcomes) if fight.play.rulings else [_asides(fight)]
    return bool(closed) and any(map(closed.issubset, said))


def _history(fight: Fight) -> list[list[str]]:
    """Lists what was said of each move, with what the latest corrections replaced."""
    moves = fight.record.moves
    before_corrections = islice((move.serial - 1 for move in reversed(moves) if move.strikes or move.before), LATEST)
    return [said for end in (*sorted(before_corrections), len(moves)) for said in _said_up_to(fight, end, fight.words)]


@lru_cache(maxsize=4 * LATEST)
def _said_up_to(fight: Fight, end: int, words: Words) -> list[list[str]]:
    moves = fight.record.moves
    play = fight.play if end == len(moves) else replayed(fight, replace(fight.record, moves=moves[:end])).play
    return [_said_in(fight, outcome, words) for outcome in play.told[-RULINGS_BACK:]]


def _asides(fight: Fight) -> list[str]:
    """Lists what the referee may have said of a fight outside its rulings."""
    begins = phrase("begins", sides=describing.title(fight))
    said = [begins, *fight.play.starts_on, *fight.play.opening.sentences, *describing.status(fight)]
    said += [fight.bout.result] if fight.bout.over and fight.bout.result else []
    return _as_posted(fight, [*fight.words.sentences_of(said), *(each.text for each in fight.record.findings)])


def _compare_then_and_now(post: Chat, sentences: list[str], fight: Fight) -> Mismatch | None:
    """A fight from a journal has the corrections that came after the post, so it is also played without them."""
    found, moves = _compare(post, sentences, fight), fight.record.moves
    until = sum(move.event.at <= post.at for move in moves)
    if found and found.posted and any(move.strikes or move.before for move in moves[until:]):
        return _compare(post, sentences, replayed(fight, replace(fight.record, moves=moves[:until]))) or found
    return found


def _compare(post: Chat, sentences: list[str], fight: Fight) -> Mismatch | None:
    """Returns None if the post is no ruling on this fight. If it is a right one, nothing is listed as posted."""
    names = _as_posted(fight, ["; ".join(fighter.name for fighter in fight.bout.fighters)])
    names = sorted(" ".join(names).replace("; ", ";").split(";"), key=len, reverse=True)
    if UNNAMED_OWNER in names or not any(name in post.text for name in names):
        return None
    any_name = re.compile("(?:{0})(?:, (?:{0}))*".format("|".join(map(re.escape, names))))

    def shape(sentence: str) -> str:
        return _NUMBER.sub("#", any_name.sub("@", sentence))

    history, templates = _history(fight), fight.words.sentences
    verdicts = {_BLANK.sub("@", templates[key]) for key in ("wins", "win")}
    shapes = {shape(each) for said in history for each in said if _NUMBER.search(each)} | verdicts
    if not any(shape(each) in shapes - {_HEALTH_ALONE} for each in sentences):
        return None
    starts = (n for each in sentences if _NUMBER.search(each) for n, said in enumerate(history) if each in said)
    start = next(starts, None)
    since = [each for said in history[start or 0 :] for each in said]
    allowed, figures = " ".join([*since, *_asides(fight)]), [_NUMBER.findall(each) for each in since]

    def is_wrong(sentence: str) -> bool:
        if sentence.rstrip(".") in allowed:
            return False
        if shape(sentence) in shapes:
            return True
        numbers = _NUMBER.findall(sentence)
        is_about_a_fighter = bool(numbers and any_name.search(sentence))
        return is_about_a_fighter and numbers not in figures and _best_fit(sentence, templates.values()) > 0

    wrong = list(filter(is_wrong, sentences))
    ruled = history[-1 if start is None else start] if history else []
    return Mismatch(post, " ".join(wrong), " ".join(dict.fromkeys(ruled)), any(shape(w) in verdicts for w in wrong))


def _is_unknown_correction(sentence: str, fights: Sequence[Fight]) -> bool:
    if not fights:
        return False
    templates: Mapping[str, str] = fights[0].words.sentences
    if sentence == templates["undone"]:
        return not any(isinstance(move, Undone) for fight in fights for move in fight.record.moves)
    fit = _best_fit(sentence, [templates[key] for key in _CORRECTIONS])
    if not fit or fit < _best_fit(sentence, templates.values()):
        return False
    said = (" ".join(each) for fight in fights for each in (*_history(fight), _asides(fight)))
    is_about_them = any(fighter.name in sentence for fighter in fights[0].bout.fighters)
    return is_about_them and not any(sentence.rstrip(".") in each for each in said)


def _best_fit(sentence: str, templates: Iterable[str]) -> int:
    """Counts the letters in the wordiest template that this sentence can have been made from."""
    fitting = (pieces for template in templates for pieces in _pieces(template) if _fits(sentence, pieces))
    return max((sum(map(str.isalpha, "".join(pieces))) for pieces in fitting), default=0)


@lru_cache(maxsize=4096)
def _pieces(template: str) -> list[list[str]]:
    """Splits each sentence of a template at its blanks. Only a whole sentence can be recognised."""
    return [_BLANK.split(each) for each in _SENTENCE_END.split(template) if each.endswith((".", "!"))]


def _fits(sentence: str, pieces: list[str]) -> bool:
    if len(pieces) < 2 or not (sentence.startswith(pieces[0]) and sentence.endswith(pieces[-1])):
        return False
    position = len(pieces[0])
    for piece in pieces[1:]:
        position = sentence.find(piece, position + 1)
        if position < 0:
            return False
        position += len(piece)
    return True
