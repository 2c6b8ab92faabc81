"""Runs the real program."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from queue import Queue
from threading import Thread

ROLLREF = [sys.executable, "-m", "companion"]
PATIENCE = 20  # seconds


def run(*arguments, **options):
    return subprocess.run(
        [*ROLLREF, *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=60, **options
    )


def append(log, *bodies, time="20:00:00"):
    """From another process, as a game would."""
    text = "".join(f"11/14 {time}.000  {body}\r\n" for body in bodies)
    writer = "import sys; open(sys.argv[1], 'ab').write(sys.stdin.buffer.read())"
    subprocess.run([sys.executable, "-S", "-c", writer, log], input=text.encode(), check=True)


def until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


@contextmanager
def running(command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def watching(log, *arguments, program=ROLLREF, **options):
    """Gives a function that waits for the next JSON line of a type."""
    with running([*program, "watch", log, "--json", *arguments], stdout=subprocess.PIPE, **options) as process:
        lines = Queue()
        Thread(target=lambda: [lines.put(json.loads(line)) for line in process.stdout], daemon=True).start()

        def expect(kind):
            while (line := lines.get(timeout=PATIENCE))["type"] != kind:
                pass
            return line

        expect.process = process
        expect("ready")
        yield expect
