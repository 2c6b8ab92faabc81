"""These handlers draw a bracket, and run it."""

from companion.referee import names
from companion.referee.commands import starting
from companion.referee.features import HostCalled
from companion.referee.names import key
from companion.referee.output import describing
from companion.referee.phrases import Phrase, phrase
from companion.referee.refusal import Misworded, Refusal
from companion.referee.routing.context import Context
from companion.referee.state import preparing, roles
from companion.referee.state.actions import DrawBracket, Newcomer, RunBracket, StartFight
from companion.referee.state.brackets import MOST_ENTRANTS, Bracket
from companion.referee.state.record import Arrangement

MOST_OPEN = 20  # Beyond this many, only a real host or the owner can draw one. None is ever pushed out.


def draw_bracket(context: Context, action: DrawBracket) -> None:
    table, open_brackets = context.table, context.table.between.brackets
    is_real_host = roles.is_real_host(table, context.event)
    if len(open_brackets) >= MOST_OPEN and context.person not in open_brackets and not is_real_host:
        raise Refusal("too_many_brackets")
    ruleset = table.terms.rulesets[action.rules]
    entrants = [table.people.character_named(name) for name in action.names]
    context.words = ruleset.words
    if len(set(map(key, entrants))) < len(entrants):
        raise Refusal("named_twice")
    if not 2 <= len(entrants) <= MOST_ENTRANTS:
        raise Refusal("too_many", most=MOST_ENTRANTS) if entrants[1:] else Refusal("usage_bracket")
    if issubclass(ruleset.rules, HostCalled):
        raise Refusal("not_one_on_one", rules=action.rules)
    # A trial match shows now whether the rules allow these options.
    sides = [[Newcomer(name)] for name in entrants[:2]]
    preparing.new_fight(table, context.event, ruleset, sides, action.options, Arrangement())
    if earlier := open_brackets.pop(context.person, None):
        earlier.closed = True
    bracket = open_brackets[context.person] = Bracket(
        id=preparing.new_id(context.event, "bracket"),
        opening=context.event,
        names=entrants,
        rules=action.rules,
        options=action.options,
        host=context.person,
        by_real_host=is_real_host,
    )
    table.brackets.append(bracket)
    context.reply(None, phrase("bracket", count=len(entrants), rules=action.rules), describing.to_come(bracket))


def run_bracket(context: Context, action: RunBracket) -> None:
    table = context.table
    bracket = table.between.brackets.get(context.person)
    if bracket is None and (action.step == "show" or roles.is_real_host(table, context.event)):
        bracket = roles.trusted_bracket(table)
    if bracket is None:
        raise Refusal("hosts_only") if table.between.brackets else Misworded
    match action.step:
        case "next" | "all":
            _start_matches(context, bracket, all_ready=action.step == "all")
        case "advance":
            matches = {name: match for match in bracket.undecided() for name in (match.one, match.other)}
            name = names.pick(action.name, matches)
            bracket.award(matches[name], name)
            context.override(None, phrase("advances", name=name))
            bracket.findings.append(table.findings.pop())
            context.reply(None, describing.to_come(bracket))
        case "end":
            table.between.brackets.pop(bracket.host).closed = True
            context.reply(None, Phrase("bracket_ends"))
        case "show":
            context.reply(None, describing.to_come(bracket))


def _start_matches(context: Context, bracket: Bracket, all_ready: bool) -> None:
    table = context.table
    ready = [each for each in bracket.undecided() if not any(table.is_fighting(key(n)) for n in (each.one, each.other))]
    if not ready:
        raise Refusal("no_match")
    for match in ready if all_ready else ready[:1]:
        sides = tuple((Newcomer(name),) for name in (match.one, match.other))
        starting.start_fight(context, StartFight(rules=bracket.rules, sides=sides, options=bracket.options))
