"""This reads a host's line of chat as a call for rolls."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import groupby, takewhile
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from companion.referee.declarations import CallForm, form_of
from companion.referee.language.addressing import who_is_called
from companion.referee.language.amendments import what_was_meant
from companion.referee.language.clauses import (
    Clause,
    capitalised_in,
    clauses_of,
    pieces_outside_speech,
    words_of,
    words_of_sentence,
)
from companion.referee.language.figures import with_numbers_read
from companion.referee.language.orders import ADDRESS, JOINS, Order, Plainness, orders_in
from companion.referee.language.words import (
    Entries,
    Language,
    Someone,
    Word,
    has,
    is_unknown,
    nearest,
    pieces_of,
    plain,
    players_in,
    with_foes_counted,
    with_names,
    with_short_names_spelt_out,
)

MOST_ROLLS = 4  # A call for more rolls each is taken for a misreading.
_LETTERS = re.compile(r"[^\W\d_]+")


class HeardCall(Struct, frozen=True, kw_only=True):
    """This is what a host seems to have called for. Unless it is sure, it is only to be offered."""

    name: str  # It is a key of the ruleset's `CALLS`. It is empty if the line does not say which, as in "Roll, all!"
    sure: bool = True
    likely: bool = True  # Otherwise it is more likely talk, and is worth offering only if the players answer it.
    skill: str = ""
    figures: dict[str, int] = {}  # These go by the call's own names for them, such as "dc" and "damage".
    who: tuple[str, ...] = ()  # With no names, everyone is called.
    npc: str = ""
    times: int = 1
    then: str = ""  # A second roll is wanted, for this other call.
    unread: tuple[int, ...] = ()  # These numbers were not understood.
    moves_on: bool = False  # It says that a new round begins.
    helps: bool = False  # It asks for something like a heal, which is not what a bare roll does.
    stranger: str = ""  # It is for rolls against this foe, who is not in the fight.
    repeats: bool = False  # It says "again" or "the same".
    amends: bool = False  # It is like "DC 14" or "just Dara", which may be a change to the last call.


class _Vocabulary(NamedTuple):
    entries: Entries
    call_of_kind: dict[str, str]
    helping: set[str]  # These words are for actions that help a friend.
    the_same: set[str]  # With one of these, a call has the figures of the last.


def read_call(
    text: str,
    language: Language,
    calls: Mapping[str, CallForm],
    players: tuple[Someone, ...] = (),
    foes: tuple[Someone, ...] = (),
    open_call: HeardCall | None = None,
    sides: int | None = None,
    skills: tuple[str, ...] = (),
    last_call: str = "",
) -> HeardCall | None:
    """Returns the call that a line makes, or None for talk and for a reminder of the open call.

    `open_call` is the call for which rolls are still awaited. `sides` is the size of the rules' die,
    `skills` are those that the sheets name, and `last_call` is the name of the call that the host could take back.
    """
    vocabulary = _vocabulary(language, tuple(calls.items()), skills)
    entries = with_names(language, vocabulary.entries, players, foes)
    pieces = pieces_outside_speech(with_short_names_spelt_out(text, players, entries))
    read = _with_typos_mended(with_foes_counted(entries.read(pieces)), entries)
    clauses = clauses_of(with_numbers_read(read, language.hears.die_letters, sides))
    if last_call in calls and (meant := what_was_meant(text, clauses)):
        amendment = _amendment(meant, vocabulary, calls, last_call, entries)
        if amendment != HeardCall(name=last_call, sure=False, amends=True):  # "Sorry, roll to attack" changes nothing.
            return amendment
    orders = orders_in(clauses)
    if not orders:
        return None
    words = words_of(clauses)
    meanings = {word.meaning for word in words}
    has_dc = bool(meanings & {"dc", "lowest"})
    order = max(orders, key=_rank)
    names = _calls_named(order, vocabulary, "damage" in meanings)
    if not order.about and "other_die" in meanings:  # The host reads such rolls themselves.
        return None
    if not order.about:
        names = list(calls) if len(calls) == 1 else [open_call.name if open_call else ""]
    is_sure = _is_plain(order, orders, clauses, has_dc)
    if not names and is_sure and order.says_roll and has_dc:  # These rules have no such kind of roll.
        names, is_sure = [""], False
    if not names or not (is_sure or order.says_roll or not order.about or len(order.lead + order.tail) < 3):
        return None
    if not order.about:
        is_sure = is_sure and has_dc and len(calls) == 1
    elif _only_gives_the_turn(order):
        is_sure = is_sure and open_call is None
    rivals = [other for other in orders if other is not order and _is_rival(other, order)]
    names += [name for other in rivals for name in _calls_named(other, vocabulary, "damage" in meanings)]
    name, *others = dict.fromkeys(names)
    asks_for_both = _asks_for_both([order, *rivals], words)
    then = others.pop() if asks_for_both and len(others) == 1 else ""
    form = form_of(calls, name, then) if name else None
    figures, times, unread = _figures(clauses, order.place, form, entries)
    named_skills = list(dict.fromkeys(word.skill for word in order.about if word.skill))
    if asks_for_both and len(named_skills) == 2 and not then:
        times, is_sure = 2, False  # "Listen and search" may be one check or two.
    is_attack = name == vocabulary.call_of_kind.get("attack")
    who, is_clear = who_is_called(clauses, order, players, is_attack, capitalised_in(text))
    spares_a_foe = is_attack and len(foes) > 1 and _may_spare_a_foe(clauses)
    is_doubtful = unread or others or spares_a_foe or has(words, "doubtful") or (then and times > 2)
    is_doubtful = is_doubtful or _lacks_a_number(clauses[order.place :], meanings)
    is_hedged = _is_hedged(clauses, order, has_dc)
    heard = HeardCall(
        name=name,
        sure=is_sure and is_clear and not is_doubtful and not is_hedged,
        likely=(is_sure and not is_hedged) or _is_likely(order, orders, clauses, is_hedged, has_dc),
        skill=next(iter(named_skills), ""),
        figures=figures,
        who=who,
        npc="" if spares_a_foe else _foe(words, clauses[order.place].words),
        helps=bool(order.about) and all(word.text in vocabulary.helping for word in order.about),
        times=1 if then else times,
        then=then,
        unread=unread,
        moves_on="round" in meanings or has(words, "new_round") or (not who and _moves_on(order, clauses, text)),
        stranger=_stranger(order, text),
        repeats=not vocabulary.the_same.isdisjoint(word.text for word in words),
        amends=bool(figures) and not (order.about or order.says_roll or "die" in meanings),
    )
    return None if open_call and not heard.moves_on and _is_reminder(heard, open_call, form) else heard


def _amendment(
    meant: list[Word], vocabulary: _Vocabulary, calls: Mapping[str, CallForm], last_call: str, entries: Entries
) -> HeardCall:
    about = [word for word in meant if word.senses & {"kind", "skill", "phrase"}]
    name = next(iter(_calls_in(about, vocabulary, has_damage=False)), last_call)
    numbers = [replace(word, meaning=word.meaning or "bare") for word in meant]
    figures, times, unread = _figures([Clause(numbers, 0, False)], 0, calls[name], entries)
    return HeardCall(
        name=name,
        sure=False,
        skill=next((word.skill for word in about if word.skill), ""),
        figures=figures,
        who=tuple(players_in(meant)),
        times=times,
        unread=unread,
        amends=True,
    )


@lru_cache(maxsize=16)
def _vocabulary(language: Language, calls: tuple[tuple[str, CallForm], ...], skills: tuple[str, ...]) -> _Vocabulary:
    """Adds the rules' own words to the language's, and finds which of their calls is of each kind."""
    known, entries = language.entries_for_rules, Entries(language.entries)
    by_name: dict[str, list[str]] = {}
    by_phrase: dict[str, list[str]] = {}
    for skill in skills:
        entries.add(plain(skill), "skill", skill=skill)
    for name, form in calls:
        for word in known.read(pieces_of(name)):
            by_name.setdefault(word.kind, []).append(name)
        entries.add(plain(name), "kind", names=(name,))
        for figure in form.figures:
            for sense in known.senses_of(plain(figure)) & {"dc", "damage"} or {"figure_name"}:
                entries.add(plain(figure), sense, meaning=figure if sense == "figure_name" else "")
    for name, form in calls:
        for phrase in form.phrases:
            pieces = pieces_of(phrase)
            while pieces and not pieces[-1].isalnum():
                pieces.pop()
            words = known.read(pieces)
            for word in words:
                by_phrase.setdefault(word.kind, []).append(name)
            if not words:
                continue
            # A phrase that speaks of a roll is an order only where the language's own words for one would be.
            shape = "roll" if "roll" in words[0].senses else "a_roll" if "a_roll" in words[-1].senses else "free_phrase"
            for last in [pieces[-1]] if shape == "roll" else language.forms(pieces[-1]):
                if last == pieces[-1] or shape != "a_roll" or "a_roll" in known.senses_of(last):
                    entries.put(Word(" ".join([*pieces[:-1], last]), frozenset({"phrase", shape}), names=(name,)))
    named = {kind: set(by_name.get(kind) or by_phrase.get(kind, [])) for kind in language.hears.kinds}
    helping = {text for text, action in language.actions() if action in language.hears.for_friends}
    call_of_kind = {kind: names.pop() for kind, names in named.items() if len(names) == 1}
    return _Vocabulary(entries, call_of_kind, helping, set(map(plain, language.hears.the_same)))


def _with_typos_mended(words: list[Word], entries: Entries) -> list[Word]:
    """Reads "roll defnese" as a doubtful call to defend, where it would otherwise be a check of that skill."""
    mended = words.copy()
    for place, word in enumerate(words):
        before = words[max(place - 2, 0) : place]
        if is_unknown(word) and has(before, "roll") and has(before[-1:], "roll", "purpose", "article"):
            kinds = (each for each in entries.words.values() if each.kind and each.text[0] == word.text[0])
            near = nearest(word, kinds)
            mended[place] = word if near is word else replace(near, senses=near.senses | {"doubtful"})
    return mended


def _rank(order: Order) -> tuple[bool, ...]:
    """Of several orders in a line, the one that says most is the call."""
    names_a_call = bool(order.about)
    is_plain = order.plainness is Plainness.PLAIN
    says_which = names_a_call and not _only_gives_the_turn(order)
    return names_a_call and order.says_roll, says_which, names_a_call, is_plain, has(order.about, "kind")


def _only_gives_the_turn(order: Order) -> bool:
    return any("players_turn" in word.senses for word in order.about)


def _is_plain(order: Order, orders: list[Order], clauses: list[Clause], has_dc: bool) -> bool:
    if order.plainness is Plainness.OFFERED:
        return False
    if not order.says_roll and any(word.meaning == "lowest" for word in order.lead):
        return any(each.says_roll and each.plainness is Plainness.PLAIN for each in orders)  # "17 to hit" is a result.
    if has_dc or clauses[order.place].is_question:
        return has_dc
    if order.says_roll:
        return order.plainness is Plainness.PLAIN
    sentence = words_of_sentence(clauses, clauses[order.place].sentence)
    others = [word for word in sentence if word not in order.about and word.meaning != "die"]
    if has(others, "everyone") and all(word.senses & ADDRESS for word in others):
        return True  # This is as in "Everyone, attack!"
    explains = len(order.lead) == 1 and "purpose" in order.lead[0].senses  # "To attack, roll a d20" is a rule.
    return not explains and any(each.plainness is Plainness.PLAIN for each in orders)


def _is_rival(other: Order, order: Order) -> bool:
    """Says whether another order in the line could be the call instead. In "Roll stealth, 12 to dodge", it is not."""
    gives_figure = any("figure" in word.senses for word in other.lead)
    return other.says_roll or not (other.place < order.place or gives_figure or _only_gives_the_turn(other))


def _asks_for_both(orders: list[Order], line: list[Word]) -> bool:
    """Says whether two kinds of roll are wanted from the same people, and not one or the other."""
    if has(orders[0].about, *JOINS):
        return not has(orders[0].about, "or")
    are_plain = orders[1:] and all(each.plainness is Plainness.PLAIN and has(each.lead, "join") for each in orders[1:])
    is_for_others = any(has(each.lead + each.tail, "player", "everyone") for each in orders[1:])
    return bool(are_plain) and not is_for_others and not has(line, "or", "some")


def _is_likely(order: Order, orders: list[Order], clauses: list[Clause], is_hedged: bool, has_dc: bool) -> bool:
    """Hosts talk about rolls more often than they call for them, and their talk seldom gives a DC."""
    line = words_of(clauses)
    if has_dc:
        return order.says_roll or not order.about or not has(line, "remark", "praise")
    if has(line, "aside") or (is_hedged and not has(order.tail, "condition")):
        return False
    is_ordered = any(each.plainness is Plainness.PLAIN and not each.is_a_heading for each in orders)
    sentence = clauses[order.place].sentence if has(line, "everyone", "figure") else 0  # Narration may come first.
    from_there = words_of(clause for clause in clauses if clause.sentence >= sentence)
    is_all_known = all(word.senses & (ADDRESS | {"figure", "kind", "skill"}) for word in from_there)
    return is_ordered or is_all_known or (has(order.tail, "everyone") and has(line, "figure"))


def _calls_named(order: Order, vocabulary: _Vocabulary, has_damage: bool) -> list[str]:
    """Lists the calls that an order names, such as the two of "perception and then an attack"."""
    parts = groupby(order.about, key=lambda word: has([word], *JOINS))
    return [name for is_join, part in parts if not is_join for name in _calls_in(list(part), vocabulary, has_damage)]


def _calls_in(words: list[Word], vocabulary: _Vocabulary, has_damage: bool) -> list[str]:
    """A skill alone is a check, and so is "check" alone. With another kind, as in "a dexterity save", it is that."""
    check = vocabulary.call_of_kind.get("check", "")
    names = []
    for word in words:
        kind = "attack" if "players_turn" in word.senses else word.kind or "check"
        is_own = word.names and word.senses & {"phrase", "kind"}
        names.append(word.names[0] if is_own else vocabulary.call_of_kind.get(kind, ""))
    names = [name for name in names if name != check] or names
    if has_damage and set(names) <= {check, ""}:  # Whoever fails is hurt, which is what a defence is.
        names = [vocabulary.call_of_kind.get("defend", check)]
    return [name for name in names if name]


def _figures(
    clauses: list[Clause], place: int, form: CallForm | None, entries: Entries
) -> tuple[dict[str, int], int, tuple[int, ...]]:
    """Returns the call's figures, how many rolls each it asks for, and the numbers that are left over."""
    own = {"dc": "dc", "damage": "damage"} if form is None else {figure: figure for figure in form.figures}
    for figure in form.figures if form else ():
        for sense in entries.senses_of(plain(figure)) & {"dc", "damage"}:
            own.setdefault(sense, figure)
    given: dict[str, int] = {}
    times, unread = 1, []
    for index, clause in enumerate(clauses):
        is_narration = index < place and not all(
            word.senses & (ADDRESS | {"figure", "a_roll"}) for word in clause.words
        )
        is_another_story = clause.sentence < clauses[place].sentence and any(map(is_unknown, clause.words))
        for word in clause.words:
            if "figure" not in word.senses or word.number is None:
                continue
            meaning = "dc" if word.meaning == "bare" and index >= place else word.meaning
            value = word.number
            if meaning == "lowest":
                meaning, value = "dc", value - 1 if form and form.ties_fail else value
            if meaning in ("die", "label", "round") or (is_narration and meaning in ("", "times", "bare", "other_die")):
                continue
            if is_narration and meaning == "damage" and meaning not in own:
                continue
            if is_narration and (has(clause.words, "player", "foe", "remark") or is_another_story):
                meaning = ""  # In "Dara takes 3 damage" or "the lock was DC 18", it may be the last round's.
            if meaning == "times" and 0 < value <= MOST_ROLLS:
                times = value
            elif meaning not in own or given.setdefault(own[meaning], value) != value:
                unread.append(word.number)
    return given, times, tuple(unread)


