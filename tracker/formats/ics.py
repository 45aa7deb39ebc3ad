"""Open deadlines as a calendar of all-day events."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta

from tracker import clock
from tracker.questions.records import EPOCH, Entry
from tracker.shell import command

MORNING = timedelta(hours=9)


def write(entries: Sequence[Entry], sequence: int) -> Iterator[str]:
    from icalendar import Alarm, Calendar, Event, Timezone

    calendar = Calendar(version="2.0", prodid="-//forecast-tracker//EN")
    calendar.add("x-wr-calname", "Forecasts due")
    calendar.add_component(Timezone.from_tzid("UTC", first_date=EPOCH.date()))  # It may never be empty.
    for entry in entries:
        if entry.due and not entry.resolution:
            event = Event()
            event.add("uid", _replace_controls(f"{entry.uid}@forecast-tracker"))
            event.add("dtstamp", clock.now())
            # A calendar takes a moved date only from an event with a higher sequence number.
            event.add("sequence", sequence)
            event.add("dtstart", entry.due)
            event.add("dtend", entry.due + timedelta(days=1))
            event.add("summary", _replace_controls(entry.title))
            event.add(
                "description", _replace_controls(f"{entry.criteria or ''}\n{command('resolve', entry.id)}".strip())
            )
            event.add("transp", "TRANSPARENT")
            alarm = Alarm(action="DISPLAY")
            alarm.add("description", _replace_controls(entry.title))
            alarm.add("trigger", MORNING)
            event.add_component(alarm)
            calendar.add_component(event)
    yield calendar.to_ical().decode()


def _replace_controls(text: str) -> str:
    """Replace control characters, which iCalendar cannot hold."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)
