"""Encode and parse the file that each computer writes to the sync folder.

It has a header, then one line of JSON for each question: its id, its uid and its versions (see `versions.py`). Equal
versions give equal text, so a line that the journal already has need not be parsed. Format 1 has the same layout, but
its digests of text with newer Unicode characters depend on the Python that wrote it.
"""

import json
import zlib
from collections.abc import Container, Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import orjson

from tracker import clock
from tracker.errors import InputError
from tracker.formats.json_codec import MALFORMED_ERRORS, VERSION, encode_json, from_document, to_document
from tracker.formats.validation import validate_entry
from tracker.questions.digests import canonical_text
from tracker.sync.versions import Version, parts_of

FORMAT = "forecast-tracker-sync"
MAX_HEADER_BYTES = 1_000
_DECODER = json.JSONDecoder()


class NewerFileError(InputError):
    """The file was written in a newer format than this release can read."""


class Header(NamedTuple):
    """The first line of a sync file."""

    file: str
    checksum: int
    state: int  # The same in two files that hold the same versions.
    written_at: str | None = None  # By its computer's clock. Releases before 0.4.0 leave it out.


class SyncLine(NamedTuple):
    question_id: int  # On the computer that wrote it, or 0.
    versions: str


def encode_file(name: str, lines: Iterable[tuple[int, bytes]]) -> tuple[Header, list[bytes]]:
    """Return a file's header and its contents in chunks. `lines` comes from `state.sync_file_lines`."""
    body, state = [], 0
    for question_id, rest in lines:
        body.append(b"[%d, %b\n" % (question_id, rest))
        state += zlib.crc32(rest)
    whole = b"".join(body)
    header = Header(name, zlib.crc32(whole), state, clock.now().isoformat(timespec="seconds"))
    return header, [json.dumps({"format": FORMAT, "version": VERSION} | header._asdict()).encode() + b"\n", whole]


def read_header(data: bytes) -> Header:
    """Parse a file's header. An error's message says why the file is passed over."""
    try:
        header = json.loads(data[:MAX_HEADER_BYTES].partition(b"\n")[0])
        if header["format"] == FORMAT and header["version"] > VERSION:
            raise NewerFileError("it is from a newer release, so upgrade tracker here")
        written_at = (
            header.get("written_at") and datetime.fromisoformat(header["written_at"]).astimezone(UTC).isoformat()
        )
        return Header(str(header["file"]), int(header["checksum"]), int(header["state"]), written_at)
    except NewerFileError:
        raise
    except (*MALFORMED_ERRORS, RecursionError):
        raise _damaged_error() from None


def checked_body(data: bytes) -> bytes:
    """Return what follows the header, or refuse a file that is cut short or changed."""
    body = data.partition(b"\n")[2]
    if b"\r" in body:  # git may have changed the ends of its lines.
        body = body.replace(b"\r\n", b"\n")
    if read_header(data).checksum != zlib.crc32(body):
        raise _damaged_error()
    return body


def parse_lines(body: bytes, known: Container[bytes] = ()) -> dict[str, SyncLine]:
    """Parse a file's lines by uid, skipping those whose bytes are already `known`."""
    lines = {}
    try:
        for line in body.split(b"\n")[:-1]:
            number, _, rest = line.partition(b", ")
            if rest not in known:
                text = rest.decode()
                uid, end = _DECODER.raw_decode(text)
                lines[str(uid)] = SyncLine(int(number[1:]), text[end + 2 : -1])
    except (*MALFORMED_ERRORS, RecursionError):
        raise _damaged_error() from None
    return lines


def _damaged_error() -> InputError:
    return InputError("it is damaged, or has not fully arrived yet")


def versions_text(versions: Sequence[Version]) -> str:
    documents = [
        {
            "seen": sorted(each.seen),
            "marks": each.set_by,
            "question": each.entry and to_document(each.entry, in_words=False),
        }
        for each in versions
    ]
    return encode_json(documents).decode()


def parse_versions(uid: str, text: str) -> list[Version]:
    versions = []
    try:
        for each in orjson.loads(text):
            entry = validate_entry(from_document(each["question"])) if each["question"] else None
            version = Version(frozenset(map(str, each["seen"])), entry, dict(each["marks"]))
            if entry and (entry.uid != uid or not version.change_of("")):
                raise ValueError
            versions.append(_repair_format_1_parts(version))
    except (*MALFORMED_ERRORS, RecursionError):
        raise InputError("it holds a question that tracker cannot have written") from None
    return versions


def _repair_format_1_parts(version: Version) -> Version:
    """Repair a version from format 1, which may name a note or a correction by a different digest."""
    if not version.entry or len(version.set_by) == 1:
        return version
    parts = parts_of(version.entry)
    unknown = {part.partition(" ")[0] for part in version.set_by if part and part not in parts}
    set_by = {part: change for part, change in version.set_by.items() if not part or part in parts}
    for part, value in parts.items() if unknown else ():
        if part.partition(" ")[0] in unknown and not canonical_text(value).isascii():
            set_by.setdefault(part, part)
    return version._replace(set_by=set_by)
