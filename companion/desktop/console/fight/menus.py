"""These are the menus at the top of the page: how to end a fight, and the things that are seldom needed."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from companion.desktop import choosers
from companion.desktop.background import in_background
from companion.desktop.console.asking import Asking, ask_line
from companion.desktop.console.fight.fighter_offers import in_brief, sides_of
from companion.desktop.console.page import Page
from companion.desktop.offers import SEPARATOR, Offer
from companion.desktop.widgets import choice
from companion.engine.addon import contents
from companion.engine.exporting import export_of
from companion.referee import names
from companion.referee.output.views import FightView, invitation
from companion.referee.state import actions
from companion.store import exports

_ENDINGS: dict[actions.Ending, str] = {"flees": "They flee", "yields": "They yield", "wins": "They win"}


def endings(page: Page, fight: FightView) -> Iterator[Offer]:
    for side, fighters in reversed(sides_of(fight).items()):
        yield Offer(in_brief([fighter.name for fighter in fighters]))
        for how, label in _ENDINGS.items():
            yield Offer(label, partial(page.do, actions.End(fight=fight.id, how=how, side=side)))
        yield SEPARATOR
    yield Offer("Close it with no winner", partial(page.do, actions.End(fight=fight.id)))


def rests(page: Page, rules: str) -> Iterator[Offer]:
    yield Offer("Rest everyone", partial(page.do, actions.Rest()))
    rulesets = page.link.snapshot.terms.rulesets
    kinds = getattr(rulesets[rules].rules, "RESTS", ()) if rules in rulesets else ()
    for kind in kinds:
        yield Offer(f"Call the rules' {kind.replace('_', ' ')}", partial(page.do, actions.Rest(kind=kind, rules=rules)))


def others(page: Page, fight: FightView | None) -> Iterator[Offer]:
    table = page.link.snapshot.table
    yield Offer("Copy an invitation", partial(_invite, page, fight))
    if (game := page.link.snapshot.game) and game.frames:
        yield Offer("Save the players' addon…", partial(_save_addon, page))
    if fight and fight.board:
        yield Offer("What wins this board", more=partial(_ways_to_win, page, fight.id))
    yield Offer("What wins the next roll board", more=partial(_ways_to_win, page, ""))
    if table.owner:
        yield Offer("I am duelling…", partial(_ask_for_rival, page))
    yield SEPARATOR
    yield from rests(page, fight.rules if fight else "")
    if table.in_adventure:
        yield Offer("End the adventure", partial(page.do, actions.EndAdventure()))
    else:
        yield Offer("Begin an adventure", partial(page.do, actions.BeginAdventure()))
    yield SEPARATOR
    yield Offer("Export actions…", partial(_ask_where_to_export, page))


def export(page: Page, file: Path) -> None:
    def write(made: exports.Export | None) -> None:
        if made is None:
            page.refused("Choose a log first.")
            return
        saved = f"Saved {file.name}. Send it with your log."
        in_background(page, partial(exports.write, file, made), lambda _: page.told.emit(saved, "good"), page.refused)

    page.link.ask(lambda session: export_of(session.live, session.settings) if session.live else None, write)


def _ask_where_to_export(page: Page) -> None:
    if file := choosers.to_save("Export the console's actions, for an audit of this log", "actions.json"):
        export(page, file)


def _save_addon(page: Page) -> None:
    if file := choosers.to_save("Save the addon that shows players the fight", contents.ZIP):
        saved = f"Saved {file.name}. Players unzip it into the game's Interface/AddOns folder."
        in_background(page, partial(contents.save_zip, file), lambda _: page.told.emit(saved, "good"), page.refused)


def _invite(page: Page, fight: FightView | None) -> None:
    terms, game = page.link.snapshot.terms, page.link.snapshot.game
    if game is None:
        page.refused("Say something in the game first, so that rollref knows its roll command.")
        return
    in_use = terms.rulesets.get(fight.rules) if fight and not fight.over else None
    page.link.copy_wanted.emit(invitation(in_use or terms.selected or terms.rulesets["hits"], game))


def _ways_to_win(page: Page, board: str) -> Iterator[Offer]:
    def setting(**options: str) -> actions.SetBoard:
        return actions.SetBoard(options=options, board=board)

    def ask() -> None:
        ask_line(page, "The nearest roll wins", "Nearest to", lambda typed: setting(wins="nearest", to=typed))

    yield Offer("The highest", partial(page.do, setting(wins="highest")))
    yield Offer("The lowest", partial(page.do, setting(wins="lowest")))
    yield Offer("The nearest to a number…", ask)


def _ask_for_rival(page: Page) -> None:
    table = page.link.snapshot.table
    people = [name for name in dict.fromkeys([*table.rivals, *table.about]) if name != table.owner]
    rival = choice(people, table.rivals[0] if table.rivals else "", editable=True)
    question = "Whom are you fighting? The rolls that you two have made count."
    Asking(page, question, {"Name": rival}, lambda: actions.DuelWith(name=names.checked(rival.currentText())))
