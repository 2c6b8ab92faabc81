"""This is the one place where words are made. A user's wording can therefore replace every word that is pasted."""

from collections.abc import Callable, Iterable, Mapping
from string import Formatter

from companion.referee.phrases import Listed, Phrase, Text

# These blanks hold a term of the rules, such as "heal" or "armour", for which a language may have its own word.
TERM_BLANKS = frozenset({"term", "action", "status", "figure", "key", "rest", "stated", "verb", "was", "now", "words"})


class Plurals(Formatter):
    """This fills in a sentence that has a word in several forms, as in "{count} {count:round|rounds}"."""

    def __init__(self, rule: Callable[[int], int] = lambda count: count != 1) -> None:
        self._rule = rule

    def format_field(self, value: object, format_spec: str) -> str:
        if "|" not in format_spec:
            return format(value, format_spec)
        forms = format_spec.split("|")
        return forms[min(self._rule(abs(value)), len(forms) - 1) if isinstance(value, int) else -1]


class Words:
    """These are the sentences of the referee and of one ruleset, by key."""

    def __init__(
        self, sentences: Mapping[str, str], terms: Mapping[str, str] | None = None, plurals: Plurals | None = None
    ) -> None:
        self.sentences, self.terms = sentences, terms or {}
        self._plurals = plurals or Plurals()

    def text(self, said: Text) -> str:
        if type(said) is Phrase:
            words = self._filled_in(said)
            if said.used_as:
                return words[:1].upper() + words[1:] if said.used_as == "heading" else words.rstrip(".")
            return words
        if type(said) is Listed:
            return self.sentences[said.between].join(map(self.text, said.items))
        return str(said)

    def _filled_in(self, said: Phrase) -> str:
        sentence, blanks = self.sentences.get(said.key), dict(said.blanks)
        if sentence is None:  # A ruleset from another package may leave it out, and its key is better than a fault.
            return " ".join([said.key.replace("_", " "), *map(self.text, blanks.values())])
        for name, value in said.blanks:
            if type(value) is Phrase or type(value) is Listed:
                blanks[name] = self.text(value)
                if name == "health" and type(value) is Phrase and not value.blanks:  # It is secret, as in "bloodied".
                    sentence = sentence.replace(self.sentences["so_much_left"], "{health}")
        for name in TERM_BLANKS.intersection(blanks) if self.terms else ():
            blanks[name] = self.terms.get(str(blanks[name]), str(blanks[name]))
        return self._plurals.vformat(sentence, (), blanks) if "|" in sentence else sentence.format_map(blanks)

    def sentences_of(self, said: Iterable[Text]) -> list[str]:
        """Words each sentence. One with line breaks counts as several, and one that comes to nothing is left out."""
        return [line for each in said for line in self.text(each).splitlines() if line.strip()]
