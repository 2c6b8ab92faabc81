"""`rollref watch`, and `rollref` by itself."""

import sys
from contextlib import suppress
from pathlib import Path

from companion.cli import choices, terminal
from companion.desktop.screen import has_screen
from companion.engine.engine import Engine
from companion.engine.live import Live
from parsers.errors import BadInput


def tray() -> None:
    settings = choices.saved()
    if not has_screen():
        raise BadInput("There is no desktop to show a tray on. In a terminal, use: rollref watch LOG --headless")
    from companion.desktop import app

    app.run_once(settings)


def watch(
    log: Path, given: dict[str, str | None], *, from_start: bool, poll: bool, headless: bool, as_json: bool
) -> None:
    settings = choices.for_log(log, given, auditing=False)
    engine = Engine(settings)
    engine.check_log()
    front = terminal.as_json if as_json else terminal.as_text
    if not headless and has_screen():
        from companion.desktop import app

        app.run(settings, front, poll=poll, from_start=from_start)
        return
    if not headless:
        print("rollref: There is no desktop, so rulings are only printed.", file=sys.stderr)
    with suppress(KeyboardInterrupt):
        Live(engine, poll, from_start).run(front)
