"""Time is the log's own. This measures it across a change of the clocks."""

from parsers.events import Event

MINUTE, HOUR, DAY = 60, 3600, 86400
_SUNDAY = 3  # The count of days starts on a Thursday.
# The clocks go forward on the Sunday in one of these weeks: in North America, Europe, New Zealand and Australia.
_WEEKS_OF_A_CHANGE = (("03-08", "03-14"), ("03-25", "03-31"), ("09-24", "09-30"), ("10-01", "10-07"))


def between(earlier: Event, later: Event) -> float:
    """Returns the seconds between two lines, less the hour that was lost or gained if the clocks changed."""
    seconds = later.at - earlier.at
    if 0 <= seconds < HOUR:
        return seconds
    if -HOUR <= seconds < -HOUR / 2:
        return seconds + HOUR
    if HOUR <= seconds < 1.5 * HOUR and _is_just_before_a_change(earlier):
        return seconds - HOUR
    return abs(seconds)


def is_later(event: Event, other: Event) -> bool:
    """Some logs give only the minute, so of two lines with one time, the lower one is the later."""
    return (event.at, event.line) > (other.at, other.line)


def _is_just_before_a_change(event: Event) -> bool:
    day = (event.time or "")[len("2027-") : len("2027-03-14")]
    is_sunday_night = event.at // DAY % 7 == _SUNDAY and event.at % DAY < 3 * HOUR
    return is_sunday_night and any(first <= day <= last for first, last in _WEEKS_OF_A_CHANGE)
