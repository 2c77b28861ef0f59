"""Chapter 6: the sync message."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .angles import YAW_BITS, read_axis, write_axis
from .bits import Reader, Writer
from .integers import read_packed_int, write_packed_int
from .uids import read_uid, write_uid
from .vectors import Vector, read_packed_vector, write_packed_vector

LOCATION_SCALE = 1  # `sync.location`
LOCATION_MAX_BITS = 20
LEAST_RECORD_BITS = 44  # The same in both dialects (`sync.count`).


class Player(NamedTuple):
    """One record, in the order sent: the UID is last (`sync.player`)."""

    location: Vector
    yaw: int
    uid: int


def read_player(reader: Reader) -> Player:
    return Player(
        location=read_packed_vector(reader, LOCATION_MAX_BITS),
        yaw=read_axis(reader, YAW_BITS),
        uid=read_uid(reader),
    )


def write_player(writer: Writer, player: Player) -> None:
    write_packed_vector(writer, player.location, LOCATION_MAX_BITS)
    write_axis(writer, player.yaw, YAW_BITS)
    write_uid(writer, player.uid)


def read_players(reader: Reader) -> list[Player]:
    """The shared buffer: records with no count (`sync.players`)."""
    players = []
    while reader.remaining >= 8:
        players.append(read_player(reader))
    return players


def write_players(writer: Writer, players: Sequence[Player]) -> None:
    for player in players:
        write_player(writer, player)


def read_sync(reader: Reader) -> list[Player]:
    """A count and the records (`sync.message`): all of them, or a fault (`sync.whole`)."""
    count = read_packed_int(reader)
    reader.require_room(count, LEAST_RECORD_BITS, "sync.count")
    return [read_player(reader) for _ in range(count)]


def write_sync(writer: Writer, players: Sequence[Player]) -> None:
    write_packed_int(writer, len(players))
    write_players(writer, players)
