"""This keeps track of the host's latest call: who is called, and who has answered."""

from msgspec.structs import replace

from companion.referee.declarations import DC, Call
from companion.referee.features import PLAYERS
from companion.referee.phrases import SECRET, Text, listed, phrase, term
from companion.referee.refusal import Misworded, Refusal
from companion.rulesets.rules_file.play.course import Course
from companion.rulesets.rules_file.state.fighter import Combatant
from companion.rulesets.rules_file.system import label


class OpenCall:
    def __init__(self, bout: Course, call: Call) -> None:
        """Raises a `Refusal` if the call needs an NPC and has none."""
        self.bout, self.call = bout, call
        self.phases = [bout.SYSTEM.phases[name] for name in (call.name, call.then) if name]
        self.phase = self.phases[0]
        self.needs_npc = any(phase.npc == "needed" for phase in self.phases)
        self.npc = self._npc()
        usual = self.phases[-1].gives | self.phase.gives
        self.given = {name: call.figures.get(name, figure) for name, figure in usual.items()}
        self.begun: set[Combatant] = set()  # These have had their turn in the phase, or are having it.
        self.answered: set[Combatant] = set()
        self.fallen = {each for each in bout.fighters if each.down}  # If they are raised, the round need not wait.
        self._present = len(bout.fighters)  # Those in later seats have come since the call.

    def _npc(self) -> Combatant | None:
        """Where a phase needs an NPC and the host names none, it is the first one standing."""
        named = None if self.call.npc is None else self.bout.fighters[self.call.npc]
        if not self.needs_npc:
            return named if any(phase.npc == "optional" for phase in self.phases) else None
        standing = [fighter for fighter in self.bout.fighters if fighter.side != PLAYERS and fighter.standing]
        if named and named not in standing:
            raise Refusal("no_target", name=named.name)
        if not standing:
            raise Misworded
        return named or standing[0]

    def to_begin(self) -> list[Combatant]:
        """Lists those who are called, and whose turn has yet to begin."""
        return [each for each in self.bout.fighters if each not in self.begun and each.standing and self._calls(each)]

    def _calls(self, fighter: Combatant) -> bool:
        system, who = self.bout.SYSTEM, self.phase.who
        is_welcome = system.event.whole_rounds and fighter.seat >= self._present
        if self.call.who and fighter.seat not in self.call.who and not is_welcome:
            return False
        if system.event.players_vs_npcs:
            return fighter.side == PLAYERS
        if who == "everyone" or fighter.npc:
            return who != "players"
        if not self.may_be_npc(fighter):
            return who == "players"
        return who == "npcs" or all(phase.who != "npcs" for phase in system.phases.values())

    def may_be_npc(self, fighter: Combatant) -> bool:
        """A host who says `!fight Ann vs Troll` may never say that the Troll is an NPC."""
        return fighter.side != PLAYERS and not any(entrant.npc for entrant in self.bout.setup.entrants)

    def heading(self) -> Text:
        call, npc = self.call, self.npc.name if self.npc else ""
        if (key := f"called_{call.name}") in self.bout.SYSTEM.wording and not call.then:
            return phrase(key, needed=SECRET if call.secret else self.given.get(DC, 0), name=npc)
        details: list[Text] = [replace(term(label(call.name)), used_as="heading")]
        details += [term(label(call.then))] if call.then else []
        details += filter(None, [call.skill, *(self.bout.fighters[seat].name for seat in call.who), npc])
        told = {name: figure for name, figure in self.given.items() if not (call.secret and name == DC)}
        details += [phrase("figure", figure=label(name), value=figure) for name, figure in told.items()]
        return phrase("phase", details=listed(details))
