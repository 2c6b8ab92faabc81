"""python -m tests.bench [NAME ...]

Times the real program beside its baselines, in one run.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench import console, endurance, fights, latency, report, scan, start

BENCHES = {
    "latency": latency,
    "scan": scan,
    "start": start,
    "fights": fights,
    "report": report,
    "console": console,
    "endurance": endurance,
}

with TemporaryDirectory() as folder:
    os.environ["ROLLREF_HOME"] = folder
    for name in sys.argv[1:] or BENCHES:
        print(f"\n{BENCHES[name].__doc__}\n", flush=True)
        BENCHES[name].main(Path(folder))
