"""This takes the lines that no fight has taken, shows the best proposal, and accepts one when someone has said so."""

from collections.abc import Sequence
from itertools import islice, takewhile

from companion.referee import names
from companion.referee.features import ReadsChat, RollBoard
from companion.referee.names import key
from companion.referee.output.untold import shown_rulings, shows
from companion.referee.output.views import invitation
from companion.referee.phrases import listed, phrase
from companion.referee.proposals import groups, turning_away
from companion.referee.proposals.leading_up import GROUP_SHOWS_WITHIN, LATEST_LINES, with_what_was_said
from companion.referee.proposals.proposing import Proposal, Proposals
from companion.referee.refusal import Refusal
from companion.referee.routing import beginning, matcher
from companion.referee.routing.context import Context
from companion.referee.state import clock, roles
from companion.referee.state.fight import Fight
from companion.referee.state.loose import LASTS, LooseChat, LooseLine, LooseRoll, range_of
from companion.referee.state.seen_rolls import ROLLS_SHOWN
from companion.referee.state.table import LULL, Table
from parsers.events import MARK, Chat, Roll

CROWDED = 200  # loose lines
ROOM = 100  # So many lines can come after the limit was passed, before it is passed again.
MOST_LINES = 1000  # With more loose lines than this, the older half lapses.


def take_roll(context: Context, roll: Roll) -> None:
    table, loose = context.table, context.table.loose
    if not matcher.is_possible(roll):
        return
    _tidy_if_due(context)
    loose.lines.append(with_what_was_said(table, roll))
    returning = table.fight_to_return_to(context.person)
    if returning and returning.running:
        loose.look_again_by(roll.at + GROUP_SHOWS_WITHIN)
    may_settle = returning or table.between.brackets or _may_end_a_second_exchange(loose.lines)
    if may_settle or (context.announcer.live and not is_shown_later(context)):
        _tell_of_group_rolls(context, look(context))


def is_shown_later(context: Context) -> bool:
    """In a crowd, the proposals are worked out once for all the strangers' lines that land together."""
    table = context.table
    is_later = len(table.loose.lines) >= CROWDED and not table.is_owner(context.person) and not context.at_console
    table.unshown = context.event if is_later and context.announcer.live else None
    return is_later


def show_what_was_put_off(context: Context) -> None:
    context.table.unshown, proposals = None, look(context)
    if type(context.event) is Roll:
        _tell_of_group_rolls(context, proposals)


def _tell_of_group_rolls(context: Context, proposals: Proposals) -> None:
    """Says which fighters' rolls have turned out to be a group's, and so are left out of their fight or proposal."""
    if not (context.announcer.live and (group := proposals.group_of_the_latest_roll())):
        return
    seats = (context.table.running_seat(key(roll.event.who)) for roll in group)
    proposed = [best.fight] if (best := proposals.best()) and best in proposals.fights and not best.goes_on else []
    for fight in dict.fromkeys([*(seat.fight for seat in seats if seat), *proposed]):
        later = (roll.event for roll in group if clock.is_later(roll.event, fight.last_event))
        own = ((fighters[0], roll) for roll in later if (fighters := fight.fighters_of(key(roll.who))))
        if rolls := [listed((fighter.name, roll.total), "space") for fighter, roll in own]:
            context.announcer.prompt(fight, context.event, [phrase("taken_for_loot", rolls=listed(rolls))])


def take_chat(context: Context, chat: Chat, text: str, is_command: bool) -> bool:
    """Takes a bracket, or a command that is about a fight. It says whether that went to a proposal."""
    table = context.table
    is_seated = table.running_seat(context.person) is not None
    if not (is_command or table.could_have_a_duel) or not _may_have_a_proposal(context, is_seated):
        return False
    if is_command or is_seated:
        theirs = (each for each in Proposals(context).current() if context.person in each.fight.people)
        own = next((each for each in theirs if each.goes_on or not is_seated), None)
        if own and _may_accept_by_a_word(context, own):
            accept(context, own)
            return False
        if is_seated or own is None:
            return False
    _tidy_if_due(context)
    table.loose.lines.append(line := LooseChat(chat, text))
    return any(line in proposal.playout.lines for proposal in look(context).fights)


