"""This matches a dice bot's answers to the requests that they answer, and learns how this table asks its bot."""

from msgspec import Struct

from parsers.fields import Fields

ANSWERED_WITHIN = 120  # seconds
USUALLY_WITHIN = 5  # seconds
MOST_WAITING = 30


class RollRequest(Struct):
    who: str
    at: float
    sides: str | None
    count: str | None = None
    bonus: str | None = None
    command: str = ""  # This is the word that it began with, as in ".roll".
    passed_over: int = 0  # So many later requests have been answered first.
    contested: bool = False  # An earlier answer could have been to this one.

    def is_like(self, other: "RollRequest") -> bool:
        return all(getattr(self, key) == getattr(other, key) for key in ("who", "sides", "count", "bonus", "command"))


class AnsweredRequest(Struct):
    request: RollRequest
    rival: str = ""  # This other person's request could have been the one.


class Askers(Struct):
    waiting: list[RollRequest] = []
    # A bot is known here by the literal of its wording.
    bot: str = ""  # This one has answered last or, until one has, was named last.
    commands: dict[str, str] = {}  # Each bot that has answered has the command that it answered last.

    def add(self, who: str, at: float, asked: Fields) -> None:
        request = RollRequest(who, at, asked.high, asked.count, asked.bonus, (asked.command or "").lower())
        self.waiting = [*self.waiting[1 - MOST_WAITING :], request]

    def refuse(self, text: str) -> bool:
        """Takes off the request of whoever a bot has addressed, as in "Ann: too many dice". Says if there was one."""
        addressed = (each for each in reversed(self.waiting) if text.startswith((f"{each.who}:", f"{each.who},")))
        if request := next(addressed, None):
            self.waiting.remove(request)
        return request is not None

    def answer(
        self, at: float, answer: Fields, bot: str, usual_command: str, to_the_minute: bool
    ) -> AnsweredRequest | None:
        """Takes off the request that an answer most likely meets. A bot ignores some, and answers the rest in order."""
        if not self.waiting:
            return None
        self.waiting = [each for each in self.waiting if abs(at - each.at) <= ANSWERED_WITHIN and each.passed_over < 2]
        fitting = [each for each in self.waiting if _fits(each, answer)]
        if not fitting:
            return None
        likeliest = fitting[0]
        rivals: list[RollRequest] = []
        if len(fitting) > 1:
            likeliest, rivals = self._choose(fitting, at, bot, usual_command, to_the_minute)
        for rival in rivals:
            rival.contested = True
        for place, request in enumerate(self.waiting):
            if request is likeliest:
                del self.waiting[place]
                break
            if request.who != likeliest.who or not request.passed_over:
                request.passed_over += 1
        if bot and likeliest.command and not rivals:
            self.commands[bot] = likeliest.command
        return AnsweredRequest(likeliest, rivals[0].who if rivals else "")

    def _choose(
        self, fitting: list[RollRequest], at: float, bot: str, usual_command: str, to_the_minute: bool
    ) -> tuple[RollRequest, list[RollRequest]]:
        """Returns the likeliest of several requests that fit an answer, and other people's that could be the one."""
        prefix = self.commands.get(bot, usual_command)[:1]

        def has_other_prefix(request: RollRequest) -> bool:
            return bool(prefix and request.command) and not request.command.startswith(prefix)

        def is_old(request: RollRequest) -> bool:
            return at - request.at > (60 if to_the_minute else USUALLY_WITHIN)

        def was_ignored(request: RollRequest) -> bool:
            return (has_other_prefix(request) and bot in self.commands) or (is_old(request) and request.passed_over > 0)

        likeliest = min(fitting, key=lambda each: (has_other_prefix(each), each.passed_over, is_old(each)))
        rivals = [each for each in fitting if each.who != likeliest.who and not was_ignored(each)]
        if not rivals:  # Someone who asks again has most likely had no answer the first time.
            likeliest = [each for each in fitting if each.is_like(likeliest)][-1]
        return likeliest, rivals


def _fits(request: RollRequest, answer: Fields) -> bool:
    if answer.who not in (None, request.who):
        return False
    if answer.high is None or request.sides is None:
        return True
    return request.sides == answer.high and (request.count is None or request.count == (answer.count or "1"))
