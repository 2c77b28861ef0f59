"""One end of a connection: payloads into bunches, bunches into packets, and resends."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from wire import packets
from wire.bits import Reader, Writer
from wire.bunches import BunchHeader, write_bunch_header
from wire.quantize import float_to_bits

from .engines import VERSION_CHECKSUM, Engine

MAX_PACKET = 1024
SEQUENCES = 1 << 14  # `packet.header`
RELIABLE_SEQUENCES = 1024  # `bunch.reliable`
NO_JITTER_CLOCK = 1023


class Bunch:
    """A header and its payload. A resend is the same object (`bunch.reliable`)."""

    def __init__(self, net_version: int, header: BunchHeader, payload: int) -> None:
        self.reliable = header.reliable
        self.bits = Writer(net_version)
        write_bunch_header(self.bits, header, MAX_PACKET)
        self.bits.unsigned(payload, header.length)


class Packet(NamedTuple):
    """A data packet. Its numbers here never wrap; only those in `data` do."""

    sequence: int
    acked: int
    history: int
    bunches: list[Bunch]
    data: bytes


class Endpoint:
    def __init__(self, engine: Engine, is_server: bool, first: int, peer_first: int) -> None:
        """`first` and `peer_first` are the two sequences in the handshake's cookie."""
        self._engine = engine
        self._is_server = is_server
        self._first = first
        self._next = first
        self._newest = self._reported = peer_first - 1
        self._history = 0
        self._reliable_sent: Counter[int] = Counter()
        self._queue: list[Bunch] = []
        self._in_flight: list[Packet] = []

    def handshake(self, kind: int, timestamp: float, cookie: int, filler: bytes) -> bytes:
        """One of the four packets that start a connection (`packet.handshake`)."""
        writer = self._prefix(handshake=True)
        if self._engine.has_session_ids:
            start = packets.HandshakeStart(False, 3, 4, kind, 0, VERSION_CHECKSUM)
            packets.write_handshake_start(writer, start)
            writer.unsigned(0, 16)  # Features.
        else:
            writer.flag(False)  # Not a restart.
        writer.unsigned(0, 1)  # The secret's index.
        writer.unsigned(float_to_bits(timestamp, 64), 64)
        writer.unsigned(cookie, 160)
        if self._engine.has_session_ids:
            writer.unsigned(int.from_bytes(filler, "little"), 8 * len(filler))
        writer.flag(True)  # `packet.stop`
        return writer.to_bytes()

    def send(
        self, header: BunchHeader, payload: Writer, exports: Writer | None = None
    ) -> list[Bunch]:
        """Queues a payload, in fragments if it is long or needs exports (`bunch.split`)."""
        limit = 8 * MAX_PACKET - 565 - self._prefix(handshake=False).length
        parts = [(header, payload)]
        if exports is not None:
            parts.insert(0, (header._replace(has_exports=True, has_mapped=False), exports))

        pieces = []
        for part_header, part in parts:
            most = limit if part.length <= limit else limit // 8 * 8
            reader = Reader(part.to_bytes(), part.net_version, part.length)
            while length := min(reader.remaining, most):
                pieces.append((part_header._replace(length=length), reader.unsigned(length)))

        bunches = []
        partial = len(pieces) > 1
        for index, (piece, bits) in enumerate(pieces):
            fragment = piece._replace(
                open=header.open and index == 0,
                sequence=self._next_reliable(header.channel) if header.reliable else None,
                partial=partial,
                first=partial and index == 0,
                last=partial and index == len(pieces) - 1,
            )
            bunches.append(Bunch(self._engine.net_version, fragment, bits))
        self._queue += bunches
        return bunches

    def flush(self) -> list[Packet]:
        """Everything queued, in as few packets as keep its order. There is always one."""
        sent = [self._fill_packet()]
        while self._queue:
            sent.append(self._fill_packet())
        self._reported = self._newest
        self._in_flight += sent
        return sent

    def receive(self, packet: Packet) -> None:
        """Notes a packet from the peer, and queues again what it says was lost (`packet.ack`)."""
        self._history = (self._history << packet.sequence - self._newest | 1) % (1 << 256)
        self._newest = packet.sequence
        while self._in_flight and self._in_flight[0].sequence <= packet.acked:
            ours = self._in_flight.pop(0)
            if not packet.history >> packet.acked - ours.sequence & 1:
                self._queue += [bunch for bunch in ours.bunches if bunch.reliable]

    def awaits_acknowledgement(self) -> bool:
        in_flight = [bunch for packet in self._in_flight for bunch in packet.bunches]
        return any(bunch.reliable for bunch in self._queue + in_flight)

    def _next_reliable(self, channel: int) -> int:
        """Each channel starts one above the first packet's sequence (`packet.handshake`)."""
        self._reliable_sent[channel] += 1
        return (self._first + self._reliable_sent[channel]) % RELIABLE_SEQUENCES

    def _prefix(self, *, handshake: bool) -> Writer:
        has_ids = self._engine.has_session_ids
        prefix = packets.Prefix(session=0, client=1) if has_ids else packets.Prefix()
        writer = Writer(self._engine.net_version)
        packets.write_prefix(writer, prefix._replace(handshake=handshake), 0, has_ids)
        return writer

    def _fill_packet(self) -> Packet:
        # Enough history to cover every packet since the last report.
        unreported = max(self._newest - self._reported, 1)
        words = min((unreported + 31) // 32, packets.MAX_HISTORY_WORDS)
        history = self._history % (1 << 32 * words)
        header = packets.PacketHeader(
            acked=self._newest % SEQUENCES,
            sequence=self._next % SEQUENCES,
            history=tuple(history >> 32 * word & 0xFFFFFFFF for word in range(words)),
            jitter_clock=NO_JITTER_CLOCK,
        )
        writer = self._prefix(handshake=False)
        packets.write_packet_header(writer, header, self._is_server)
        bunches = []
        while self._queue and writer.length + self._queue[0].bits.length + 2 <= 8 * MAX_PACKET:
            bunches.append(self._queue.pop(0))
            writer.extend(bunches[-1].bits)
        writer.unsigned(0b11, 2)  # `packet.stop`
        self._next += 1
        return Packet(self._next - 1, self._newest, history, bunches, writer.to_bytes())
