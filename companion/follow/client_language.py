"""This tells which language a game is set to, by the words that it writes in its log."""

from pathlib import Path

from companion.follow.opening import open_log
from parsers.profile import Profile

LAST_BYTES = 20_000


def language_of(log: Path, profile: Profile) -> str:
    """Returns the code of the language whose words come most often at the end of the log, or "" if none do."""
    try:
        with open_log(log) as file:
            file.seek(max(0, log.stat().st_size - LAST_BYTES))
            end = file.read(LAST_BYTES)
    except OSError:
        return ""
    counts = {code: sum(end.count(word.encode()) for word in words) for code, words in profile.languages.items()}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else ""
