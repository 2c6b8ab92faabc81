"""A log that is all fights: the demo, played 10,000 times by different people."""

import re
import sys
from importlib.resources import files

from companion.rulesets import RULESETS
from companion.store.wording import package_of
from tests.bench import baselines
from tests.bench.scan import seconds
from tests.program import ROLLREF

FIGHTS = 10_000


def main(folder):
    log = folder / "fights.log"
    for name, rules in RULESETS.items():
        script = files(package_of(rules)).joinpath("demo.txt").read_text("utf-8").splitlines()
        with log.open("w", encoding="utf-8") as file:
            for number in range(FIGHTS):
                stamp = f"1/{number // 1440 + 1} {number // 60 % 24:02}:{number % 60:02}:00.000"
                ending = "".join(chr(ord("a") + int(digit)) for digit in str(number))
                file.write(re.sub("Ann|Bob", rf"\g<0>{ending}", "".join(f"{stamp}  {line}\n" for line in script)))
        loop = seconds(sys.executable, baselines.__file__, "loop", log)
        taken = seconds(*ROLLREF, "audit", log, "--rules", name, "--format", "json")
        rate = FIGHTS * len(script) / taken
        print(f"{name:<10} {rate:,.0f} events a second   {taken / loop:.1f}x the time of only matching every line")
