"""These lines stand under the overlay's fights. They say what is on the clipboard, and which keys would help."""

import time
from collections.abc import Mapping

from companion.desktop import duels, hosting
from companion.desktop.paste_queue import PasteQueue
from companion.desktop.texts import tr
from companion.engine.news import Snapshot

Keys = Mapping[str, str]  # These are the hotkeys that work, by the name of their setting.


def hints_at(snapshot: Snapshot, pastes: PasteQueue, keys: Keys) -> list[str]:
    event = hosting.choices_at(snapshot.table)
    duel = "" if event.accept else _of_duel(duels.choices_at(snapshot.table), keys)
    return list(filter(None, [_of_event(event, keys), _of_clipboard(pastes, keys), duel, lateness(snapshot)]))


def lateness(snapshot: Snapshot) -> str:
    if not snapshot.late:
        return ""
    minutes = max(0, time.time() - snapshot.written) / 60
    age = tr("{count} min", count=round(minutes)) if minutes < 120 else tr("hours")
    return tr("The game writes its log late, in blocks: the last line is {age} old.", age=age)


def name_of_log(snapshot: Snapshot) -> str:
    followed = snapshot.file or snapshot.log
    return followed.name if followed else ""


def _of_clipboard(pastes: PasteQueue, keys: Keys) -> str:
    if not pastes.is_loaded:
        return ""
    others, key = len(pastes.waiting_fights) - 1, keys.get("next_key")
    if others > 0 and key:
        return tr("On your clipboard. {key} loads {count} more.", key=key, count=others)
    if more := len(pastes.to_paste) - 1:
        return tr("On your clipboard, with {count} more to follow.", count=more)
    return tr("On your clipboard, ready to paste.")


def _of_event(event: hosting.HostChoices, keys: Keys) -> str:
    yes, no, go_on = keys.get("accept_key"), keys.get("not_a_fight_key"), keys.get("go_on_key")
    if event.accept:
        return tr("Yes: {yes}. No: {no}.", yes=yes, no=no) if yes and no else tr("Answer in the console.")
    if event.take_all and yes:
        return tr("{key} takes the guesses.", key=yes)
    if event.close_round and go_on and event.fight and any(each.rolled for each in event.fight.fighters):
        return tr("{key} closes the round.", key=go_on)
    return ""


def _of_duel(duel: duels.DuelChoices, keys: Keys) -> str:
    yes, no, another = keys.get("accept_key"), keys.get("not_a_fight_key"), keys.get("duel_key", tr("See the tray"))
    hints = []
    if duel.likeliest and yes:
        hints.append(tr("If so: {key}.", key=yes))
    elif duel.accept and yes and no:
        hints.append(tr("Paste it to accept, or {yes}. Not a fight: {no}.", yes=yes, no=no))
    elif duel.accept:
        hints.append(tr("Paste it to accept."))
    if duel.rivals and duel.can_start:
        instead = tr("Or a duel with {name}? {key}.", name=duel.rivals[0], key=another)
        hints.append(instead if duel.accept else tr("A duel with {name}? {key}.", name=duel.rivals[0], key=another))
    return " ".join(hints)
