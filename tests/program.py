"""Runs the real program. Every wait here has a time limit, which ROLLREF_TEST_PATIENCE raises for a slow machine."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from queue import Empty, Queue
from threading import Thread

ROLLREF = [sys.executable, "-m", "companion"]
PATIENCE = int(os.environ.get("ROLLREF_TEST_PATIENCE", "20"))  # seconds


def run(*arguments, **options):
    command = [*ROLLREF, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=3 * PATIENCE, **options)


def append(log, *bodies, time="20:00:00"):
    """Adds lines to the log from another process, as a game would."""
    text = "".join(f"11/14 {time}.000  {body}\r\n" for body in bodies)
    writer = "import sys; open(sys.argv[1], 'ab').write(sys.stdin.buffer.read())"
    subprocess.run([sys.executable, "-S", "-c", writer, log], input=text.encode(), check=True, timeout=PATIENCE)


def until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


@contextmanager
def running(command, **options):
    process = subprocess.Popen(list(map(str, command)), **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait(PATIENCE)


def lines_of(process):
    """Returns a function that waits for the next line that the process prints."""
    lines = Queue()

    def read():
        with process.stdout:
            for line in process.stdout:
                lines.put(line)
        lines.put(None)

    def next_line(seconds=PATIENCE):
        try:
            line = lines.get(timeout=max(seconds, 0))
        except Empty:
            raise AssertionError(f"{process.args} did not print the line in time") from None
        assert line is not None, f"{process.args} ended before it printed the line"
        return line

    Thread(target=read, daemon=True).start()
    return next_line


@contextmanager
def watching(log, *arguments, program=ROLLREF, **options):
    """Gives a function that waits for the next JSON line of a type."""
    with running([*program, "watch", log, "--json", *arguments], stdout=subprocess.PIPE, **options) as process:
        next_line = lines_of(process)

        def expect(kind):
            deadline = time.monotonic() + PATIENCE
            while (line := json.loads(next_line(deadline - time.monotonic())))["type"] != kind:
                expect.passed_over.append(line)
            return line

        expect.process, expect.passed_over = process, []
        expect("ready")
        yield expect
