"""A made-up raid log is audited under each kind of rules. The time is the processor's."""

from tests.bench.logs import WOW_RAID, write_shaped
from tests.bench.scan import processor_seconds
from tests.program import ROLLREF

SIZE = 20_000_000
RULES = ["hits", "accuracy", "statdice", "d20grid", "duel", "host-d20", "highest"]


def main(folder):
    log = folder / WOW_RAID.file
    write_shaped(log, WOW_RAID, SIZE)
    taken = {}
    for rules in RULES:
        taken[rules], _ = processor_seconds(*ROLLREF, "audit", log, "--rules", rules, "--format", "json", runs=1)
        print(f"{rules:<12} {taken[rules]:.2f} s   {taken[rules] / taken['hits']:.1f}x the time under hits", flush=True)
