"""A server and its clients playing a match, and the capture of it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from ipaddress import IPv4Address
from random import Random
from typing import NamedTuple

from wire import actors, movement, names, sync
from wire.angles import YAW_BITS
from wire.bits import Writer
from wire.bunches import BunchHeader
from wire.quantize import quantize_angle, quantize_ue4, quantize_ue5
from wire.vectors import Vector, is_ue5

from . import payloads
from .endpoint import Bunch, Endpoint
from .engines import Engine
from .payloads import Actor, Asset
from .pcap import Address, Datagram

SERVER = Address(IPv4Address("10.0.0.1"), 7777)
START_MICROSECONDS = 1_700_000_000_000_000
FRAME_MICROSECONDS = 33_333

LEVEL = Asset(3, "PersistentLevel", Asset(5, "Arena", Asset(7, "/Game/Maps/Arena")))
REPLICATOR_CLASS = Asset(9, "Default__PlayerSyncInfoReplicator", Asset(11, "/Script/Arena"))
PAWN_CLASS = Asset(13, "Default__BP_Hero_C", Asset(15, "/Game/Heroes/BP_Hero"))
REPLICATOR = Actor(guid=2, channel=2, archetype=REPLICATOR_CLASS, level=LEVEL)
PAWN = Actor(guid=4, channel=3, archetype=PAWN_CLASS, level=LEVEL)


class Connection(NamedTuple):
    address: Address
    server: Endpoint
    client: Endpoint


class Captured(NamedTuple):
    datagram: Datagram
    bunches: Sequence[Bunch]


class Message(NamedTuple):
    """A sync message that the server sent, and the bunches that it takes to have all of it."""

    connection: Address
    players: Sequence[sync.Player]
    bunches: Sequence[Bunch]


class Match:
    """A lost datagram reaches neither the client nor the capture. Clients lose nothing."""

    def __init__(self, engine: Engine, players: int, loss: float, seed: int) -> None:
        self.capture: list[Captured] = []
        self.messages: list[Message] = []
        self.server_packets: dict[Address, int] = {}  # How many each was sent, lost or not.
        self.update_starts: list[int] = []  # Where in the capture each update begins.
        self._engine = engine
        self._loss = loss
        self._random = Random(seed)
        self._uids = self._choose_uids(players)
        self._connections: list[Connection] = []
        self._frame = 0
        self._now = START_MICROSECONDS

    def connect(self, server_first: int, client_first: int) -> None:
        """Adds a client, given the sequence of each end's first packet."""
        number = len(self._connections)
        connection = Connection(
            Address(SERVER.ip + 1 + number, 50000 + number),
            Endpoint(self._engine, True, server_first, client_first),
            Endpoint(self._engine, False, client_first, server_first),
        )
        self._connections.append(connection)
        self.server_packets[connection.address] = 0
        self._shake_hands(connection, server_first | client_first << 16)

        version = self._engine.net_version
        control = BunchHeader(reliable=True, channel=0, name=names.CONTROL_NAME)
        connection.client.send(control._replace(open=True), payloads.hello(version))
        self._flush_client(connection)
        connection.client.send(control, payloads.netspeed_and_join(version))
        self._exchange(connection)

    def open_channels(self) -> None:
        """Sends the first sync message, reliably, and waits until every client has it."""
        players, message = self._sync_message()
        place = self._quantize(self._pawn_place(), actors.SPAWN_SCALE, actors.SPAWN_MAX_BITS)
        pawn_spawn = actors.Spawn(actors.SpawnVector(packed=place), rotation=(0, 16384, 0))
        for connection in self._connections:
            bunches = self._open(connection, REPLICATOR, actors.Spawn(), message)
            self.messages.append(Message(connection.address, players, bunches))
            self._open(connection, PAWN, pawn_spawn, self._pawn_movement())
        while waiting := [c for c in self._connections if c.server.awaits_acknowledgement()]:
            self._next_frame()
            for connection in waiting:
                self._exchange(connection)

    def update(self) -> None:
        """Plays one frame: a sync message and the pawn's movement, neither of them reliable."""
        self.update_starts.append(len(self.capture))
        self._next_frame()
        players, message = self._sync_message()
        sync_block = payloads.block(self._engine.net_version, message)
        pawn_block = payloads.block(self._engine.net_version, self._pawn_movement())
        for connection in self._connections:
            bunches = connection.server.send(BunchHeader(channel=REPLICATOR.channel), sync_block)
            self.messages.append(Message(connection.address, players, bunches))
            connection.server.send(BunchHeader(channel=PAWN.channel), pawn_block)
            self._exchange(connection)

    def _shake_hands(self, connection: Connection, sequences: int) -> None:
        """Initial, challenge, response and ack. The client asks again until it is answered."""

        def send(end: Endpoint, kind: int, timestamp: float, cookie: int) -> bool:
            filler = self._random.randbytes(self._random.randint(8, 16))
            return self._carry(connection, end, end.handshake(kind, timestamp, cookie, filler))

        cookie = self._random.getrandbits(128) << 32 | sequences
        _, server, client = connection
        while not (send(client, 0, 0.0, 0) and send(server, 1, 12.5, cookie)):
            self._next_frame()
        while not (send(client, 2, 12.5, cookie) and send(server, 3, -1.0, cookie)):
            self._next_frame()

    def _open(
        self, to: Connection, actor: Actor, spawn: actors.Spawn, properties: dict[int, Writer]
    ) -> list[Bunch]:
        version = self._engine.net_version
        header = BunchHeader(
            open=True, reliable=True, channel=actor.channel, has_mapped=True, name=names.ACTOR_NAME
        )
        # Both actors export the level, since it has not been acknowledged yet (`actor.exports`).
        exports = payloads.exports(version, [actor.archetype, actor.level])
        return to.server.send(header, payloads.opening(version, actor, spawn, properties), exports)

    def _exchange(self, connection: Connection) -> None:
        for packet in connection.server.flush():
            self.server_packets[connection.address] += 1
            if self._carry(connection, connection.server, packet.data, packet.bunches):
                connection.client.receive(packet)
        self._flush_client(connection)

    def _flush_client(self, connection: Connection) -> None:
        for packet in connection.client.flush():
            self._carry(connection, connection.client, packet.data)
            connection.server.receive(packet)

    def _carry(
        self, connection: Connection, sender: Endpoint, data: bytes, bunches: Sequence[Bunch] = ()
    ) -> bool:
        """Whether the datagram arrives."""
        self._now += 20
        ends = (connection.address, SERVER)
        if sender is connection.server:
            if self._random.random() < self._loss:
                return False
            ends = (SERVER, connection.address)
        self.capture.append(Captured(Datagram(self._now, *ends, data), bunches))
        return True

    def _next_frame(self) -> None:
        self._frame += 1
        self._now = max(self._now, START_MICROSECONDS + self._frame * FRAME_MICROSECONDS)

    def _choose_uids(self, count: int) -> list[int]:
        """Mostly narrow, and some too wide for a double (`uid.exact`)."""
        narrow = self._random.sample(range(1, 1 << 31), count)
        return [uid | 0xFEED << 48 if self._random.random() < 0.2 else uid for uid in narrow]

    def _sync_message(self) -> tuple[list[sync.Player], dict[int, Writer]]:
        """Players jump about, so that each message mixes every width and no two are alike."""
        players = []
        for uid in self._uids:
            reach = 2.0 ** self._random.choice([4, 12, 16, 17, 18, 19])
            place = [self._random.uniform(-reach, reach) for _ in range(3)]
            location = self._quantize(place, sync.LOCATION_SCALE, sync.LOCATION_MAX_BITS)
            degrees = 0 if self._random.random() < 0.1 else self._random.uniform(-180, 180)
            players.append(sync.Player(location, quantize_angle(degrees, YAW_BITS)[0], uid))
        value = Writer(self._engine.net_version)
        sync.write_sync(value, players)
        return players, {payloads.SYNC_HANDLE: value}

    def _pawn_place(self) -> list[float]:
        """The pawn runs in a circle of 30 metres, at 6 metres a second."""
        return [3000 * math.cos(self._frame / 150), 3000 * math.sin(self._frame / 150), 90]

    def _pawn_movement(self) -> dict[int, Writer]:
        x, y, _ = place = self._pawn_place()
        location_scale, angle_bits, velocity_scale = settings = movement.Settings()
        yaw, _ = quantize_angle(math.degrees(math.atan2(x, -y)), angle_bits)
        state = movement.Movement(
            sleeping=False,
            location=self._quantize(place, location_scale, movement.max_bits_for(location_scale)),
            rotation=(0, yaw, 0),
            velocity=self._quantize(
                [-y / 5, x / 5, 0], velocity_scale, movement.max_bits_for(velocity_scale)
            ),
        )
        value = Writer(self._engine.net_version)
        movement.write_movement(value, state, settings)
        return {self._engine.movement_handle: value}

    def _quantize(self, xyz: Sequence[float], scale: int, max_bits: int) -> Vector:
        ue5 = is_ue5(self._engine.net_version)
        vector, loss = quantize_ue5(xyz, scale) if ue5 else quantize_ue4(xyz, scale, max_bits)
        if loss:
            raise ValueError(f"{xyz} is {loss}")
        return vector