def take_loot(context: Context, chat: Chat) -> None:
    if context.table.loose.awaits_loot(chat):
        context.table.loose.lines.append(LooseChat(chat, chat.text, is_loot=True))
        show(context)


def take_post(context: Context, post: Chat) -> None:
    """A post can only agree with a proposal. Whoever posts an invitation has not begun, whatever they have rolled."""
    table, loose, ruleset = context.table, context.table.loose, context.table.terms.for_duels
    if not (loose.lines or loose.offered):
        return
    if ruleset and shows(post.text, invitation(ruleset, table.game)[0]):
        loose.remove([roll for roll in loose.rolls if key(roll.event.who) == context.person])
        show(context)
        return
    proposals = Proposals(context)
    agreed = (each for each in _open_to(context, proposals) if any(shown_rulings(each.fight, post.text, each.goes_on)))
    proposal = next(agreed, None)
    if proposal and _may_accept(context, proposal):
        context.announcer.posted_of_proposal(proposal.fight, post)
        accept(context, proposal)
    elif proposal:
        loose.lines.append(LooseChat(post, post.text))


def look(context: Context) -> Proposals:
    """Accepts each proposal that the line in hand has settled, and shows the best of the rest."""
    proposals = Proposals(context)
    for proposal in proposals.current():
        if _is_settled(context, proposal):
            accept(context, proposal)
            return proposals
    show(context, proposals)
    return proposals


def show(context: Context, proposals: Proposals | None = None) -> None:
    if context.announcer.live:
        best = (proposals or Proposals(context)).best()
        context.announcer.proposed(best.fight if best else None, context.event)


def accept(context: Context, proposal: Proposal) -> Fight:
    """Makes a proposal a fight, or the next moves of one. From here on only a correction can change it."""
    table, loose, proposed = context.table, context.table.loose, proposal.fight
    fight, lines = proposal.goes_on or proposed, proposal.playout.lines
    if table.is_audit and not proposal.goes_on:
        _report_earlier_duels(context, proposal)
    loose.remove(lines)
    loose.offered.pop(fight.id, None)
    if key(table.owner or "") in fight.people:
        loose.opponent = ""
    table.worked_out.clear()
    proposed.situation.confirmed = True
    if not (fight.id in table.running or isinstance(fight.bout, RollBoard)):
        for earlier in table.uncalled_fights_of(fight.players):
            beginning.leave_behind(context, earlier)
    if proposal.goes_on:
        fight.go_on_as(proposed)
        table.seat_everyone(fight)
        context.changed(fight)
    else:
        beginning.begin(context.at(fight.record.opening), fight)
    if context.event is not lines[-1].event and context.event.who:
        context.note(fight)
    since_the_last_roll = [*takewhile(lambda line: type(line) is not LooseRoll, reversed(lines))][::-1]
    table.unobeyed += [line for line in since_the_last_roll if type(line) is LooseChat and MARK not in line.text]
    events = {id(line.event) for line in lines}
    for seen in islice(reversed(table.seen_rolls), ROLLS_SHOWN):
        seen.fight = fight if id(seen.roll) in events else seen.fight
    context.announcer.accepted(proposed, fight, context.event)
    show(context)
    return fight


def _report_earlier_duels(context: Context, rematch: Proposal) -> None:
    """Once a rematch is accepted, the duel before it cannot be. An audit reports that one as unconfirmed."""
    proposals = Proposals(context)
    for each in proposals.fights:
        is_earlier = clock.is_later(rematch.playout.lines[0].event, each.playout.lines[-1].event) and not each.goes_on
        if is_earlier and each.fight.people == rematch.fight.people and each.has_ruling and proposals.is_shown(each):
            context.table.lapsed.append(each.fight)
            context.table.loose.remove(each.playout.lines)


