"""What a player sees is shown in the table's language. The console's own texts stay English."""

from companion.referee.language.words import Language
from companion.store import languages

_language = languages.load(languages.ENGLISH)


def show_in(language: Language) -> None:
    global _language
    _language = language


def language() -> Language:
    return _language


def tr(english: str, /, **blanks: object) -> str:
    return _language.tr(english, **blanks)
