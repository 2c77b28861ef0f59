"""Framing 4: the fixed layouts within a delivered bunch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .angles import read_rotator, write_rotator
from .bits import Fault, Reader, Writer
from .names import String, read_guid, read_string, write_guid, write_string
from .vectors import Vector, read_packed_vector, write_packed_vector

MAX_EXPORTS = 2048
SPAWN_SCALE = 10
SPAWN_MAX_BITS = 24
SPAWN_ANGLE_BITS = 16


class Hello(NamedTuple):
    """The arguments of control message 0 (`control.message`)."""

    little_endian: int
    checksum: int
    encryption_token: String
    features: int | None = None


class SpawnVector(NamedTuple):
    """At most one of these. The floats are IEEE 754 bits (`actor.open`)."""

    packed: Vector | None = None
    singles: tuple[int, ...] | None = None
    doubles: tuple[int, ...] | None = None


class Spawn(NamedTuple):
    """Where a spawned actor starts (`actor.open`)."""

    location: SpawnVector = SpawnVector()
    rotation: tuple[int, ...] | None = None
    scale: SpawnVector = SpawnVector()
    velocity: SpawnVector = SpawnVector()


class BlockHeader(NamedTuple):
    """The start of a content block (`actor.block`)."""

    has_properties: bool
    is_actor: bool


def hello_has_features(net_version: int) -> bool:
    return net_version >= 28


def read_hello(reader: Reader) -> Hello:
    return Hello(
        little_endian=reader.unsigned(8),
        checksum=reader.unsigned(32),
        encryption_token=read_string(reader),
        features=reader.unsigned(16) if hello_has_features(reader.net_version) else None,
    )


def write_hello(writer: Writer, hello: Hello) -> None:
    writer.unsigned(hello.little_endian, 8)
    writer.unsigned(hello.checksum, 32)
    write_string(writer, hello.encryption_token)
    has_features = hello_has_features(writer.net_version)
    writer.unsigned_if(has_features, hello.features, 16, "control.message")


def read_exports_header(reader: Reader) -> int:
    """How many references follow. A set flag is a replay's format (`actor.exports`)."""
    start = reader.position
    if reader.flag():
        raise Fault("forbidden", start, "actor.exports")
    count = reader.unsigned(32)
    if count > MAX_EXPORTS:
        raise Fault("forbidden", start + 1, "actor.exports")
    return count


def write_exports_header(writer: Writer, count: int) -> None:
    writer.require(count <= MAX_EXPORTS, "actor.exports")
    writer.flag(False)
    writer.unsigned(count, 32)


def read_mapped_ids(reader: Reader) -> list[int]:
    """The objects that a bunch needs (`actor.mapped`)."""
    count = reader.unsigned(16)
    reader.require_room(count, 8, "actor.mapped")
    return [read_guid(reader) for _ in range(count)]


def write_mapped_ids(writer: Writer, guids: Sequence[int]) -> None:
    writer.unsigned(len(guids), 16)
    for guid in guids:
        write_guid(writer, guid)


def _raw_width(net_version: int) -> int:
    return 64 if net_version >= 22 and net_version != 26 else 32


def read_spawn_vector(reader: Reader) -> SpawnVector:
    if not reader.flag():
        return SpawnVector()
    if reader.flag():
        return SpawnVector(packed=read_packed_vector(reader, SPAWN_MAX_BITS))
    width = _raw_width(reader.net_version)
    raw = tuple(reader.unsigned(width) for _ in range(3))
    return SpawnVector(doubles=raw) if width == 64 else SpawnVector(singles=raw)


def write_spawn_vector(writer: Writer, vector: SpawnVector) -> None:
    packed, singles, doubles = vector
    width = _raw_width(writer.net_version)
    raw, other_raw = (doubles, singles) if width == 64 else (singles, doubles)
    writer.require(other_raw is None and (packed is None or raw is None), "actor.open")
    writer.flag(packed is not None or raw is not None)
    if packed is not None:
        writer.flag(True)
        write_packed_vector(writer, packed, SPAWN_MAX_BITS)
    elif raw is not None:
        writer.flag(False)
        for bits in raw:
            writer.unsigned(bits, width)


def read_spawn(reader: Reader) -> Spawn:
    return Spawn(
        location=read_spawn_vector(reader),
        rotation=read_rotator(reader, SPAWN_ANGLE_BITS) if reader.flag() else None,
        scale=read_spawn_vector(reader),
        velocity=read_spawn_vector(reader),
    )


def write_spawn(writer: Writer, spawn: Spawn) -> None:
    write_spawn_vector(writer, spawn.location)
    writer.flag(spawn.rotation is not None)
    if spawn.rotation is not None:
        write_rotator(writer, spawn.rotation, SPAWN_ANGLE_BITS)
    write_spawn_vector(writer, spawn.scale)
    write_spawn_vector(writer, spawn.velocity)


def read_block_header(reader: Reader) -> BlockHeader:
    return BlockHeader(has_properties=reader.flag(), is_actor=reader.flag())


def write_block_header(writer: Writer, header: BlockHeader) -> None:
    writer.flag(header.has_properties)
    writer.flag(header.is_actor)