def _foe(line: list[Word], order: list[Word]) -> str:
    """Finds the one foe whom the order names, or else the one whom the narration names without a marker."""
    ordered = [word for word in order if "foe" in word.senses]
    narrated = [word for word in line if "foe" in word.senses]
    names = {name for word in ordered or narrated for name in word.names}
    is_marked = any("marker" in word.senses for word in narrated)
    return names.pop() if len(names) == 1 and (ordered or not is_marked) else ""


def _stranger(order: Order, text: str) -> str:
    """Finds the name in "roll to attack the Harpy", as it was spelt."""
    named = [*takewhile(is_unknown, order.tail[1:])] if has(order.tail[:1], "definite") else []
    if not 0 < len(named) <= 2:
        return ""
    spelt = {plain(each): each for each in _LETTERS.findall(text)}
    return " ".join(spelt.get(word.text, word.text) for word in named).title()


def _may_spare_a_foe(clauses: list[Clause]) -> bool:
    """Says whether a foe may be named as one not to attack, as in "anything but the hag" or "the hag flees"."""
    return any(has(each.words, "foe") and has(each.words, "negation", "except", "away") for each in clauses)


def _lacks_a_number(clauses: list[Clause], meanings: set[str]) -> bool:
    """Says whether a figure is spoken of with no number, as in "same DC as before" or "no damage"."""
    words = [word for word in words_of(clauses) if "preposition" not in word.senses]
    lacks_dc = has(words, "dc") and meanings.isdisjoint({"dc", "lowest", "bare"})
    return lacks_dc or (has(words, "damage") and "damage" not in meanings)


