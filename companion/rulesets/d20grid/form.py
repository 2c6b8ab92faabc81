"""This reads the post in which a player gives their unit, on one line or many, and lists what it cannot read."""

import re
from itertools import groupby
from typing import Any

from companion.referee.figures import FORM_NAME, FORM_UNREAD
from companion.referee.kit.forms import Labelled, labelled_numbers, leftovers, without
from companion.rulesets.d20grid import labels

ARENAS = {"land": "land", "lba": "land", "water": "water", "wba": "water", "space": "space", "sba": "space"}
_ARENA = rf"(?i)\b(?:under)?({'|'.join(ARENAS)})\b"
_STATS = "hp|spd|speed|act|actions|action|atk|attack|def|defence|defense"
_HEADINGS = "name|pilot|newtype|cruiser|starting|weapons|advantages|disadvantages|modifiers"
WORDS = frozenset(f"{_STATS}|{_HEADINGS}".split("|"))
_KEYS = {"speed": "spd", "action": "act", "actions": "act", "attack": "atk", "defence": "def", "defense": "def"}
_FIGURES = r"(?i)(\d{1,5})\s*/\s*(\d{1,5})\s*/\s*(\d{1,5})(?:[ \t]*/[ \t]*(?:(\d{1,5})|-+|∞|inf\w*|unl\w*|n/a)?)?"
_WORDED_FIGURES = (
    r"(?i)\(?\b(?:dmg|damage):? ?(\d{1,5}),? (?:rng|range):? ?(\d{1,5}),? (?:rds|radius):? ?(\d)"
    r"(?:,? amm?o?:? ?(\d{1,5}))?\)?"
)
_LEGEND = r"(?i)\((?:atk|dmg)\W+rng\W+rds\W+ammo?\)"
_RELOAD = (
    r"(?i)[ \t,;-]*\(?(?:reload(?:s|ing)?(?: (?:takes|costs|in|time))?:? (\d{1,2})(?: act(?:ion)?s?)?"
    r"|(?:takes )?(\d{1,2})[ -]act(?:ion)?s? (?:to |per )?reload)\b(?! ?(?:turn|round))\.?\)?"
)
# A weapon's note is in brackets, or else it starts with a small letter or a sign, and runs to the end of the line.
_NOTE = r"[ \t]*\([^()]*\)|[ \t,]+(?:- )?(?!(?:hp|spd|act|atk|def)\b)[a-z+][^\n/]*(?=\n|$)"
_CONDITION = r"(?i)\b(?:vs|versus|against|when|while|if|only|unless|per|once|after|during|at|with)\b"
_SOURCE = r"(?i)\([^()\d]*\)|\b(?:from|for|due to)\b[^,;\n\d+-]*"
_FILLER = r"(?i)\b(?:in|on|or|and|the|to|a|gets|gains|bonus|penalty|arenas?|based|always|none|n/a)\b"
_NO_PILOT = r"(?i)\b(?:not|non|no)[- ](?:an? )?(?:artificial(?: newtype)?|newtype|ant|nt)\b"
_PLAIN_PILOT = r"(?i)\b(?:none|no|nope|n/?a|nil|old ?type|normal|human|regular|yes|bonus(?:es)?|i am|an?)\b"


def weapon(text: str) -> dict[str, str]:
    """Reads damage, range, radius and ammo, as in `12/6/1/2`."""
    found = re.fullmatch(_FIGURES, text.strip())
    if found is None:
        return {}
    figures = {"dmg": found[1], "rng": found[2], "rds": found[3]}
    if found[4] and int(found[4]):
        figures["amm"] = found[4]
    return figures


def sheet(text: str) -> dict[str, Any]:
    form = _Form()
    text = re.sub(_WORDED_FIGURES, lambda found: "/".join(figure or "-" for figure in found.groups()), text)
    for part in labels.split(re.sub(_LEGEND, "", text)):
        form.read_part(part.label, part.body)
    if form.unread and form.figures:
        form.figures[FORM_UNREAD] = form.unread
    return form.figures


