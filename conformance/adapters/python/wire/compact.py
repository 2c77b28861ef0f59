"""Chapter 10: the layout of the compact message. `compact_stream` has its sender and receiver."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .angles import YAW_BITS
from .bits import Reader, Writer, signed_width
from .integers import read_packed_int, write_packed_int
from .uids import read_uid, write_uid

FULL_SHAPE = 14
EMPTY_SHAPE = 15
SHAPE_BITS = 4
USUAL_LOSSES = 2
FEW_SLOTS = 15
MAX_SLOTS = 1023


class Low(NamedTuple):
    """The low bits of a location, and a yaw (`compact.low`)."""

    x: int
    y: int
    z: int
    yaw: int


class Full(NamedTuple):
    """A player, in whole centimetres (`compact.full`)."""

    uid: int
    location: tuple[int, ...]
    yaw: int


class Entry(NamedTuple):
    """What a message says about one slot (`compact.entry`)."""

    shape: int
    low: Low | None = None
    full: Full | None = None


class Message(NamedTuple):
    number: int
    losses: int
    slots: Sequence[Entry]


def widths(shape: int) -> tuple[int, int, int]:
    """How many bits of x, y and z a low entry has."""
    if shape >= 12:
        across = 13 * (shape % 2)
        return across, across, across
    across = 8 + shape % 4
    return across, across, (0, across - 2, across)[shape // 4]


def read_low(reader: Reader, shape: int) -> Low:
    x, y, z = (reader.unsigned(width) for width in widths(shape))
    return Low(x, y, z, reader.unsigned(YAW_BITS))


def write_low(writer: Writer, low: Low, shape: int) -> None:
    for field, width in zip(low, (*widths(shape), YAW_BITS)):
        writer.unsigned(field, width)


def read_full(reader: Reader) -> Full:
    uid = read_uid(reader)
    width_at = reader.position
    width = reader.unsigned(5) + 1
    location = tuple(reader.signed(width) for _ in range(3))
    reader.expect(width == signed_width(*location), width_at, "compact.full")
    return Full(uid, location, reader.unsigned(YAW_BITS))


def write_full(writer: Writer, full: Full) -> None:
    write_uid(writer, full.uid)
    width = signed_width(*full.location)
    writer.unsigned(width - 1, 5)
    for component in full.location:
        writer.signed(component, width)
    writer.unsigned(full.yaw, YAW_BITS)


def read_entry(reader: Reader) -> Entry:
    shape = reader.unsigned(SHAPE_BITS)
    return Entry(
        shape,
        low=read_low(reader, shape) if shape < FULL_SHAPE else None,
        full=read_full(reader) if shape == FULL_SHAPE else None,
    )


def write_entry(writer: Writer, entry: Entry) -> None:
    writer.unsigned(entry.shape, SHAPE_BITS)
    writer.require((entry.low is not None) == (entry.shape < FULL_SHAPE), "compact.entry")
    writer.require((entry.full is not None) == (entry.shape == FULL_SHAPE), "compact.entry")
    if entry.low is not None:
        write_low(writer, entry.low, entry.shape)
    if entry.full is not None:
        write_full(writer, entry.full)


def read_message(reader: Reader) -> Message:
    """A number, the losses allowed for, and an entry for each slot (`compact.message`)."""
    number = read_packed_int(reader)

    unusual_at = reader.position
    unusual = reader.flag()
    losses = reader.unsigned(4) if unusual else USUAL_LOSSES
    reader.expect(unusual == (losses != USUAL_LOSSES), unusual_at, "compact.message")

    many_at = reader.position
    many = reader.flag()
    count = reader.unsigned(10 if many else 4)
    reader.expect(many == (count > FEW_SLOTS), many_at, "compact.message")

    reader.require_room(count, SHAPE_BITS, "compact.message")
    return Message(number, losses, [read_entry(reader) for _ in range(count)])


def write_message(writer: Writer, message: Message) -> None:
    write_packed_int(writer, message.number)

    unusual = message.losses != USUAL_LOSSES
    writer.flag(unusual)
    if unusual:
        writer.unsigned(message.losses, 4)

    many = len(message.slots) > FEW_SLOTS
    writer.flag(many)
    writer.unsigned(len(message.slots), 10 if many else 4)
    for entry in message.slots:
        write_entry(writer, entry)
