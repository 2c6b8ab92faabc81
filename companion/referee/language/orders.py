"""This finds the orders to roll in a line, and says how plainly each is one.

An order is plain if all that stands before it in its clause is known to be harmless. So a word that is in no list can
make rollref offer a call, and cannot make it act.
"""

from enum import IntEnum
from typing import NamedTuple

from companion.referee.language.clauses import Clause, words_of
from companion.referee.language.words import Word, has, is_unknown

ADDRESS = frozenset({"filler", "everyone", "player", "and", "except", "new_round"})
_HARMLESS = ADDRESS | {"order", "request", "article", "purpose", "figure", "players_turn", "skill", "some"}
_TALK = ("negation", "remark", "praise")
_NAMES_A_CALL = frozenset({"kind", "skill", "phrase"})
JOINS = frozenset({"and", "or", "join"})
_BEGINS_AN_ORDER = _NAMES_A_CALL | {"roll", "a_roll", "players_turn"}
_BEFORE_THE_KIND = ADDRESS | {"purpose", "article", "figure", "a_roll", "order", "definite"}
_AFTER_A_ROLL = ADDRESS | {"preposition", "figure", "foe", "a_roll", "roll", "condition", "some", "skill"}
_AFTER_A_VERB = _AFTER_A_ROLL | {"article", "definite"}


class Plainness(IntEnum):
    OFFERED = 1  # It may be an order.
    WITH_A_DC = 2  # It is an order if the line gives a DC, as "Dodge!" is.
    PLAIN = 3


class Order(NamedTuple):
    plainness: Plainness
    about: list[Word]  # These name the call or the skill, with any "and" or "or". There are none in "Everyone roll!".
    lead: list[Word]  # These stand before it in its clause,
    tail: list[Word]  # and these after it.
    says_roll: bool = True
    is_a_heading: bool = False  # It has no verb, as in "Attack rolls!".
    place: int = 0  # This is the number of its clause.

    @property
    def announces(self) -> bool:
        """Says whether it is one of the rules' own phrases and no more, as in "Combat phase!"."""
        return has(self.about, "phrase") and not (self.lead or has(self.about, "roll"))


def orders_in(clauses: list[Clause]) -> list[Order]:
    """Lists a line's orders. Where it has none, a clause such as "DC 14" or "Everyone - 1-20" may stand for one."""
    orders = []
    for place, (words, _, is_question) in enumerate(clauses):
        index = 0
        while index < len(words):
            order = _order_at(words, index) if words[index].senses & _BEGINS_AN_ORDER else None
            if order and order.is_a_heading and _goes_on(clauses, place):
                order = order._replace(plainness=min(order.plainness, Plainness.WITH_A_DC))
            if order and (not is_question or has(order.lead, "request")):
                orders.append(order._replace(place=place))
            index = len(words) - len(order.tail) if order else index + 1
    orders = [_with_two_kinds(order, clauses) for order in orders]
    return orders or [
        Order(Plainness.OFFERED, [], words, [], says_roll=False, place=place)
        for place, (words, _, is_question) in enumerate(clauses)
        if not is_question and _is_only_a_figure(words)
    ]


def _with_two_kinds(order: Order, clauses: list[Clause]) -> Order:
    """In "Two rolls each: one to attack, one to defend", the kinds come after the order."""
    later = words_of(clauses[order.place + 1 :])
    kinds = [word for word in later if word.senses & _NAMES_A_CALL]
    is_for_two = any(word.meaning == "times" and word.number == 2 for word in clauses[order.place].words)
    if order.about or not is_for_two or len(kinds) != 2 or has(later, "or", *_TALK):
        return order
    return order._replace(about=[kinds[0], Word("and", frozenset({"and"})), kinds[1]])


def _is_only_a_figure(clause: list[Word]) -> bool:
    if clause[0].meaning == "dc":
        return not has(clause, *_TALK)
    if clause[-1].meaning == "dc" and not has(clause[:-1], "negation", "praise", "figure", "player"):
        return True  # This is as in "that should have been DC 13".
    if clause[0].meaning == "damage":  # This is as in "4 damage on a fail", just after a call.
        return all(word.senses & {"fails", "filler"} for word in clause[1:])
    return any(word.meaning in ("dc", "lowest", "die") for word in clause) and _is_harmless(clause)


def _goes_on(clauses: list[Clause], place: int) -> bool:
    """Says whether a sentence goes on to something else, as in "Defence rolls next, but first a word"."""
    following = (each.words for each in clauses[place + 1 : place + 2] if each.sentence == clauses[place].sentence)
    return any(any(map(is_unknown, words)) or (has(words, "kind") and not has(words, "a_roll")) for words in following)


def _order_at(clause: list[Word], index: int) -> Order | None:
    word, lead, rest = clause[index], clause[:index], clause[index + 1 :]
    if "free_phrase" in word.senses:
        return None if has(_after_join(lead) + rest[:1], *_TALK) else Order(Plainness.PLAIN, [word], lead, rest)
    if "roll" in word.senses:
        return _imperative(word, lead, rest)
    is_a_noun = "a_roll" in word.senses and "compound" not in word.senses
    if is_a_noun and has(rest[:1], "purpose"):
        about, tail = _kinds(rest[1:])  # This is as in "a test of strength".
        if about and not has(lead[-1:], "kind", "skill", "player"):
            return _named_roll(about, lead, tail)
    if is_a_noun and word.kind and lead and is_unknown(lead[-1]):  # This is as in "a sailing check".
        order = _named_roll([_as_skill(lead[-1]), word], lead[:-1], rest)
        return order and order._replace(plainness=min(order.plainness, Plainness.WITH_A_DC))
    about, tail = _kinds(clause[index:])
    if about and has(tail[:1], "a_roll"):
        return _named_roll(about, lead, tail[1:])
    if has(about[-1:], "a_roll") and (len(about) > 1 or has(about, "phrase", "compound") or _is_ordered(lead)):
        return _named_roll(about, lead, tail)
    if "a_roll" in word.senses and "phase" not in word.senses and not word.kind:  # This is as in "rolls to dodge".
        is_wanted = _is_harmless(lead) and (_is_ordered(lead) or not has(lead, "player"))
        return _imperative(word, lead, rest) if is_wanted else None
    return _bare([word], lead, rest) if "players_turn" in word.senses else _bare(about, lead, tail)


