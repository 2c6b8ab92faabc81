"""This adds the chat that went on during each fight. It is read apart from the refereeing, and changes no ruling."""

from sys import maxsize

from companion.audit.account import Account
from companion.audit.quoting import Quoter
from companion.audit.report import AuditedFight
from companion.follow.finished_log import read_finished
from companion.follow.progress import Meter
from parsers.events import PRIVATE, Chat
from parsers.reader import Reader, opened

_NEARBY = ("say", "emote", "group")


def add_chat(account: Account, meter: Meter, quoter: Quoter) -> None:
    options = quoter.options
    channels = {*(_NEARBY if options.chat else ()), *(PRIVATE if options.whispers else ())}
    for log in account.logs:
        spans = [(span, fight) for fight in account.fights if (span := _lines_in(log.name, fight))]
        waiting = sorted(spans, key=lambda each: -each[0].start)
        running: list[tuple[range, AuditedFight]] = []
        path = log.reader.log
        for event in opened(read_finished(path, Reader(path, account.reading), meter.read)):
            while waiting and waiting[-1][0].start <= event.line:
                running.append(waiting.pop())
            running = [(span, fight) for span, fight in running if event.line in span]
            if isinstance(event, Chat) and event.channel in channels:
                for _, fight in running:
                    fight.chat.append(quoter.quote(event))
            if not (waiting or running):
                break


def _lines_in(file: str, fight: AuditedFight) -> range:
    last_file, last_line = fight.last_line
    if file not in (fight.file, last_file):
        return range(0)
    return range(fight.line if file == fight.file else 1, last_line + 1 if file == last_file else maxsize)
