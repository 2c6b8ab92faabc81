"""`rollref demo` plays the game's part, and writes a made-up fight into a log that is really followed."""

import sys
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

import click

from companion.cli import shared, terminal
from companion.cli.choices import checked_terms
from companion.desktop.screen import has_screen
from companion.engine.news import News, Ready
from companion.engine.session import Session
from companion.engine.trial import SECONDS_APART, short_fight
from companion.referee.output.notices import Posted
from companion.store import languages
from companion.store.settings import Settings
from companion.store.wording import package_of
from parsers.errors import unknown
from parsers.events import MARK, Roll

PACE = 1.5  # seconds between lines, for someone who is watching
LINES = 18  # A made-up fight has no more than this many.


@click.command()
@click.option("--rules", metavar="RULESET", default="hits", help="The ruleset to play.")
@shared.language
@shared.headless
def demo(rules: str, language: str | None, headless: bool) -> None:
    """Referee a short made-up fight."""
    script, language = _script(rules), language or "en"
    languages.load(language.lower())
    on_screen = not headless and has_screen()
    with TemporaryDirectory(prefix="rollref-demo-") as folder:
        game = _Game(
            Path(folder, "WoWChatLog.txt"), script, PACE if on_screen else PACE / 3 if sys.stdout.isatty() else 0
        )
        settings = Settings(log=str(game.log), profile="wow", rules=rules, language=language)
        if on_screen:
            from companion.desktop import app

            print("Watch the overlay at the top right of your screen. Each ruling is on your clipboard too.\n")
            app.run(settings, game.tell, saves=False, alongside=game.play)
        else:
            session = Session(settings, game.tell, saves=False)
            Thread(target=game.play, args=[session.stop], daemon=True).start()
            session.run()


def _script(rules: str) -> list[str]:
    """A ruleset in Python comes with its demo, and one on the shelf may. Under any other, a fight is made up."""
    terms = checked_terms(Settings(rules=rules), {"rules": rules})
    if terms.selected is None:
        raise unknown("ruleset", rules, terms.rulesets)
    on_shelf = files("companion.rulesets").joinpath("shelf", f"{terms.rules}.txt")
    for script in (files(package_of(terms.selected.rules)).joinpath("demo.txt"), on_shelf):
        if script.is_file():
            return script.read_text("utf-8").splitlines()
    lines = []
    for event in short_fight(terms, LINES):
        if isinstance(event, Roll):
            lines += [f"{event.who} rolls {face} ({event.low}-{event.high})" for face in event.dice]
        else:
            lines.append(f"{event.who} says: {event.text}")
    return lines


class _Game:
    def __init__(self, log: Path, script: list[str], pace: float) -> None:
        self.log = log
        self._script = script
        self._pace = pace
        self._caught_up = Event()
        log.touch()

    def tell(self, news: list[News]) -> None:
        terminal.as_text([item for item in news if not isinstance(item, Ready)])
        if any(isinstance(item, Ready | Posted) for item in news):
            self._caught_up.set()

    def play(self, stop: Callable[[], None]) -> None:
        self._caught_up.wait()
        began = datetime.now()
        for number, line in enumerate(self._script):
            self._caught_up.clear()
            print(f"> {line}", flush=True)
            stamp = f"{began + timedelta(seconds=number * SECONDS_APART):%m/%d %H:%M:%S}.000"
            # A line with the mark changes nothing and is echoed back, which keeps the printing in order.
            with self.log.open("a", encoding="utf-8") as log:
                log.write(f"{stamp}  {line}\n{stamp}  Demo says: {MARK}\n")
            self._caught_up.wait()
            time.sleep(self._pace)
        time.sleep(self._pace * 2)
        stop()
