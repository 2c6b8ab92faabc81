"""What a host gives an auditor besides the log: the console's actions, and the terms that they were taken under."""

from pathlib import Path

from companion.engine.engine import Engine
from companion.store import files
from companion.store.journal import VERSION, Carried, Export


def export_of(engine: Engine) -> Export:
    settings, table = engine.settings, engine.referee and engine.referee.table
    carried = Carried(
        rules=engine.terms.rules or "",
        me=(table and table.owner) or "",
        prefix=settings.prefix,
        also_heard=settings.also_heard,
        roster=files.read(Path(settings.roster)) if settings.roster else {},
        house_rules={name: files.read(Path(r.FILE)) for name, r in engine.terms.rulesets.items() if r.FILE},
    )
    return Export(VERSION, [*engine.docket.placed.values()], [*engine.ledger.used.values()], carried)
