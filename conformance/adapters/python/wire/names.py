"""Framing 1: strings, names and object ids."""

from __future__ import annotations

from typing import NamedTuple, Union

from .bits import Reader, Writer
from .integers import read_packed_int, write_packed_int

ACTOR_NAME = 102  # Indices into the engine's fixed table (`name.name`).
CONTROL_NAME = 255


class String(NamedTuple):
    """Text as sent: bytes or UTF-16 units, with the final NUL (`name.string`)."""

    wide: bool
    units: tuple[int, ...]

    @classmethod
    def of(cls, text: str) -> String:
        data = (text + "\0" if text else "").encode("utf-16-le", "surrogatepass")
        units = tuple(low + 256 * high for low, high in zip(data[::2], data[1::2]))
        return cls(not text.isascii(), units)


class SpelledName(NamedTuple):
    text: String
    number: int


Name = Union[int, SpelledName]


class ObjectHead(NamedTuple):
    """What comes before an object's outer (`name.reference`)."""

    id: int
    has_path: bool = False
    no_load: bool = False
    has_checksum: bool = False


class ObjectPath(NamedTuple):
    """What comes after it."""

    path: String
    checksum: int | None = None


def read_string(reader: Reader) -> String:
    count = reader.signed(32)
    width = 16 if count < 0 else 8
    reader.require_room(abs(count), width, "name.string")
    return String(count < 0, tuple(reader.unsigned(width) for _ in range(abs(count))))


def write_string(writer: Writer, string: String) -> None:
    # A count of 0 has no sign, so an empty string cannot be wide.
    writer.require(bool(string.units) or not string.wide, "name.string")
    writer.signed(-len(string.units) if string.wide else len(string.units), 32)
    for unit in string.units:
        writer.unsigned(unit, 16 if string.wide else 8)


def read_spelled_name(reader: Reader) -> SpelledName:
    return SpelledName(read_string(reader), reader.signed(32))


def write_spelled_name(writer: Writer, name: SpelledName) -> None:
    write_string(writer, name.text)
    writer.signed(name.number, 32)


def read_name(reader: Reader) -> Name:
    return read_packed_int(reader) if reader.flag() else read_spelled_name(reader)


def write_name(writer: Writer, name: Name) -> None:
    writer.flag(isinstance(name, int))
    if isinstance(name, int):
        write_packed_int(writer, name)
    else:
        write_spelled_name(writer, name)


def read_guid(reader: Reader) -> int:
    """A packed integer of up to ten groups (`name.guid`)."""
    return read_packed_int(reader, 64)


def write_guid(writer: Writer, guid: int) -> None:
    write_packed_int(writer, guid, 64)


def _has_flags(guid: int, exporting: bool) -> bool:
    return guid != 0 and (exporting or guid == 1)


def read_object_head(reader: Reader, exporting: bool) -> ObjectHead:
    guid = read_guid(reader)
    if not _has_flags(guid, exporting):
        return ObjectHead(guid)
    head = ObjectHead(guid, reader.flag(), reader.flag(), reader.flag())
    unused_at = reader.position
    reader.expect(reader.unsigned(5) == 0, unused_at, "name.reference")
    return head


def write_object_head(writer: Writer, head: ObjectHead, exporting: bool) -> None:
    write_guid(writer, head.id)
    has_flags = _has_flags(head.id, exporting)
    for flag in (head.has_path, head.no_load, head.has_checksum):
        writer.flag_if(has_flags, flag, "name.reference")
    if has_flags:
        writer.unsigned(0, 5)


def read_object_path(reader: Reader, has_checksum: bool) -> ObjectPath:
    return ObjectPath(read_string(reader), reader.unsigned(32) if has_checksum else None)


def write_object_path(writer: Writer, path: ObjectPath, has_checksum: bool) -> None:
    write_string(writer, path.path)
    writer.unsigned_if(has_checksum, path.checksum, 32, "name.reference")
