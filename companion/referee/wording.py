"""This is the one place where words are made. A user's wording can therefore replace every word that is pasted."""

from collections.abc import Iterable, Mapping

from companion.referee.phrases import Listed, Phrase, Text


class Words:
    """These are the sentences of the referee and of one ruleset, by key."""

    def __init__(self, sentences: Mapping[str, str]) -> None:
        self.sentences = sentences

    def text(self, said: Text) -> str:
        if type(said) is Phrase:
            if said.used_as:
                words = self.text(Phrase(said.key, said.blanks))
                return words[:1].upper() + words[1:] if said.used_as == "heading" else words.rstrip(".")
            # A ruleset from another package may leave a sentence out, and its key is then better than a fault.
            sentence = self.sentences.get(said.key)
            if sentence is None:
                return " ".join([said.key.replace("_", " "), *(self.text(value) for _, value in said.blanks)])
            if not said.blanks:
                return sentence.format()
            for name, value in said.blanks:
                if name == "health" and type(value) is Phrase and not value.blanks:  # It is secret, as in "bloodied".
                    sentence = sentence.replace(self.sentences["so_much_left"], "{health}")
            blanks = {name: self.text(value) if type(value) in _NESTED else value for name, value in said.blanks}
            return sentence.format_map(blanks)
        if type(said) is Listed:
            return self.sentences[said.between].join(map(self.text, said.items))
        return str(said)

    def sentences_of(self, said: Iterable[Text]) -> list[str]:
        """Words each sentence. One with line breaks counts as several, and one that comes to nothing is left out."""
        return [line for each in said for line in self.text(each).splitlines() if line.strip()]


_NESTED = (Phrase, Listed)
