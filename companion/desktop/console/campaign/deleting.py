"""These dialogs say what a deletion will do, and ask before it is done."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QWidget

from companion.desktop.console.asking import confirm
from companion.desktop.link import Link
from companion.engine import campaign
from companion.engine.deleting import delete_fights
from companion.engine.session import Session
from companion.referee.output.summary import StoredFight

Deletion = Callable[[Session], None]
MOST_NAMES = 8


def ask(
    parent: QWidget, link: Link, question: str, details: str, answers: Mapping[str, Deletion], then: Callable[[], None]
) -> None:
    """Offers a button for each way to delete."""

    def delete(deletion: Deletion) -> None:
        link.ask(deletion, lambda _: link.note("It is deleted."))
        then()  # The session takes its jobs in order, so this reads what is left.

    warning = "This cannot be undone, even from rollref's own backups. Your logs are not touched."
    jobs = {text: partial(delete, deletion) for text, deletion in answers.items()}
    confirm(parent, "Delete", question, details, warning, jobs, look="danger")


def ask_about_fights(
    parent: QWidget, link: Link, evening: str, fight: StoredFight | None, then: Callable[[], None]
) -> None:
    """Asks about one fight or, with none, about the whole evening."""

    def read(session: Session) -> tuple[list[str], list[str]]:
        fight_ids = [fight.record.id] if fight else session.journal.fight_ids(evening)
        return fight_ids, sorted(name.title() for name in session.journal.earners_in(fight_ids))

    def put_the_question(found: tuple[list[str], list[str]]) -> None:
        fight_ids, earners = found
        delete = partial(delete_fights, fight_ids=fight_ids, evening="" if fight else evening)
        details = "The rolls and rulings go, and no longer count in the standings. Wounds stay as they are now."
        if earners:
            names = ", ".join(earners[:MOST_NAMES]) + (" and others" if len(earners) > MOST_NAMES else "")
            details += (
                f"\n\n{names} earned towards EXP there. They can keep that, or lose it with any level that it gave."
            )
            answers = {
                "Delete, and keep the EXP": partial(delete, keep_exp=True),
                "Delete the EXP too": partial(delete, keep_exp=False),
            }
        else:
            details += " Nobody earned EXP there."
            answers = {"Delete": partial(delete, keep_exp=True)}
        what = (fight.record.terms.arrangement.title or fight.summary.title) if fight else campaign.title_of(evening)
        ask(parent, link, f"Delete {what[:200]}?", details, answers, then)

    link.ask(read, put_the_question)