class _Form:
    def __init__(self) -> None:
        self.figures: dict[str, Any] = {}
        self.unread: list[str] = []

    def read_part(self, label: str, body: str) -> None:
        """A label owns its own line. The lines after it can hold the unit's stats and weapons."""
        line, _, rest = body.partition("\n")
        if label in ("name", "unit"):
            end = min([each.start for each in _stats_in(line)], default=len(line))
            if label == "unit" and re.search(_FIGURES, line[:end]):
                end = 0
            if label == "name" and line[:end].strip(" \t\r,"):
                self.figures[FORM_NAME] = line[:end].strip(" \t\r,")
            self._read_unit(body[end:], may_be_name=label == "unit" and not line.strip())
        elif label == "pilot":
            self._read_pilot(line)
            self._read_unit(rest)
        elif label in ("starting position", "moved to"):
            if at := re.match(r"[^\w\n]*([A-Za-z])[ -]?(\d\d?)\b", body):
                self.figures["at"] = at[1] + at[2]
            self._read_unit(body[at.end() :] if at else body)
        elif label in ("advantages", "disadvantages", "modifiers"):
            lines = rest.split("\n")
            while lines and (re.search(_ARENA, lines[0]) or re.match(r"\W*[+-]\d", lines[0])):
                line += f";{lines.pop(0)}"
            for clause in line.split(";"):
                self._read_edges(clause, label)
            self._read_unit("\n".join(lines))
        elif label in ("", "weapons"):
            self._read_unit(body)
        elif label == "hp":
            self._read_unit(f"HP:{body}")
        elif label == "initiative":
            self._read_unit(rest)  # Only a real roll gives the initiative.
        # The other labels tell what happened in one turn, and give no figure of the sheet.

    def _read_unit(self, text: str, may_be_name: bool = False) -> None:
        """Reads weapons and stats. A stat that has been given already is not changed by a later mention."""
        text = self._take_weapons(text)
        taken = []
        for stat in _stats_in(text):
            if _key(stat) not in self.figures:
                self.figures[_key(stat)] = stat.number
                taken.append(stat)
        left = leftovers(re.sub(r"(?i)\bstats\b|https?://\S+", "", without(text, taken)))
        self.unread += left[1:] if may_be_name else left

    def _take_weapons(self, text: str) -> str:
        """Reads each weapon, with its name before it and any note after it, and returns the rest of the text."""
        rest = []
        while found := re.search(_FIGURES, text):
            before, text = text[: found.start()], text[found.end() :]
            ends = [stat.end for stat in _stats_in(before)] + [mark.end() for mark in re.finditer("[\n,;]", before)]
            name_starts = max(ends, default=0)
            rest.append(before[:name_starts])
            name = re.sub(r"(?i)^\W*weapon \d+\s*[-:]\s*(?=\w)", "", before[name_starts:]).strip(" \t-–:(*•")
            figures = weapon(found[0])
            text = text.removeprefix(")")
            if reload := re.match(_RELOAD, text):
                figures["reload"], text = reload[1] or reload[2], text[reload.end() :]
            if note := re.match(_NOTE, text):
                self.unread += leftovers(note[0])
                text = text[note.end() :]
            weapons = self.figures.setdefault("weapons", {})
            weapons[name or f"Weapon {len(weapons) + 1}"] = figures
        return "\n".join([*rest, text])

    def _read_pilot(self, line: str) -> None:
        line = re.sub(_NO_PILOT, "", line)
        bonuses = [stat for stat in _stats_in(line) if stat.label != "hp"]
        if re.search(_CONDITION, line):
            bonuses = []
        line, is_artificial = re.subn(r"(?i)\bant\b|\bartificial(?: newtype)?\b", "", without(line, bonuses))
        line, is_newtype = re.subn(r"(?i)\bnt\b|\bnew ?type\b", "", line)
        if is_artificial or is_newtype:
            self.figures["pilot"] = "ant" if is_artificial else "nt"
        elif bonuses:
            self.figures |= {"pilot": "nt", "pilot_atk": 0, "pilot_def": 0}
        self.figures |= {f"pilot_{_key(stat)}": stat.number for stat in bonuses}
        if "pilot" not in self.figures and re.search(r"(?i)\byes\b", line):
            self.unread += leftovers(line)  # It does not say which kind.
        else:
            self.unread += leftovers(re.sub(_FILLER, "", re.sub(_PLAIN_PILOT, "", line)))

    def _read_edges(self, clause: str, label: str) -> None:
        """Reads words such as "Space +2 Atk" or "-1 Spd on land or in water". With no arena, they always apply."""
        clause = re.sub(r"(?i)\b(?:when|while) (?=[io]n\b)", "", clause)
        stats = _stats_in(clause)
        other_words = leftovers(re.sub(_FILLER, "", re.sub(_SOURCE, "", re.sub(_ARENA, "", without(clause, stats)))))
        marks: list[tuple[int, Labelled | str]] = [(stat.start, stat) for stat in stats]
        marks += [(arena.start(), ARENAS[arena[1].lower()]) for arena in re.finditer(_ARENA, clause)]
        runs = [list(run) for _, run in groupby((mark for _, mark in sorted(marks)), type)]
        if len(runs) == 1 and stats:
            runs.append(["modifiers"])
        is_unclear = any(stat.label == "hp" or (label == "modifiers" and not stat.signed) for stat in stats)
        if other_words or is_unclear or len(runs) % 2 or re.search(_CONDITION, clause):
            self.unread.append(" ".join(clause.split()))
            return
        for one, other in zip(runs[::2], runs[1::2], strict=True):
            pair = one + other
            for place in (mark for mark in pair if isinstance(mark, str)):
                edge = self.figures.setdefault(place, {})
                for stat in (mark for mark in pair if isinstance(mark, Labelled)):
                    amount = -abs(stat.number) if label == "disadvantages" else stat.number
                    edge[_key(stat)] = edge.get(_key(stat), 0) + amount


def _stats_in(text: str) -> list[Labelled]:
    return labelled_numbers(text, _STATS)


def _key(stat: Labelled) -> str:
    return _KEYS.get(stat.label, stat.label)
