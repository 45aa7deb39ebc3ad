"""The journal's settings, as JSON under a name."""

import json
from typing import Any

from sqlalchemy import Connection, select

from tracker.store.schema import settings


def read_setting(connection: Connection, name: str) -> Any:
    saved = connection.scalar(select(settings.c.value).where(settings.c.name == name))
    return json.loads(saved) if saved else None


def save_setting(connection: Connection, name: str, value: Any) -> None:
    """Store a setting, or delete it if the value is None."""
    connection.execute(settings.delete().where(settings.c.name == name))
    if value is not None:
        connection.execute(settings.insert().values(name=name, value=json.dumps(value)))
