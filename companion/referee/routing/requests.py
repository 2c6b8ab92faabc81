"""A request is an action that waits for `!allow`, from a host or from the other side."""

from collections.abc import Iterator

from companion.referee.names import key
from companion.referee.phrases import phrase
from companion.referee.routing.context import Context
from companion.referee.state import clock, roles
from companion.referee.state.actions import End, SetFigures, Wish
from companion.referee.state.fight import Fight
from companion.referee.state.record import Request

MOST_WAITING = 20
TIME_TO_READ = clock.MINUTE


def ask(context: Context, fight: Fight, action: Wish, wish: str, sides: list[int], lapses: bool = True) -> None:
    """Puts a request to the fight's host, or to these sides. It takes the place of the asker's earlier request."""
    put(context, fight, Request(event=context.event, action=action, wish=wish, sides=sides, lapses=lapses))
    to_whom = "ask_host" if not sides else "ask_side" if len(sides) == 1 else "ask_sides"
    context.reply(fight, phrase(to_whom, who=context.event.who, wish=wish))


def ask_owner(context: Context, fight: Fight, action: Wish, wish: str) -> None:
    put(context, fight, Request(event=context.event, action=action, wish=wish, for_owner=True, lapses=True))
    context.reply(fight, phrase("ask_owner", who=context.event.who, wish=wish, owner=context.table.owner or ""))


def put(context: Context, fight: Fight, request: Request) -> None:
    others = [each for each in fight.situation.requests if key(each.event.who) != context.person]
    request.swapped = isinstance(request.action, End | SetFigures) and any(
        each not in others
        and (each.swapped or each.action != request.action)
        and clock.between(each.event, request.event) < TIME_TO_READ
        for each in fight.situation.requests
    )
    others.sort(key=lambda each: key(each.event.who) in fight.people)  # When too many wait, a stranger's goes first.
    fight.situation.requests = [*others[-MOST_WAITING:], request]
    context.note(fight)


def other_sides(context: Context, fight: Fight) -> list[int]:
    """Lists the sides that must agree to something that the speaker asks for. Where there is a real host, none can."""
    return [] if fight.has_real_host else roles.sides_to_ask(fight, context.person)


def answerable(context: Context, fights: list[Fight]) -> Iterator[tuple[Fight, Request]]:
    """Gives the requests in these fights that the speaker may answer."""
    for fight in fights:
        for request in fight.situation.requests:
            if has_last_word(context, fight, request) or _speaks_for_a_side(context, fight, request):
                yield fight, request


def has_last_word(context: Context, fight: Fight, request: Request) -> bool:
    """Says whether the speaker's answer settles a request by itself."""
    is_asked = request.for_owner and context.table.is_owner(context.person)
    return is_asked or roles.may_overrule(context.table, context.event, fight)


def _speaks_for_a_side(context: Context, fight: Fight, request: Request) -> bool:
    is_asker = key(request.event.who) == context.person
    return not is_asker and not roles.answers_for(context.table, fight, context.person).isdisjoint(request.sides)
