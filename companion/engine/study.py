"""A study says how some rules play: their card, the chance of each row, and how long a fight lasts."""

from collections.abc import Iterator
from contextlib import suppress
from tomllib import TOMLDecodeError
from typing import NamedTuple

import tomli_w
from msgspec import structs

from companion.engine.chances import ActionChances, chances, percent
from companion.engine.odds import odds_of
from companion.engine.trial import PLAYERS, Trial
from companion.referee.features import HostCalled
from companion.referee.phrases import Phrase
from companion.referee.state.record import Source
from companion.referee.state.terms import Ruleset, Terms
from companion.rulesets.rules_file.card import about_of, card_of
from companion.rulesets.rules_file.loading import RulesMistake, check_meaning, load
from companion.rulesets.rules_file.mistakes import Place
from companion.rulesets.rules_file.plain_words import joined
from companion.rulesets.rules_file.play.bout import FileBout
from companion.rulesets.rules_file.reading.section import table_in, tidy
from companion.rulesets.rules_file.system import label
from companion.store import rulesets
from companion.store.rulesets import Rulesets
from parsers.errors import BadInput

FIGHTS = 1000
PATIENCE = 1.5  # After this many seconds, fewer fights must do.
BASIS = "These chances are for fighters with the usual sheet, and for the host's usual figures."


class Study(NamedTuple):
    card: list[str]
    chances: list[ActionChances]
    length: list[str]

    def lines(self) -> Iterator[str]:
        yield from self.card
        for action in self.chances:
            yield from ("", heading_of(action))
            for row in action.rows:
                yield f"  {percent(row.share):>6}  {row.text}"
            if action.note:
                yield f"  {action.note}"
        if self.chances:
            yield from ("", BASIS)
        if self.length:
            yield from ("", *self.length)


def heading_of(action: ActionChances) -> str:
    name = action.action.capitalize()
    return f"{name}, from {action.drawn:,} random rolls" if action.drawn else name


def terms_for(name: str, text: str | None = None) -> Terms:
    """Selects some rules, with no roster. A text stands in for the saved file of that name. Raises `BadInput`."""
    known = Rulesets(rulesets.own_files(), [] if text is None else [Source(name, text)])
    ruleset = known.named(name)
    if text is not None:
        must_play_as_it_reads(ruleset, f"{name}.toml")
    return Terms(rulesets=known, words=known.words, language=known.language, rules=ruleset.rules.NAME)


def must_play_as_it_reads(ruleset: Ruleset, file: str) -> None:
    try:
        if ruleset.sources and not ruleset.extends:
            check_meaning(ruleset.sources[0].text)
    except RulesMistake as mistake:
        raise BadInput(f"{file}: {mistake}") from None


def place_of_mistake(name: str, text: str) -> Place:
    """Returns the keys that lead to the mistake in a text, or none if it is in no one place."""
    with suppress(TOMLDecodeError, RecursionError):
        table = {tidy(key): value for key, value in table_in(text).items()}
        try:
            if "extends" not in table:
                load(name, text)
                check_meaning(text)
        except RulesMistake as mistake:
            return mistake.place
        # Each of these lines can stand alone in house rules, and all rules files have the same sentences.
        for part in ("rules", "sheet", "options", "wording") if "extends" in table else ("wording",):
            for key, value in table[part].items() if isinstance(table.get(part), dict) else ():
                try:
                    terms_for(name, tomli_w.dumps({"extends": table.get("extends", "host-d20"), part: {key: value}}))
                except BadInput:
                    return part, tidy(key)
    return ()


def about(terms: Terms) -> str:
    """Returns an About line that is true of the selected rules."""
    assert terms.selected
    rules, base = terms.selected.rules, terms.selected.extends
    return about_of(rules) if issubclass(rules, FileBout) and not base else f"House rules for {base}."


def card(terms: Terms) -> list[str]:
    """Puts the selected rules in words. Those that are no rules file have one sentence, and their house rules."""
    ruleset = terms.selected
    assert ruleset
    if lines := card_of(ruleset.rules):
        return lines
    lines = [ruleset.words.text(Phrase("about"))]
    if ruleset.extends:
        base = terms.rulesets[ruleset.extends]
        lines.append(f"The usual rules: {base.words.text(Phrase('about'))}")
        usual = structs.asdict(base.rules.HOUSE) | structs.asdict(base.rules.usual_sheet())
        own = structs.asdict(ruleset.rules.HOUSE) | structs.asdict(ruleset.rules.usual_sheet())
        if changed := [f"{label(key)} is {value}" for key, value in own.items() if value != usual[key]]:
            lines.append(f"At this table, {joined(changed)}.")
    return list(dict.fromkeys(lines))


def study(terms: Terms) -> Study:
    """Studies the selected rules, which takes a second or two."""
    assert terms.selected
    rules = terms.selected.rules
    return Study(card(terms), chances(rules) if issubclass(rules, FileBout) else [], _length(terms))


def _length(terms: Terms) -> list[str]:
    trial = Trial(terms)
    if trial.fight is None:  # A roll board has no length.
        return []
    fight = f"{' against '.join(PLAYERS)}, both with the usual sheet"
    if issubclass(trial.rules, HostCalled):
        fight = f"{joined(PLAYERS)} against one NPC, all with the usual sheet, as the host makes each call in turn"
    try:
        found = odds_of(trial.fight, FIGHTS, PATIENCE)
    except BadInput:
        return ["How long a fight lasts depends on the sheets, or on what players choose. Play a trial fight to see."]
    if found.unfinished > 0.9:
        return ["With plain actions alone, a fight goes on until the host ends it."]
    short, usual, long = found.rounds
    results = [f"{side} {share:.0%}" for side, share in found.wins.items()]
    results += [f"nobody {found.undecided:.0%}"] if found.undecided else []
    return [
        f"A fight lasts about {usual} {'round' if usual == 1 else 'rounds'} and {found.rolls:.0f} rolls. "
        f"Four in five last {short} to {long} rounds.",
        f"Who wins: {'; '.join(results)}, give or take {max(found.margin, 0.01):.0%}.",
        f"That is from {found.fights:,} fights of {fight}. Everyone takes the plainest action.",
    ]
