import csv
import os
import sys

import pytest

from tests.program import append, run


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux takes its number format from the environment")
@pytest.mark.parametrize(("locale", "between"), [("de_DE.UTF-8", ";"), ("fr_FR.UTF-8", ";"), ("en_GB.UTF-8", ",")])
def test_a_saved_spreadsheet_opens_in_columns_and_a_printed_one_always_has_commas(tmp_path, locale, between):
    append(log := tmp_path / "chat.log", "Ann rolls 94 (1-100)", "Bob rolls 41 (1-100)", "Ann rolls 1 (1-100)")
    saved, env = tmp_path / "report.csv", os.environ | {"LC_ALL": locale}
    assert run("audit", log, "-o", saved, env=env).returncode == 0
    rows = list(csv.DictReader(saved.read_text("utf-8-sig").splitlines(), delimiter=between))
    assert rows[0]["type"] and any(row["average"].startswith("0,4" if between == ";" else "0.4") for row in rows)
    assert run("audit", log, "--format", "csv", env=env).stdout.startswith("type,fight,")