def accept_what_goes_on(context: Context, at: float) -> None:
    """Gives each fight that is not paused the rolls that were in doubt, now that nothing else has claimed them."""
    table, loose, proposals = context.table, context.table.loose, Proposals(context)
    loose.next_look = None
    for proposal in proposals.fights:
        fight = proposal.goes_on
        if not (fight and fight.running) or fight.id in loose.offered:
            continue
        is_aimed_outside = any(turning_away.aimed_at(table, fight, roll) for roll in proposal.rolls)
        is_clear = proposal.is_two_sided or (not is_aimed_outside and proposals.has_first_claim(proposal))
        if not is_clear and at <= (due := proposal.playout.lines[-1].event.at + LULL):  # An outsider may yet answer.
            loose.look_again_by(due)
        else:
            accept(context, proposal)


def shown_as(context: Context, fight_id: str) -> Proposal:
    """Returns the proposal that the windows show under this id."""
    proposals = Proposals(context)
    played = (*proposals.current(), *map(proposals.played, proposals.boards[-groups.BOARDS_SHOWN :]))
    if proposal := next((each for each in played if each.fight.id == fight_id), None):
        return proposal
    raise Refusal("no_fight")


def tidy(context: Context, everything: bool = False) -> None:
    """Clears away what has lapsed. An audit keeps it, to report it as unconfirmed."""
    table, loose, proposals = context.table, context.table.loose, Proposals(context)
    most_kept = MOST_LINES // 2 if len(loose.lines) > MOST_LINES else MOST_LINES
    newer = set() if everything else set(loose.lines[-most_kept:])
    current = {line for line in newer if clock.between(line.event, table.now) <= LASTS}
    used: set[LooseLine] = set()
    for proposal in proposals.fights:
        if proposal.playout.lines[-1] in newer and not proposal.has_lapsed(table.now):
            used.update(proposal.playout.lines)
        elif table.is_audit and proposal.has_ruling and proposals.is_shown(proposal) and not _is_offer(table, proposal):
            table.lapsed.append(proposal.fight)
    for board in proposals.boards:
        if not current.isdisjoint(board.rolls):
            used.update(board.rolls)
        elif table.is_audit and (proposals.are_boards_selected or len(board.people) >= groups.GROUP):
            table.lapsed.append(_to_report(proposals, board))
    kept = [line for line in loose.lines if line in current or line in used]
    loose.lines = kept if most_kept == MOST_LINES else kept[ROOM - MOST_LINES :]
    loose.next_tidy, loose.opponent = table.now.at + LASTS, loose.opponent if loose.lines else ""
    for fight_id in list(loose.offered) if everything else ():
        _pass_over_offer(context, fight_id)


def _to_report(proposals: Proposals, board: groups.Board) -> Fight:
    fight = proposals.played(board).fight
    fight.situation.confirmed = proposals.are_boards_selected  # The auditor has asked for boards.
    if given := board.prize_given:
        fight.note(given.event)
    return fight


def add_to_offer(context: Context, fight: Fight, roll: Roll) -> None:
    """The rolls that were made before a fight are offered with the answers to them, until somebody rolls again."""
    offered = context.table.loose.offered[fight.id]
    if fight.id in context.table.called_fights or any(each.event.who == roll.who for each in offered):
        _pass_over_offer(context, fight.id)
    else:
        offered.append(LooseRoll(roll))


def _pass_over_offer(context: Context, fight_id: str) -> None:
    """An audit reports the rolls that were offered to a fight, if they made a ruling by themselves."""
    table = context.table
    for offer in Proposals(context).fights if table.is_audit else ():
        if offer.fight.id == fight_id and _is_offer(table, offer):
            is_early = clock.is_later(offer.fight.record.opening, offer.fight.play.rulings[0].move.event)
            table.lapsed += [offer.fight] if is_early else []
    del table.loose.offered[fight_id]
    show(context)


def _tidy_if_due(context: Context) -> None:
    loose, now = context.table.loose, context.event
    is_long_quiet = bool(loose.lines) and clock.between(loose.lines[-1].event, now) > LASTS
    if not loose.lines:
        loose.next_tidy = now.at + LASTS
    elif is_long_quiet or now.at > loose.next_tidy + LASTS or len(loose.lines) > MOST_LINES:
        tidy(context)


