"""Whispers and officer chat get no further than this, but for the commands in them."""

from msgspec.structs import replace

from companion.referee.syntax import commands_in
from parsers.events import Chat, Forgery


def commands_of(chat: Chat, prefix: str) -> Chat | None:
    """Returns a private line with only its commands left in it, if it has any."""
    typed = [command.typed(prefix) for command in commands_in(chat.text, prefix, is_emote=False)]
    if not typed or isinstance(chat, Forgery):
        return None
    return replace(chat, text=typed[0] if len(typed) == 1 else " ".join(f"({each})" for each in typed), quote="")
