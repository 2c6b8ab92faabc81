"""This joins the sentences that a fight says to the language in which it listens."""

from collections.abc import Mapping

from companion.referee.language.words import Language
from companion.referee.output.wording import Words


class HearingWords(Words):
    def __init__(self, sentences: Mapping[str, str], language: Language) -> None:
        super().__init__(sentences)
        self.language = language
