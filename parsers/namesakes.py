"""Tells apart people whose names differ only by realm."""

HELD_FOR = 30 * 60  # seconds: last month's Ann must not push today's Ann off her own name


class Namesakes:
    """A bare name belongs to the first realm heard using it. Other realms keep their suffix."""

    def __init__(self) -> None:
        self._holders: dict[str, tuple[str, float]] = {}

    def name(self, bare: str, realm: str, at: float) -> str:
        holder, heard = self._holders.get(bare, (realm, at))
        if holder != realm and abs(at - heard) < HELD_FOR:
            return f"{bare}-{realm}"
        self._holders[bare] = realm, at
        return bare