def _is_hedged(clauses: list[Clause], order: Order, has_dc: bool) -> bool:
    """Says whether the rest of the line puts an order off, or makes it a part of an explanation."""
    sentence = clauses[order.place].sentence
    later = [word for word in words_of_sentence(clauses[order.place + 1 :], sentence) if "except" not in word.senses]
    if has(later, "negation", "praise") and not (has_dc and order.says_roll):
        return True
    if has(order.tail, "new_round") or any(word.meaning == "label" for word in order.lead):
        return True  # These are as in "roll defence next round" and "give me 5 minutes to check".
    for clause in clauses:
        if clause.sentence == sentence and has(clause.words, "condition"):
            return True
        if has(clause.words, "aside") and (clause.sentence >= sentence or not has_dc):
            return True
    return False


def _moves_on(order: Order, clauses: list[Clause], text: str) -> bool:
    """A host who tells more of the story and then announces a phase has gone on without the slow players."""
    told = words_of(clause for clause in clauses if clause.sentence < clauses[order.place].sentence)
    is_story = any(not word.senses for word in told) and "((" not in text
    return order.announces and is_story and not has(told, "aside", "remark", "negation", "everyone", "some", "subject")


def _is_reminder(heard: HeardCall, open_call: HeardCall, form: CallForm | None) -> bool:
    usual = dict(zip(form.figures, form.usual, strict=False)) if form else {}
    return (
        heard.name in (open_call.name, open_call.then or open_call.name)
        and heard.then in ("", open_call.then)
        and heard.skill in ("", open_call.skill)
        and heard.times in (1, open_call.times)
        and not heard.unread
        and heard.figures.items() <= (usual | open_call.figures).items()
        and (not open_call.who or set(heard.who) <= set(open_call.who))
    )
