"""Whispers and officer chat get no further than this, but for the commands in them."""

from msgspec.structs import replace

from companion.referee.commands.syntax import commands_in
from companion.referee.state.table import Table
from parsers.events import Chat, Forgery


def commands_of(chat: Chat, prefix: str) -> Chat | None:
    """Returns a private line with only its commands left in it, if it has any."""
    typed = [command.typed(prefix) for command in commands_in(chat.text, prefix, is_emote=False)]
    if not typed or isinstance(chat, Forgery):
        return None
    return replace(chat, text=typed[0] if len(typed) == 1 else " ".join(f"({each})" for each in typed), quote="")


def forget(chat: Chat, table: Table) -> None:
    """Blanks a private line once its commands have been obeyed. Whatever has kept the line has this very object."""
    table.last_emote = {person: text for person, text in table.last_emote.items() if text != chat.text}
    chat.text = ""
