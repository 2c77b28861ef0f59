"""Framing 2: the start of a datagram, the handshake and the packet header."""

from __future__ import annotations

from typing import NamedTuple

from .bits import Reader, Writer

MAX_HISTORY_WORDS = 8


class Prefix(NamedTuple):
    """The first bits of every datagram (`packet.prefix`)."""

    magic: int | None = None
    session: int | None = None
    client: int | None = None
    handshake: bool = False


class HandshakeStart(NamedTuple):
    """What follows the prefix in a handshake that has session ids (`packet.handshake`)."""

    restart: bool
    least_version: int
    version: int
    kind: int
    sent: int
    checksum: int


class PacketHeader(NamedTuple):
    """The header of a data packet (`packet.header`)."""

    acked: int
    sequence: int
    history: tuple[int, ...]
    jitter_clock: int | None = None
    has_frame_time: bool = False
    frame_time: int | None = None


def read_prefix(reader: Reader, magic_bits: int, has_ids: bool) -> Prefix:
    return Prefix(
        magic=reader.unsigned(magic_bits) if magic_bits > 0 else None,
        session=reader.unsigned(2) if has_ids else None,
        client=reader.unsigned(3) if has_ids else None,
        handshake=reader.flag(),
    )


def write_prefix(writer: Writer, prefix: Prefix, magic_bits: int, has_ids: bool) -> None:
    writer.unsigned_if(magic_bits > 0, prefix.magic, magic_bits, "packet.prefix")
    writer.unsigned_if(has_ids, prefix.session, 2, "packet.prefix")
    writer.unsigned_if(has_ids, prefix.client, 3, "packet.prefix")
    writer.flag(prefix.handshake)


def read_handshake_start(reader: Reader) -> HandshakeStart:
    return HandshakeStart(
        restart=reader.flag(),
        least_version=reader.unsigned(8),
        version=reader.unsigned(8),
        kind=reader.unsigned(8),
        sent=reader.unsigned(8),
        checksum=reader.unsigned(32),
    )


def write_handshake_start(writer: Writer, start: HandshakeStart) -> None:
    writer.flag(start.restart)
    for byte in (start.least_version, start.version, start.kind, start.sent):
        writer.unsigned(byte, 8)
    writer.unsigned(start.checksum, 32)


def read_packet_header(reader: Reader, from_server: bool) -> PacketHeader:
    start = reader.position
    words = reader.unsigned(4) + 1
    reader.expect(words <= MAX_HISTORY_WORDS, start, "packet.header")
    words = min(words, MAX_HISTORY_WORDS)
    acked = reader.unsigned(14)
    sequence = reader.unsigned(14)
    reader.require_room(words, 32, "packet.header")
    history = tuple(reader.unsigned(32) for _ in range(words))
    has_info = reader.flag()
    jitter_clock = reader.unsigned(10) if has_info else None
    has_frame_time = has_info and reader.flag()
    frame_time = reader.unsigned(8) if has_frame_time and from_server else None
    return PacketHeader(acked, sequence, history, jitter_clock, has_frame_time, frame_time)


def write_packet_header(writer: Writer, header: PacketHeader, from_server: bool) -> None:
    writer.require(1 <= len(header.history) <= MAX_HISTORY_WORDS, "packet.header")
    writer.unsigned(len(header.history) - 1, 4)
    writer.unsigned(header.acked, 14)
    writer.unsigned(header.sequence, 14)
    for word in header.history:
        writer.unsigned(word, 32)
    has_info = header.jitter_clock is not None
    writer.flag(has_info)
    writer.unsigned_if(has_info, header.jitter_clock, 10, "packet.header")
    writer.flag_if(has_info, header.has_frame_time, "packet.header")
    writer.unsigned_if(header.has_frame_time and from_server, header.frame_time, 8, "packet.header")
