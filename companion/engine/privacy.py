"""Whispers and officer chat get no further than this, but for the commands in them."""

from msgspec.structs import replace

from companion.referee.language.mentions import commands_meant
from companion.referee.state.terms import Terms
from parsers.events import Chat, Forgery


def commands_of(chat: Chat, terms: Terms) -> Chat | None:
    """Returns a private line with only its commands left in it, if it has any."""
    commands = commands_meant(chat.text, terms.prefix, False, terms.language)
    typed = [command.typed(terms.prefix) for command in commands]
    if not typed or isinstance(chat, Forgery):
        return None
    return replace(chat, text=typed[0] if len(typed) == 1 else " ".join(f"({each})" for each in typed), quote="")
