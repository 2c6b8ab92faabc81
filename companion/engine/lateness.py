"""Some games write their log in large blocks, so that many minutes of play land at once."""

from collections import Counter

from companion.follow.pieces import Piece
from companion.referee import lines
from companion.referee.notices import Notice, Paste
from companion.referee.prompts import prompt
from companion.referee.table import Table
from parsers.profile import Profile

A_BLOCK = 40_000  # bytes
PADDED = 20  # of the addon's lines in a block, which it has then forced out on time
MANY = 3  # things to paste from one fight


def is_late(piece: Piece, profile: Profile) -> bool:
    addon = profile.addon
    return bool(addon and len(piece.data) > A_BLOCK and piece.data.count(addon.literal.encode()) < PADDED)


def warning(idle: float) -> str:
    age = f"{idle / 60:.0f} min" if idle < 7200 else "hours"
    return f"The game writes its log late, in blocks: the last line is {age} old."


def summed_up(notices: list[Notice], table: Table) -> list[Notice]:
    """Where many rounds of a fight have come at once, one line says where it now stands."""
    if len(notices) < MANY:
        return notices
    counts = Counter(notice.fight for notice in notices if isinstance(notice, Paste) and not notice.restates)
    fights = {n: table.fights[n] for n, count in counts.items() if count >= MANY and n in table.fights and n}
    kept = [notice for notice in notices if not (isinstance(notice, Paste) and notice.fight in fights)]
    for number, fight in fights.items():
        bout = fight.bout
        said = [bout.word("caught_up", round=bout.round), *bout.status(), *[bout.result] * bout.over]
        kept.append(Paste(number, lines.fit(said, table.game, prompt(fight.wait, fight.setup)), bout.over))
    return kept
