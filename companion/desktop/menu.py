"""This lists what the tray's menu offers just now."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from companion.desktop import autostart, choosers, duels, hints
from companion.desktop.link import Link
from companion.desktop.offers import SEPARATOR, Offer
from companion.desktop.paste_queue import Draft
from companion.desktop.texts import tr
from companion.engine.terms import rulesets_of
from companion.referee.state.actions import MakeHost
from companion.store import catalogue

if TYPE_CHECKING:
    from companion.desktop.daemon import Daemon

PREVIEW = 40  # A draft is shown by this many letters.
MOST_LOGS = 12


def offers(daemon: "Daemon") -> Iterator[Offer]:
    for section in (_copying, _duelling, _following, _program):
        yield from section(daemon)
        yield SEPARATOR  # A menu drops one that has nothing after it.


def _copying(daemon: "Daemon") -> Iterator[Offer]:
    pastes, table = daemon.pastes, daemon.link.snapshot.table
    yield Offer(tr("Copy the last ruling"), pastes.copy_latest if pastes.has_ruling else None)
    if waiting := len(pastes.waiting_fights):
        yield Offer(tr("Copy an unposted line ({count})", count=waiting), pastes.copy_next)
    boards = sorted((fight for fight in (*table.fights, *table.boards) if fight.board), key=lambda board: board.at)
    if boards and boards[-1].status_lines:
        yield Offer(tr("Copy the roll board"), partial(pastes.copy, boards[-1].status_lines))
    yield Offer(tr("Copy an invitation"), daemon.copy_invitation)
    if drafts := [Offer(_preview(draft), partial(pastes.copy_draft, draft)) for draft in reversed(pastes.drafts)]:
        yield _submenu(tr("Get back what I copied"), drafts)


def _duelling(daemon: "Daemon") -> Iterator[Offer]:
    link = daemon.link
    duel = duels.choices_at(link.snapshot.table)
    if duel.leader:
        make_host = partial(link.do, MakeHost(person=duel.leader))
        yield Offer(tr("Let {name}, who leads the group, host", name=duel.leader), make_host)
    if duel.accept and duel.not_a_fight:
        accept = tr("Accept the duel with {name}", name=duel.opponent) if duel.opponent else tr("Accept the duel")
        yield Offer(accept, partial(link.do, duel.accept))
        yield Offer(tr("Not a fight"), partial(link.do, duel.not_a_fight))
    if duel.can_start:
        for name in duel.rivals:
            yield Offer(tr("My opponent is {name}", name=name), partial(duels.start, link, name))
        others = [Offer(name, partial(duels.start, link, name)) for name in duel.others]
        yield _submenu(tr("Duel"), [*others, SEPARATOR, Offer(tr("Someone else…"), partial(duels.ask_whom, link))])
    if duel.they_yield and duel.i_yield:
        they_yield = tr("{name} yields", name=duel.opponent) if duel.opponent else tr("They yield")
        yield Offer(they_yield, partial(link.do, duel.they_yield))
        yield Offer(tr("I yield"), partial(link.do, duel.i_yield))


def _following(daemon: "Daemon") -> Iterator[Offer]:
    link, snapshot = daemon.link, daemon.link.snapshot
    settings, terms = snapshot.settings, snapshot.terms
    if late := hints.lateness(snapshot):
        yield Offer(late)
        yield Offer(tr("Install the addon that mends this"), partial(choosers.install_addon, link, link.note))
    yield Offer(tr("Referee copied chat"), daemon.referee_copied_chat)
    yield _submenu(tr("Log: {name}", name=hints.name_of_log(snapshot) or tr("none yet")), _logs(link))
    groups = catalogue.grouped(rulesets_of(terms), snapshot.profile)
    title = tr("Rules: {name}", name=Path(settings.rules).stem or tr("none"))
    yield _submenu(title, _rules(link, groups, "rules", settings.rules))
    if terms.duel_rules and terms.duel_rules != terms.rules:  # The other rules are an event's.
        for_duels = [group for group in groups if group.title != catalogue.EVENTS]
        title = tr("My own duels: {name}", name=terms.duel_rules)
        yield _submenu(title, _rules(link, for_duels, "duel_rules", terms.duel_rules))
    me = tr("I am {name}…", name=settings.me) if settings.me else tr("My character…")
    yield Offer(me, partial(choosers.character, link))
    if settings.roster:
        yield Offer(tr("Roster: {name}…", name=Path(settings.roster).name), partial(choosers.roster, link))
        yield Offer(tr("Use no roster"), partial(link.change, roster=""))
    else:
        yield Offer(tr("Choose a roster…"), partial(choosers.roster, link))


def _logs(link: Link) -> Iterator[Offer]:
    titles = {"": tr("Whichever was written last")}
    for found in link.snapshot.found[:MOST_LOGS]:
        titles[str(found.target)] = f"{found.profile.title}: {(found.newest or found.target).name}"
    for log, title in titles.items():
        follow = partial(link.change, log=log, profile="")
        yield Offer(title, follow, ticked=log == link.snapshot.settings.log, radio=True)
    yield SEPARATOR
    yield Offer(tr("Choose a file…"), partial(choosers.log, link))
    yield Offer(tr("Choose a folder…"), partial(choosers.log, link, folder=True))


def _rules(link: Link, groups: list[catalogue.Group], setting: str, chosen: str) -> Iterator[Offer]:
    """There is a submenu for each thing that a player may want."""

    def offer(entry: catalogue.Entry) -> Offer:
        use = partial(link.change, None, **{setting: entry.name})
        return Offer(entry.label, use, ticked=entry.name == chosen.lower(), radio=True)

    for group in groups:
        yield _submenu(tr(group.title), map(offer, group.entries))
    yield SEPARATOR
    yield Offer(tr(catalogue.SUGGESTED))


def _program(daemon: "Daemon") -> Iterator[Offer]:
    yield Offer(tr("Host console"), daemon.open_console, urgent=True)
    yield Offer(tr("Audit a log…"), daemon.audit)
    show = Offer(tr("Show it"), daemon.toggle_overlay, ticked=not daemon.hides_overlay)
    move = Offer(tr("Move and size it"), daemon.overlay.toggle_lock, ticked=daemon.overlay.unlocked)
    yield _submenu(tr("Overlay"), [show, move])
    yield Offer(tr("Set up…"), daemon.welcome)
    starts = autostart.is_on()
    yield Offer(tr("Start with my computer"), partial(autostart.turn, not starts), ticked=starts)
    yield Offer(tr("Pause"), daemon.toggle_pause, ticked=daemon.pastes.paused)
    yield Offer(tr("Quit"), QApplication.exit)


def _submenu(label: str, offers: Iterable[Offer]) -> Offer:
    return Offer(label, more=list(offers).copy)


def _preview(draft: Draft) -> str:
    text = " ".join(draft.text[: 5 * PREVIEW].split()) or tr("(a picture or a file)")
    return text if len(text) <= PREVIEW else f"{text[:PREVIEW]}…"
