"""The attack and defence posts, filled in."""

from companion.referee.moves import Words
from companion.rulesets.d20grid.unit import Answer, Turn, Unit


def attack(unit: Unit, turn: Turn, words: Words) -> list[str]:
    weapons = unit.sheet.weapons
    ammo = [f"{name} {left}" for name in weapons if (left := unit.ammo(name)) is not None]
    figures = {name: "/".join(str(n or "-") for n in (w.dmg, w.rng, w.rds, w.amm)) for name, w in weapons.items()}
    dealt = [shot.dealt for shot in turn.shots]
    return _filled(
        words["attack_post"],
        name=unit.name,
        health=unit.health,
        used=f"{turn.used}/{unit.act}",
        start=turn.start or "-",
        end=unit.at or "-",
        attacks=", ".join(f"{shot.aimed_at} ({shot.name})" for shot in turn.shots) or "-",
        bonus=f"{unit.atk:+}",
        totals="/".join(str(shot.total) for shot in turn.shots if shot.roll) or "-",
        damage=f"{'+'.join(map(str, dealt))}={sum(dealt)}" if len(dealt) > 1 else sum(dealt),
        ammo=", ".join(ammo) or "-",
        weapons=", ".join(f"{name} - {shown}" for name, shown in figures.items()),
    )


def defence(unit: Unit, answer: Answer, words: Words) -> list[str]:
    return _filled(
        words["defence_post"],
        name=unit.name,
        before=f"{answer.hp_before}/{unit.max_hp}",
        bonus=f"{unit.defence:+}",
        totals="/".join(map(str, answer.totals)),
        hits=answer.hits,
        lost=answer.lost,
        after=f"{answer.hp_before - answer.lost}/{unit.max_hp}",
    )


def _filled(template: str, **fields: object) -> list[str]:
    return template.format_map(fields).strip().splitlines()
