"""The plain ways to do the same jobs. Each runs as its own process: baselines.py poll|loop|count LOG [PATTERN]"""

import json
import queue
import re
import sys
import threading
import time
from pathlib import Path

WOW_ROLL = r"(?P<time>\S+ \S+)  (?P<who>\w+) rolls (?P<total>\d+) \((?P<low>\d+)-(?P<high>\d+)\)"


def loop(log, pattern):
    """Match every line."""
    match, write = re.compile(pattern).match, sys.stdout.write
    with log.open(encoding="utf-8", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            if found := match(line):
                write(json.dumps({"file": log.name, "line": number, **found.groupdict()}) + "\n")


def poll(log, pattern):
    """Read every 10 ms, and parse from a queue that is looked at every 10 ms."""
    lines = queue.SimpleQueue()

    def read():
        with log.open(encoding="utf-8") as file:
            while True:
                for line in file.readlines():
                    lines.put(line)
                time.sleep(0.01)

    threading.Thread(target=read, daemon=True).start()
    print('{"type":"ready"}', flush=True)
    while True:
        while not lines.empty():
            if found := re.match(pattern, lines.get()):
                print(json.dumps({"type": "ruling" if found["who"] == "Bob" else "prompt"}), flush=True)
        time.sleep(0.01)


def count(log, pattern):
    """Read it, and count its lines."""
    with log.open("rb") as file:
        print(sum(block.count(b"\n") for block in iter(lambda: file.read(128 * 1024), b"")))


if __name__ == "__main__":
    {"loop": loop, "poll": poll, "count": count}[sys.argv[1]](Path(sys.argv[2]), [*sys.argv, WOW_ROLL][3])
