"""Writes the deadlines of open questions as an iCalendar (.ics) file of all-day events."""

import re
from collections.abc import Iterable, Iterator
from datetime import timedelta

from icalendar import Alarm, Calendar, Event, Timezone, vText

from tracker import clock
from tracker.questions.records import EPOCH, Entry
from tracker.shell import command

MORNING = timedelta(hours=9)


def write(entries: Iterable[Entry], sequence: int) -> Iterator[str]:
    calendar = Calendar(version="2.0", prodid="-//forecast-tracker//EN")
    calendar.add("x-wr-calname", "Forecasts due")
    calendar.add_component(Timezone.from_tzid("UTC", first_date=EPOCH.date()))  # A calendar needs a component.
    for entry in entries:
        if entry.due and not entry.resolution:
            event = Event()
            event.add("uid", _as_text(f"{entry.uid}@forecast-tracker"))
            event.add("dtstamp", clock.now())
            # A calendar takes a moved date only from an event with a higher sequence number.
            event.add("sequence", sequence)
            event.add("dtstart", entry.due)
            event.add("dtend", entry.due + timedelta(days=1))
            event.add("summary", _as_text(entry.title))
            event.add("description", _as_text(f"{entry.criteria or ''}\n{command('resolve', entry.id)}".strip()))
            event.add("transp", "TRANSPARENT")
            alarm = Alarm(action="DISPLAY")
            alarm.add("description", _as_text(entry.title))
            alarm.add("trigger", MORNING)
            event.add_component(alarm)
            calendar.add_component(event)
    yield calendar.to_ical().decode()


class _LiteralText(vText):
    def to_ical(self) -> bytes:
        """Escape backslashes first, as the library would take the `\\N` of `C:\\New` for a line break."""
        return b"\\\\".join(vText(part).to_ical() for part in self.split("\\"))


def _as_text(text: str) -> vText:
    """Replace control characters, which iCalendar cannot hold."""
    return _LiteralText(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text))
