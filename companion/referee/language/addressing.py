"""This works out whom a call is for."""

from itertools import pairwise, takewhile

from companion.referee.language.clauses import Clause, words_of, words_of_sentence
from companion.referee.language.orders import ADDRESS, Order
from companion.referee.language.words import Someone, Word, has, is_unknown, players_in

_ADDRESSING = ADDRESS | {
    "figure", "preposition", "a_roll", "subject", "players_turn", "order", "foe", "definite", "article",
}  # fmt: skip
_ONLY_NAMES = {"player", "and", "everyone", "figure"}
_AMONG_NAMES = {"player", "and", "purpose", "definite"}


def who_is_called(
    clauses: list[Clause], order: Order, players: tuple[Someone, ...], is_attack: bool, capitalised: set[str]
) -> tuple[tuple[str, ...], bool]:
    """Returns the players who are called, or none for everyone, and whether that is clear."""
    before, addressed, after = _parts(clauses, order)
    addressed, is_plain = _without_mentions(addressed, clauses, order)
    called, spared, is_excepting = list[str](), list[str](), False
    for word in addressed:
        if "player" in word.senses:
            (spared if is_excepting else called).extend(word.names)
        is_excepting = "except" in word.senses or (is_excepting and bool(word.senses & {"player", "purpose"}))
    is_for_all = has(addressed, "everyone")
    is_unclear = has(addressed, "shared_by_players") or _may_mean_others(clauses, order, capitalised)
    is_unclear = is_unclear or not is_plain or _spares_someone_unknown(clauses, order)
    if called and (is_for_all or spared):
        is_unclear = True
    if any("player" in word.senses and not set(word.names) <= {*called, *spared} for word in after):
        is_unclear = is_unclear or not is_attack or has(after, "negation", "except")
    if has(clauses[order.place].words, "others"):
        spared += players_in(words_of(clauses))
    if spared:
        called = [each.name for each in players if each.name not in spared]
        is_unclear = is_unclear or not called
    elif not (called or is_for_all) and (spoken_to := _spoken_to(clauses[: order.place], before)):
        called, is_unclear = spoken_to, True
    elif not (called or is_for_all or is_attack or has(before, "everyone")):
        for place, word in enumerate(before):  # In "It lunges at Dara! Roll to dodge", only Dara need roll.
            is_aimed_at = place > 0 and "towards" in before[place - 1].senses
            if "player" in word.senses and (is_aimed_at or not order.announces):
                called += word.names
                is_unclear = is_unclear or not is_aimed_at or "shared_by_players" in word.senses
    return tuple(dict.fromkeys(called)), not is_unclear


def _spares_someone_unknown(clauses: list[Clause], order: Order) -> bool:
    """Says whether a word that is nobody's name is among those who are left out, as in "everyone but the elf"."""
    words = words_of_sentence(clauses, clauses[order.place].sentence)
    for place, (before, word) in enumerate(pairwise(words), 2):
        if "everyone" in before.senses and "except" in word.senses:
            spared = takewhile(lambda each: not each.senses or each.senses & _AMONG_NAMES, words[place:])
            return any(map(is_unknown, spared))
    return False


def _parts(clauses: list[Clause], order: Order) -> tuple[list[Word], list[Word], list[Word]]:
    """Splits a line into the narration before an order, the words that address it, and what comes after."""
    lead, tail, sentence = order.lead, order.tail, clauses[order.place].sentence
    start = max((place + 1 for place, word in enumerate(lead) if not word.senses), default=0)
    if start and has(lead[start : start + 1], "towards"):
        start += 2
    end = next((place for place, word in enumerate(tail) if not word.senses & _ADDRESSING), len(tail))
    before, addressed, after = lead[:start], lead[start:] + tail[:end], tail[end:]
    sentences: dict[int, list[Word]] = {}
    for clause in clauses:
        sentences.setdefault(clause.sentence, []).extend(clause.words)
    only_address = {each for each, words in sentences.items() if _only_addresses(words)}
    praise = {each for each, words in sentences.items() if has(words, "praise")}
    for place, clause in enumerate(clauses):
        if place == order.place:
            continue
        if _only_addresses(clause.words) if clause.sentence == sentence else clause.sentence in only_address:
            addressed += clause.words
        elif place > order.place:
            after += clause.words
        elif clause.sentence not in praise:
            before += clause.words
    return before, addressed, after


def _without_mentions(addressed: list[Word], clauses: list[Clause], order: Order) -> tuple[list[Word], bool]:
    """Leaves out those who are only mentioned, as in "insight on Dara". It also says whether each name is plain."""
    own, later = clauses[order.place], clauses[order.place + 1 :]
    earlier = set(players_in([*order.lead, *words_of(clauses[: order.place])]))
    has_addressee = not earlier.isdisjoint(players_in(addressed))
    mentioned, doubtful = set[str](), set[str]()
    for before, word in pairwise(own.words[-len(order.tail) - 1 :]):
        if "towards" in before.senses and (has_addressee or "purpose" not in before.senses):
            mentioned.update(players_in([word]))
        elif has([before], "kind", "skill", "phrase"):  # "Roll defence Dara" is for her, unlike "roll to heal Dara".
            (mentioned if has_addressee else doubtful).update(players_in([word]))
    for sentence in {each.sentence for each in later}:  # This is as in "Good luck, Dara".
        words = words_of_sentence(later, sentence)
        if not has(words, "except") and not all(word.senses & _ONLY_NAMES for word in words):
            (doubtful if sentence == own.sentence else mentioned).update(players_in(words))
    kept = [word for word in addressed if (mentioned - earlier).isdisjoint(word.names)]
    return kept, ((mentioned | doubtful) - earlier).isdisjoint(players_in(addressed))


def _spoken_to(clauses: list[Clause], narration: list[Word]) -> list[str]:
    """Lists the players to whom the narration speaks, as in "Dara, take your shot. Roll to attack"."""
    alone = (clause.words[0] for clause in clauses if len(clause.words) == 1 and has(clause.words, "player"))
    return [name for word in alone if word in narration for name in word.names]


def _only_addresses(words: list[Word]) -> bool:
    return all(word.senses & _ADDRESSING for word in words)


def _may_mean_others(clauses: list[Clause], order: Order, capitalised: set[str]) -> bool:
    """Says whether an order may be for people whom the table cannot name, such as "the tanks" or an unknown name."""
    sentence, words = clauses[order.place].sentence, clauses[order.place].words
    if has(order.tail[:1], "player") and "roll" in words[-len(order.tail) - 1].senses:
        return True  # "Roll to defend Dara" may be for Dara, or about her.
    for place, clause in enumerate(clauses):
        if clause.sentence == sentence + 1 and has(clause.words[:1], "some"):
            return True
        if clause.sentence == sentence:
            rest = [word for word in clause.words if not word.senses & {"filler", "and"}]
            is_short = len(rest) <= (2 if has(clause.words, "and") else 1)
            is_a_name = rest and not any(w.senses for w in rest) and (is_short or {w.text for w in rest} <= capitalised)
            if has(clause.words, "some") or (is_a_name and abs(place - order.place) == 1):
                return True
    return False
