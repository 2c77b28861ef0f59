"""Framing 3: the header of a bunch."""

from __future__ import annotations

from typing import NamedTuple

from .bits import Reader, Writer
from .integers import read_bounded_int, read_packed_int, write_bounded_int, write_packed_int
from .names import Name, read_name, write_name

_CLAUSE = "bunch.header"
_CLOSE_REASONS = 15


class BunchHeader(NamedTuple):
    """In the order sent (`bunch.header`)."""

    open: bool = False
    close_reason: int | None = None
    paused: bool = False
    reliable: bool = False
    channel: int = 0
    has_exports: bool = False
    has_mapped: bool = False
    partial: bool = False
    sequence: int | None = None
    first: bool = False
    side_data: bool = False
    last: bool = False
    name: Name | None = None
    length: int = 0


def read_bunch_header(reader: Reader, max_packet: int) -> BunchHeader:
    start = reader.position
    control = reader.flag()
    opens = control and reader.flag()
    closes = control and reader.flag()
    reader.expect(control == (opens or closes), start, _CLAUSE)
    return BunchHeader(
        open=opens,
        close_reason=read_bounded_int(reader, _CLOSE_REASONS) if closes else None,
        paused=reader.flag(),
        reliable=(reliable := reader.flag()),
        channel=read_packed_int(reader),
        has_exports=reader.flag(),
        has_mapped=reader.flag(),
        partial=(partial := reader.flag()),
        sequence=reader.unsigned(10) if reliable else None,
        first=partial and reader.flag(),
        side_data=partial and reader.net_version >= 36 and reader.flag(),
        last=partial and reader.flag(),
        name=read_name(reader) if reliable or opens else None,
        length=read_bounded_int(reader, 8 * max_packet),
    )


def write_bunch_header(writer: Writer, header: BunchHeader, max_packet: int) -> None:
    control = header.open or header.close_reason is not None
    writer.flag(control)
    if control:
        writer.flag(header.open)
        writer.flag(header.close_reason is not None)
    if header.close_reason is not None:
        write_bounded_int(writer, header.close_reason, _CLOSE_REASONS)
    writer.flag(header.paused)
    writer.flag(header.reliable)
    write_packed_int(writer, header.channel)
    writer.flag(header.has_exports)
    writer.flag(header.has_mapped)
    writer.flag(header.partial)
    writer.unsigned_if(header.reliable, header.sequence, 10, _CLAUSE)
    writer.flag_if(header.partial, header.first, _CLAUSE)
    writer.flag_if(header.partial and writer.net_version >= 36, header.side_data, _CLAUSE)
    writer.flag_if(header.partial, header.last, _CLAUSE)
    writer.require((header.name is not None) == (header.reliable or header.open), _CLAUSE)
    if header.name is not None:
        write_name(writer, header.name)
    write_bounded_int(writer, header.length, 8 * max_packet)
