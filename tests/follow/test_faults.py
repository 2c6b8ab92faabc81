import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.program import running, watching

ROLLS = 100_000
GAME = Path(__file__).with_name("faulty_game.py")


@pytest.mark.parametrize(("seed", "options"), [(1, []), (2, ["--poll"])])
def test_every_roll_arrives_once_and_in_order(tmp_path, seed, options):
    """Each is a fighter's wrong die, so the real program reports it, with its number."""
    log = tmp_path / "Logs" / "eqlog_Ann_green.txt"
    log.parent.mkdir()
    with (
        watching(log, "--headless", *options, stderr=subprocess.DEVNULL) as expect,
        (tmp_path / "faults").open("w") as faults,
        running([sys.executable, GAME, log, ROLLS, seed], stdin=subprocess.PIPE, stdout=faults, bufsize=0) as game,
    ):
        for due in range(1, ROLLS + 1):
            assert int(re.search(r"rolled d(\d+)", expect("finding")["text"])[1]) - 1000 == due
            game.stdin.write(b"%d\n" % due)
        assert game.wait(10) == 0
    assert len({line.split()[1] for line in (tmp_path / "faults").read_text().splitlines()}) == 11