def _imperative(word: Word, lead: list[Word], rest: list[Word]) -> Order | None:
    """Reads an order such as "roll for stealth"."""
    plainness = _plainness(lead)
    if plainness is None or has(lead[-1:], "definite"):
        return None
    is_phrase, count = "phrase" in word.senses, 0
    while not is_phrase and count < len(rest) and rest[count].senses & _BEFORE_THE_KIND and not rest[count].kind:
        count += 1
    between = rest[:count]
    about, tail = _kinds([word, *rest] if is_phrase else rest[count:])
    if has(tail[:1], "other_roll", "damage", "remark", "praise"):
        return None
    if tail and not about and not tail[0].senses & _AFTER_A_ROLL:
        is_one_word = is_unknown(tail[0]) and all(each.senses & _AFTER_A_ROLL for each in tail[1:])
        if is_one_word and not has(between[-1:], "before_a_verb"):  # This is as in "roll for sailing".
            return Order(min(plainness, Plainness.WITH_A_DC), [_as_skill(tail[0])], lead + between, tail[1:])
        plainness = Plainness.OFFERED
    return Order(plainness, about, lead + between, tail)


def _named_roll(about: list[Word], lead: list[Word], tail: list[Word]) -> Order | None:
    """Reads an order such as "defence rolls, please"."""
    plainness, is_ordered = _plainness(lead), _is_ordered(_after_join(lead))
    if plainness is None or has(tail[:1] if is_ordered else tail, *_TALK):
        return None
    if (tail and not tail[0].senses & _AFTER_A_ROLL) or not (is_ordered or _is_harmless(lead)):
        plainness = min(plainness, Plainness.WITH_A_DC if is_ordered or not tail else Plainness.OFFERED)
    elif not is_ordered and sum(map(is_unknown, tail)) > 1:
        plainness = min(plainness, Plainness.WITH_A_DC)
    return Order(plainness, about, lead, tail, is_a_heading=not is_ordered)


def _bare(about: list[Word], lead: list[Word], tail: list[Word]) -> Order | None:
    """Reads an order that does not speak of rolling, such as "dodge the boulder" or "give me perception"."""
    if not (about and _is_harmless(lead)) or has(tail[:3], *_TALK) or (tail and not tail[0].senses & _AFTER_A_VERB):
        return None
    is_asked_for = _is_ordered(lead) and about[0].text == about[0].skill and _is_harmless(tail)
    return Order(Plainness.PLAIN if is_asked_for else Plainness.WITH_A_DC, about, lead, tail, says_roll=False)


def _kinds(words: list[Word]) -> tuple[list[Word], list[Word]]:
    """Splits off the words at the front that name calls, as in "dodge or block" and "dodge and then an attack"."""
    end = 0
    for place, word in enumerate(words):
        if word.senses & _NAMES_A_CALL:
            end = place + 1
        elif not (end and word.senses & (JOINS | {"article", "before_a_verb"} if place > end else JOINS)):
            break
    return [word for word in words[:end] if word.senses & (_NAMES_A_CALL | JOINS)], words[end:]


def _plainness(lead: list[Word]) -> Plainness | None:
    """Judges an order by what stands before it. It returns None for talk."""
    near = _after_join(lead)
    for place, word in enumerate(near):
        if has([word], *_TALK) and not ("except" in word.senses and has(near[place + 1 : place + 2], "player")):
            return None
    if has(near[-2:], "foe"):
        return None
    if not all(word.senses & (_HARMLESS | {"subject", "definite"}) for word in near):
        return Plainness.OFFERED if has(near[-1:], "purpose") else Plainness.WITH_A_DC
    # In "they duck and roll to dodge", what looks like an order shares its subject with what came before.
    far = lead[: len(lead) - len(near)]
    has_subject = has(near, "subject") or (has(far[-1:], "and") and has(far[:1], "definite", "foe", "subject", *_TALK))
    if has_subject and not has(near, "everyone", "player", "order"):
        return Plainness.WITH_A_DC
    return Plainness.OFFERED if has(near, "definite") and not _is_ordered(near) else Plainness.PLAIN


def _after_join(lead: list[Word]) -> list[Word]:
    """Leaves out narration that is joined on to an order, as in "it swings so roll"."""
    place = next((place for place in reversed(range(len(lead))) if "join" in lead[place].senses), 0)
    return lead if _is_harmless(lead[:place]) else lead[place + 1 :]


def _is_harmless(words: list[Word]) -> bool:
    return all(word.senses & _HARMLESS for word in words) and not has(words, "remark", "praise")


def _is_ordered(lead: list[Word]) -> bool:
    return has(lead, "order", "request")


def _as_skill(word: Word) -> Word:
    return Word(word.text, skill=word.text)
