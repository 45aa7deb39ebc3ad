"""What `import --by`, `--at` and `--tag` add to a new row that does not say."""

from collections.abc import Iterable
from datetime import date, datetime

from tracker import clock
from tracker.changes import editing, forecasting
from tracker.changes.refreshing import undated_resolution
from tracker.parsing.deadlines import deadline_in, mentions_time
from tracker.parsing.text import clean_tags
from tracker.records import Entry


class Filling:
    def __init__(
        self, by: str | date | None = None, at: str | date | None = None, tags: str | Iterable[str] = ()
    ) -> None:
        self._now, self._tags = clock.now(), clean_tags(tags)
        self._at = None if at is None else clock.earliest(clock.past(at))
        self.by = None if by is None else clock.deadline(by, self._at, not_before=None if at else date.min)

    def fill(self, entry: Entry, is_dated: bool, resolution_is_dated: bool, reads_title: bool) -> Entry:
        before = entry
        if not is_dated and self._at:
            entry = _asked_at(entry, self._at, resolution_is_dated)
        if not entry.due and (due := (_in_title(entry) if reads_title else None) or self.by):
            if not is_dated and due < entry.asked_on:
                entry = _asked_at(entry, clock.start_of(due), resolution_is_dated)
            entry = entry._replace(**forecasting.deadline(due)) if due >= entry.asked_on else entry
        if entry is not before and entry.resolution and not resolution_is_dated:
            entry = entry._replace(
                resolution=entry.resolution._replace(resolved_at=undated_resolution(entry, self._now))
            )
        # As the user's own change, which a later version of the file then leaves alone.
        return editing.retag(entry, self._tags, (), self._now) if self._tags else entry


def _asked_at(entry: Entry, moment: datetime, resolution_is_dated: bool) -> Entry:
    """Never after a deadline or a resolution that the row gives."""
    limits = [
        entry.closes_at and entry.closes_at - clock.TICK,
        resolution_is_dated and entry.resolution and entry.resolution.resolved_at,
    ]
    moment = min([moment, *(limit for limit in limits if isinstance(limit, datetime))])
    forecasts = tuple(each._replace(made_at=moment) for each in entry.forecasts)
    return entry._replace(asked_at=moment, asked_on=clock.day_of(moment), forecasts=forecasts, batch=None)


def _in_title(entry: Entry) -> date | None:
    if entry.resolution or not mentions_time(entry.title):
        return None
    asked = clock.local(entry.asked_at)
    # A nested item's own words follow its parent's.
    return deadline_in(entry.title.rpartition(" … ")[2], asked) or deadline_in(entry.title, asked)
