"""Framing 2 and 3: from one direction's datagrams to the bunches that they deliver."""

from __future__ import annotations

from collections import defaultdict, deque
from typing import NamedTuple

from .bits import Fault, Reader
from .bunches import BunchHeader, read_bunch_header
from .packets import read_packet_header, read_prefix
from .references import read_exports

PACKET_SEQUENCES = 1 << 14
BUNCH_SEQUENCES = 1 << 10
REMEMBERED_PACKETS = 1024
MAX_JOINED_BITS = 8 * 64 * 1024


class Bunch(NamedTuple):
    """The payload, less any exports, is a number whose lowest bit came first."""

    header: BunchHeader
    packet: int
    payload: int
    length: int


def _distance(sequence: int, last: int, modulus: int) -> int:
    """How far ahead of `last` a sequence is, or if negative how far behind."""
    return (sequence - last + modulus // 2) % modulus - modulus // 2


def _open_data_packet(datagram: bytes, net_version: int, session_ids: bool) -> Reader | None:
    """The bits between the prefix and the stop bits, unless it is a handshake (`packet.stop`)."""
    if not datagram or datagram[-1] == 0:
        raise Fault("truncated", 8 * len(datagram), "packet.stop")
    bits = int.from_bytes(datagram, "little")
    last_stop = bits.bit_length() - 1
    prefix = Reader(datagram, net_version, last_stop)
    if read_prefix(prefix, 0, session_ids).handshake:
        return None
    if prefix.remaining == 0 or bits >> (last_stop - 1) != 0b11:
        raise Fault("truncated", last_stop, "packet.stop")
    return Reader(datagram, net_version, prefix.remaining - 1, prefix.position)


def _read_bunch(reader: Reader, packet: int, max_packet: int) -> Bunch | None:
    """A bunch whose exports cannot be read is dropped, and the next one is still read."""
    header = read_bunch_header(reader, max_packet)
    data = reader.unsigned(header.length).to_bytes((header.length + 7) // 8, "little")
    payload = Reader(data, reader.net_version, header.length)
    if header.has_exports:
        try:
            read_exports(payload)
        except Fault:
            return None
    length = 0 if header.has_exports and header.partial else payload.remaining  # `bunch.join`
    return Bunch(header, packet, payload.unsigned(length), length)


def _continues(buffer: Bunch, fragment: Bunch) -> bool:
    """`bunch.lost`"""
    last, sequence = buffer.header.sequence, fragment.header.sequence
    if last is not None and sequence is not None:
        return _distance(sequence, last, BUNCH_SEQUENCES) == 1
    both_unreliable = last is None and sequence is None
    return both_unreliable and _distance(fragment.packet, buffer.packet, PACKET_SEQUENCES) in (0, 1)


def _append(buffer: Bunch, fragment: Bunch) -> Bunch:
    """The result has the fragment's header, but for `open` (`bunch.join`)."""
    return Bunch(
        fragment.header._replace(open=buffer.header.open),
        fragment.packet,
        buffer.payload | fragment.payload << buffer.length,
        buffer.length + fragment.length,
    )


class _Channel:
    def __init__(self) -> None:
        self._next: int | None = None
        self._waiting: dict[int, Bunch] = {}
        self._buffer: Bunch | None = None

    def receive(self, bunch: Bunch) -> list[Bunch]:
        return list(filter(None, map(self._join, self._put_in_order(bunch))))

    def _put_in_order(self, bunch: Bunch) -> list[Bunch]:
        """`bunch.reliable`"""
        sequence = bunch.header.sequence
        if sequence is None:
            return [bunch]
        if self._next is None:
            self._next = sequence
        if _distance(sequence, self._next - 1, BUNCH_SEQUENCES) > 0:
            self._waiting.setdefault(sequence, bunch)
        ready = []
        while self._next in self._waiting:
            ready.append(self._waiting.pop(self._next))
            self._next = (self._next + 1) % BUNCH_SEQUENCES
        return ready

    def _join(self, bunch: Bunch) -> Bunch | None:
        """`bunch.join`, `bunch.lost`"""
        header = bunch.header
        if not header.partial:
            return bunch
        buffer_is_reliable = self._buffer is not None and self._buffer.header.reliable
        if header.first and (header.reliable or not buffer_is_reliable):
            joined = bunch
        elif not header.first and self._buffer and _continues(self._buffer, bunch):
            joined = _append(self._buffer, bunch)
        else:
            if not buffer_is_reliable:
                self._buffer = None
            return None

        if header.side_data:
            joined = joined._replace(payload=0, length=0)
        fits = joined.length <= MAX_JOINED_BITS  # `bunch.split`
        self._buffer = joined if fits and not header.last else None
        return joined if fits and header.last else None


class Reassembler:
    """Takes a server's datagrams, with no magic header, from any point in a connection."""

    def __init__(self, net_version: int, session_ids: bool, max_packet: int = 1024) -> None:
        self._net_version = net_version
        self._session_ids = session_ids
        self._max_packet = max_packet
        self._seen: deque[int] = deque(maxlen=REMEMBERED_PACKETS)
        self._channels: dict[int, _Channel] = defaultdict(_Channel)

    def receive(self, datagram: bytes) -> list[Bunch]:
        """Gives the bunches that this datagram delivers. One with a `Fault` changes nothing."""
        reader = _open_data_packet(datagram, self._net_version, self._session_ids)
        if reader is None:
            return []
        packet = read_packet_header(reader, from_server=True).sequence
        if packet in self._seen:
            return []  # `packet.duplicate`
        bunches = []
        while reader.remaining:
            bunches.append(_read_bunch(reader, packet, self._max_packet))
        self._seen.append(packet)

        delivered = []
        for bunch in filter(None, bunches):
            delivered += self._channels[bunch.header.channel].receive(bunch)
        return delivered
