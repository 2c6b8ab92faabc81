"""This prints what a session has to tell."""

import sys

import msgspec

from companion.engine.news import LogStatus, News, Ready, Remark
from companion.referee.output.notices import Found, Prompt, Ruling


def as_json(news: list[News]) -> None:
    objects: list[dict[str, object]] = []
    for item in news:
        match item:
            case Ready():
                objects.append({"type": "ready"})
            case Ruling():
                fields = {"line": item.event.line, "text": item.text, "parts": item.parts, "damage": item.damage}
                objects.append({"type": "ruling", **fields, "verifiable": item.verifiable})
            case Prompt():
                objects.append({"type": "prompt", "line": item.event.line, "text": item.text})
            case Found(finding):
                fields = {"kind": finding.kind, "line": finding.event.line, "who": finding.who, "text": finding.text}
                objects.append({"type": "finding", **fields})
            case LogStatus() | Remark():
                _warn(item.text)
    if objects:
        sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(objects))
        sys.stdout.flush()


def as_text(news: list[News]) -> None:
    shown = ""  # A prompt often repeats the end of the ruling or the finding before it.
    for item in news:
        match item:
            case Ready():
                print("Following the log. Press Ctrl+C to stop.")
            case Ruling():
                print(*item.parts, sep="\n")
                shown = item.text
            case Found(finding):
                print(f"  line {finding.event.line}, {finding.kind}: {finding.text}")
                shown = finding.text
            case Prompt() if item.text not in shown:
                print(f"  {item.text.removeprefix(shown).strip()}")
            case LogStatus() | Remark():
                _warn(item.text)
    sys.stdout.flush()


def _warn(text: str) -> None:
    print(f"rollref: {text or 'The log is being read.'}", file=sys.stderr)
