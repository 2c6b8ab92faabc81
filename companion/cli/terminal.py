"""The terminal as a front."""

import sys

import msgspec

from companion.engine.live import News, Ready, Status
from companion.referee.notices import Finding, Prompt, Ruling


def as_json(news: list[News]) -> None:
    objects: list[dict[str, object]] = []
    for item in news:
        match item:
            case Ready():
                objects.append({"type": "ready"})
            case Ruling():
                fields = {"line": item.line, "text": item.text, "parts": item.parts, "damage": item.damage}
                objects.append({"type": "ruling", **fields, "verifiable": item.verifiable})
            case Prompt() | Finding():
                objects.append({"type": type(item).__name__.lower(), **msgspec.structs.asdict(item)})
            case Status():
                _warn(item)
    sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(objects))
    sys.stdout.flush()


def as_text(news: list[News]) -> None:
    shown = ""
    for item in news:
        match item:
            case Ready():
                print("Following the log. Press Ctrl+C to stop.")
            case Ruling():
                print(*item.parts, sep="\n")
            case Finding():
                print(f"  line {item.line}, {item.kind}: {item.text}")
            case Prompt() if item.text not in shown:
                print(f"  {item.text.removeprefix(shown).strip()}")
            case Status():
                _warn(item)
        shown = item.text if isinstance(item, Ruling | Finding) else shown
    sys.stdout.flush()


def _warn(status: Status) -> None:
    print(f"rollref: {status.text or 'The log is being read.'}", file=sys.stderr)