def _may_end_a_second_exchange(lines: Sequence[LooseLine]) -> bool:
    """Says cheaply whether the latest roller has rolled before, and others since, but only one on that range."""
    rolls = (line.event for line in islice(reversed(lines), LATEST_LINES) if type(line) is LooseRoll)
    latest, others, is_answered = next(rolls), set(), False
    for roll in rolls:
        if roll.who == latest.who:
            return is_answered
        is_answered = True
        if range_of(roll) == range_of(latest):
            others.add(roll.who)
            if len(others) > 1:
                break
    return False


def _may_have_a_proposal(context: Context, is_seated: bool) -> bool:
    table, loose, ruleset = context.table, context.table.loose, context.table.terms.for_duels
    if is_seated:
        return bool(loose.offered) or loose.next_look is not None
    if table.fight_to_return_to(context.person):
        return True
    if ruleset and issubclass(ruleset.rules, ReadsChat) and ruleset.rules.HEARS_BEFORE_THE_FIGHT:
        return True
    character = table.people.main(context.person)
    return any(table.people.main(key(roll.event.who)) == character for roll in loose.rolls)


def _is_offer(table: Table, proposal: Proposal) -> bool:
    return proposal.goes_on is not None and proposal.goes_on.id in table.loose.offered


def _open_to(context: Context, proposals: Proposals) -> list[Proposal]:
    """Lists what a post could be of. Only the owner can take someone from the owner, or from a clear duel."""
    table, best = context.table, proposals.current()
    character, is_owner = table.people.main(context.person), context.person == table.owner_to_ask
    if not is_owner and any(each.is_named and character in each.fight.players for each in best):
        return best
    kept = [each.fight for each in best if each.fight.play.exchanges > 1 or key(table.owner or "") in each.fight.people]
    taken = {each for fight in kept if character not in fight.players for each in fight.players}
    posted = names.words(context.event.text) if isinstance(context.event, Chat) else frozenset()
    for opponent in proposals.opponents(context.person):
        if (is_owner or opponent not in taken) and not posted.isdisjoint(names.words(table.people.spelling(opponent))):
            best = [*best, *proposals.duels_between([character, opponent])]
    return best


def _may_accept(context: Context, proposal: Proposal) -> bool:
    """Says whether the speaker's word is enough. If the owner fights in it and is there, only theirs is."""
    table, fight = context.table, proposal.fight
    if table.owner_to_ask in fight.people:
        return context.person == table.owner_to_ask
    return roles.role(table, context.event, fight) is not roles.Role.BYSTANDER


def _may_accept_by_a_word(context: Context, proposal: Proposal) -> bool:
    """To go on from the rolls that were offered to a fight accepts them, if they have hurt nobody."""
    if _is_offer(context.table, proposal):
        is_harmless = not any(ruled.outcome.hp_changes for ruled in proposal.fight.play.rulings)
        return is_harmless and _may_accept(context, proposal)
    return bool(proposal.goes_on and proposal.goes_on.running) or _may_accept(context, proposal)


def _is_answered_after_all(context: Context, proposal: Proposal) -> bool:
    """Says whether a roll that seemed aimed at an outsider has been answered in its own fight."""
    table, fight = context.table, proposal.goes_on
    if not (fight and fight.running and fight.play.rulings) or turning_away.is_in_a_lull(table, fight):
        return False
    return proposal.is_two_sided and turning_away.has_anyone_turned(table, fight)


def _is_settled(context: Context, proposal: Proposal) -> bool:
    playout, owner = proposal.playout, context.table.owner_to_ask
    if proposal.is_match or (proposal.is_evident and owner not in playout.fight.people):
        return True
    if _is_answered_after_all(context, proposal):
        return True
    if playout.lines[-1].event is not context.event or not _may_accept(context, proposal):
        return False
    if playout.lines[-1] is playout.latest_word:
        return proposal.has_ruling
    return context.person == owner and not playout.posted_by.isdisjoint(playout.fight.people)
